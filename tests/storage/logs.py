"""Helpers that read and modify a log file from outside the product."""

import sqlite3
import subprocess
import sys
from contextlib import closing

from msgspec.structs import replace

from combatlog.application.session import Session
from combatlog.storage.hash_chain import encode_record
from combatlog.storage.integrity import RecordReader, verify_records

OPENING = "pc Aki hp=900\nfoe Ogre hp=900\nstart first=pc"


def execute_sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchall()


def verify_log(path, receipt=None):
    return verify_records(RecordReader(str(path)), receipt)


def read_rows(path):
    return [hashed.row for hashed in RecordReader(str(path))]


def get_action_texts(path):
    with Session.open(path) as session:
        return [action.text for action in session.view.get_actions()]


def forge_step(path, version, change):
    """Change one step, and compute the whole chain again."""
    previous = ""
    for hashed in list(RecordReader(str(path))):
        record = hashed.record
        hashed = encode_record(
            replace(record, previous=previous, step=change(record.step) if record.version == version else record.step)
        )
        execute_sql(path, "UPDATE stored_events SET state=? WHERE originator_version=?", hashed.row, record.version)
        previous = hashed.hash


def flip_bit(path, version, offset=150):
    ((row,),) = execute_sql(path, "SELECT state FROM stored_events WHERE originator_version=?", version)
    row = row[:offset] + bytes([row[offset] ^ 4]) + row[offset + 1 :]
    execute_sql(path, "UPDATE stored_events SET state=? WHERE originator_version=?", row, version)


def crash_during_write(path):
    program = """
import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.execute("PRAGMA cache_size=1")
connection.execute("UPDATE stored_events SET state=zeroblob(5000)")
os._exit(9)
"""
    subprocess.run([sys.executable, "-c", program, path])
    assert path.with_name(f"{path.name}-journal").exists()


def start_bot(path, **options):
    """Start a process that plays piped lines."""
    command = [sys.executable, "-m", "combatlog", "play", str(path), "--json"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", **options)


def send_line(process, line):
    process.stdin.write(line + "\n")
    process.stdin.flush()
