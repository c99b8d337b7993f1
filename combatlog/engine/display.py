"""The part of a rule set that tells front ends what to show."""

from combatlog.model.state import Battle, Unit


class Display:
    def get_open_timings(self, battle: Battle, unit: Unit) -> tuple[str, ...]:
        """Return the timings at which `unit` can act now."""
        return ()

    def get_marks(self, battle: Battle) -> dict[str, tuple[str, ...]]:
        """Return the keywords to show beside units, such as `hate-top`, by unit id."""
        return {}

    def get_slots(self, battle: Battle) -> dict[str, bool]:
        """Return the active unit's action slots, each with whether it is still open."""
        return {}

    def get_grid(self, battle: Battle) -> list[list[str]]:
        """Return the squares of the map by rows, or none if no unit has a square."""
        return []

    def get_public_facts(self, unit: Unit) -> dict[str, str]:
        """Return what the rules let players learn of a foe's sheet, by English key."""
        return {}
