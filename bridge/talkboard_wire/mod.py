"""The board's mod, and what the user sends to a chat."""
