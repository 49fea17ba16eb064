"""Arrows: the notes that they send, and what the two chats say to each other."""
