"""Studies of recorded competitions. No Django."""
