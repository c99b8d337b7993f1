"""Verified copies of a log, and restoring one."""

import os
import re
import time
from contextlib import closing, suppress
from itertools import count

from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.storage.atomic_create import create_atomically, translate_os_errors
from combatlog.storage.integrity import VerificationResult, require_intact_log
from combatlog.storage.sqlite import LogFile

AUTOMATIC_BACKUP_COUNT = 3
AUTOMATIC_NAME = re.compile(r"auto-[0-9_-]+\.combatlog")


def get_backup_directory(log: str) -> str:
    return f"{log}.backups"


def create_backup_path(log: str, prefix: str) -> str:
    """Return an unused path in the backup directory of `log`, creating the directory. The names sort by time."""
    with translate_os_errors(directory := get_backup_directory(log)), suppress(FileExistsError):
        os.mkdir(directory)
    stem = os.path.join(directory, f"{prefix}-{time.strftime('%Y%m%d-%H%M%S')}")
    paths = (f"{stem}{f'_{index:03}' if index else ''}.combatlog" for index in count())
    return next(path for path in paths if not os.path.lexists(path))


def copy_log(source: str, destination: str, *, move_existing_to: str = "") -> VerificationResult:
    """Copy a consistent snapshot of the log `source`. `destination` appears only if the copy is intact."""
    with closing(LogFile(source)) as file, create_atomically(destination, move_existing_to) as temporary_path:
        file.execute_sql("VACUUM INTO ?", os.path.abspath(temporary_path))
        return require_intact_log(temporary_path)


def restore_backup(backup: str, log: str) -> tuple[VerificationResult, str | None]:
    """Replace `log` with a copy of `backup`. Return the result and the path where the replaced log is kept."""
    if not os.path.exists(log):
        return copy_log(backup, log), None
    with closing(LogFile(backup)):  # refuses a bad `backup` before the backup directory is created
        if not os.path.isfile(log):
            raise Refused(tr("{path} is not a combat log.", path=log))
        if os.path.samefile(backup, log):
            raise Refused(tr("{path} cannot be restored from itself.", path=log), hint="combatlog restore FILE LOG")
    kept_path = create_backup_path(log, "replaced")
    return copy_log(backup, os.path.realpath(log), move_existing_to=kept_path), kept_path


def list_automatic_backups(log: str) -> list[str]:
    """Return their paths, oldest first."""
    directory, names = get_backup_directory(log), []
    with suppress(OSError):
        names = sorted(filter(AUTOMATIC_NAME.fullmatch, os.listdir(directory)))
    return [os.path.join(directory, name) for name in names]


def update_automatic_backups(log: str) -> bool:
    """Back up `log` unless a backup has its last record, and return whether a backup was made."""
    heads = {path: head for path in list_automatic_backups(log) if (head := _read_head(path))}
    with closing(LogFile(log)) as file:
        last_version = file.read_last_version()
        # A backup of another history may be the only copy of it, so only prefixes of `log` are ever deleted.
        prefixes = sorted(
            (version, path) for path, (version, digest) in heads.items() if file.read_hash(version) == digest
        )
    if prefixes and prefixes[-1][0] == last_version:
        return False
    copy_log(log, create_backup_path(log, "auto"))
    for _, path in prefixes[: 1 - AUTOMATIC_BACKUP_COUNT]:
        with suppress(OSError):
            os.remove(path)
    return True


def _read_head(path: str) -> tuple[int, str] | None:
    with suppress(Refused), closing(LogFile(path)) as file:
        return (version := file.read_last_version()), file.read_hash(version)
    return None
