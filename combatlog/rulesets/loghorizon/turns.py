"""The round: Setup, then Initiative and Main for each unit, then Cleanup."""

from combatlog.engine.draft import Draft
from combatlog.engine.effects import triggers
from combatlog.engine.statuses import count_down_statuses, run_periodic_effects
from combatlog.model import events as e
from combatlog.model.sheets import Status
from combatlog.model.state import Battle
from combatlog.rulesets.loghorizon import rules, statuses
from combatlog.rulesets.loghorizon.order import get_next_unit, get_turn_order


def start_battle(draft: Draft) -> None:
    _open_round(draft)
    for unit in list(draft.units.values()):
        if "hate" in unit.pools:
            draft.set_pool(unit.id, "hate", 0, rules.HATE)
    apply_surprise(draft)
    triggers.run_round_start(draft)


def apply_surprise(draft: Draft) -> None:
    if (draft.battle.round, draft.battle.phase) != (1, "setup") or not draft.is_rule_enabled(rules.SURPRISE):
        return
    surprised = [unit for unit in draft.units.values() if unit.side == draft.battle.field.get("surprised")]
    draft.set_acted(surprised, True, rules.SURPRISE)
    for unit in surprised:
        if not unit.status("dazed"):
            draft.swap_status(unit.id, None, Status("dazed"), rules.SURPRISE)


def _open_round(draft: Draft) -> None:
    draft.emit(e.PhaseEntered("setup", draft.battle.round + 1))
    draft.set_acted([unit for unit in draft.units.values() if unit.able], False, rules.SETUP_RESET)


def apply_next(draft: Draft) -> None:
    """End the open process. In the Initiative process, the unit that is up passes its main process."""
    battle = draft.battle
    if battle.phase == "cleanup":
        _end_round(draft)
    elif battle.phase == "setup":
        advance_process(draft)
    elif battle.turn:
        end_main(draft)
    elif unit := get_next_unit(battle):
        open_turn(draft, unit.id)
        end_main(draft)
    else:
        _enter_cleanup(draft)


def advance_to_unit(draft: Draft, unit: str) -> None:
    """Leave Setup, or end the main process of a unit other than `unit`."""
    if draft.battle.phase == "setup":
        advance_process(draft)
    elif draft.battle.turn and draft.battle.turn != unit:
        end_main(draft)


def pass_secret_turns(draft: Draft, unit_id: str, *, ends_turn: bool) -> None:
    """If only secret units have a turn left when a public unit acts, pass them: players were already shown Cleanup.

    `ends_turn` is whether the action ends another unit's open main process.
    """
    battle, unit = draft.battle, draft.units[unit_id]
    if not unit.acted or unit.secret or battle.phase not in ("initiative", "main") or battle.turn == unit_id:
        return
    left = [other for other in get_turn_order(battle) if not (ends_turn and other.id == battle.turn)]
    if left and all(other.secret for other in left):
        while battle.turn or get_next_unit(battle):
            apply_next(draft)


def open_main(draft: Draft, unit: str) -> None:
    advance_to_unit(draft, unit)
    if draft.battle.phase == "initiative":
        draft.enter_phase("main")
        open_turn(draft, unit)


def open_turn(draft: Draft, unit: str) -> None:
    draft.emit(e.TurnOpened(unit))
    triggers.run_turn_start(draft, unit)


def end_main(draft: Draft) -> None:
    _close_turn(draft)
    advance_process(draft)


def _close_turn(draft: Draft) -> None:
    if actor := draft.get_actor():
        draft.emit(e.TurnEnded(actor.id, passed=not draft.battle.deeds.get(actor.id)))
        if actor.statuses:
            statuses.end_named_statuses(draft, actor.id, statuses.AUTO_CLEARED, rules.AUTO_CLEAR)
            run_periodic_effects(draft, [draft.units[actor.id]], "turn-end", "")
        triggers.run_turn_end(draft, actor.id)
        if not draft.battle.get_count("round", "", "main"):
            draft.increment_count("round", "", "main")  # the first Initiative process is over


def advance_process(draft: Draft) -> None:
    if stops_at_initiative(draft):
        draft.enter_phase("initiative")
    else:
        _enter_cleanup(draft)


def sync_process(draft: Draft, before: Battle) -> None:
    """Enter Cleanup if no unit has a turn left, or leave it if the command restored a turn."""
    battle = draft.battle
    if battle.phase == "initiative" and not stops_at_initiative(draft):
        _enter_cleanup(draft)
    elif battle.phase == before.phase == "cleanup" and any(
        before.units.get(u.id, u).acted for u in get_turn_order(battle)
    ):
        draft.increment_count("round", "", "cleanup")  # Regen and Decay do not run twice
        draft.enter_phase("initiative")


def is_initiative_once_per_round(battle: Battle) -> bool:
    return battle.options.get("initiative-actions") == "once"


def stops_at_initiative(draft: Draft) -> bool:
    for unit in draft.units.values():
        if not unit.acted and unit.condition == "able":
            return True
    public = [unit for unit in draft.units.values() if unit.skills and unit.able and not unit.secret]
    return not is_initiative_once_per_round(draft.battle) and any(
        skill.timing == "initiative" for unit in public for skill in unit.skills
    )


def _enter_cleanup(draft: Draft) -> None:
    draft.enter_phase("cleanup")
    if not draft.battle.get_count("round", "", "cleanup"):
        triggers.run_cleanup(draft)


def _end_round(draft: Draft) -> None:
    draft.emit(e.RoundEnded(draft.battle.round))
    run_periodic_effects(draft, draft.units.values(), "round-end", rules.CLEANUP_ORDER)
    triggers.run_round_end(draft)
    count_down_statuses(draft, rules.CLEANUP_ORDER)
    _open_round(draft)
    triggers.run_round_start(draft)


def grant_extra_turn(draft: Draft, unit: str) -> None:
    own_turn = draft.battle.turn == unit
    if own_turn:
        _close_turn(draft)
    draft.increment_count("round", unit, "extra turn")
    if draft.units[unit].able:
        draft.set_acted([draft.units[unit]], False, rules.EXTRA_TURN)
    if own_turn:
        advance_process(draft)


def end_scene(draft: Draft) -> None:
    for unit in list(draft.units.values()):
        ending = [status for status in unit.statuses if status.name in statuses.END_WITH_SCENE or status.rounds]
        draft.rules.end_statuses(draft, unit.id, ending, rules.SCENE_END)
        if "hate" in unit.pools:
            draft.set_pool(unit.id, "hate", 0, rules.SCENE_END)
