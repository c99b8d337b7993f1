"""Measures what a unit's actions do by deciding them with sample dice, so that the policy restates no rule."""

from collections.abc import Sequence
from itertools import cycle, islice

from msgspec.structs import replace

from combatlog.engine.decide import decide_commands
from combatlog.engine.ruleset import RuleSet
from combatlog.model.commands import Act
from combatlog.model.events import Damaged, Event, Healed
from combatlog.model.sheets import Side
from combatlog.model.state import Battle, Unit
from combatlog.simulation.dice import PlayoutDice
from combatlog.simulation.drafts import SampleDraft

SAMPLE_COUNT = 12


def measure_advantage(battle: Battle, events: Sequence[Event], side: Side) -> int:
    """Return the HP that `events` gain for `side`, net of what they gain for the opposing side."""
    advantage = 0
    for event in events:
        if (type(event) is Damaged or type(event) is Healed) and event.unit in battle.units:
            change = event.after - event.before
            advantage += change if battle.units[event.unit].side == side else -change
    return advantage


def build_sample_battle(battle: Battle) -> Battle:
    """Return `battle` with HP that no sample exhausts, so that a measurement includes overkill."""
    units = {
        unit.id: replace(unit, condition="able", pools={**unit.pools, "hp": hp}, maxima={**unit.maxima, "hp": hp})
        for unit in battle.units.values()
        if (hp := max(unit.maxima.get("hp", 0), 1) * 1000)
    }
    return replace(battle, units=units)


def measure_exchange(
    rules: RuleSet, battle: Battle, side: Side, exchanges: Sequence[Sequence[Act]], sample_count: int = SAMPLE_COUNT
) -> float:
    """Return the mean advantage to `side` of the command sequences in `exchanges`. Raise Refused as `decide` does.

    Every measurement uses the same sample dice, so two of them differ only by their commands.
    """
    count, total = max(sample_count, len(exchanges)), 0
    for index, commands in enumerate(islice(cycle(exchanges), count)):
        draft = SampleDraft(rules, battle, PlayoutDice(f"sample {index}"))
        decide_commands(draft, commands)
        actors = {command.unit for command in commands}
        own = [event for event in draft.events if getattr(event, "source", "") in actors]
        total += measure_advantage(battle, own, side)
    return total / count


def list_opponents(rules: RuleSet, battle: Battle, unit: Unit) -> list[Unit]:
    return [other for other in battle.units.values() if other.side != unit.side and rules.is_in_fight(battle, other)]
