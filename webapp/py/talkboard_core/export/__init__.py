"""Snapshots of a board, and conversations as Markdown, with secrets masked."""
