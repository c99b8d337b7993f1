"""`replay`"""

from pathlib import Path

import click

from combatlog.application.queries.arguments import parse_scope
from combatlog.application.session import Session
from combatlog.i18n import N_, tr
from combatlog.parser.requests import Query
from combatlog.presentation.text.lines import escape_controls, make_line
from combatlog.ui.cli.atomic_write import write_atomically
from combatlog.ui.cli.filter_options import with_filter_options
from combatlog.ui.cli.localization import format_examples
from combatlog.ui.cli.output import Output, branch_option, log_argument, with_output
from combatlog.ui.terminal.console import is_interactive
lazy from combatlog.ui.cli.queries import build_query_response
lazy from combatlog.ui.prompt.replay import run_replay
lazy from combatlog.ui.web.page import render_replay_page
lazy from projections.filters import Selection
lazy from projections.players.projection import require_main_branch


@click.command(
    "replay",
    help=N_("Replay the fight: as a web page for the players, or step by step in the terminal."),
    epilog=format_examples(
        "replay cave.combatlog -o fight.html", "replay cave.combatlog -o notes.html --gm", "replay cave.combatlog"
    ),
)
@log_argument
@click.option("-o", "--output", "path", metavar="FILE.html", help=N_("Write one page that needs no network."))
@click.option("--gm", is_flag=True, help=N_("Put the secrets, the what-ifs and the corrections in the page."))
@click.option("--title", default="", metavar="TEXT", help=N_("A heading for the page."))
@branch_option
@with_filter_options
@with_output
def replay_log(
    output: Output, log: str, path: str | None, gm: bool, title: str, branch: str, filter_arguments: list[str]
) -> None:
    with Session.open(log) as session:
        session.switch_branch(branch)
        if path is not None:
            # The log's file name may be a spoiler, so only the GM's page uses it as the default title.
            _, selection = parse_scope(session.view, filter_arguments, for_players=not gm)
            _write_page(output, session, path, gm, escape_controls(title or Path(log).stem * gm), selection)
        elif is_interactive() and not output.as_json:
            run_replay(session, log, parse_scope(session.view, filter_arguments)[1])
        else:
            output.print_response(build_query_response(session.view, Query("log", tuple(filter_arguments))))


def _write_page(output: Output, session: Session, path: str, gm: bool, title: str, selection: Selection | None) -> None:
    write_atomically(
        path,
        render_replay_page(
            session.view if gm else require_main_branch(session.view), gm, title or tr("Battle replay"), selection
        ),
    )
    message = (
        tr("Wrote {path}. It holds the GM's secrets, so do not share it.", path=path)
        if gm
        else tr("Wrote {path}, with only what players may see.", path=path)
    )
    output.print_result({"file": escape_controls(path), "gm": gm}, make_line(message))
