"""Decides a new action at the head of a branch, and builds its step."""

from msgspec.structs import replace

from combatlog.engine.decide import decide_command
from combatlog.engine.dice import Dice
from combatlog.engine.draft import Draft
from combatlog.engine.roster import UnitNumbering
from combatlog.engine.validator import validate_action
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView, enforce_strict_play
from combatlog.history.intents import capture_intent
from combatlog.history.results import ActionRecorded, CorrectionReport, filter_violations
from combatlog.history.steps import Recorded, Rewritten
from combatlog.i18n import tr
from combatlog.model.actions import Action
from combatlog.model.commands import Start
from combatlog.model.events import Event, Rolled
lazy from combatlog.history.corrections import add_reaction
lazy from combatlog.history.replay import SuppliedRolls


def record_action(
    view: BranchView, action: Action, rolls: SuppliedRolls = frozendict()
) -> tuple[Recorded, ActionRecorded] | tuple[Rewritten, CorrectionReport]:
    """Decide the undecided `action`. A reaction corrects the action that it answers, and only it reads `rolls`."""
    if action.reaction:
        return add_reaction(view, action, rolls)
    before = view.battle
    draft = Draft(view.rules, before, Dice(view.timeline.secret, view.dice_key))
    action = decide_new_action(draft, action)
    findings = filter_violations(validate_action(view.rules, before, action)[0])
    enforce_strict_play(view, action.number, findings)
    step = Recorded(action, view.head, view.timeline.branches[view.branch].top, view.branch)
    return step, ActionRecorded(action, before, findings, draft.dice.has_new_rolls)


def decide_new_action(draft: Draft, action: Action) -> Action:
    """Return `action` with its events, the intent of each command, and the numbers of the units that it adds."""
    intents, numbering = [], UnitNumbering()
    for index in range(len(action.commands)):
        intent, first_event = capture_intent(draft.rules, draft.battle), len(draft.events)
        decide_command(draft, action.commands, index, numbering=numbering)
        if type(command := action.commands[index]) is Start:
            _require_rolls_used(draft, command, draft.events[first_event:])
        if len(action.commands) > 1:
            keys = [event.slot for event in draft.events[first_event:] if type(event) is Rolled and event.slot]
            intent = replace(intent, keys=tuple(keys))
        intents.append(intent)
    return replace(action, events=tuple(draft.events), intents=tuple(intents), unit_numbers=numbering.get_entries())


def _require_rolls_used(draft: Draft, start: Start, events: list[Event]) -> None:
    rollers = {event.unit for event in events if type(event) is Rolled}
    for unit_id in start.rolls:
        if unit_id not in rollers:
            message = tr("{name} makes no roll at this start.", name=draft.units[unit_id].name)
            raise Refused(
                message,
                hint=tr("Leave out its roll. Only able units in the fight roll, and nobody does with `first=`."),
            )
