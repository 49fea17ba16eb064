"""The bridge and the `talkboard` command."""
