"""The query table. A query takes a branch view and argument words, and returns JSON-serializable data.

To add one, add its handler here and its renderer to `combatlog.presentation.reports`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from combatlog.errors import Refused, suggest_close_match
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.parser.requests import Query
lazy from combatlog.application.queries import (
    actions,
    battle,
    help,
    history,
    players,
    rules,
    sheet,
    simulation,
    stats,
    why,
)

type QueryHandler = Callable[[BranchView, Sequence[str]], Any]

# The lambdas defer each lazy import until its query runs.
QUERY_HANDLERS: frozendict[str, Callable[[], QueryHandler]] = frozendict(
    state=lambda: battle.query_state,
    order=lambda: battle.query_order,
    odds=lambda: battle.query_odds,
    log=lambda: actions.query_log,
    audit=lambda: actions.query_audit,
    stats=lambda: stats.query_stats,
    recap=lambda: players.query_recap,
    evidence=lambda: actions.query_evidence,
    branches=lambda: history.query_branches,
    history=lambda: history.query_history,
    diff=lambda: history.query_diff,
    receipt=lambda: history.query_receipt,
    sheet=lambda: sheet.query_sheet,
    why=lambda: why.query_why,
    simulate=lambda: simulation.query_simulation,
    review=lambda: simulation.query_review,
    rules=lambda: rules.query_rules,
    help=lambda: help.query_help,
)
PLAYER_QUERY_HANDLERS: frozendict[str, Callable[[], QueryHandler]] = frozendict(
    state=lambda: players.query_state,
    order=lambda: players.query_order,
    log=lambda: players.query_log,
    audit=lambda: players.query_audit,
    stats=lambda: stats.query_player_stats,
    recap=lambda: players.query_recap,
)


def run_query(view: BranchView, query: Query, *, for_players: bool = False) -> Any:
    """Return the data of `query`. With `for_players`, it is built from the players' projection alone."""
    handlers = PLAYER_QUERY_HANDLERS if for_players else QUERY_HANDLERS
    if query.name not in handlers:
        if for_players:
            raise Refused(tr("Players have only these queries: {names}.", names=", ".join(handlers)))
        hint = suggest_close_match(query.name, handlers)
        raise Refused(tr("There is no query called {name}.", name=query.name), hint=hint)
    try:
        return handlers[query.name]()(view, query.arguments)
    except Refused as refusal:
        refusal.column = None  # it is an offset into one argument, not into the typed line
        raise
