"""Talking to a chat: the send box, what was sent, suggestions, and answering its requests."""
