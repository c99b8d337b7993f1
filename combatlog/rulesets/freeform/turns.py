"""The turn flow: one turn a round for each unit or group of copies, which can be suspended and resumed."""

from combatlog.engine.actions import declare_action
from combatlog.engine.draft import Draft
from combatlog.engine.effects import triggers
from combatlog.engine.statuses import count_down_statuses, run_periodic_effects
from combatlog.model import events as e
from combatlog.model.actions import Intent
from combatlog.model.commands import Act, Next
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit
from combatlog.rulesets.freeform.order import get_active_group, get_copy_key, get_turn_group, has_turn_left
from combatlog.rulesets.freeform.rules import TURN_ORDER

TURN_STARTED = "turn started"  # a count that keeps the turn-start effects of a resumed turn from running twice


def open_round(draft: Draft) -> None:
    draft.emit(e.PhaseEntered("turn", draft.battle.round + 1))
    draft.set_acted(draft.units.values(), False)
    triggers.run_round_start(draft)


def advance_turn(draft: Draft, *, passed: bool = False) -> None:
    """End the open turn, and open the next one, in a new round if no unit has a turn left."""
    _end_turn(draft, passed=passed)
    if not draft.rules.order(draft.battle):
        draft.emit(e.RoundEnded(draft.battle.round))
        run_periodic_effects(draft, draft.units.values(), "round-end", "")
        triggers.run_round_end(draft)
        count_down_statuses(draft, "")
        open_round(draft)
    open_next_turn(draft)


def open_next_turn(draft: Draft) -> None:
    if queue := draft.rules.order(draft.battle):
        _open_turn(draft, queue[0])


def _open_turn(draft: Draft, unit: Unit) -> None:
    draft.emit(e.TurnOpened(unit.id))
    battle, group = draft.battle, get_turn_group(draft.battle, unit)
    starting = [each for each in group if has_turn_left(battle, each) and not _has_started(battle, each)]
    if len(group) > 1 and not battle.get_count("round", "", _get_group_count_key(battle, unit)):
        draft.increment_count("round", "", _get_group_count_key(battle, unit))
    for each in starting:
        triggers.run_turn_start(draft, each.id)


def _has_started(battle: Battle, unit: Unit) -> bool:
    return "round" in battle.counts and bool(
        battle.get_count("round", unit.id, TURN_STARTED)
        or battle.get_count("round", "", _get_group_count_key(battle, unit))
    )


def _get_group_count_key(battle: Battle, unit: Unit) -> str:
    return f"{TURN_STARTED} {get_copy_key(battle, unit)} {unit.get_stat('initiative')}"


def _end_turn(draft: Draft, *, passed: bool = False) -> None:
    if actor := draft.get_actor():
        battle = draft.battle
        others = [unit for unit in get_turn_group(battle, actor) if unit is not actor and has_turn_left(battle, unit)]
        draft.emit(e.TurnEnded(actor.id, passed=passed and actor.able and not battle.deeds.get(actor.id)))
        draft.set_acted(others, True, TURN_ORDER)
        for unit in (actor, *others):
            _run_turn_end_effects(draft, unit.id)


def _run_turn_end_effects(draft: Draft, unit_id: str) -> None:
    run_periodic_effects(draft, [draft.units[unit_id]], "turn-end", "")
    triggers.run_turn_end(draft, unit_id)


def _switch_turn(draft: Draft, unit: Unit) -> None:
    """Open the turn of `unit` out of order. The open turn ends if it was used, and is otherwise suspended."""
    if actor := draft.get_actor():
        battle = draft.battle
        if _is_turn_used(battle) or not any(has_turn_left(battle, each) for each in get_active_group(battle)):
            _end_turn(draft)
        else:
            _suspend_turn(draft, actor)
    _open_turn(draft, draft.units[unit.id])


def _suspend_turn(draft: Draft, actor: Unit) -> None:
    if not _has_started(draft.battle, actor):
        draft.increment_count("round", actor.id, TURN_STARTED)


def is_active(battle: Battle, unit_id: str) -> bool:
    """Return whether the open turn is that of the unit, or of its group."""
    return battle.turn == unit_id or any(unit.id == unit_id for unit in get_active_group(battle))


def _is_turn_used(battle: Battle) -> bool:
    return any(battle.deeds.get(unit.id) for unit in get_active_group(battle))


def resume_waiting_turn(draft: Draft, unit_id: str) -> None:
    """Open the turn of a waiting unit that declares an action."""
    unit = draft.units[unit_id]
    if unit.waiting and draft.battle.phase == "turn" and not is_active(draft.battle, unit_id):
        _switch_turn(draft, unit)


def declare_done(draft: Draft, act: Act) -> None:
    declare_action(draft, act, Skill(""))
    if is_active(draft.battle, act.unit) and not any(
        unit.id != act.unit and has_turn_left(draft.battle, unit) for unit in get_active_group(draft.battle)
    ):
        advance_turn(draft)
    elif draft.battle.phase == "turn":
        was_active = is_active(draft.battle, act.unit) and not draft.units[act.unit].acted
        draft.emit(e.TurnEnded(act.unit))
        if was_active:
            _run_turn_end_effects(draft, act.unit)
        if not draft.battle.turn:
            open_next_turn(draft)


def declare_wait(draft: Draft, act: Act) -> None:
    declare_action(draft, act, Skill(""))
    battle = draft.battle
    if battle.phase == "turn" and not draft.units[act.unit].acted:
        draft.emit(e.Waited(act.unit))
        if battle.turn == act.unit and (others := [unit for unit in draft.rules.order(battle) if unit.id != act.unit]):
            _suspend_turn(draft, draft.units[act.unit])
            _open_turn(draft, others[0])


def align_turns(draft: Draft, intent: Intent, command: Act | Next) -> bool:
    """Open the turn in which `command` was typed. Return False for a `next` whose turn is already over."""
    battle, owner = draft.battle, draft.units.get(intent.turn)
    if not owner or not battle.turn or is_active(battle, owner.id):
        return True
    # After a `next` was inserted or dropped, the unit that was playing out of turn has the turn, and keeps it.
    if type(command) is Act and is_active(battle, command.unit):
        return True
    if type(command) is Next and _is_turn_used(battle) and battle.turn not in intent.down:
        return True
    if intent.round > battle.round and any(unit.acted for unit in get_turn_group(battle, owner)):
        round = battle.round
        while battle.round == round:
            advance_turn(draft, passed=True)
        if is_active(battle, owner.id):
            return True
    if intent.round >= battle.round:
        for unit in get_turn_group(battle, draft.units[owner.id]):
            if has_turn_left(battle, unit):
                _switch_turn(draft, unit)
                return True
    return False
