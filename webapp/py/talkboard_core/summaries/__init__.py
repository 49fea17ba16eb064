"""A TL;DR for long replies."""
