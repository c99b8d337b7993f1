"""The baseline for `verify`: a fight stored as in the eventsourcing tutorial, with the library's defaults.

It stores one event, with only the main fields, for source_event event of the log. It checks no hash and no dice.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from combatlog.model import events as e


class Fight(Aggregate):
    def __init__(self) -> None:
        self.pools: dict[str, dict[str, int]] = {}
        self.round = self.last_roll = 0
        self.last_event = ""

    @event("Declared")
    def declare_action(self, unit: str, verb: str, targets: list[str]) -> None:
        self.last_event = verb

    @event("Rolled")
    def record_roll(self, unit: str, purpose: str, faces: list[int], total: int) -> None:
        self.last_roll = total

    @event("PoolChanged")
    def change_pool(self, unit: str, pool: str, before: int, after: int) -> None:
        self.pools.setdefault(unit, {})[pool] = after

    @event("PhaseEntered")
    def enter_phase(self, phase: str, round: int) -> None:
        self.round = round

    @event("Happened")
    def record_event(self, event_type: str, unit: str) -> None:
        self.last_event = event_type


def store_events(path: Path, events: Iterable[e.Event]) -> tuple[Application[Any], UUID]:
    fight = Fight()
    for source_event in events:
        if isinstance(source_event, e.Declared):
            fight.declare_action(source_event.unit, source_event.verb, list(source_event.targets))
        elif isinstance(source_event, e.Rolled):
            fight.record_roll(source_event.unit, source_event.purpose, list(source_event.faces), source_event.total)
        elif isinstance(source_event, e.Damaged | e.Healed | e.PoolChanged):
            fight.change_pool(
                source_event.unit, getattr(source_event, "pool", "hp"), source_event.before, source_event.after
            )
        elif isinstance(source_event, e.PhaseEntered):
            fight.enter_phase(source_event.phase, source_event.round)
        else:
            fight.record_event(type(source_event).__name__, getattr(source_event, "unit", ""))
    application = Application[Any]({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)})
    application.save(fight)
    return application, fight.id
