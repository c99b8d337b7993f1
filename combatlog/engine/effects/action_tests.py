"""What predicates and amounts can ask about the action that is being resolved: its keywords and its results."""

from collections.abc import Callable, Iterable

from combatlog.engine.action_facts import TargetOutcome
from combatlog.engine.effects.context import CLOSE_RANGE, LONG_RANGE, Context
from combatlog.words import normalize_name


def matches_action(context: Context, names: Iterable[str]) -> bool:
    keywords = context.get_keywords()
    for name in names:
        if name in keywords or normalize_name(name) in keywords:
            return True
        if name in (CLOSE_RANGE, LONG_RANGE) and "attack" in keywords and name == _get_range_keyword(context):
            return True
    return False


def _get_range_keyword(context: Context) -> str:
    attacker, target, action = context.get_role("attacker"), context.get_role("target"), context.action
    if not attacker or not target or not action:
        return ""
    if target is attacker and action.answered:  # a reaction whose target is the attacker
        target = context.get_role("self") or target
    action = action.answered or action
    return context.rules.get_range_keyword(attacker, target, action.skill, action.tags)


def _find_outcomes(context: Context, unit_id: str) -> list[TargetOutcome]:
    """Return the outcomes that concern the unit, or all of them if `unit_id` is empty."""
    outcomes = context.action.outcomes if context.action else ()
    return [outcome for outcome in outcomes if unit_id in ("", outcome.target, outcome.taker)]


def has_result(context: Context, unit_id: str, name: str) -> bool:
    if name in ("critical", "fumble"):
        return bool(context.action and context.action.check and getattr(context.action.check, name))
    if name == "targeted":
        return bool(context.action and any(outcome.target == unit_id for outcome in context.action.outcomes))
    return any(OUTCOME_TESTS[name](outcome, unit_id) for outcome in _find_outcomes(context, unit_id))


OUTCOME_TESTS: dict[str, Callable[[TargetOutcome, str], bool]] = {
    "hit": lambda outcome, _: outcome.hit,
    "miss": lambda outcome, _: not outcome.hit,
    # A target that was covered took no damage.
    "damaged": lambda outcome, unit_id: bool(outcome.hp_lost) and not (outcome.target == unit_id != outcome.taker),
    "felled": lambda outcome, _: outcome.is_felled,
    "harmed": lambda outcome, _: outcome.is_harmed,
    "defence-critical": lambda outcome, _: bool(outcome.defence and outcome.defence.critical),
    "defence-fumble": lambda outcome, _: bool(outcome.defence and outcome.defence.fumble),
}


def get_hp_lost(context: Context) -> int:
    if context.lost is not None:
        return context.lost
    return sum(
        [
            outcome.hp_lost or 0
            for outcome in _find_outcomes(context, "" if context.target == context.attacker else context.target)
        ]
    )
