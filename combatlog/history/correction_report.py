"""Describes what a correction changed, by comparing the actions that it decided with their old versions."""

from collections.abc import Iterator

from msgspec.structs import replace

from combatlog.engine.draft import GameRules
from combatlog.engine.hearing import Finding
from combatlog.engine.void_commands import is_newly_down, list_downed_targets
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView, filter_new_violations, iter_validations
from combatlog.history.replay import Replay
from combatlog.history.results import CorrectionReport, Overwrite, PassedTurn, Retarget, filter_violations
from combatlog.history.state_diff import diff_battles, diff_states
from combatlog.history.steps import CorrectionVerb
from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.commands import Act, Join, SetValues
from combatlog.model.state import Battle


def build_report(view: BranchView, verb: CorrectionVerb, subject: Action, replay: Replay) -> CorrectionReport:
    """Raise `Refused` if `subject` is a new reaction that takes no effect."""
    old = {action.number: action for action in replay.replaced}
    shown_number = subject.reaction.answers if subject.reaction else subject.number
    shown, before = None, replay.start
    report = CorrectionReport(verb, subject.number, None, before, [], [], names=_collect_names(replay))
    found: list[Finding] = []
    for battle, action, findings in iter_validations(view.rules, replay.decided, replay.start):
        found += findings
        if action.number == shown_number:
            shown, before = action, battle
        previous = old.get(action.number)
        if action.number == subject.number:
            if action.reaction and action.void and verb in ("react", "insert"):
                raise _build_void_reaction_error(before, action)
            _add_void_action(view.rules, report, battle, action, None)
        elif previous and previous.events != action.events:
            _add_void_action(view.rules, report, battle, action, previous)
            if previous.void:
                report.restored.append(action)
            elif not action.void and action.number != shown_number:
                report.reworked.append(action.number)
            _add_side_effects(report, battle.round, action, previous)
    own = [finding for finding in filter_violations(found) if finding.action == subject.number]
    later = [finding for finding in found if finding.action != subject.number]
    others = filter_new_violations(view.rules, later, replay.replaced, replay.start)
    current = diff_states(replay.old_fold.battle, replay.battle)
    changes = diff_battles(replay.old_fold.final_states, replay.final_states, current)
    return replace(
        report, shown=shown, before=before, changes=changes, findings=own + others, fresh_dice=replay.has_new_rolls
    )


def _build_void_reaction_error(battle: Battle, action: Action) -> Refused:
    assert action.reaction
    number, reactor = action.reaction.answers, battle.units.get(action.reaction.unit)
    if reactor and not reactor.able:
        return Refused(
            tr("{name} is down before action #{number}, and cannot react.", name=reactor.name, number=number)
        )
    return Refused(tr("That reaction has nothing to answer in action #{number}.", number=number))


def _collect_names(replay: Replay) -> dict[str, str]:
    names = {unit.id: unit.name for unit in (*replay.start.units.values(), *replay.start.bench.values())}
    for action in (*replay.replaced, *replay.decided):
        for command in action.commands:
            if type(command) is Join:
                names |= {unit_id: sheet.name for unit_id, sheet in command.sheets.items()}
    return names


def _add_void_action(
    rules: GameRules, report: CorrectionReport, battle: Battle, action: Action, previous: Action | None
) -> None:
    if action.void:
        report.void.append(action)
        report.retargets.extend(_iter_retargets(rules, battle, action))
    elif action.void_parts and (not previous or previous.void_parts != action.void_parts):
        report.partly_void.append(action)


def _iter_retargets(rules: GameRules, battle: Battle, action: Action) -> Iterator[Retarget]:
    act, intent = action.commands[0], action.get_intent(0)
    if type(act) is not Act or not intent or is_newly_down(battle, intent, act.unit):
        return
    if downed := list_downed_targets(rules, battle, intent, act):
        candidates = [unit.name for unit in battle.get_team(downed[0].side) if unit.able and unit.id != act.unit]
        yield Retarget(action.number, [unit.name for unit in downed], candidates)


def _add_side_effects(report: CorrectionReport, round: int, action: Action, previous: Action) -> None:
    """Add the turns that `action` now passes, and the pools in which it overwrites the correction."""
    for event in action.events:
        if type(event) is e.PhaseEntered:
            round = event.round
        elif type(event) is e.TurnEnded and event.passed and event not in previous.events:
            report.passes.append(PassedTurn(report.names[event.unit], round, action.number))
        elif type(event) is e.PoolChanged and _is_set_by(action, event) and event not in previous.events:
            report.overwrites.append(Overwrite(report.names[event.unit], event.pool, action.number))


def _is_set_by(action: Action, change: e.PoolChanged) -> bool:
    commands = (command for command in action.commands if type(command) is SetValues)
    return not change.rule and any(change.pool in command.values for command in commands)
