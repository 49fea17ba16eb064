"""Searching the messages of a board's chats, and finding ended chats."""
