"""What the bridge and the core say to each other. Types only, shared by both."""
