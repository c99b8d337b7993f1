"""The live table: a server that pushes frames to the open pages, and answers their calls."""
