"""What every command shares: the `--json` and `--lang` options, and the output of results and refusals."""

import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import wraps
from typing import Any, NoReturn

import msgspec
lazy import click

from combatlog.errors import Refused, UnreadableLog
from combatlog.i18n import LANGUAGES, N_
from combatlog.presentation.responses import Response, serialize_refusal
from combatlog.presentation.text.lines import Line, escape_controls
from combatlog.ui.terminal.console import print_lines
lazy from combatlog.presentation.text.formatting import format_refusal
lazy from combatlog.storage.integrity import RecordReader, verify_records
lazy from combatlog.ui.terminal.progress_bar import show_progress


class Output:
    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json

    def print_response(self, response: Response) -> None:
        if self.as_json:
            self._print_json(response.data)
        else:
            print_lines(response.render_lines(), sys.stdout)

    def print_result(self, data: object, *lines: Line) -> None:
        self.print_response(Response(data, lambda: list(lines)))

    def print_final_response(self, response: Response) -> None:
        self.print_response(response)
        if response.failed:
            sys.exit(1)

    def print_refusal(self, refusal: Refused, line: str = "", location: str = "") -> None:
        if self.as_json:
            self._print_json(serialize_refusal(refusal) | {"error": escape_controls(location + str(refusal))})
        else:
            print_lines(format_refusal(refusal, line, location), sys.stderr)

    def exit_with_refusal(self, refusal: Refused, line: str = "", location: str = "") -> NoReturn:
        self.print_refusal(refusal, line, location)
        sys.exit(2)

    def _print_json(self, data: object) -> None:
        sys.stdout.buffer.write(msgspec.json.encode(data) + b"\n")
        sys.stdout.flush()


def log_argument[F: Callable[..., Any]](command: F) -> F:
    return click.argument("log", type=click.Path(readable=False))(command)


def branch_option[F: Callable[..., Any]](command: F) -> F:
    help_text = N_("Use this what-if in place of main.")
    return click.option("--branch", metavar="NAME", default="main", help=help_text)(command)


def with_output(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--json` and `--lang` to `command`, and call it through `run_command`."""

    @click.option("--json", "as_json", is_flag=True, help=N_("Answer in JSON."))
    @click.option(
        "--lang",
        type=click.Choice(LANGUAGES, case_sensitive=False),
        expose_value=False,
        help=N_("The default is the system's language."),
    )
    @wraps(command)
    def invoke_command(as_json: bool, **arguments: Any) -> None:
        run_command(command, as_json, **arguments)

    return invoke_command


def run_command(command: Callable[..., None], as_json: bool, /, **arguments: Any) -> None:
    """Call `command` with an `Output` and `arguments`, show its progress, and turn a refusal into exit status 2."""
    output = Output(as_json)
    try:
        with show_progress() if sys.stderr.isatty() else nullcontext():
            command(output, **arguments)
    except Refused as refusal:
        output.exit_with_refusal(refusal)
    except click.ClickException, click.Abort, click.exceptions.Exit, OSError:
        raise
    except Exception:
        if "log" in arguments and (corruption := _find_corruption(arguments["log"])):
            output.exit_with_refusal(corruption)
        raise


def _find_corruption(log: str) -> Refused | None:
    """Return the corruption in `log` that explains an unexpected exception, or None if `log` is intact."""
    with suppress(Refused):
        verdict = verify_records(RecordReader(log))
        return None if verdict.intact else UnreadableLog(verdict.problem)
    return None
