"""The GM's rule audit, which validates the stored events again and trusts no earlier verdict."""

from msgspec import Struct

from combatlog.engine.hearing import Finding
from combatlog.engine.ruleset import RuleSet
from combatlog.engine.validator import validate_action
from combatlog.history.branch_view import BranchView
from combatlog.model.actions import Action
from combatlog.model.events import Rolled
from combatlog.model.state import Battle
from projections.discarded_rolls import DiscardedRoll, DiscardedRollProjection
from projections.disputes import DisputeState, list_disputes
from projections.house_rules import HouseRule, find_house_rules
from projections.runner import Projection, Waivers, run_projection, run_record_projection
lazy from projections.chat_audit import ChatAnomaly, find_chat_anomalies
lazy from projections.room_sync import RoomFix, find_room_differences


class Audit(Struct):
    findings: list[Finding]  # breaches, waivers and unchecked rules
    disputes: list[DisputeState]
    house_rules: list[HouseRule]
    allowed_by_house_rules: list[Finding]
    thrown_away: list[DiscardedRoll]
    chat: list[ChatAnomaly]
    room_fixes: list[RoomFix]


class AuditState(Struct):
    battle: Battle
    findings: list[Finding] = []
    house_rules: list[HouseRule] = []
    rerolls: list[DiscardedRoll] = []


class AuditProjection(Projection[AuditState]):
    name = "audit"
    state_type = AuditState

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules

    def create_state(self) -> AuditState:
        return AuditState(Battle())

    def copy_state(self, state: AuditState) -> AuditState:
        return AuditState(state.battle, state.findings.copy(), state.house_rules.copy(), state.rerolls.copy())

    def apply_action(self, state: AuditState, action: Action, waivers: Waivers) -> None:
        findings, state.battle = validate_action(self.rules, state.battle, action, waivers)
        state.findings += findings
        state.house_rules += find_house_rules(action, action.number)
        for event in action.events:
            if type(event) is Rolled and event.discarded:
                roller = state.battle.units.get(event.unit)
                state.rerolls.append(DiscardedRoll(action.number, roller.name if roller else "GM", event, "reroll"))


def build_audit(view: BranchView) -> Audit:
    state = run_projection(AuditProjection(view.rules), view)
    undone_rolls = run_record_projection(DiscardedRollProjection(view), view).rolls.values()
    is_imported, is_at_head = view.timeline.imported, view.head == view.with_branch(view.branch).head
    return Audit(
        [finding for finding in state.findings if finding.verdict != "house"],
        list_disputes(view),
        state.house_rules,
        [finding for finding in state.findings if finding.verdict == "house"],
        sorted([*state.rerolls, *undone_rolls], key=lambda discarded: discarded.action),
        find_chat_anomalies(view.get_actions()) if is_imported else [],
        find_room_differences(view) if is_imported and is_at_head else [],
    )
