"""The part of a rule set that says where units are, and whom their actions can reach."""

from abc import ABC, abstractmethod

from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit

AREAS = ("square", "wide", "line")


class Targeting(ABC):
    def is_in_fight(self, battle: Battle, unit: Unit) -> bool:
        return True

    def measure_distance(self, one: Unit, other: Unit) -> int | None:
        """Return the distance between two units, or None if the game or a position does not give one."""
        return 0 if one.id == other.id else None

    def get_range_keyword(self, attacker: Unit, target: Unit, skill: Skill, tags: tuple[str, ...]) -> str:
        """Return `close-range` or `long-range` for an attack, or an empty string if that is not known."""
        return ""

    @abstractmethod
    def get_reach(self, battle: Battle, unit: Unit, skill: Skill) -> int | None:
        """Return the range of an effective `skill` as a number, or None if it is not known."""

    def get_move_limit(self, battle: Battle, unit: Unit, mode: str) -> int | None:
        """Return how far `unit` can move in `mode`, or None if that is not known."""
        return None

    @abstractmethod
    def list_area_targets(self, battle: Battle, unit: Unit, skill: Skill, square: str) -> list[Unit]:
        """Return the units that an effective `skill` affects when its area is put on `square`."""

    def get_preferred_targets(self, battle: Battle, unit: Unit) -> list[str]:
        """Return the ids of the opponents that the game encourages `unit` to attack."""
        return []


def get_max_targets(skill: Skill) -> int | None:
    """Return how many targets an effective `skill` can have, or None if it has no fixed number."""
    if skill.area == "targets":
        return skill.size
    return 1 if skill.area == "self" or not (skill.name or skill.area) else None
