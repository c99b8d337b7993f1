"""One SQLite file behind an eventsourcing Application."""
