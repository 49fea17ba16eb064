"""Context and spend: what the replies in transcripts show of tokens, work and edited files."""
