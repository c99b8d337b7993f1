"""The statistics and findings of a replay file. A worker process imports only this module, and not the page."""

import gc
from typing import override

import msgspec
from msgspec.structs import replace

from combatlog.application.session import Session
from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.history.results import filter_violations
from combatlog.history.steps import Ref
from combatlog.model.actions import Action
from combatlog.presentation.stats_tables import build_sections
from combatlog.ui.web.widgets import Flag, build_finding_flag
from projections.filters import Selection
from projections.players.findings import PlayerFinding
from projections.players.frames import FrameProjection
from projections.runner import Waivers, fold_actions, run_projection
from projections.stats.players import PlayerStatsProjection, PlayerStatsState
from projections.stats.report import Stats
lazy from projections.audit import AuditProjection
lazy from projections.stats import build_stats


class StatsWithFindings(PlayerStatsProjection):
    """Takes the players' findings from the frames that the statistics fold, so that each action is redacted once."""

    def __init__(self, rules: RuleSet, selection: Selection | None) -> None:
        super().__init__(rules, selection)
        self.frames, self.findings = FrameProjection(rules, turns=False), list[PlayerFinding]()

    @override
    def apply_action(self, state: PlayerStatsState, action: Action, waivers: Waivers) -> None:
        super().apply_action(state, action, waivers)
        if state.frames.open_findings and state.frames.open_source_actions[0] == action.number:
            self.findings += state.frames.open_findings


def encode_reports(view: BranchView, for_gm: bool, selection: Selection | None) -> dict[str, bytes]:
    stats, flags = (_build_gm_reports if for_gm else _build_player_reports)(view, selection)
    return {
        "review": msgspec.json.encode(build_sections(view.rules.words, stats)),
        "findings": msgspec.json.encode([each for each in flags if selection is None or each[0] in selection]),
    }


def encode_reports_of_file(
    path: str, branch: str, head: Ref | None, for_gm: bool, selection: Selection | None
) -> dict[str, bytes]:
    """Run in a worker process, which ends after this call."""
    gc.disable()
    with Session.open(path) as session:
        return encode_reports(replace(session.view.with_branch(branch), head=head), for_gm, selection)


def _build_gm_reports(view: BranchView, selection: Selection | None) -> tuple[Stats, list[tuple[int, Flag]]]:
    violations = filter_violations(run_projection(AuditProjection(view.rules), view).findings)
    flags = [(finding.action, build_finding_flag(view.rules, finding, finding.reason)) for finding in violations]
    return build_stats(view, selection), flags


def _build_player_reports(view: BranchView, selection: Selection | None) -> tuple[Stats, list[tuple[int, Flag]]]:
    projection = StatsWithFindings(view.rules, selection)
    state = fold_actions(projection, view.get_actions())
    flags = [(finding.action, build_finding_flag(view.rules, finding)) for finding in projection.findings]
    return projection.build_report(state), flags
