"""The commands that run a query on a log."""

import sys
from collections.abc import Callable
from typing import Any

import click

from combatlog.application.queries import PLAYER_QUERY_HANDLERS, run_query
from combatlog.application.queries.arguments import select_view
from combatlog.application.session import Session
from combatlog.history.branch_view import BranchView
from combatlog.i18n import N_, tr
from combatlog.parser.requests import Query
from combatlog.presentation.reports import format_report
from combatlog.presentation.responses import Response
from combatlog.ui.cli.filter_options import with_filter_options
from combatlog.ui.cli.localization import format_examples
from combatlog.ui.cli.output import Output, branch_option, log_argument, with_output
from combatlog.ui.terminal.console import get_terminal_width
lazy from combatlog.presentation.text.markdown import convert_to_markdown

FLAG_WORDS = ("gm", "simulate")  # options that a query takes as a last argument
FILTERED_QUERIES = ("log", "stats", "audit", "recap")
players_option = click.option(
    "--players", is_flag=True, help=N_("Show only what players may see, in their own numbering.")
)


def build_query_response(view: BranchView, query: Query, *, for_players: bool = False) -> Response:
    data, width = run_query(view, query, for_players=for_players), get_terminal_width()
    return Response(data, lambda: format_report(view.rules, query.name, data, for_players=for_players, columns=width))


def _create_command(name: str, metavar: str, summary: str, *examples: str) -> click.Command:
    """Create the command for the query `name`. `metavar` describes its argument words."""
    epilog = format_examples(*(f"{name} cave.combatlog {example}" for example in examples or ("",)))

    @with_output
    def run_command(
        output: Output, log: str, words: tuple[str, ...], at: str | None, branch: str, **options: Any
    ) -> None:
        view = select_view(Session.open(log).view.with_branch(branch), [at] if at else [])
        query = Query(name, (*words, *options.get("filter_arguments", ()), *filter(options.get, FLAG_WORDS)))
        response = build_query_response(view, query, for_players=options.get("players", False))
        if options.get("markdown"):
            sys.stdout.write(convert_to_markdown(tr("Rule audit"), response.render_lines()))
        else:
            output.print_response(response)
        if name == "audit" and _has_breach(response.data):
            sys.exit(1)

    decorators: list[Callable[[Any], Any]] = [
        log_argument,
        click.argument("words", metavar=metavar, nargs=-1),
        *([with_filter_options] if name in FILTERED_QUERIES else []),
        *([players_option] if name in PLAYER_QUERY_HANDLERS and name != "recap" else []),
        click.option("--at", metavar="N", help=N_("Use the log as it was just after action N.")),
        branch_option,
    ]
    for decorator in reversed(decorators):
        run_command = decorator(run_command)
    settings = {"ignore_unknown_options": name == "odds"}
    return click.command(name, help=summary, epilog=epilog, context_settings=settings)(run_command)


def _has_breach(audit: Any) -> bool:
    return any(finding.verdict == "breach" for finding in audit.findings)


state_command = _create_command("state", "", N_("Show the battle."), "", "--at 12 --json")
order_command = _create_command("order", "", N_("Show who is still to act, and why in that order."))
log_command = _create_command(
    "log", "[N]", N_("Tell the fight, with its sums."), "", "--players", "--unit Mei --battle last"
)
audit_command = _create_command(
    "audit", "", N_("Check every action against the rules. Exits with 1 on a breach."), "", "--markdown > audit.md"
)
audit_command.params.append(click.Option(["--markdown"], is_flag=True, help=N_("Write Markdown.")))
stats_command = _create_command("stats", "", N_("Show damage, hit rates and luck, by battle and for the campaign."))
recap_command = _create_command(
    "recap", "", N_("Summarize the latest session for the players, in one chat message."), "", "--session 2"
)
why_command = _create_command(
    "why", "SUBJECT", N_("Trace a pool, a status, an action or the turn order."), "Aki hp", '"#9"', "order"
)
diff_command = _create_command("diff", "BRANCH [BRANCH]", N_("Compare a what-if with main, or with another."), "flee")
diff_command.params.append(click.Option(["--simulate"], is_flag=True, help=N_("Add the win chance of each branch.")))
odds_command = _create_command("odds", "LINE", N_("Work out the chances of a line."), '"Aki attack Goblin1"')
evidence_command = _create_command(
    "evidence", "DISPUTE", N_("Show the facts of a dispute, as a page to paste into chat."), "1"
)
evidence_command.params.append(
    click.Option(["--gm"], is_flag=True, help=N_("Include the secrets. The default is only what players may see."))
)
branches_command = _create_command("branches", "", N_("Draw the tree of what-ifs."))
history_command = _create_command("history", "[N]", N_("List every step, or the last N, including undone steps."))
receipt_command = _create_command(
    "receipt", "", N_("Print a code for the players, with which `verify` can later prove the log unchanged.")
)
