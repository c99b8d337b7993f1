"""Terminal concerns that the command line and the prompt share: ANSI colour, size, and progress."""
