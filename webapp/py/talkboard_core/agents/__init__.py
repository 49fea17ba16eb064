"""Starting, steering and handing off agents."""
