"""Turns commands into events. Rule breaches are not refused here; `validate_action` reports them."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from combatlog.engine import gm_commands, roster
from combatlog.engine.draft import Draft
from combatlog.engine.effects import triggers
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model import events as e
from combatlog.model.actions import Intent
from combatlog.model.sheets import Skill
from combatlog.model.state import ENDED
lazy from combatlog.engine import campaign, chat_commands, void_commands


def decide_commands(
    draft: Draft, commands: Sequence[c.Command], reactions: Mapping[int, c.React] | None = None
) -> bool:
    """Emit the events of `commands` and of the `reactions` to them. Return False if every command is void."""
    has_effect = False
    for index in range(len(commands)):
        has_effect |= decide_command(draft, commands, index, reactions)
    return has_effect


def decide_command(
    draft: Draft,
    commands: Sequence[c.Command],
    index: int,
    reactions: Mapping[int, c.React] | None = None,
    intent: Intent | None = None,
    numbering: roster.UnitNumbering | None = None,
) -> bool:
    """Emit the events of `commands[index]`, and return False if it is void. Only a correction passes an `intent`."""
    rules, command = draft.rules, commands[index]
    if index:
        draft.emit(e.Continued())
    elif not draft.battle.number:
        draft.emit(e.BattleOpened(1, rules.first_phase))
    is_due = True
    if intent:
        is_due = _align_turns(draft, intent, command)
        if not (restricted := void_commands.restrict_command(draft, intent, command)):
            return False
        command = restricted
    if reactions:
        own = {number: each for number, each in reactions.items() if _find_answered_index(commands, each) == index}
        draft.reactions = _filter_applicable(draft, command, own, intent)
        draft.has_abilities = True
    before = draft.battle.copy() if draft.events else draft.initial_battle
    if type(command) is c.Act:
        rules.deeds[command.verb](draft, command)
    elif type(command) is c.Join:
        roster.join_units(draft, command, numbering or roster.UnitNumbering())
    elif is_due or type(command) is not c.Next:
        COMMAND_HANDLERS[type(command)](draft, command)
    event_count = len(draft.events)
    triggers.finish_command(draft)
    rules.after_command(draft, before)
    if len(draft.events) > event_count:  # `after_command` may have entered Cleanup
        triggers.finish_command(draft)
    return True


def _align_turns(draft: Draft, intent: Intent, command: c.Command) -> bool:
    """Move to the turn in which `command` was typed. Return False for a `next` that has nothing left to end."""
    if not intent.phase or not (type(command) is c.Act or type(command) is c.Next):
        return True
    battle = draft.battle
    if intent.round and battle.is_running:
        return draft.rules.align_turns(draft, intent, command)
    return bool(intent.round or battle.round or battle.turn)


def can_react_to(command: c.Command, reaction: c.React) -> bool:
    """Return whether `command` is of a type that `reaction` can answer."""
    if reaction.verb == "reroll":
        return isinstance(command, c.RollDice | c.Start | c.ChangeHp) or _is_attack(command)
    if reaction.verb == "block":
        return isinstance(command, c.Act) and command.verb == "move" and command.unit == reaction.target
    if reaction.verb == "react" and isinstance(command, c.Act) and command.verb == "move":
        return reaction.target == command.unit != reaction.unit
    return _is_attack(command) or (isinstance(command, c.ChangeHp) and command.does != "heal")


def _is_attack(command: c.Command) -> bool:
    return isinstance(command, c.Act) and command.verb in ("attack", "use")


def _find_answered_index(commands: Sequence[c.Command], reaction: c.React) -> int:
    """Return the index of the last command that `reaction` can answer, preferring one on its target."""
    candidates = [index for index, command in enumerate(commands) if can_react_to(command, reaction)]
    return max(candidates, key=lambda at: (reaction.target in getattr(commands[at], "targets", ()), at), default=-1)


def _filter_applicable(
    draft: Draft, command: c.Command, reactions: dict[int, c.React], intent: Intent | None
) -> dict[int, c.React]:
    """Return the reactions whose actor is not newly down and whose target is involved in `command`."""
    involved = {"", getattr(command, "unit", ""), *_list_targets(draft, command)}
    applicable, battle = {}, draft.battle
    for number, reaction in reactions.items():
        if not {reaction.unit, reaction.taker} <= {"", *battle.units}:
            continue
        reactor = battle.units.get(reaction.unit)
        if reactor and intent and not reaction.down and void_commands.is_newly_down(battle, intent, reactor.id):
            continue
        skill = (reactor and draft.rules.find_skill(reactor, reaction.skill)) or Skill("")
        operations = {effect.does for effect in skill.effects}
        # A skill on its own user that has a condition may answer anybody's action.
        is_bystander = skill.requires and reaction.target == reaction.unit and not operations & {"reduce", "redirect"}
        if is_bystander or involved & {reaction.target, *reaction.more_targets}:
            applicable[number] = reaction
            involved.add(reaction.unit if "redirect" in operations else reaction.taker)
    return applicable


def _list_targets(draft: Draft, command: c.Command) -> Sequence[str]:
    if type(command) is not c.Act:
        return getattr(command, "targets", ())
    actor = draft.units[command.unit]
    skill, square = draft.rules.find_skill(actor, command.skill), command.square or actor.position
    if command.targets or command.no_target or not skill or not square:
        return (*command.targets, *command.secondary)
    return [unit.id for unit in draft.rules.list_area_targets(draft.battle, actor, skill, square)]


def _prepare_battle(draft: Draft, _: c.Prepare) -> None:
    _require_not_started(draft)
    draft.rules.open_preparation(draft)


def _start_battle(draft: Draft, command: c.Start) -> None:
    _require_not_started(draft)
    if not draft.units:
        raise Refused(tr("There is nobody in the battle."), hint=tr("Add a unit: pc Aki 20"))
    draft.rules.start(draft, command)


def _require_not_started(draft: Draft) -> None:
    roster.open_next_battle(draft)
    if draft.battle.round:
        raise Refused(tr("The battle has already started."), hint=tr("`next` moves it on, and `end` ends it."))


def _advance_battle(draft: Draft, command: c.Next) -> None:
    _require_not_ended(draft)
    if not draft.battle.round and not draft.battle.turn:
        raise Refused(tr("The battle has not started."), hint=tr("`start` opens round 1."))
    draft.rules.next(draft, command)


def _end_battle(draft: Draft, _: c.End) -> None:
    _require_not_ended(draft)
    draft.enter_phase(ENDED)
    if draft.battle.turn:
        draft.emit(e.TurnEnded(draft.battle.turn))
    triggers.run_scene_end(draft)
    draft.rules.end_scene(draft)


def _require_not_ended(draft: Draft) -> None:
    if draft.battle.phase == ENDED:
        raise Refused(tr("The battle has ended."), hint=tr("Add a foe to open the next one."))


COMMAND_HANDLERS: dict[type, Callable[[Draft, Any], None]] = {
    c.Remove: roster.remove_units,
    c.Rename: roster.rename_unit,
    c.Reveal: roster.reveal_units,
    c.Prepare: _prepare_battle,
    c.Start: _start_battle,
    c.Next: _advance_battle,
    c.End: _end_battle,
    c.SetField: gm_commands.set_field,
    c.SetOptions: gm_commands.set_options,
    c.ChangeHp: gm_commands.change_hp,
    c.SetValues: gm_commands.set_values,
    c.ChangeStatuses: gm_commands.change_statuses,
    c.RollDice: gm_commands.roll_dice,
    c.Post: lambda draft, post: chat_commands.decide_post(draft, post),
    c.MoveCounter: lambda draft, command: chat_commands.move_counter(draft, command),
    c.OpenSession: lambda draft, command: draft.emit(e.SessionOpened(command.title)),
    c.SetTitle: lambda draft, command: campaign.set_title(draft, command),
    c.UpdateSheets: lambda draft, command: campaign.update_sheets(draft, command),
    c.Rest: lambda draft, command: campaign.rest_units(draft, command),
    c.Bench: lambda draft, command: campaign.bench_units(draft, command),
    c.Unbench: lambda draft, command: campaign.unbench_units(draft, command),
    c.MarkFight: lambda draft, command: chat_commands.mark_fight(draft, command),
    c.NewScenario: lambda draft, _: draft.emit(e.ScenarioOpened()),
    c.DefineEffect: lambda draft, command: draft.emit(e.EffectDefined(command.status, command.effect)),
    c.Note: lambda draft, note: draft.emit(e.Noted(note.text, note.public, note.speaker)),
}
