"""What is stored: events, commands and sheets; and the state that events fold into."""
