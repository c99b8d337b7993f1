"""`export`"""

import os
import sys
from contextlib import nullcontext

import click
import msgspec

from combatlog.application.queries.arguments import parse_scope
from combatlog.application.session import Session
from combatlog.errors import Refused
from combatlog.i18n import N_, tr
from combatlog.presentation.text.lines import make_line
from combatlog.ui.cli.atomic_write import write_atomically
from combatlog.ui.cli.filter_options import with_filter_options
from combatlog.ui.cli.localization import format_examples
from combatlog.ui.cli.output import Output, with_output
lazy from combatlog.exchange.jsonl import build_schema, export_jsonl
lazy from combatlog.presentation.exports.markdown import format_transcript
lazy from combatlog.presentation.exports.spreadsheet import encode_csv
lazy from projections.audit_worker import start_player_audit
lazy from projections.event_rows import iter_event_rows, iter_player_event_rows
lazy from projections.transcript import build_player_transcript, build_transcript

FORMATS_BY_SUFFIX = frozendict({".jsonl": "jsonl", ".md": "markdown", ".csv": "csv"})
UNSUPPORTED_SUFFIXES = (".html", ".htm", ".json", ".tsv", ".xlsx", ".xls", ".ods", ".pdf", ".docx")


@click.command(
    "export",
    help=N_("Write the fight as an account (markdown), a table of events (csv) or the whole log (jsonl)."),
    epilog=format_examples(
        "export cave.combatlog -o cave.md",
        "export cave.combatlog --session last -o tonight.md",
        "export cave.combatlog --format csv --gm -o cave.csv",
        "export cave.combatlog --format jsonl --gm -o cave.jsonl",
    ),
)
@click.argument("log", type=click.Path(readable=False), required=False)
@click.option(
    "--format",
    type=click.Choice(list(FORMATS_BY_SUFFIX.values()), case_sensitive=False),
    help=N_("The default follows the name after -o, and is otherwise markdown."),
)
@click.option("--gm", is_flag=True, help=N_("Include the secrets. The default is only what players may see."))
@click.option("-o", "--output", "path", metavar="FILE", help=N_("Write to this file, and not to standard output."))
@click.option("--schema", is_flag=True, help=N_("Print the JSON Schema of a jsonl line. It needs no LOG."))
@with_filter_options
@with_output
def export_log(
    output: Output,
    log: str | None,
    format: str | None,
    gm: bool,
    path: str | None,
    schema: bool,
    filter_arguments: list[str],
) -> None:
    if schema:
        chunks = [msgspec.json.format(msgspec.json.encode(build_schema())), b"\n"]
    elif log is None:
        raise click.MissingParameter(param_hint="'LOG'", param_type="argument")
    else:
        chunks = _encode_log(log, format or _infer_format(path or ""), gm, filter_arguments)
    if path is None or path == "-":
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.flush()
        return
    write_atomically(path, chunks)
    if os.path.isfile(path):
        message = tr("Wrote {path}, with the GM's secrets.", path=path) if gm else tr("Wrote {path}.", path=path)
        output.print_result({"path": path, "gm": gm, "bytes": sum(map(len, chunks))}, make_line(message))


def _infer_format(path: str) -> str:
    suffix = os.path.splitext(path)[1].lower()
    if suffix in UNSUPPORTED_SUFFIXES:
        hint = tr("It writes .md, .csv and .jsonl. For a web page, use `combatlog replay LOG -o FILE.html`.")
        raise Refused(tr("`export` has no {suffix} format.", suffix=suffix), hint=hint)
    return FORMATS_BY_SUFFIX.get(suffix, "markdown")


def _encode_log(log: str, format: str, gm: bool, filter_arguments: list[str]) -> list[bytes]:
    if format == "jsonl":
        if not gm:
            raise Refused(tr("A jsonl export is the whole log, with every secret."), hint=tr("Add --gm to write it."))
        if filter_arguments:
            raise Refused(tr("A jsonl export is the whole log, so it takes no filter."))
        return export_jsonl(log)
    is_audited = format == "markdown" and not gm and not filter_arguments
    with start_player_audit(log) if is_audited else nullcontext() as find_findings, Session.open(log) as session:
        view, selection = parse_scope(session.view, filter_arguments, for_players=not gm)
        if format == "csv":
            return [encode_csv((iter_event_rows if gm else iter_player_event_rows)(view, selection))]
        transcript = (
            build_transcript(view, selection) if gm else build_player_transcript(view, selection, find_findings)
        )
        return [text.encode() for text in format_transcript(view.rules, transcript)]
