"""The eventsourcing application over one SQLite file, with the library's unsafe defaults turned off."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from eventsourcing.application import Application
from eventsourcing.persistence import InfrastructureFactory, IntegrityError, Mapper, PersistenceError, StoredEvent
from eventsourcing.sqlite import (
    SQLITE3_DEFAULT_LOCK_TIMEOUT,
    SQLiteApplicationRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteCursor,
    SQLiteFactory,
)
from eventsourcing.utils import Environment, EnvType

from combatlog.errors import Refused
from combatlog.history.steps import FORMAT
from combatlog.storage import errors
from combatlog.storage.hash_chain import HASH_SLICE, STREAM_ID, HashedRecord, decode_record
from combatlog.storage.interrupts import defer_interrupts

APPLICATION_ID = int.from_bytes(b"CmbL")
TOPIC = "step"
READ_BATCH_ROWS = 256
PAGE_SIZE = 16_384  # a record is 1 to 2 kB, which would leave a quarter of a default page empty
SETTINGS = (f"PRAGMA page_size={PAGE_SIZE}", "PRAGMA synchronous=EXTRA", "PRAGMA fullfsync=ON")
# An SQL editor may have changed a row's BLOB to TEXT or NULL.
COLUMNS = "originator_version, CAST(ifnull(state, '') AS BLOB) AS state"
IN_STREAM = f"FROM stored_events WHERE originator_id='{STREAM_ID}'"


class RecordMapper(Mapper[str]):
    """The default mapper would import whatever module a row names."""

    def __init__(self) -> None:
        pass

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        return StoredEvent(STREAM_ID, domain_event.record.version, TOPIC, domain_event.row)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return decode_record(stored_event.originator_version, stored_event.state)


class OneFilePool(SQLiteConnectionPool):
    def __init__(self, path: str) -> None:
        # `mode=rw`, or a mistyped path would create an empty database.
        super().__init__(db_name=f"file:%{os.fsencode(os.path.realpath(path)).hex('%')}?mode=rw")
        # Skips the library's switch to WAL, under which a copy of an open log lacks its latest lines.
        self.is_journal_mode_wal = True
        self.file_id = _get_file_id(path)

    def _create_connection(self) -> SQLiteConnection:
        connection = super()._create_connection()
        for pragma in SETTINGS:
            connection.cursor().execute(pragma)
        return connection

    def put_connection(self, conn: SQLiteConnection) -> None:
        # The library leaves a transaction open when its commit fails, which would block all other writers.
        with suppress(sqlite3.Error):
            conn.rollback()
        super().put_connection(conn)


class ChainRecorder(SQLiteApplicationRecorder):
    """The library's recorder accepts gaps. This one appends only to the record that the writer last read."""

    def select_events(
        self, originator_id: Any, *, gt: int | None = None, limit: int | None = None, **_: Any
    ) -> Sequence[StoredEvent]:
        with self.datastore.transaction(commit=False) as cursor:
            cursor.sqlite_cursor.row_factory = None
            cursor.execute(
                f"SELECT {COLUMNS} {IN_STREAM} AND originator_version>? ORDER BY 1 LIMIT ?", (gt or 0, limit or -1)
            )
            return [StoredEvent(STREAM_ID, version, TOPIC, row) for version, row in cursor.fetchall()]

    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **kwargs: Any
    ) -> Sequence[int] | None:
        # SQLite keeps its page cache while the change counter is the same, and a replaced file's may be.
        c.execute("PRAGMA shrink_memory")
        # The insert comes first, so that the check is made under the write lock.
        ids = [self._insert_event(c, stored_event) for stored_event in stored_events]
        if _read_hash(c, stored_events[0].originator_version - 1) != kwargs["previous"]:
            raise errors.build_replaced_file_error(kwargs["path"])
        c.execute("PRAGMA user_version")
        if c.fetchone()[0] < FORMAT:  # the new records may have fields that an older release cannot decode
            c.execute(f"PRAGMA user_version={FORMAT}")
        return ids

    def _insert_event(self, cursor: SQLiteCursor, stored_event: StoredEvent) -> int:
        """Write the row through a BLOB handle. SQLite would copy a bound value twice, and a row can be tens of MB."""
        row = stored_event.state
        values = STREAM_ID, stored_event.originator_version, TOPIC, len(row)
        cursor.execute("INSERT INTO stored_events VALUES (?,?,?,zeroblob(?))", values)
        rowid: int = cursor.lastrowid
        with cursor.sqlite_cursor.connection.blobopen("stored_events", "state", rowid) as blob:
            blob.write(row)
        return rowid


