"""Validation: events to findings. It trusts no stored verdict, and serves both the prompt and the audit."""

from collections.abc import Mapping

from combatlog.engine.checks import ARITHMETIC_CHECKS
from combatlog.engine.hearing import Checks, Finding, FindingRecord, Hearing
from combatlog.engine.ruleset import RuleSet
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.commands import ImportedCommand
from combatlog.model.reducer import REDUCERS
from combatlog.model.state import Battle

SEGMENT_BOUNDARIES = frozenset({e.Declared, e.PhaseEntered, e.TurnOpened, e.RoundEnded, e.Continued})


def validate_action(
    rules: RuleSet, battle: Battle, action: Action, waivers: Mapping[int, str | None] | None = None
) -> tuple[list[Finding], Battle]:
    """Return the result of `collect_findings`, with the findings in the current language."""
    records, after = collect_findings(rules, battle, action, waivers)
    return [record.render(rules) for record in records], after


def collect_findings(
    rules: RuleSet, battle: Battle, action: Action, waivers: Mapping[int, str | None] | None = None
) -> tuple[list[FindingRecord], Battle]:
    """Return the findings of `action` as played on `battle`, and the battle after it.

    `waivers` are those of its reactions, by action number.
    """
    hearing = Hearing(rules, battle, battle.copy(), [], action, waivers or {})
    # A chat log records numbers, but too little else to validate them against a game's rules.
    imported = isinstance(action.commands[-1], ImportedCommand)
    permissions, running = ARITHMETIC_CHECKS if imported else rules.permissions, hearing.battle
    segment_events, boundaries = hearing.segment_events, () if imported else SEGMENT_BOUNDARIES
    for event in action.events:
        kind = type(event)
        if kind in boundaries:
            if segment_events:
                _close_segment(rules, hearing, kind is e.Continued)
                hearing.before, hearing.segment_events = running.copy(), (segment_events := [])
            hearing.declared = event if type(event) is e.Declared else None
            hearing.command_index += kind is e.Continued
        if type(event) is e.Reacted:
            _check_reaction(hearing, permissions, event)
        elif kind in permissions:
            for check in permissions[kind]:
                check(hearing, event)
        segment_events.append(event)
        if apply := REDUCERS[kind]:
            apply(running, event)
    if segment_events and not imported:
        _close_segment(rules, hearing, True)
    return hearing.findings, running


def _check_reaction(hearing: Hearing, permissions: Checks, reacted: e.Reacted) -> None:
    """Report its findings under the number of its own action."""
    hearing.action = reacted.action
    for check in permissions.get(e.Reacted, ()):
        check(hearing, reacted)
    hearing.action = hearing.record.number


def _close_segment(rules: RuleSet, hearing: Hearing, command_ends: bool) -> None:
    if outcomes := rules.outcomes:
        for event in hearing.segment_events:
            if type(event) in outcomes:
                for check in outcomes[type(event)]:
                    check(hearing, event)
    if command_ends:
        rules.check_invariants(hearing)
