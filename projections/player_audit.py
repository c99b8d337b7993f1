"""The rule audit for players."""

from msgspec import Struct

from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.model.actions import Action
from projections.disputes import PlayerDispute, map_player_disputes
from projections.house_rules import HouseRule, find_house_rules
from projections.players.findings import PlayerFinding, find_player_findings
from projections.players.projection import PlayerProjection, PlayerState, require_main_branch
from projections.runner import Projection, Waivers, run_projection


class PlayerAudit(Struct):
    findings: list[PlayerFinding]
    disputes: list[PlayerDispute]
    house_rules: list[HouseRule]


class PlayerAuditState(Struct):
    players: PlayerState
    findings: list[PlayerFinding] = []
    house_rules: list[HouseRule] = []


class PlayerAuditProjection(Projection[PlayerAuditState]):
    name = "player-audit"
    state_type = PlayerAuditState

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self._players = rules, PlayerProjection(rules)

    def create_state(self) -> PlayerAuditState:
        return PlayerAuditState(self._players.create_state())

    def copy_state(self, state: PlayerAuditState) -> PlayerAuditState:
        return PlayerAuditState(state.players.copy(), state.findings.copy(), state.house_rules.copy())

    def apply_action(self, state: PlayerAuditState, action: Action, waivers: Waivers) -> None:
        before = state.players.current
        if self._players.redact_action(state.players, action).source_actions:
            number = state.players.numbers.count
            state.findings += find_player_findings(self.rules, before, action, number, waivers)
            state.house_rules += find_house_rules(action, number)


def build_player_audit(view: BranchView) -> PlayerAudit:
    state = run_projection(PlayerAuditProjection(view.rules), require_main_branch(view))
    numbers = state.players.numbers
    every_dispute = map_player_disputes(view, numbers).values()
    disputes = [dispute for dispute in every_dispute if dispute.action - dispute.dropped <= numbers.count]
    return PlayerAudit(state.findings, disputes, state.house_rules)
