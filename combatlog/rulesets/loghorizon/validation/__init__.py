"""Rule checks that turn recorded events into findings."""
