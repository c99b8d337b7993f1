"""`backup` and `restore`."""

import click

from combatlog.i18n import N_, tr, trn
from combatlog.presentation.text.lines import Line, make_line
from combatlog.storage.backups import copy_log, create_backup_path, restore_backup
from combatlog.storage.integrity import VerificationResult
from combatlog.storage.sqlite import LogFile
from combatlog.ui.cli.localization import format_examples
from combatlog.ui.cli.output import Output, log_argument, with_output


@click.command(
    "backup",
    help=N_("Make a verified copy of a log, even while it is open. FILE defaults to a new file in LOG.backups."),
    epilog=format_examples("backup cave.combatlog", "backup cave.combatlog before-the-boss.combatlog"),
)
@log_argument
@click.argument("file", type=click.Path(readable=False), required=False)
@with_output
def back_up_log(output: Output, log: str, file: str | None) -> None:
    LogFile(log).close()  # refuses a mistyped path before its backup directory is created
    result = copy_log(log, path := file or create_backup_path(log, "manual"))
    data = {"path": path, "records": result.records, "receipt": result.receipt}
    output.print_result(data, make_line(tr("Backed up {log} to {path}.", log=log, path=path)), _format_counts(result))


@click.command(
    "restore",
    help=N_("Replace LOG with a verified copy of the backup FILE. The replaced log is kept in LOG.backups."),
    epilog=format_examples("restore before-the-boss.combatlog cave.combatlog"),
)
@click.argument("file", type=click.Path(readable=False))
@log_argument
@with_output
def restore_log(output: Output, file: str, log: str) -> None:
    result, kept_path = restore_backup(file, log)
    lines = [make_line(tr("Restored {log} from {path}.", log=log, path=file)), _format_counts(result)]
    if kept_path:
        lines.append(make_line(tr("The replaced log is kept as {path}.", path=kept_path)))
    output.print_result(
        {"path": log, "records": result.records, "receipt": result.receipt, "replaced": kept_path}, *lines
    )


def _format_counts(result: VerificationResult) -> Line:
    text = trn(
        "Verified {count} record. Receipt: {receipt}",
        "Verified {count} records. Receipt: {receipt}",
        result.records,
        receipt=result.receipt,
    )
    return make_line(("dim", text))
