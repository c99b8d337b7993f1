"""The renderer table: styled lines for the data of each query in `combatlog.application.queries`."""

from collections.abc import Callable
from typing import Any

from combatlog.engine.ruleset import RuleSet
from combatlog.presentation.text.lines import DEFAULT_WIDTH, Line, make_line
lazy from combatlog.presentation.reports import (
    audit,
    evidence,
    help,
    history,
    lists,
    odds,
    players,
    recap,
    sheet,
    simulation,
    stats,
    why,
)
lazy from combatlog.presentation.text.board import format_board
lazy from combatlog.presentation.text.sections import format_sections

type Renderer = Callable[[RuleSet, Any, int], list[Line]]  # the rule set, the query's data, and the width in cells

RENDERERS: frozendict[str, Renderer] = frozendict(
    state=lambda rules, data, width: format_board(rules, data, data.grid, width),
    order=lambda rules, data, width: lists.format_order(data, width),
    odds=lambda rules, data, width: odds.format_odds(data),
    log=lambda rules, data, width: lists.format_log(data),
    audit=lambda rules, data, width: format_sections(audit.build_audit_sections(rules, data)),
    stats=lambda rules, data, width: stats.render_stats(rules.words, data),
    evidence=lambda rules, data, width: evidence.format_evidence(rules, data),
    recap=lambda rules, data, width: recap.format_recap(data),
    branches=lambda rules, data, width: history.format_branch_tree(data["branches"]),
    history=lambda rules, data, width: [history.format_step_entry(step) for step in data["steps"]],
    diff=lambda rules, data, width: history.format_comparison(rules, data),
    receipt=lambda rules, data, width: [make_line(("bold", data["receipt"]))],
    sheet=lambda rules, data, width: sheet.format_unit_sheet(rules, data),
    why=lambda rules, data, width: why.format_why(rules, data, width),
    simulate=lambda rules, data, width: simulation.format_estimate(data, width),
    review=lambda rules, data, width: simulation.format_review(data, width),
    rules=lambda rules, data, width: lists.format_rules(data["rules"]),
    help=lambda rules, data, width: help.format_help(rules, data, width),
)
PLAYER_RENDERERS: frozendict[str, Renderer] = RENDERERS | frozendict(
    state=lambda rules, data, width: format_board(rules, players.to_battle_state(data), data.grid, width),
    log=lambda rules, data, width: lists.format_player_log(data["actions"]),
    order=lambda rules, data, width: lists.format_player_order(data["order"], data["numbers"]),
    audit=lambda rules, data, width: format_sections(audit.build_audit_sections(rules, players.to_audit(data), "P")),
)


def format_report(
    rules: RuleSet, name: str, data: Any, *, for_players: bool = False, columns: int = DEFAULT_WIDTH
) -> list[Line]:
    """Render the `data` that `run_query` returned for the query `name`."""
    return (PLAYER_RENDERERS if for_players else RENDERERS)[name](rules, data, columns)
