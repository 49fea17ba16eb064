"""What goes on, and what goes wrong, between chats: traffic, runaway talk, stalls and collisions."""
