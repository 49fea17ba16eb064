"""The windows of the lets engine."""
