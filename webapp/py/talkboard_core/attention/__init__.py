"""Who needs the user: the queue, what has been read, and what happened while they were away."""
