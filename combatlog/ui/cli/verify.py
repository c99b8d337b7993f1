"""`verify` and `salvage`."""

from collections.abc import Iterator

import click

from combatlog.errors import UnreadableLog
from combatlog.i18n import N_, tr
from combatlog.presentation.responses import Response
from combatlog.presentation.text.lines import Line, make_line
from combatlog.storage import integrity
from combatlog.ui.cli.localization import format_examples
from combatlog.ui.cli.output import Output, log_argument, with_output
lazy from combatlog.storage.salvage import SalvageResult, salvage_records

MAX_LISTED_GAPS = 10


@click.command(
    "verify",
    help=N_("Check every record, and every die that combatlog rolled. Exits with 1 on damage."),
    epilog=format_examples("verify cave.combatlog", "verify cave.combatlog --receipt 3fa9-07c2-b418-6d5e-90aa"),
)
@log_argument
@click.option(
    "--receipt", metavar="CODE", help=N_("Also check that the log still holds all that it did at this receipt.")
)
@with_output
def verify_log(output: Output, log: str, receipt: str | None) -> None:
    result = integrity.verify_file(log, receipt)
    output.print_final_response(Response(result, lambda: _render_result(result), not result.intact))


def _render_result(result: integrity.VerificationResult) -> list[Line]:
    if not result.intact:
        hint = UnreadableLog(result.problem).hint
        return [make_line(("bad", result.problem)), *([make_line(hint)] if result.record else [])]
    counts = tr(
        "{records} records, {events} events, {rolls} rolls derived again.",
        records=result.records,
        events=result.events,
        rolls=result.rolls,
    )
    lines = [make_line(("good", tr("Intact:")), " ", counts)]
    if result.receipt_record:
        lines.append(make_line(tr("The receipt matches the log up to record {record}.", record=result.receipt_record)))
    return lines


@click.command(
    "salvage",
    help=N_("Copy what is intact in a damaged log to a new one."),
    epilog=format_examples("salvage cave.combatlog cave-saved.combatlog"),
)
@log_argument
@click.argument("new", type=click.Path())
@with_output
def salvage_log(output: Output, log: str, new: str) -> None:
    result = salvage_records(log, new)
    output.print_result(result, *map(make_line, _describe_salvage(result, new)))


def _describe_salvage(result: SalvageResult, path: str) -> Iterator[str]:
    saved_count = result.records - len(result.gaps)
    yield tr(
        "Saved {records} records, up to action #{action}, in {path}.",
        records=saved_count,
        action=result.actions,
        path=path,
    )
    for version in result.repaired:
        yield tr("Record {record} was repaired, and matches its hash again.", record=version)
    for gap in result.gaps[:MAX_LISTED_GAPS]:
        if gap.action:
            yield tr(
                "Record {record} is lost. The note #{action} marks its position.", record=gap.record, action=gap.action
            )
        else:
            yield tr("Record {record} is lost, and was rebuilt from the others.", record=gap.record)
        if gap.line:
            yield "  " + tr("Its line seems to have been: {line}", line=gap.line)
        if gap.units:
            yield "  " + tr(
                "The note adds units that later records need. Check their sheets: {names}", names=", ".join(gap.units)
            )
    if len(result.gaps) > MAX_LISTED_GAPS:
        yield tr("Lost records in all: {count}. `log` shows a note for each.", count=len(result.gaps))
    if any(gap.action for gap in result.gaps):
        yield tr("To put a lost line back, type `amend #N LINE` with the number of its note.")
    if result.end_unknown:
        yield tr("The file was corrupt, so any records after these are lost.")
