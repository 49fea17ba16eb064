"""The board's logic. It does no I/O: events come in and effects go out."""
