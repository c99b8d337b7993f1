"""Properties of the GM's events that both the narrator and the players' projection depend on."""

from collections.abc import Sequence

from combatlog.model import events as e
from combatlog.model.state import Unit
from combatlog.words import contains_secret_word


def is_secret_roll(rolled: e.Rolled) -> bool:
    """A format 1 log can lack the `secret` flag on a roll whose label says that it is secret."""
    return rolled.secret or bool(rolled.label and rolled.source != "imported" and contains_secret_word(rolled.label))


def is_trigger_announced(unit: Unit, events: Sequence[e.Event], index: int) -> bool:
    """Return whether the trigger at `index` gets a sentence: it is not a status, and does more than remind the GM."""
    trigger = events[index]
    assert isinstance(trigger, e.Triggered)
    outcomes = events[index + 1 : index + 1 + trigger.event_count]
    return not unit.status(trigger.name) and any(type(outcome) is not e.Reminded for outcome in outcomes)


def is_shared_turn_end(event: e.ActedChanged) -> bool:
    """Return whether `event` only marks the copies whose shared turn has ended."""
    return event.acted and event.rule.endswith(".turn-order")
