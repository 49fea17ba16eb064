"""Boards: which chats are on them, where, and how that is stored."""
