"""Acting on many cards at once."""
