"""Create a file under a temporary name and then link it, so that a crash leaves no partial file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
lazy import shutil

from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.storage.interrupts import defer_interrupts

SQLITE_SUFFIXES = ("", "-journal", "-wal", "-shm")


@contextmanager
def create_atomically(path: str, move_existing_to: str = "") -> Iterator[str]:
    """Yield the path of an empty temporary file, which becomes `path` if the block succeeds.

    An existing `path` is refused or, with `move_existing_to`, moved there with its journal.
    """
    directory = os.path.dirname(path) or os.curdir
    temporary_path = os.path.join(directory, f".combatlog-{os.urandom(6).hex()}.part")
    with translate_os_errors(path):
        if os.path.lexists(path) and not move_existing_to:
            raise FileExistsError
        _create_exclusively(temporary_path)
    try:
        yield temporary_path
        with translate_os_errors(path), defer_interrupts():
            for suffix in SQLITE_SUFFIXES if move_existing_to else ():
                if os.path.lexists(path + suffix):
                    shutil.move(path + suffix, move_existing_to + suffix)
            _publish_file(temporary_path, path)
    finally:
        for leftover in (temporary_path, f"{temporary_path}-journal"):
            with suppress(OSError):
                os.remove(leftover)
    with suppress(OSError):  # Windows cannot sync a directory
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _publish_file(temporary_path: str, path: str) -> None:
    if not os.path.lexists(path):
        # SQLite would roll a deleted log's hot journal back into the new file of the same name.
        with suppress(FileNotFoundError):
            os.remove(f"{path}-journal")
    try:
        os.link(temporary_path, path)  # unlike a rename, it never overwrites
    except OSError:  # FAT file systems have no hard links
        _create_exclusively(path)
        os.replace(temporary_path, path)


def _create_exclusively(path: str) -> None:
    os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o666))


@contextmanager
def translate_os_errors(path: str) -> Iterator[None]:
    try:
        yield
    except FileExistsError:
        raise Refused(tr("{path} already exists, and is never overwritten.", path=path)) from None
    except OSError as error:
        raise Refused(tr("{path} cannot be created: {cause}.", path=path, cause=error.strerror)) from None
