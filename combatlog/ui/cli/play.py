"""`new`, `play` and `do`."""

import os
import sys

import click

from combatlog import limits
from combatlog.application.session import Session
from combatlog.engine.registry import list_ruleset_names
from combatlog.errors import Refused
from combatlog.i18n import N_, tr
from combatlog.parser.scanner import is_blank
from combatlog.presentation.text.lines import make_line
from combatlog.ui.cli.line_execution import execute_line, execute_request
from combatlog.ui.cli.localization import format_examples
from combatlog.ui.cli.output import Output, branch_option, log_argument, with_output
from combatlog.ui.terminal.console import is_interactive
from combatlog.words import normalize_name
lazy from combatlog.exchange.files import read_text
lazy from combatlog.ui.prompt.application import run_prompt


@click.command(
    "new",
    help=N_("Create a log. It never overwrites a file."),
    epilog=format_examples("new cave.combatlog --rules frontline"),
)
@log_argument
@click.option(
    "--rules",
    required=True,
    metavar="NAME",
    help=N_("The game: frontline, loghorizon or freeform."),
    shell_complete=lambda _context, _option, prefix: [name for name in list_ruleset_names() if name.startswith(prefix)],
)
@with_output
def create_log(output: Output, log: str, rules: str) -> None:
    Session.create(log, normalize_name(rules)).close()
    data = {"ok": True, "log": click.format_filename(log), "rules": normalize_name(rules)}
    output.print_result(data, make_line(tr("Created {path}. Next: combatlog play {path}", path=log)))


@click.command(
    "play",
    help=N_(
        "Open the table prompt, or play lines from a pipe or a script.\n\n"
        "A script is played whole or not at all. Piped lines are saved one by one, and play goes on after a refusal."
    ),
    epilog=format_examples("play cave.combatlog", "play cave.combatlog ambush.fight", "play cave.combatlog --json"),
)
@log_argument
@click.argument("script", required=False, type=click.Path(readable=False))
@branch_option
@with_output
def play_lines(output: Output, log: str, script: str | None, branch: str) -> None:
    with Session.open(log) as session:
        session.switch_branch(branch)
        if script:
            _play_script(output, session, script)
        elif output.as_json or not is_interactive() or os.environ.get("TERM") == "dumb":
            _play_stdin(output, session)
        else:
            run_prompt(session, log)


@click.command(
    "do",
    help=N_("Play one line."),
    epilog=format_examples(
        'do cave.combatlog "Aki attack Goblin1 hit=12 evade=8 damage=9"',
        'do cave.combatlog "amend #9 heal Aki 5"',
        "do cave.combatlog undo",
    ),
)
@log_argument
@click.argument("words", metavar="LINE", nargs=-1, required=True)
@branch_option
@click.option("--yes", "-y", is_flag=True, help=N_("Make a correction, or keep a what-if, without asking first."))
@with_output
def play_line(output: Output, log: str, words: tuple[str, ...], branch: str, yes: bool) -> None:
    execute_line(output, log, words, branch, yes)


def _play_stdin(output: Output, session: Session) -> None:
    while raw_line := sys.stdin.readline(limits.MAX_LINE_LENGTH + 3):
        chunk = raw_line
        while chunk and not chunk.endswith("\n"):  # discard the rest of an overlong line, in bounded memory
            chunk = sys.stdin.readline(limits.MAX_LINE_LENGTH)
        line = raw_line.rstrip("\r\n")
        if "\r" in line:  # splitting here would let text that a bot passes on become a second command
            message = tr("The line contains a carriage return. Piped lines must end with a line feed.")
            output.print_refusal(Refused(message))
        elif not is_blank(line):
            try:
                output.print_response(execute_request(session, session.parse_line(line)))
            except Refused as refusal:
                output.print_refusal(refusal, line)


def _play_script(output: Output, session: Session, path: str) -> None:
    session.load_directory, responses = os.path.dirname(path), []
    with session.transaction():
        for line_number, line in enumerate(read_text(path, limits.MAX_SCRIPT_BYTES).split("\n"), 1):
            try:
                responses += [] if is_blank(line) else [execute_request(session, session.parse_line(line))]
            except Refused as refusal:
                output.exit_with_refusal(refusal, line, f"{path}:{line_number}:{(refusal.column or 0) + 1}: ")
    if not responses:
        raise Refused(tr("{path} has no lines to play.", path=path))
    for response in responses:
        output.print_response(response)
