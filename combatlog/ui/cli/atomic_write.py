"""Atomic writes for `-o FILE`. A log is never overwritten."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress

from combatlog.errors import Refused
from combatlog.exchange.files import SQLITE_MAGIC
from combatlog.i18n import tr


def write_atomically(path: str, chunks: Iterable[bytes]) -> None:
    """Write `chunks` to `path`. An existing file is replaced only after all of them are written."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device, which cannot be replaced
            _write_chunks(path, "wb", chunks)
        elif _is_log(target := os.path.realpath(path)):
            message = tr("{path} is a log, or is named as one, and is never overwritten.", path=path)
            raise Refused(message, hint=tr("Give -o another name."))
        else:
            _replace_file(target, chunks)
    except OSError as error:
        raise Refused(tr("{path} cannot be written: {cause}.", path=path, cause=error.strerror)) from None


def _is_log(path: str) -> bool:
    """Check the suffix as well as the header: a damaged log may lack its header and still be salvageable."""
    if path.lower().endswith((".combatlog", ".combatlog-journal")):
        return True
    # Opened for writing too, so that a read-only file is refused and not replaced.
    with suppress(FileNotFoundError), open(path, "r+b") as file:
        return file.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC
    return False


def _replace_file(path: str, chunks: Iterable[bytes]) -> None:
    temporary_path = os.path.join(os.path.dirname(path), f".{os.urandom(6).hex()}.part")
    try:
        _write_chunks(temporary_path, "xb", chunks)
        with suppress(FileNotFoundError):
            shutil.copymode(path, temporary_path)
        os.replace(temporary_path, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(temporary_path)


def _write_chunks(path: str, mode: str, chunks: Iterable[bytes]) -> None:
    with open(path, mode) as file:
        file.writelines(chunks)
