"""Executes one line for `do`. It uses click only to ask for confirmation, so a plain `do` does not import it."""

import sys
from collections.abc import Sequence
from contextlib import suppress

lazy import click

from combatlog.application.session import Session
from combatlog.errors import Refused
from combatlog.history.results import CorrectionReport
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.parser.requests import Correction, KeepBranch, Request
from combatlog.presentation.responses import Response, build_response
from combatlog.ui.cli.output import Output
from combatlog.ui.terminal.console import get_terminal_width, is_interactive, print_lines
lazy from combatlog.presentation.text.corrections import format_confirmation, get_confirmation_question


def execute_line(output: Output, log: str, words: Sequence[str], branch: str = MAIN, yes: bool = False) -> None:
    line = " ".join(words)
    with Session.open(log) as session:
        session.switch_branch(branch)
        initial_branch = session.branch
        try:
            request = session.parse_line(line)
            if not (yes or output.as_json) and is_interactive() and isinstance(request, Correction | KeepBranch):
                _confirm_and_execute(output, session, request)
            else:
                output.print_response(execute_request(session, request))
        except Refused as refusal:
            output.exit_with_refusal(refusal, line)
        if session.branch not in (MAIN, initial_branch) and not output.as_json:
            hint = tr("The next command starts on main again. To play here, add --branch {name}.", name=session.branch)
            print_lines([[("warn", hint)]], sys.stdout)


def execute_request(session: Session, request: Request) -> Response:
    return build_response(session, session.execute_request(request), get_terminal_width())


def _confirm_and_execute(output: Output, session: Session, request: Request) -> None:
    preview, is_confirmed = session.preview_request(request), False
    print_lines(format_confirmation(session.view, preview), sys.stdout)
    with suppress(click.Abort):
        is_confirmed = click.confirm(get_confirmation_question(request), default=True)
    if not is_confirmed:
        raise Refused(tr("Nothing was changed."))
    response = execute_request(session, request)
    if not isinstance(preview, CorrectionReport) or preview.fresh_dice:  # otherwise the preview was the whole report
        output.print_response(response)
