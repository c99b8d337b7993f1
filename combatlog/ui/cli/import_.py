"""`import`"""

from typing import Any

import click

from combatlog.application.imports import import_chat, import_rows, open_or_create_log
from combatlog.errors import Refused
from combatlog.exchange import jsonl
from combatlog.exchange.ccfolia.classification import ImportOptions
from combatlog.exchange.ccfolia.summary import ImportSummary
from combatlog.exchange.files import SQLITE_MAGIC, read_bytes
from combatlog.history.steps import MAIN
from combatlog.i18n import N_, tr
from combatlog.presentation.text.lines import Line, make_line
from combatlog.ui.cli.localization import format_examples
from combatlog.ui.cli.output import Output, branch_option, log_argument, with_output

MAX_LISTED_NAMES = 12


@click.command(
    "import",
    help=N_(
        "Read a CCFOLIA chat export (HTML, ZIP or JSON), or a JSONL export of a log. LOG is created if there is none. "
        "A longer export of the same game adds only what is new, and one `undo` takes a chat's import back."
    ),
    epilog=format_examples(
        'import cave.combatlog "cave[all].html"',
        "import cave.combatlog cave.zip --show-tab info",
        "import copy.combatlog cave.jsonl",
    ),
)
@log_argument
@click.argument("source", type=click.Path(readable=False))
@click.option("--show-tab", "tabs", metavar="TAB", multiple=True, help=N_("Let players see this tab too. Repeatable."))
@click.option("--show-secret-rolls", "secret_rolls", is_flag=True, help=N_("Let players see secret rolls."))
@click.option("--pc", "pcs", metavar="NAME", multiple=True, help=N_("Name each PC; other new units are then foes."))
@click.option(
    "--hp", "hp_labels", metavar="LABEL", multiple=True, help=N_("The counter with this label is HP. Repeatable.")
)
@branch_option
@with_output
def import_file(output: Output, log: str, source: str, branch: str, **option_values: Any) -> None:
    data = read_bytes(source, jsonl.MAX_EXPORT_BYTES)
    if data.startswith(SQLITE_MAGIC):
        raise Refused(tr("{path} is a log, not an export.", path=source), hint="combatlog import LOG SOURCE")
    options = ImportOptions(**option_values)
    has_options = options != ImportOptions()
    if jsonl.is_export(data):
        if has_options or branch != MAIN:
            raise Refused(tr("{path} is a whole log, and these options are for a chat.", path=source))
        rows = jsonl.parse_jsonl(data, source)
        del data  # frees one copy of the file before the rows are decoded
        added = import_rows(log, rows, source)
        counts = dict.fromkeys(("messages", "rolls", "changes", "gaps"), 0) | {"added": added}
        output.print_result(counts, make_line(tr("Records added to {path}: {count}", path=log, count=added)))
        return
    with open_or_create_log(log) as session:
        session.switch_branch(branch)
        summary = import_chat(session, data, source, options)
    output.print_result(summary, *_render_summary(summary, log, has_options))


def _render_summary(summary: ImportSummary, log: str, has_options: bool) -> list[Line]:
    read = tr(
        "Read {messages} messages: {rolls} with dice, {changes} counter changes, {talk} of talk. Gaps: {gaps}.",
        messages=summary.messages, rolls=summary.rolls, changes=summary.changes, talk=summary.talk, gaps=summary.gaps,
    )  # fmt: skip
    if not summary.added:
        hint = tr("Options apply to new messages only. To change them, `undo` the import and make it again.")
        return [
            make_line(read),
            make_line(("bold", tr("Nothing is new, and {path} is unchanged.", path=log))),
            *[make_line(hint)] * has_options,
        ]
    counted = (
        (summary.known, tr("Skipped, as the log has them already")),
        (summary.already_counted, tr("Changes that the log had counted already, and that change nothing")),
        (summary.without_total, tr("Dice with no total, kept as text")),
        (summary.unopened, tr("Secret dice with no numbers, kept as text")),
        (summary.unread_changes, tr("Lines that look like a counter change but are not the room's, kept as talk")),
        (summary.rounded, tr("Counter values with a fraction, rounded up")),
        (summary.hidden, tr("Hidden from players")),
        (_format_names(summary.hidden_tabs), tr("Tabs with hidden messages (see --show-tab)")),
        (
            _format_names([f"#{number}" for number in summary.doubtful]),
            tr("Hidden in case they are secret dice (see --show-secret-rolls)"),
        ),
        (summary.session, tr("New session")),
        (summary.fights, tr("Fights, guessed from the changes of HP")),
        (
            _format_names(summary.hp_labels) or (tr("none") if summary.changes else ""),
            tr("Counters read as HP (see --hp)"),
        ),
        (_format_names(summary.pcs), tr("New PCs (see --pc)")),
        (_format_names([name for name in summary.units if name not in summary.pcs]), tr("New foes")),
    )
    return [
        make_line(read),
        make_line(("bold", tr("Messages added to {path}: {count}", path=log, count=summary.added))),
        *(make_line(f"  {label}: {value}") for value, label in counted if value),
        make_line(("dim", tr("Next: combatlog audit {path}", path=log))),
    ]


def _format_names(names: list[str]) -> str:
    return ", ".join(names[:MAX_LISTED_NAMES]) + " …" * (len(names) > MAX_LISTED_NAMES)
