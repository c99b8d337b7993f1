"""Write a chat export or a JSONL export to a log, in one transaction. A log that does not exist is created."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import starmap

from combatlog.application.session import Session
from combatlog.errors import Refused
from combatlog.exchange.ccfolia.classification import ImportOptions, classify_messages
from combatlog.exchange.ccfolia.format_detection import read_chat
from combatlog.exchange.ccfolia.importer import plan_import
from combatlog.exchange.ccfolia.summary import ImportSummary, summarize_import
from combatlog.i18n import tr
from combatlog.storage.event_store import EventStore
from combatlog.storage.hash_chain import HashedRecord, decode_record


def import_chat(session: Session, data: bytes, source: str, options: ImportOptions) -> ImportSummary:
    """Add the new messages of the export `data`, which was read from the path `source`, as one undoable step."""
    chat = classify_messages(read_chat(data, source), options)
    file_name = os.fsencode(os.path.basename(source)).decode(errors="replace")
    with session.transaction():
        plan = plan_import(session.view, chat.commands, file_name, options)
        if plan.step:
            session.append_step(plan.step)
    return summarize_import(chat, plan)


@contextmanager
def open_or_create_log(log: str) -> Iterator[Session]:
    """Yield a session on `log`. A new log is `freeform`, and exists only if the block succeeds."""
    with Session.open(log) if os.path.lexists(log) else Session.create_atomically(log, "freeform") as session:
        yield session
    session.close()


def import_rows(log: str, rows: list[bytes], source: str) -> int:
    """Create `log`, or extend one that is a prefix of the verified `rows`. Return the number of records added."""
    records = list(starmap(decode_record, enumerate(rows, 1)))
    opened = closing(EventStore.open(log)) if os.path.lexists(log) else EventStore.create_atomically(log)
    with opened as store, store.transaction():
        if stored_count := store.timeline.version:
            _check_is_prefix(store, records, log, source)
        for hashed in records[stored_count:]:
            store.stage_record(hashed)
    store.close()
    return len(records) - stored_count


def _check_is_prefix(store: EventStore, records: list[HashedRecord], log: str, source: str) -> None:
    shared = min(store.timeline.version, len(records))
    if store.get_hash(1) != records[0].hash:
        message = tr("{source} is the export of another log than {log}.", source=source, log=log)
    elif store.get_hash(shared) != records[shared - 1].hash:
        message = tr("{log} and {source} have diverged: each has records that the other lacks.", source=source, log=log)
    elif store.timeline.version > shared:
        message = tr("{log} already holds all of {source}, and later records too.", source=source, log=log)
    else:
        return
    raise Refused(message, hint=tr("Nothing was written. Import it into a new log."))
