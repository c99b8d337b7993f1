"""The library's unsafe defaults are off, and other programs' files are never modified."""

import os
import shutil
import subprocess
import sys
from importlib.metadata import entry_points

import pytest

from combatlog.application.session import Session
from combatlog.engine.registry import BUNDLED, GROUP, load_ruleset
from combatlog.errors import Refused
from combatlog.history.steps import FORMAT
from tests.storage.logs import execute_sql, get_action_texts, verify_log


def test_a_log_is_one_file_that_is_synced_in_full(fight, tmp_path):
    settings = [
        fight.session.event_store.file.execute_sql(f"PRAGMA {name}")
        for name in ("journal_mode", "synchronous", "fullfsync")
    ]
    assert settings == [[("delete",)], [(3,)], [(1,)]]
    assert os.listdir(tmp_path) == [fight.path.name]


def test_a_copy_of_an_open_idle_log_is_complete(fight, tmp_path):
    fight.run_script("\n".join(f"note {number}" for number in range(40)))
    assert get_action_texts(shutil.copy(fight.path, tmp_path / "copy"))[-1] == "note 39"


def test_a_log_that_another_program_switched_to_wal_is_switched_back(fight, tmp_path):
    fight.session.close()
    assert execute_sql(fight.path, "PRAGMA journal_mode=WAL") == [("wal",)]
    fight.reopen_log()
    fight.run_script("note last")
    assert get_action_texts(shutil.copy(fight.path, tmp_path / "copy"))[-1] == "note last"


def test_the_environment_cannot_send_a_log_elsewhere(cli, monkeypatch, tmp_path):
    for prefix in ("", "LOGFILE_"):
        monkeypatch.setenv(f"{prefix}SQLITE_DBNAME", ":memory:")
        monkeypatch.setenv(f"{prefix}PERSISTENCE_MODULE", "eventsourcing.popo")
        monkeypatch.setenv(f"{prefix}CIPHER_KEY", "x")
    cli("new", "cave", "--rules", "freeform")
    cli("do", "cave", "note kept")
    assert len(execute_sql(tmp_path / "cave", "SELECT * FROM stored_events")) == 2


def test_a_rows_topic_is_never_imported(fight):
    execute_sql(fight.path, "UPDATE stored_events SET topic='no.such.module:Thing'")
    assert len(get_action_texts(fight.path)) == 3


@pytest.mark.parametrize("command", [("state",), ("do", "next"), ("verify",), ("salvage", "new")])
def test_a_mistyped_path_makes_no_file(cli, tmp_path, command):
    result = cli(command[0], "caev.combatlog", *command[1:])
    assert (result.exit_code, os.listdir(tmp_path)) == (2, [])
    assert "There is no log at caev.combatlog" in result.stderr


@pytest.mark.parametrize("kind", ["database", "wal", "text", "empty"])
def test_another_programs_file_is_left_as_it_is(cli, tmp_path, kind):
    path = tmp_path / "theirs"
    path.write_text("a shopping list\n" * 20 * (kind == "text"))
    if kind in ("database", "wal"):
        execute_sql(path, f"PRAGMA journal_mode={'WAL' if kind == 'wal' else 'DELETE'}")
        execute_sql(path, "CREATE TABLE songs (title)")
    before = path.read_bytes()
    for result in (cli("do", path, "note x"), cli("verify", path), cli("salvage", path, "new")):
        assert result.exit_code == 2 and "is not a combat log" in result.stderr
    assert "never overwritten" in cli("new", path, "--rules", "freeform").stderr
    assert (path.read_bytes(), os.listdir(tmp_path)) == (before, ["theirs"])


def test_a_directory_is_not_a_log(cli, tmp_path):
    assert "is not a combat log" in cli("state", tmp_path).stderr


def test_a_newer_format_is_refused(cli, fight):
    execute_sql(fight.path, f"PRAGMA user_version={FORMAT + 1}")
    for result in (cli("state", fight.path), cli("do", fight.path, "next"), cli("verify", fight.path)):
        assert result.exit_code == 2 and "Upgrade" in result.stderr


@pytest.mark.parametrize(
    "name", ["洞窟 の 戦い.combatlog", "동굴", "a?mode=memory#b%20", ":memory:", "file:x", "'; --"]
)
def test_a_log_may_have_any_name(cli, tmp_path, name):
    cli("new", name, "--rules", "freeform")
    assert cli("do", name, "note here").exit_code == 0
    assert (os.listdir(tmp_path), get_action_texts(tmp_path / name)) == ([name], ["note here"])


def test_a_path_through_a_link_means_what_it_means_to_the_shell(cli, tmp_path):
    (tmp_path / "real/inner").mkdir(parents=True)
    (tmp_path / "link").symlink_to("real/inner")
    cli("new", "link/../cave", "--rules", "freeform")
    cli("do", "link/../cave", "note here")
    assert get_action_texts(tmp_path / "real/cave") == ["note here"]


def test_a_log_that_fails_to_be_created_leaves_nothing(tmp_path):
    with pytest.raises(Refused), Session.create_atomically(tmp_path / "cave", "freeform") as session:
        session.execute_line("pc Aki 5")
        session.execute_line("heal Nobody 1")
    assert os.listdir(tmp_path) == []


def test_a_file_that_appears_while_a_log_is_being_created_is_not_overwritten(tmp_path):
    with pytest.raises(Refused, match="already exists"), Session.create_atomically(tmp_path / "cave", "freeform"):
        (tmp_path / "cave").write_text("mine")
    assert (tmp_path / "cave").read_text() == "mine"


def test_a_log_can_be_created_on_a_disk_without_links(tmp_path, monkeypatch):
    def refuse_link(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse_link)
    Session.create(tmp_path / "cave", "freeform").close()
    assert os.listdir(tmp_path) == ["cave"] and verify_log(tmp_path / "cave").intact


def test_the_bundled_rule_sets_are_entry_points_too():
    declared = entry_points(group=GROUP)
    assert all(declared[name].load() is load_ruleset(name) for name in BUNDLED)


def test_do_imports_no_front_end_and_searches_no_packages(fight):
    command = [sys.executable, "-X", "importtime", "-m", "combatlog", "do", fight.path, "lose Ogre 1"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.split("|")[-1].strip() for line in lines}
    assert "combatlog.application.session" in imported
    assert not imported & {"rich", "prompt_toolkit", "starlette", "jinja2", "importlib.metadata"}


def test_an_empty_path_is_refused(cli, tmp_path):
    assert (cli("new", "", "--rules", "freeform").exit_code, os.listdir(tmp_path)) == (2, [])
