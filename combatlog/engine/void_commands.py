"""Finds the commands that a correction has made void, by comparing the state with each command's intent."""

from msgspec.structs import replace

from combatlog.engine.draft import Draft, GameRules
from combatlog.model import commands as c
from combatlog.model.actions import Intent
from combatlog.model.state import Battle, Unit


def restrict_command(draft: Draft, intent: Intent, command: c.Command) -> c.Command | None:
    """Return `command` without the targets that are no longer present, or None if it is void."""
    battle = draft.battle
    if type(command) is c.Next:
        return None if is_turn_void(draft, intent) else command
    if type(command) is c.MoveCounter or (type(command) is c.RollDice and command.unit):
        return command if command.unit in battle.units else None
    if type(command) is c.UpdateSheets:
        return None if battle.units.keys().isdisjoint(command.sheets) else command
    if type(command) is c.Unbench:
        return None if battle.bench.keys().isdisjoint(command.targets) else command
    if not isinstance(command, c.TargetedCommand):
        return command
    if type(command) is c.Act and (
        is_newly_down(battle, intent, command.unit) or list_downed_targets(draft.rules, battle, intent, command)
    ):
        return None
    for target in command.targets:
        if target not in battle.units:
            targets = tuple(target for target in command.targets if target in battle.units)
            return replace(command, targets=targets) if targets else None
    return command


def is_newly_down(battle: Battle, intent: Intent, unit_id: str) -> bool:
    """Return whether the unit is absent, or is down although it was not when the command was typed."""
    unit = battle.units.get(unit_id)
    return unit is None or (unit.condition != "able" and unit_id not in intent.down)


def is_turn_void(draft: Draft, intent: Intent) -> bool:
    """Return whether the turn that `intent` names belongs to a unit that can no longer take it."""
    battle = draft.battle
    if not intent.turn or battle.turn == intent.turn:
        return False
    if not (owner := battle.units.get(intent.turn)):
        return True
    group = {unit.id for unit in draft.rules.get_turn_group(battle, owner)}
    return not owner.able and group.isdisjoint(unit.id for unit in draft.rules.order(battle))


def list_downed_targets(rules: GameRules, battle: Battle, intent: Intent, act: c.Act) -> list[Unit]:
    """Return the present targets of `act` if it is hostile and all of them are newly down, or else none."""
    for target in act.targets:
        if not is_newly_down(battle, intent, target):
            return []
    targets = [battle.units[target] for target in act.targets if target in battle.units]
    return targets if targets and _is_hostile_act(rules, battle.units[act.unit], act, targets) else []


def _is_hostile_act(rules: GameRules, actor: Unit, act: c.Act, targets: list[Unit]) -> bool:
    purposes = {*act.rolls, *act.amounts}
    if act.verb not in ("attack", "use") or purposes == {"heal"}:
        return False
    if act.verb == "attack" or purposes & {"damage", "lose"}:
        return True
    skill = rules.find_skill(actor, act.skill)
    if skill and any(effect.does in ("heal", "revive") and effect.to == "target" for effect in skill.effects):
        return False
    return all(unit.side != actor.side for unit in targets) or (
        skill is not None and any(effect.does == "damage" and effect.to == "target" for effect in skill.effects)
    )
