"""The turn flow: deployment, preparation, team turns and the end of the scene."""

from combatlog.engine.actions import declare_action
from combatlog.engine.draft import Draft
from combatlog.engine.effects import triggers
from combatlog.engine.reactions import record_roll
from combatlog.engine.rolls import missing_roll_error
from combatlog.engine.statuses import count_down_statuses, run_periodic_effects
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.commands import Act, Start
from combatlog.model.sheets import Side, Skill, get_opposing_side
from combatlog.model.state import Battle, Unit
from combatlog.rulesets.frontline import rows, rules
from combatlog.rulesets.frontline.combat import build_check_basis

PHASES_WITH_TURNS = ("preparation", "team-turn")


def begin_preparation(draft: Draft) -> None:
    if draft.battle.phase == "preparation":
        raise Refused(tr("Preparation has already begun."), hint=tr("`start` opens round 1."))
    rows.apply_forced_positions(draft, ("distant",))
    draft.enter_phase("preparation")
    draft.set_acted(draft.units.values(), False)  # some may have been down as the last battle ended


def start_battle(draft: Draft, command: Start) -> None:
    end_turn(draft)
    rows.apply_forced_positions(draft, draft.battle.field)
    first = command.first or _roll_first_strike(draft, command)
    draft.emit(e.FirstStrikeWon(first, "" if command.first else rules.FIRST_STRIKE))
    _open_round(draft, first)


def _roll_first_strike(draft: Draft, command: Start) -> Side:
    favoured = draft.rules.get_option(draft.battle, "first-strike-tie")
    totals: list[tuple[int, bool, Side]] = []
    for unit in [unit for unit in draft.units.values() if unit.able and unit.position != "safe"]:
        rolled = record_roll(
            draft, unit.id, "first-strike", command.rolls.get(unit.id), build_check_basis(unit, "first-strike")
        )
        if not rolled:
            hint = tr("Type `start first=pc`, or give the rolls: start {name}=9", name=unit.name)
            raise missing_roll_error(draft, unit.id, "first-strike", hint)
        totals.append((rolled.total, unit.side == favoured, unit.side))
    return max(totals)[2] if totals else "pc"


def take_turn(draft: Draft, unit: str) -> None:
    if draft.battle.phase in PHASES_WITH_TURNS and draft.battle.turn != unit:
        end_turn(draft)
        draft.emit(e.TurnOpened(unit))
        triggers.run_turn_start(draft, unit)


def declare_done(draft: Draft, act: Act) -> None:
    declare_action(draft, act, Skill(""))
    end_turn(draft)


def end_turn(draft: Draft) -> None:
    if unit := draft.battle.turn:
        draft.emit(e.TurnEnded(unit, not draft.battle.deeds.get(unit)))
        triggers.run_turn_end(draft, unit)
        rows.collapse_front_rows(draft)


def end_team_turn(draft: Draft) -> None:
    end_turn(draft)
    battle = draft.battle
    if not (side := battle.side):
        return
    for unit in battle.get_team(side):
        if not unit.acted and unit.able:
            triggers.run_turn_start(draft, unit.id)
            draft.emit(e.TurnEnded(unit.id, passed=True))
            triggers.run_turn_end(draft, unit.id)
    draft.emit(e.TeamTurnEnded(side))
    if battle.effects:
        run_periodic_effects(draft, battle.get_team(side), "turn-end", rules.TURN_END_EFFECTS)
    if battle.field:
        rows.break_encirclement(draft)
    rows.collapse_front_rows(draft)
    if side == battle.first:
        _open_team_turn(draft, battle.round, get_opposing_side(side))
        return
    draft.emit(e.RoundEnded(battle.round))
    run_periodic_effects(draft, draft.units.values(), "round-end", rules.ROUND_END_EFFECTS)
    triggers.run_round_end(draft)
    count_down_statuses(draft, rules.ROUND_END_EFFECTS)
    _open_round(draft, get_opposing_side(side))


def _open_round(draft: Draft, first: Side) -> None:
    _open_team_turn(draft, draft.battle.round + 1, first)
    draft.set_acted(draft.units.values(), False)
    triggers.run_round_start(draft)


def _open_team_turn(draft: Draft, round: int, side: Side) -> None:
    draft.emit(e.PhaseEntered("team-turn", round, side))
    for unit in draft.battle.get_team(side):
        if "mp" in unit.maxima and unit.pools.get("mp", 0) < unit.maxima["mp"]:
            draft.set_pool(unit.id, "mp", unit.maxima["mp"], rules.MP_REFILL)


def end_scene(draft: Draft) -> None:
    for unit in list(draft.units.values()):
        draft.rules.end_statuses(draft, unit.id, unit.statuses, rules.SCENE_END)


def get_turn_order(battle: Battle) -> list[Unit]:
    sides: tuple[Side, ...] = ()
    if battle.side:
        sides = (battle.side, get_opposing_side(battle.side)) if battle.side == battle.first else (battle.side,)
    elif battle.phase in ("deployment", "preparation"):
        sides = ("foe", "pc")
    pending = [unit for unit in battle.units.values() if not unit.acted and unit.condition == "able"]
    units = [unit for side in sides for unit in pending if unit.side == side]
    return sorted(units, key=lambda unit: unit.id != battle.turn) if battle.turn else units


def get_order_reason(battle: Battle, unit: Unit) -> tuple[str, str]:
    if not battle.round:
        return tr("foes prepare first"), rules.FOES_PREPARE_FIRST
    if unit.side == battle.side:
        return tr("it is this team's turn"), rules.TEAM_TURN
    return tr("the other team struck first"), rules.FIRST_STRIKE
