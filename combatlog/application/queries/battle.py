"""Queries of the current battle: `state`, `order` and `odds`."""

from collections.abc import Sequence

from msgspec.structs import asdict

from combatlog.application.queries.arguments import select_view
from combatlog.history.branch_view import BranchView
from projections.battle import BattleState, build_battle_state
lazy from combatlog.application.line_reader import read_action
lazy from projections.odds import Odds, compute_odds
lazy from projections.turn_order import TurnOrder, build_turn_order


class BoardState(BattleState, kw_only=True):
    grid: list[list[str]]


def query_state(view: BranchView, arguments: Sequence[str]) -> BoardState:
    rules, battle = view.rules, select_view(view, arguments).battle
    return BoardState(**asdict(build_battle_state(rules, battle, view.branch)), grid=rules.get_grid(battle))


def query_order(view: BranchView, arguments: Sequence[str]) -> TurnOrder:
    return build_turn_order(view.rules, select_view(view, arguments).battle)


def query_odds(view: BranchView, arguments: Sequence[str]) -> Odds:
    action = read_action(view, " ".join(arguments))
    return compute_odds(view.rules, view.battle, action.commands)
