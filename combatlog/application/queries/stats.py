"""The `stats` query, for the GM and for players."""

from collections.abc import Sequence

from combatlog.application.queries.arguments import parse_scope
from combatlog.history.branch_view import BranchView
from projections.stats.report import Stats
lazy from projections.stats.gm_stats import build_stats
lazy from projections.stats.players import build_player_stats


def query_stats(view: BranchView, arguments: Sequence[str]) -> Stats:
    return build_stats(*parse_scope(view, arguments))


def query_player_stats(view: BranchView, arguments: Sequence[str]) -> Stats:
    return build_player_stats(*parse_scope(view, arguments, for_players=True))
