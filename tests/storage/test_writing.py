"""A write is made in full or refused with its cause, and play can go on."""

import asyncio
import json
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from itertools import count

import pytest

from combatlog.application.session import Session
from combatlog.errors import Conflict, Refused
from combatlog.history.steps import FORMAT
from combatlog.storage.interrupts import defer_interrupts
from tests.storage.logs import execute_sql, get_action_texts, send_line, start_bot, verify_log


def test_of_two_nexts_from_one_state_one_is_taken(fight):
    with Session.open(fight.path) as other:
        fight.run_script("next")
        with pytest.raises(Conflict):
            other.execute_line("next")
        assert other.view.battle == fight.battle and fight.battle.side == "foe"
        other.execute_line("note and play goes on")
    assert get_action_texts(fight.path).count("next") == 1


def test_four_writers_at_once_lose_no_line_and_double_none(fight):
    writers = {name: start_bot(fight.path) for name in "abcd"}
    for writer in writers.values():
        send_line(writer, "receipt")
    for writer in writers.values():
        writer.stdout.readline()
    for name, writer in writers.items():
        send_line(writer, "\n".join(f"note {name}{number}" for number in range(40)))
    answers = {
        f"note {name}{number}": json.loads(answer)
        for name, writer in writers.items()
        for number, answer in enumerate(writer.communicate(timeout=100)[0].splitlines())
    }
    taken = sorted((answer["action"], text) for text, answer in answers.items() if answer["ok"])
    assert len(answers) == 160 and list(enumerate(get_action_texts(fight.path), 1))[3:] == taken
    assert all("Nothing was written" in answer["error"] for answer in answers.values() if not answer["ok"])
    assert len(taken) >= 40 and verify_log(fight.path).intact


@pytest.mark.parametrize("later_lines", [[], ["note another past"]])
def test_a_backup_copied_over_an_open_log_is_not_written_to(fight, tmp_path, later_lines):
    backup = shutil.copy(fight.path, tmp_path / "backup")
    with Session.open(backup) as session:
        for line in later_lines:
            session.execute_line(line)
    fight.run_script("note one")
    shutil.copyfile(backup, fight.path)
    assert "older or different log" in fight.send_line("note two")["error"]
    assert get_action_texts(fight.path)[3:] == later_lines


def test_an_identical_copy_renamed_over_an_open_log_is_written_to(fight, tmp_path):
    os.replace(shutil.copy(fight.path, tmp_path / "synced"), fight.path)
    fight.run_script("note one")
    assert get_action_texts(fight.path)[3:] == ["note one"]


def test_a_different_log_renamed_over_an_open_log_is_refused_with_the_cause(fight, table):
    os.replace(table("frontline", "note other\n" * 9).path, fight.path)
    for line in ("note one", "note two", "state"):
        assert "older or different log" in fight.send_line(line)["error"]
    assert get_action_texts(fight.path) == ["note other"] * 9


def test_the_first_write_to_a_log_of_an_older_format_raises_its_format(fight):
    execute_sql(fight.path, "PRAGMA user_version=0")
    fight.reopen_log()
    fight.run_query("stats")
    assert execute_sql(fight.path, "PRAGMA user_version") == [(0,)]
    fight.run_script("note one")
    assert execute_sql(fight.path, "PRAGMA user_version") == [(FORMAT,)]


def test_one_ctrl_c_during_a_write_reaches_an_event_loop_once():
    async def count_deliveries():
        asyncio.get_running_loop().add_signal_handler(signal.SIGINT, (deliveries := []).append, 1)
        with defer_interrupts():
            signal.raise_signal(signal.SIGINT)
        await asyncio.sleep(0.02)
        return len(deliveries)

    assert asyncio.run(count_deliveries()) == 1


def test_a_log_deleted_while_open_takes_no_more_lines(fight):
    os.remove(fight.path)
    assert "There is no log" in fight.send_line("note lost")["error"]


def test_play_goes_on_after_a_reader_blocked_a_commit(fight):
    fight.session.event_store.file.execute_sql("PRAGMA busy_timeout=10")
    with closing(sqlite3.connect(fight.path, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM stored_events").fetchall()
        assert "Another program is holding" in fight.send_line("note held")["error"]
    assert get_action_texts(fight.path)[3:] == []
    fight.run_script("note free")
    assert get_action_texts(fight.path)[3:] == ["note free"]


def test_ctrl_c_at_any_moment_leaves_the_session_and_the_file_in_agreement(fight):
    main, answered, numbers = threading.get_ident(), [], count()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    for attempt in range(60):
        timer = threading.Timer(attempt / 20_000, signal.pthread_kill, (main, signal.SIGINT))
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            while timer.is_alive():
                fight.session.execute_line(line := f"note {next(numbers)}")
                answered.append(line)
            raise KeyboardInterrupt  # Python drops a signal that lands in a finalizer
    signal.signal(signal.SIGINT, handler)
    fight.run_script("note last")
    stored = get_action_texts(fight.path)
    assert stored == [action.text for action in fight.session.view.get_actions()]
    assert {*answered, "note last"} <= set(stored) and verify_log(fight.path).intact


def limit_file_size(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


@pytest.mark.skipif(sys.platform != "linux", reason="lifts the limit of a running process")
def test_a_full_disk_refuses_the_line_and_play_goes_on_once_there_is_space(fight):
    with start_bot(fight.path, preexec_fn=limit_file_size(fight.path.stat().st_size + 40_000)) as writer:
        answers = []
        while not answers or answers[-1]["ok"]:
            send_line(writer, f"note {'x' * 2000}")
            answers.append(json.loads(writer.stdout.readline()))
        assert "is full" in answers[-1]["error"]
        resource.prlimit(writer.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert json.loads(writer.communicate("note room\n")[0])["action"] == 3 + len(answers)
    assert len(get_action_texts(fight.path)) == 3 + len(answers) and verify_log(fight.path).intact


def test_a_full_disk_leaves_no_half_made_log(process, tmp_path):
    result = process("new", "cave", "--rules", "freeform", preexec_fn=limit_file_size(5_000), text=True)
    assert (result.returncode, os.listdir(tmp_path)) == (2, []) and "is full" in result.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_an_answer_sent_to_a_full_disk_is_an_error_without_a_traceback(fight):
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "combatlog", "log", fight.path]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2 and "No space" in result.stderr and "Traceback" not in result.stderr


@contextmanager
def drop_root_privileges():
    """Root may write anywhere, so the test runs as the user `nobody`."""
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize(("file_mode", "directory_mode"), [(0o444, 0o777), (0o666, 0o555)])
def test_a_read_only_file_or_directory_can_be_read_and_refuses_lines(
    campaign, shared_directory, file_mode, directory_mode
):
    path = shutil.copy(campaign, shared_directory / "cave")
    execute_sql(path, "DELETE FROM stored_snapshots")
    expected = get_action_texts(path)
    path.chmod(file_mode)
    shared_directory.chmod(directory_mode)
    with drop_root_privileges(), Session.open(path) as session:
        with pytest.raises(Refused, match="read-only"):
            session.execute_line("note refused")
        assert [action.text for action in session.view.get_actions()] == expected
        assert verify_log(path).intact
    assert os.listdir(shared_directory) == ["cave"]
