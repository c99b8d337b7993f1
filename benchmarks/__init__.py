"""Speed and durability measurements: see docs/speed.md."""
