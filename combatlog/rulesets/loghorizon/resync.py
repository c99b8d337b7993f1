"""In a correction, moves to the process in which a command was typed. It reads only the state and the intent."""

from combatlog.engine.draft import Draft
from combatlog.model.actions import Intent
from combatlog.model.commands import Act, Next
from combatlog.model.state import Battle, Unit
from combatlog.rulesets.loghorizon import turns
from combatlog.rulesets.loghorizon.actions import PROCESS_BY_TIMING
from combatlog.rulesets.loghorizon.order import get_rank, get_turn_order

# The Initiative and main processes alternate, so they have the same index within a round.
PROCESS_INDEXES = frozendict(setup=0, initiative=1, main=1, cleanup=2)


def align_turns(draft: Draft, intent: Intent, command: Act | Next) -> bool:
    """Return False for a `next` that has nothing left to end."""
    battle = draft.battle
    if intent.round < battle.round:  # an inserted `next` opened this round early
        return True
    if type(command) is Act:
        if command.unit in battle.units and (intent.round, intent.phase) != (battle.round, battle.phase):
            _align_act(draft, intent, command)
        return True
    if intent.round > battle.round and _is_over(battle, intent.phase, battle.units.get(intent.turn)):
        _finish_round(draft)
    if intent.turn:
        return _align_turn_end(draft, intent)
    if intent.phase == "cleanup":
        _pass_to_cleanup(draft)
    elif intent.phase == "initiative":  # the last Initiative process of the round
        _enter_initiative(draft)
        return battle.phase == "initiative" and not get_turn_order(battle)
    return battle.phase == intent.phase


def _align_act(draft: Draft, intent: Intent, act: Act) -> None:
    process = _get_process(draft, act)
    if draft.battle.round < intent.round and _is_over(draft.battle, process, draft.units[act.unit]):
        _finish_round(draft)
    if process == intent.phase == "cleanup":
        _pass_to_cleanup(draft)
    elif process == intent.phase == "initiative":
        _enter_initiative(draft)


def _align_turn_end(draft: Draft, intent: Intent) -> bool:
    """Handle a `next` that ended the main process of the unit `intent.turn`, or passed it."""
    battle, unit = draft.battle, draft.units.get(intent.turn)
    if not unit or battle.turn == unit.id:
        return unit is not None
    if intent.phase == "main" and battle.turn and unit.able:
        return True  # the action that opened the turn was amended to another unit's, or another was inserted
    if unit.able and not unit.acted:
        turns.advance_to_unit(draft, unit.id)
        # If the action that opened the turn was dropped or is now a `wait`, the unit passes only if it is up.
        ahead = [other for other in get_turn_order(battle) if other.number in intent.pending]
        if intent.phase != "main" or all(get_rank(battle, unit) <= get_rank(battle, other) for other in ahead):
            turns.open_turn(draft, unit.id)
            return True
    return False


def _is_over(battle: Battle, process: str, unit: Unit | None) -> bool:
    """Return whether this round has no room left for a command of `unit` in `process`."""
    if process not in PROCESS_INDEXES:
        return False
    if PROCESS_INDEXES[process] < PROCESS_INDEXES[battle.phase]:
        return True
    return PROCESS_INDEXES[process] == 1 and unit is not None and unit.acted


def _get_process(draft: Draft, act: Act) -> str:
    """Return the process that the timing of `act` belongs to, or an empty string if it can be used in any."""
    skill = draft.rules.find_skill(draft.units[act.unit], act.skill)
    timing = act.timing or (skill.timing if skill else "") or ("action" if act.verb == "again" else "major")
    return PROCESS_BY_TIMING.get(timing, "")


def _enter_initiative(draft: Draft) -> None:
    if draft.battle.phase in ("setup", "main"):
        turns.apply_next(draft)


def _pass_to_cleanup(draft: Draft) -> None:
    while draft.battle.phase != "cleanup":
        turns.apply_next(draft)


def _finish_round(draft: Draft) -> None:
    _pass_to_cleanup(draft)
    turns.apply_next(draft)
