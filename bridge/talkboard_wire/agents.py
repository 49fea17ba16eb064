"""Starting, steering and opening agents."""
