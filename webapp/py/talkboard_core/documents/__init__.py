"""Versioned JSON documents that several browsers can edit at once."""

from talkboard_core.documents.changes import Change, add, drop, put
from talkboard_core.documents.stored import Documents, Stored

__all__ = ["Change", "Documents", "Stored", "add", "drop", "put"]
