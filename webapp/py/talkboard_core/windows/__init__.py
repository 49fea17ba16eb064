"""The windows, saved sessions and plans of the chats that have lets."""
