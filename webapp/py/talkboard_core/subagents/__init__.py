"""The subagents and workflows of a chat."""
