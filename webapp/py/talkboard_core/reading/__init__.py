"""Reading a chat: its whole conversation, a window at a time."""
