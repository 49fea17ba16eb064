"""Teams: a master and the agents that work for it."""
