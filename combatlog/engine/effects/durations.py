"""Ends statuses and active effects whose durations run out. `statuses.count_down_statuses` counts rounds."""

from collections.abc import Callable

from msgspec.structs import replace

from combatlog.engine.action_facts import AbilityOrigin
from combatlog.engine.draft import Draft
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import evaluate_predicate
from combatlog.engine.rules import DURATIONS
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Ability, ActiveEffect, Status
from combatlog.model.state import Unit


def apply_temporary_shift(draft: Draft, unit: str, key: str, amount: int, duration: Status) -> None:
    """Add `amount` to the sheet value `key` of `unit`, for the duration that `duration` has."""
    ability = Ability((Modifier(key, str(amount)),))
    effect = ActiveEffect(
        "temporary", rounds=duration.rounds, until=duration.until, anchor=duration.anchor, ability=ability
    )
    draft.swap_status(unit, None, effect)


def expire_at_turn_start(draft: Draft, unit_id: str) -> None:
    def is_over(bearer: Unit, status: Status) -> bool:
        if (status.anchor or bearer.id) == unit_id and status.until == "end":
            draft.swap_status(bearer.id, status, replace(status, until="turn", anchor=unit_id), DURATIONS)
        return ((status.anchor or bearer.id) == unit_id and status.until == "start") or _is_granted_action(status)

    _end_where(draft, is_over)


def expire_at_turn_end(draft: Draft, unit_id: str) -> None:
    _end_where(draft, lambda _, status: status.until == "turn" and status.anchor in ("", unit_id))


def expire_at_round_start(draft: Draft) -> None:
    """End what waits for the turn of a unit that has fallen or left, and so has none."""

    def is_over(bearer: Unit, status: Status) -> bool:
        if status.until not in ("start", "end") and not (status.until == "turn" and status.anchor):
            return False
        anchor = draft.units.get(status.anchor or bearer.id)
        return anchor is None or not (anchor.able or anchor in draft.rules.order(draft.battle))

    _end_where(draft, is_over)


def expire_at_scene_end(draft: Draft) -> None:
    def is_over(_: Unit, status: Status) -> bool:
        return isinstance(status, ActiveEffect) or bool(status.until or status.holds or status.category)

    _end_where(draft, is_over)


def expire_unsustained(draft: Draft) -> None:
    """End each status and active effect whose `holds` is false."""

    def is_over(bearer: Unit, status: Status) -> bool:
        if not status.holds:
            return False
        origin = AbilityOrigin(status.name, DURATIONS, status)
        return not evaluate_predicate(Context(draft.rules, draft.battle, bearer.id, origin=origin), status.holds)

    while _end_where(draft, is_over):  # one that ends may be what sustained another
        pass


def _is_granted_action(status: Status) -> bool:
    return (
        isinstance(status, ActiveEffect)
        and status.until == "use"
        and any(modifier.selector == "timing" for modifier in status.ability.modifiers)
    )


def _end_where(draft: Draft, is_over: Callable[[Unit, Status], bool]) -> bool:
    """End the statuses and active effects for which `is_over` is true. Return whether any event was emitted."""
    event_count = len(draft.events)
    for bearer in [unit for unit in draft.units.values() if unit.statuses or unit.active_effects]:
        if ending := [status for status in (*bearer.statuses, *bearer.active_effects) if is_over(bearer, status)]:
            draft.rules.end_statuses(draft, bearer.id, ending, DURATIONS)
    return len(draft.events) > event_count
