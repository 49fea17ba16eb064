"""The lets engine: a chat opens a window and works in it with the person."""
