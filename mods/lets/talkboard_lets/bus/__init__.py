"""Events up and commands down. Nothing in this package does I/O or reads a clock."""
