"""Finds the action that a reaction answers."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from combatlog.engine.decide import can_react_to
from combatlog.engine.reaction_fit import list_fitting_targets
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.history.intents import iter_versions
from combatlog.history.steps import Ref
from combatlog.i18n import tr
from combatlog.model.actions import Action
from combatlog.model.commands import ChangeHp, React
from combatlog.model.events import BattleOpened, Contested, Declared, Reacted, Rolled, RoundEnded
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle


def bind_reaction(view: BranchView, reaction: React) -> React:
    """Return `reaction` bound to the action that it names, or else to the latest one of this round that it fits."""
    if reaction.answers:
        ref, action = view.find_action(reaction.answers)
        bound = _fit_skill(view, ref, action, reaction, may_retarget=True) or _resolve_attacker(action, reaction)
        if not _matches_action(action, bound) and not _fit_skill(view, ref, action, bound):
            raise Refused(tr("That reaction has nothing to answer in action #{number}.", number=action.number))
        return _bind_to_action(action, bound)
    if _find_sheet_skill(view, reaction):
        for may_retarget in (False, True):
            for ref, action in _iter_round_actions(view):
                if fitted := _fit_skill(view, ref, action, reaction, may_retarget=may_retarget):
                    return _bind_to_action(action, fitted)
    else:
        for _, action in _iter_round_actions(view):
            bound = _resolve_attacker(action, reaction)
            if _matches_action(action, bound) and _is_default_match(view.battle, action, bound):
                return _bind_to_action(action, bound)
    raise _build_no_match_error(view, reaction)


def bind_amended_reaction(past: BranchView, stored: Action, reaction: React, text: str) -> React:
    """Bind `reaction`, which replaces `stored` after `past`, so that the amend can be reversed.

    An earlier version with the same `text` is reused. Otherwise the action that `stored` answers is preferred.
    """
    for _, version in iter_versions(past, stored.number):
        if (version.number, version.text) == (stored.number, text) and version.reaction:
            return version.reaction
    if (old := stored.reaction) and not reaction.answers:
        bound = replace(reaction, answers=old.answers)
        if reaction.verb == old.verb != "reroll" and reaction.target == old.target:
            return bound
        with suppress(Refused):
            return bind_reaction(past, bound)
    reaction = bind_reaction(past, reaction)
    if not old and past.after_reactions_to(reaction.answers).head != past.head:
        raise Refused(
            tr("Action #{number} cannot become a reaction to an action that it does not follow.", number=stored.number),
            hint=tr("Drop it, and type the reaction with #{number}.", number=reaction.answers),
        )
    return reaction


def _find_sheet_skill(view: BranchView, reaction: React) -> Skill | None:
    """Return the skill of `reaction` if the sheet says what it does, and the line does not say something else."""
    unit = view.battle.units.get(reaction.unit)
    skill = view.rules.find_skill(unit, reaction.skill) if unit and reaction.verb == "react" else None
    is_overridden = reaction.changes or reaction.boost or reaction.cancels or reaction.taker or reaction.timing
    return skill if skill and (skill.effects or skill.modifiers or skill.requires) and not is_overridden else None


def _fit_skill(
    view: BranchView, ref: Ref, action: Action, reaction: React, *, may_retarget: bool = False
) -> React | None:
    """Return `reaction` with the target for which its skill fits `action`, or None.

    A target that is the attacker stands for the unit that the skill can affect. With `may_retarget`, so does the
    default target, which is the reactor.
    """
    skill = _find_sheet_skill(view, reaction)
    if not skill or action.void or action.reaction:
        return None
    before, stored = view.tree.get_state(view.tree.get_parent(ref)), view.tree.get_action(ref)
    fitting = list_fitting_targets(view.rules, before, stored, view.battle.units[reaction.unit], skill)
    actors = [event.unit for event in action.events if type(event) is Declared]
    if reaction.target not in fitting and not set(reaction.more_targets) & set(fitting):
        if not (may_retarget if reaction.target == reaction.unit else reaction.target in actors):
            return None
        if len(fitting) != 1 and reaction.unit not in fitting:
            return None
        reaction = replace(reaction, target=reaction.unit if reaction.unit in fitting else fitting[0])
    return reaction if any(can_react_to(command, reaction) for command in action.commands) else None


def _iter_round_actions(view: BranchView) -> Iterator[tuple[Ref, Action]]:
    """Yield the actions of this round, the latest first. The one that opens it has only its events in this round."""
    for ref, action in view.tree.iter_ancestors(view.head):
        boundaries = [index for index, event in enumerate(action.events) if type(event) in (RoundEnded, BattleOpened)]
        if not boundaries:
            yield ref, action
            continue
        events = action.events[boundaries[-1] + 1 :]
        if any(type(event) in (Declared, Rolled) for event in events):
            yield ref, replace(action, events=events)
        return


def _resolve_attacker(action: Action, reaction: React) -> React:
    """If a defensive `reaction` names the attacker in `action`, return it aimed at the unit that is attacked."""
    if reaction.verb != "react" or reaction.changes or reaction.boost or (reaction.gains and not reaction.reduce):
        return reaction
    for event in action.events:
        if (
            type(event) is not Declared
            or event.unit != reaction.target
            or event.unit in (reaction.unit, *event.targets)
        ):
            continue
        if reaction.unit in event.targets:
            return replace(reaction, target=reaction.unit)
        if len(event.targets) == 1:
            return replace(reaction, target=event.targets[0])
    return reaction


def _bind_to_action(action: Action, reaction: React) -> React:
    if rolled := _find_replaced_roll(action, reaction):
        reaction = replace(reaction, changes=(replace(reaction.changes[0], purpose=rolled.purpose, unit=rolled.unit),))
    return replace(reaction, answers=action.number)


def _build_no_match_error(view: BranchView, reaction: React) -> Refused:
    hint = tr("Add #N to name an older action.")
    if not (target := view.battle.units.get(reaction.target)):
        return Refused(tr("No action in this round fits that reaction."), hint=hint)
    message = tr("No action on {name} in this round fits that reaction.", name=target.name)
    for _, action in _iter_round_actions(view):
        if contests := [event for event in action.events if type(event) is Contested and event.target == target.id]:
            if not (contests[-1].hit or contests[-1].save):
                hint = tr("The attack in #{number} missed.", number=action.number) + " " + hint
            break
    return Refused(message, hint=hint)


def _matches_action(action: Action, reaction: React) -> bool:
    commands = [command for command in action.commands if can_react_to(command, reaction)]
    if action.void or not commands:
        return False
    if reaction.verb == "reroll":
        return _find_replaced_roll(action, reaction) is not None
    involved = {event.taker for event in action.events if isinstance(event, Reacted)}
    involved.update(*(event.targets for event in action.events if isinstance(event, Declared)))
    for command in commands:
        involved.update(getattr(command, "targets", ()))
        if reaction.verb == "block" or reaction.changes or reaction.boost or reaction.answers:
            involved.add(getattr(command, "unit", ""))
    return reaction.target in involved


def _is_default_match(battle: Battle, action: Action, reaction: React) -> bool:
    """Unless it changes a roll, a reaction answers an attack, and not the healing or direct loss typed since."""
    if reaction.changes or reaction.boost or reaction.verb == "block":
        return True
    sides = {unit.id: unit.side for unit in battle.units.values()}
    return any(type(command) is ChangeHp and command.does == "damage" for command in action.commands) or any(
        type(event) is Declared
        and event.targets
        and (event.damaging or sides.get(event.unit) != sides.get(reaction.target))
        for event in action.events
    )


def _find_replaced_roll(action: Action, reaction: React) -> Rolled | None:
    if reaction.verb == "reroll":
        change = reaction.changes[0]
        for event in action.events:
            if (
                isinstance(event, Rolled)
                and change.unit in (None, event.unit)
                and change.purpose in ("", event.purpose)
            ):
                return event
    return None
