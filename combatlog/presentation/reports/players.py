"""Adapters from the players' types to the types that the renderers take."""

from combatlog.history.steps import MAIN
from projections.battle import BattleState, UnitState
from projections.formatting import format_band
from projections.players.state import PlayerBattle, PlayerUnit
lazy from projections.audit import Audit
lazy from projections.disputes import DisputeState
lazy from projections.player_audit import PlayerAudit


def to_battle_state(state: PlayerBattle | BattleState) -> BattleState:
    if isinstance(state, BattleState):
        return state
    return BattleState(
        state.rules, MAIN, state.battle, state.round, state.phase, state.side, state.active, state.field,
        state.options, list(map(_to_unit_state, state.units)), state.order, state.slots, state.title,
    )  # fmt: skip


def _to_unit_state(unit: PlayerUnit) -> UnitState:
    """Convert `unit`, with a foe's health band as its first mark."""
    marks = (format_band(unit.band), *unit.marks) if unit.side == "foe" and unit.condition == "able" else unit.marks
    return UnitState(
        unit.name, unit.number, unit.side, unit.condition, unit.pools, unit.maxima, unit.position, unit.acted,
        unit.waiting, unit.statuses, marks, False, (), {}, [], effects=unit.effects, group=unit.group,
    )  # fmt: skip


def to_audit(audit: PlayerAudit) -> Audit:
    findings = [item.to_finding() for item in audit.findings]
    disputes = [DisputeState(item.dispute, item.action, item.status, "", "", MAIN) for item in audit.disputes]
    return Audit(findings, disputes, audit.house_rules, [], [], [], [])
