"""Reader for the official Log Horizon JSON: characters, enemies, skills and items."""
