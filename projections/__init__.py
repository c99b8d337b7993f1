"""Read models of a branch. Each is a pure function of the log, and none contains a game rule."""
