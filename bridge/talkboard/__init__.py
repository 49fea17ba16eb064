"""The bridge and the `talkboard` command."""

VERSION = "0.1.0"
