"""`demo`: a bundled fight with a mistake, its repair, a what-if and a dispute."""

import os
import sys
from importlib.resources import files
from itertools import count

import click

from combatlog.application.session import Session
from combatlog.i18n import N_, tr
from combatlog.parser.scanner import is_blank
from combatlog.presentation.responses import build_response
from combatlog.presentation.text.lines import Line, make_line
from combatlog.ui.cli.output import Output, with_output
from combatlog.ui.terminal.console import is_interactive, print_lines


@click.command(
    "demo",
    help=N_(
        "Play a short fight with a mistake, its repair, a what-if and a dispute.\n\n"
        "It leaves the log in the current directory, and overwrites nothing."
    ),
)
@with_output
def run_demo(output: Output) -> None:
    candidates = (f"demo{f'-{number}' * (number > 1)}.combatlog" for number in count(1))
    log = next(path for path in candidates if not os.path.lexists(path))
    pages: list[list[Line]] = []
    with Session.create_atomically(log, "frontline") as session:
        for line in files("combatlog.ui").joinpath("demo.fight").read_text("utf-8").splitlines():
            if not is_blank(line):
                response = build_response(session, session.execute_line(line))
                pages[-1] += [make_line(("pc", f"> {line}")), *response.render_lines()]
            elif line:
                pages.append([[], make_line(("bold", "── " + tr(line.removeprefix("// "))))])
    for page in () if output.as_json else pages:
        print_lines(page, sys.stdout)
        if is_interactive():
            click.pause(tr("(any key goes on)"))
    examples = (f"serve {log}", f"play {log}", f"why {log} Aki hp", f"audit {log}", f"replay {log} -o fight.html")
    output.print_result(
        {"ok": True, "log": log},
        [],
        make_line(("bold", tr("The fight is saved in {path}. Try:", path=log))),
        *(make_line(f"  combatlog {example}") for example in examples),
    )
