"""What lets the board open while the bridge is away."""