class LogFile(Application[str]):
    def __init__(self, path: str, *, temporary_path: str = "") -> None:
        """With `temporary_path`, create a new log in that empty file."""
        self.path, self._database_path = path, temporary_path or path
        if not os.path.isfile(self._database_path):
            raise errors.build_access_error(path)
        self._absolute_path, self._is_temporary = os.path.realpath(path), bool(temporary_path)
        with self.guard_call():
            super().__init__({"SQLITE_DBNAME": self._database_path, "ORIGINATOR_ID_TYPE": "text", "CREATE_TABLE": "no"})
            try:
                self._create_schema() if temporary_path else self._check_header()
            except BaseException:
                self.close()
                raise

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """Omit `os.environ`, whose variables could select another database or an in-memory one."""
        return Environment(name, env or {})

    def construct_factory(self, env: Environment) -> InfrastructureFactory[Any]:
        factory = SQLiteFactory(env)
        self._datastore = factory.datastore
        self._datastore.pool = self._pool = OneFilePool(self._database_path)
        return factory

    def construct_mapper(self) -> Mapper[str]:
        return RecordMapper()

    def construct_recorder(self) -> ChainRecorder:
        return ChainRecorder(self._datastore)

    def reopen_at_path(self) -> None:
        """Close the open file. The next call connects to `self.path`."""
        self._pool.close()
        self._datastore.pool = self._pool = OneFilePool(self._absolute_path)
        self._is_temporary = False

    def reopen_if_replaced(self) -> bool:
        """Connect again if another file now has `self.path`, as after a sync tool's rename. Return whether one has."""
        file_id = _get_file_id(self._absolute_path)
        if self._is_temporary or file_id in (None, self._pool.file_id):
            return False
        self.reopen_at_path()
        self._check_header()
        return True

    def read_table(self) -> list[tuple[object, bytes]]:
        """Return every (version, row) pair in the table, without using its index."""
        return self.execute_sql(f"SELECT {COLUMNS} FROM stored_events NOT INDEXED")

    def read_records(self, after: int) -> list[HashedRecord]:
        """Return the next batch of records, which is empty at the end of the log."""
        with self.guard_call():
            records: Iterator[Any] = self.events.get(STREAM_ID, gt=after, limit=READ_BATCH_ROWS)
        return list(records)

    def read_rows(self, after: int, up_to: int, shorter_than: int = 2**62) -> dict[int, bytes]:
        """Return undecoded rows by version."""
        condition = "originator_version>? AND originator_version<=? AND length(stored_events.state)<? ORDER BY 1"
        return dict(self.execute_sql(f"SELECT {COLUMNS} {IN_STREAM} AND {condition}", after, up_to, shorter_than))

    def read_hash(self, version: int) -> str:
        with self.guard_call(), self._datastore.transaction(commit=False) as cursor:
            return _read_hash(cursor, version)

    def read_last_version(self) -> int:
        """Query both the table and its index, so that damage to one is not mistaken for a shorter log."""
        by_table = "SELECT originator_version FROM stored_events ORDER BY rowid DESC LIMIT 1"
        (found,) = self.execute_sql(f"SELECT ({by_table}), MAX(originator_version) {IN_STREAM}")
        return max([version for version in found if type(version) is int], default=0)

    def append_records(self, records: list[Any]) -> None:
        """Append `records` in one transaction, which is on disk when this returns."""
        with self.guard_call():
            self.events.put(records, previous=records[0].record.previous, path=self.path)

    def execute_sql(self, statement: str, *values: object) -> list[Any]:
        """Return plain tuples, which cost a tenth of the library's `StoredEvent`s."""
        with (
            self.guard_call(),
            self._datastore.get_connection(commit=False) as connection,
            connection.cursor() as cursor,
        ):
            cursor.row_factory = None
            return cursor.execute(statement, values).fetchall()

    def write_cache(self, statements: Sequence[Sequence[Any]]) -> None:
        """Run each (SQL, *values) in one transaction. If the file is read-only, locked or full, do nothing."""
        with suppress(Refused), self.guard_call(), self._datastore.get_connection(commit=True) as connection:
            connection.cursor().execute("PRAGMA busy_timeout=0")
            try:
                with connection.transaction(commit=True) as cursor:
                    for statement, *values in statements:
                        cursor.execute(statement, values)
            finally:
                connection.cursor().execute(f"PRAGMA busy_timeout={SQLITE3_DEFAULT_LOCK_TIMEOUT * 1000}")

    @contextmanager
    def guard_call(self) -> Iterator[None]:
        """Defer SIGINT, and translate the errors of SQLite and eventsourcing to `Refused`."""
        with defer_interrupts():
            try:
                yield
            except IntegrityError:
                raise errors.build_conflict_error() from None
            # A corrupt schema raises UnicodeDecodeError, and a corrupt row length MemoryError.
            except (PersistenceError, sqlite3.Error, UnicodeDecodeError, MemoryError) as error:
                raise errors.translate_sqlite_error(self.path, str(error)) from None

    def _create_schema(self) -> None:
        recorders: tuple[Any, ...] = (self.recorder, self.factory.aggregate_recorder("snapshots"))
        with self._datastore.transaction(commit=True) as cursor:
            cursor.execute(f"PRAGMA application_id={APPLICATION_ID}")
            cursor.execute(f"PRAGMA user_version={FORMAT}")
            for recorder in recorders:
                recorder._create_table(cursor)

    def _check_header(self) -> None:
        ((application, format, mode),) = self.execute_sql(
            "SELECT * FROM pragma_application_id, pragma_user_version, pragma_journal_mode"
        )
        if application != APPLICATION_ID:
            raise errors.NotALog(self.path)
        if format > FORMAT:
            raise errors.build_newer_format_error(self.path, format)
        if mode == "wal":  # another program has switched it
            with suppress(Refused):
                self.execute_sql("PRAGMA journal_mode=DELETE")


def _get_file_id(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _read_hash(cursor: SQLiteCursor, version: int) -> str:
    """Return the hash at the start of row `version`, or an empty string. The rest of the row is not read."""
    cursor.execute(f"SELECT rowid {IN_STREAM} AND originator_version=?", (version,))
    for (rowid,) in cursor.fetchall():
        with cursor.sqlite_cursor.connection.blobopen("stored_events", "state", rowid, readonly=True) as row:
            return row.read(HASH_SLICE.stop)[HASH_SLICE].decode("latin-1")
    return ""
