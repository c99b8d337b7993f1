"""The players' projection: the only source of anything that players are shown."""
