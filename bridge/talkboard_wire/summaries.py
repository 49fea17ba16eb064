"""Summaries of replies."""
