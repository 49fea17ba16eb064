"""Chats: which exist, which sessions each has been, and what each is doing."""
