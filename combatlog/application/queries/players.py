"""The players' versions of queries, built from the players' projection alone."""

from collections.abc import Sequence

from combatlog.application.queries.actions import filter_report
from combatlog.application.queries.arguments import limit_arguments, parse_filter, parse_scope
from combatlog.history.branch_view import BranchView
from projections.players.projection import build_player_state
from projections.players.state import PlayerBattle
lazy from projections.action_log import PlayerAction, build_player_log
lazy from projections.filters import LAST, Filter, select_player_actions
lazy from projections.player_audit import PlayerAudit, build_player_audit
lazy from projections.recap import Recap, build_recap


def query_state(view: BranchView, arguments: Sequence[str]) -> PlayerBattle:
    limit_arguments(0, arguments)
    return build_player_state(view)


def query_order(view: BranchView, arguments: Sequence[str]) -> dict[str, list[str] | list[int]]:
    state = query_state(view, arguments)
    numbers = {unit.name: unit.number for unit in state.units}
    return {"order": state.order, "numbers": [numbers[name] for name in state.order]}


def query_log(view: BranchView, arguments: Sequence[str]) -> dict[str, list[PlayerAction]]:
    view, selection = parse_scope(view, arguments, for_players=True)
    return {"actions": [entry for entry in build_player_log(view) if selection is None or entry.action in selection]}


def query_audit(view: BranchView, arguments: Sequence[str]) -> PlayerAudit:
    view, selection = parse_scope(view, arguments, for_players=True)
    return filter_report(build_player_audit(view), selection)


def query_recap(view: BranchView, arguments: Sequence[str]) -> Recap:
    """Summarize the latest session, or the actions that the filters in `arguments` select."""
    filter, other_arguments = parse_filter(view.rules, arguments)
    limit_arguments(0, other_arguments)
    return build_recap(view, select_player_actions(view, filter or Filter(session=LAST)))
