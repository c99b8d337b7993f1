"""The `simulate` and `review` commands."""

import click

from combatlog.application.queries.arguments import select_view
from combatlog.application.session import Session
from combatlog.i18n import N_
from combatlog.parser.requests import Query
from combatlog.ui.cli.localization import format_examples
from combatlog.ui.cli.output import Output, branch_option, log_argument, with_output
from combatlog.ui.cli.queries import build_query_response


def _create_command(name: str, summary: str, *examples: str) -> click.Command:
    @click.command(name, help=summary, epilog=format_examples(*(f"{name} cave.combatlog {each}" for each in examples)))
    @log_argument
    @click.argument("words", metavar="", nargs=-1)
    @click.option("--playouts", metavar="N", help=N_("Play the battle out N times for each estimate."))
    @click.option("--seed", metavar="N", help=N_("Use other dice. The same seed gives the same result."))
    @click.option("--at", metavar="N", help=N_("Use the log as it was just after action N."))
    @branch_option
    @with_output
    def run_command(
        output: Output, log: str, words: tuple[str, ...], at: str | None, branch: str, **settings: str | None
    ) -> None:
        view = select_view(Session.open(log).view.with_branch(branch), [at] if at else [])
        arguments = (*words, *(f"{key}={value}" for key, value in settings.items() if value is not None))
        output.print_response(build_query_response(view, Query(name, arguments)))

    return run_command


simulate_command = _create_command(
    "simulate", N_("Play the battle out many times, and give the PCs' win chance."), "", "--at 12 --playouts 5000"
)
review_command = _create_command(
    "review", N_("Graph the win chance after each action, and list the turning points."), "", "--battle 2"
)
review_command.params.append(click.Option(["--battle"], metavar="N", help=N_("Review battle N, and not the latest.")))
