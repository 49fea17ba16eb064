"""All of a board's messages, in order."""
