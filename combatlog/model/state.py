"""The state of a battle: frozen units, in a container that is copied once an action."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from combatlog.model.base import StoredStruct
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import ActiveEffect, Period, Side, Skill, Status, Trigger

Condition = Literal["able", "down", "out"]
Stacking = Literal["add", "highest", "replace", "apart", "same"]
Setting = str | int | bool
ENDED = "ended"


class Unit(StoredStruct, frozen=True):
    id: str  # from the name that it joined with; commands and events use it, so a rename breaks nothing
    name: str
    number: int
    side: Side
    pools: dict[str, int]
    maxima: dict[str, int] = {}
    sheet: dict[str, int | str] = {}
    tags: tuple[str, ...] = ()
    skills: tuple[Skill, ...] = ()
    position: str | None = None
    secret: bool = False
    condition: Condition = "able"
    acted: bool = False
    waiting: bool = False
    statuses: tuple[Status, ...] = ()
    active_effects: tuple[ActiveEffect, ...] = ()

    @property
    def able(self) -> bool:
        return self.condition == "able"

    @property
    def hp(self) -> int:
        return self.pools.get("hp", 0)

    def get_stat(self, key: str) -> int:
        """Return the sheet number `key` without modifiers, or 0 if it is missing."""
        value = self.sheet.get(key, 0)
        return value if isinstance(value, int) else 0

    def status(self, name: str) -> Status | None:
        for status in self.statuses:
            if status.name == name:
                return status
        return None


class StatusEffect(StoredStruct, frozen=True):
    """What a home-made status does."""

    at: Literal["", "turn-start", "turn-end", "round-end"] = ""
    does: Literal["", "damage", "lose", "heal"] = ""
    stack: Stacking = "add"
    modifiers: tuple[Modifier, ...] = ()  # an `add` without `{value}` applies once for each point of the status
    triggers: tuple[Trigger, ...] = ()


class SpentAction(StoredStruct, frozen=True, array_like=True):
    """An action slot that a unit has spent."""

    timing: str
    assumed: bool = False  # the timing is a default; neither the line nor the skill gave it


class Battle(Struct, gc=False):
    """Only `units` is changed in place. The reducer replaces the other containers, so copies may share them."""

    number: int = 0
    round: int = 0
    phase: str = ""
    side: Side | None = None
    first: Side | None = None
    turn: str | None = None  # whose turn is open
    units: dict[str, Unit] = {}
    field: dict[str, Setting] = {}
    options: dict[str, Setting] = {}
    effects: dict[str, StatusEffect] = {}
    deeds: dict[str, tuple[SpentAction, ...]] = {}  # by unit, in this phase and since its turn opened
    counts: dict[Period, dict[str, int]] = {}
    rolls: dict[str, int] = {}  # the next roll index of each roller and purpose, this round
    session: int = 0
    session_title: str = ""
    title: str = ""
    bench: dict[str, Unit] = {}  # the PCs that sit battles out
    departed: tuple[Unit, ...] = ()  # the units that were removed from this battle

    @property
    def is_running(self) -> bool:
        return self.round != 0 and self.phase != ENDED

    def copy(self) -> Battle:
        return replace(self, units=self.units.copy())

    def get_team(self, side: Side) -> list[Unit]:
        return [unit for unit in self.units.values() if unit.side == side]

    def get_count(self, per: Period, unit: str, what: str) -> int:
        counts = self.counts.get(per)
        return counts.get(f"{unit}/{what}", 0) if counts else 0
