"""Corrections. Each edits the list of actions, has the list decided again, and is stored as one step."""

from msgspec.structs import replace

from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.history.intents import add_format_1_intents, build_insertion_intent, iter_steps_back
from combatlog.history.reaction_lookup import bind_amended_reaction, bind_reaction
from combatlog.history.replay import SuppliedRolls
from combatlog.history.steps import CorrectionVerb, Rewritten
from combatlog.history.tail import CorrectionResult, Tail
from combatlog.i18n import tr
from combatlog.model.actions import Action, Intent


def amend_action(view: BranchView, action: Action, text: str, rolls: SuppliedRolls) -> CorrectionResult:
    """Replace the action that has the number of `action`. The new one inherits its intents, unit numbers and dice."""
    _, stored = view.find_action(action.number)
    past = view.before_action(action.number)
    if action.reaction and action.commands != stored.commands:
        action = replace(action, commands=(bind_amended_reaction(past, stored, action.reaction, action.text),))
    answered = [number for number in _get_answered(action) if view.tree.find_suffix(view.head, number)]
    tail = Tail(view, action.number, *answered)
    old = tail.get_action(action.number)
    intents = old.intents or (() if action.reaction else _build_intents(view, past.last_number))
    if action.waiver is not None and old.waiver is None:
        intents = _allow_downed_units(intents, past)
    action = replace(old, text=action.text, commands=action.commands, waiver=action.waiver, intents=intents)
    action = replace(action, events=(), spare=tuple(old.roll_keys))
    return tail.commit_edit("amend", action, tail.replace_action(action.number, action), text, rolls)


def drop_action(view: BranchView, number: int, text: str, rolls: SuppliedRolls) -> CorrectionResult:
    tail = Tail(view, number)
    return tail.commit_edit("drop", tail.get_action(number), tail.replace_action(number), text, rolls)


def insert_action(view: BranchView, after: int, action: Action, text: str, rolls: SuppliedRolls) -> CorrectionResult:
    """Add `action` after action `after` and its reactions. A line that was dropped from there is restored whole."""
    past = view.after_reactions_to(after)
    if action.reaction:
        return _insert_reaction(view, "insert", _bind_action(past, action), text, rolls)
    tail = Tail(view, past.last_number)
    anchor = _get_anchor(tail, past.last_number)
    if dropped := _find_dropped_action(tail, action):
        action = replace(dropped, number=action.number, waiver=action.waiver, anchor=tail.actions[0].number)
    else:
        intents = _build_intents(view, anchor)
        intents = intents if action.waiver is None else _allow_downed_units(intents, past)
        action = replace(action, intents=intents, anchor=tail.actions[0].number)
    edited = tail.replace_action(anchor, tail.get_action(anchor), action)
    if dropped:
        edited = [_rebind_reaction(each, dropped.number, action.number) for each in edited]
    return tail.commit_edit("insert", action, edited, text, rolls)


def reorder_action(view: BranchView, number: int, after: int, text: str, rolls: SuppliedRolls) -> CorrectionResult:
    """Move action `number`, with its dice and reactions, to just after action `after` and its reactions."""
    last = view.after_reactions_to(after).last_number
    tail = Tail(view, number, last)
    action, anchor = tail.get_action(number), _get_anchor(tail, last)
    if reaction := action.reaction:
        message = tr("A reaction stays with the action that it answers.")
        raise Refused(
            message, hint=tr("To move both: reorder #{number} #{after}", number=reaction.answers, after=after)
        )
    if tail.get_action(anchor).outcome_number == number:
        raise Refused(tr("Action #{number} cannot be moved after itself.", number=number))
    numbers = [each.number for each in tail.actions]
    if numbers.index(number) == numbers.index(last) + 1:
        raise Refused(tr("Action #{number} already follows #{after}.", number=number, after=after))
    moved = replace(action, intents=_build_intents(view, anchor))
    edited = [each for each in tail.replace_action(last, tail.get_action(last), moved) if each is not action]
    return tail.commit_edit("reorder", moved, edited, text, rolls)


def waive_action(view: BranchView, number: int, reason: str, text: str) -> CorrectionResult:
    tail = Tail(view, number)
    waived = replace(tail.get_action(number), waiver=reason)
    step, report = tail.commit_edit("waive", waived, tail.replace_action(number, waived), text, {})
    if not report.findings:
        raise Refused(tr("Action #{number} has no breach to waive.", number=number))
    return step, report


def add_reaction(view: BranchView, action: Action, rolls: SuppliedRolls) -> CorrectionResult:
    return _insert_reaction(view, "react", _bind_action(view, action), action.text, rolls)


def _insert_reaction(
    view: BranchView, verb: CorrectionVerb, action: Action, text: str, rolls: SuppliedRolls
) -> CorrectionResult:
    tail = Tail(view, *_get_answered(action))
    return tail.commit_edit(verb, action, [*tail.actions, action], text, rolls)


def _bind_action(view: BranchView, action: Action) -> Action:
    return replace(action, commands=(bind_reaction(view, action.reaction),)) if action.reaction else action


def _get_answered(*actions: Action) -> list[int]:
    return [action.reaction.answers for action in actions if action.reaction]


def _rebind_reaction(action: Action, old_number: int, new_number: int) -> Action:
    if action.reaction and action.reaction.answers == old_number:
        return replace(action, commands=(replace(action.reaction, answers=new_number),))
    return action


def _get_anchor(tail: Tail, number: int) -> int:
    """Return the last action up to `number` that is not a reaction to a dropped action."""
    numbers = {action.number for action in tail.actions}
    anchor = tail.actions[0].number
    for action in tail.actions:
        if not action.reaction or action.reaction.answers in numbers:
            anchor = action.number
        if action.number == number:
            break
    return anchor


def _build_intents(view: BranchView, anchor: int) -> tuple[Intent, ...]:
    return (build_insertion_intent(view, anchor),) if anchor else ()


def _allow_downed_units(intents: tuple[Intent, ...], past: BranchView) -> tuple[Intent, ...]:
    """A line with a waiver takes effect even if a correction has downed its actor or its targets."""
    down = [unit.id for unit in past.battle.units.values() if not unit.able]
    return tuple(replace(intent, down=tuple(dict.fromkeys((*intent.down, *down)))) for intent in intents)


def _find_dropped_action(tail: Tail, action: Action) -> Action | None:
    """Return the action with the text of `action` that was dropped from directly after the first one of `tail`."""
    view, anchor = tail.view, tail.actions[0].number
    for _, step in iter_steps_back(view, anchor):
        if type(step) is not Rewritten or step.verb != "drop":
            continue
        earlier = (each for _, each in view.tree.iter_ancestors(step.parent) if not each.reaction)
        if (predecessor := next(earlier, None)) and predecessor.number == anchor:
            ref, dropped = replace(view, head=step.was).find_action(step.subject)
            if dropped.text == action.text and not any(_is_version_of(each, dropped) for each in tail.actions):
                return add_format_1_intents(view, view.tree.get_parent(ref), [dropped])[0]
    return None


def _is_version_of(action: Action, dropped: Action) -> bool:
    """Return whether `dropped` is back as `action`, through an undo or an earlier insert."""
    is_restored = action.number > dropped.number and (action.text, action.intents) == (dropped.text, dropped.intents)
    return action.number == dropped.number or (is_restored and action.anchor != 0)
