"""Transcripts: from appended bytes to what a card and an arrow need."""
