"""lets: a chat opens a window and works in it with you."""

# The level of the protocol that uniques test for in `lip.hello`. It is not talkboard's version.
HOST_VERSION = "0.7.0"
