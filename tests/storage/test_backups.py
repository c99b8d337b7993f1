"""A backup is a verified copy, and restoring one loses nothing."""

import json
import os
import shutil

import pytest

from combatlog.application.backups import BackupMonitor
from combatlog.errors import DamagedLog
from combatlog.storage.backups import AUTOMATIC_BACKUP_COUNT, list_automatic_backups, update_automatic_backups
from combatlog.storage.integrity import check_hash_chain
from tests.storage.logs import crash_during_write, execute_sql, flip_bit, get_action_texts, verify_log


@pytest.mark.parametrize("arguments", [(), ("copy",)])
def test_a_backup_of_an_open_log_has_its_receipt(cli, fight, arguments):
    report = json.loads(cli("backup", fight.path, *arguments, "--json").stdout)
    assert verify_log(report["path"]).receipt == report["receipt"] == fight.run_query("receipt")["receipt"]


def test_a_damaged_or_missing_log_is_not_backed_up_and_no_file_is_overwritten(cli, fight, tmp_path):
    assert "never overwritten" in cli("backup", fight.path, fight.path).stderr
    assert "There is no log" in cli("backup", "mistyped").stderr
    flip_bit(fight.path, 3)
    assert "Record 3 " in cli("backup", fight.path, "copy").stderr
    assert os.listdir(tmp_path) == [fight.path.name]


def test_restoring_after_a_crash_ignores_the_journal_and_keeps_the_replaced_log(cli, campaign):
    cli("backup", campaign, "copy")
    cli("do", campaign, "note after the backup")
    crash_during_write(campaign)
    replaced = json.loads(cli("restore", "copy", campaign, "--json").stdout)["replaced"]
    assert verify_log(campaign) == verify_log("copy")
    assert get_action_texts(replaced)[-1] == "note after the backup" and verify_log(replaced).intact


def test_a_bad_backup_leaves_the_log_as_it_is(cli, fight, tmp_path):
    before = fight.path.read_bytes()
    flip_bit(shutil.copy(fight.path, tmp_path / "damaged"), 2)
    (tmp_path / "text").write_text("a shopping list\n" * 20)
    for backup in ("damaged", "text", "missing", fight.path):
        assert cli("restore", backup, fight.path).exit_code == 2
    assert fight.path.read_bytes() == before


def test_a_deleted_log_can_be_restored(cli, fight):
    cli("backup", fight.path, "copy")
    assert cli("restore", "copy", "new").exit_code == 0 and verify_log("new") == verify_log(fight.path)


def test_only_the_latest_automatic_backups_are_kept_and_an_unchanged_log_gets_none(fight):
    for number in range(6):
        fight.run_script(f"note {number}")
        assert [update_automatic_backups(str(fight.path)) for _ in range(2)] == [True, False]
    last_lines = [get_action_texts(path)[-1] for path in list_automatic_backups(str(fight.path))]
    assert sorted(last_lines) == [f"note {number}" for number in range(6)][-AUTOMATIC_BACKUP_COUNT:]


def test_the_backup_of_a_history_that_the_log_has_lost_is_never_deleted(fight):
    update_automatic_backups(path := str(fight.run_script("note precious").path))
    execute_sql(path, "DELETE FROM stored_events WHERE originator_version=5")
    fight.reopen_log()
    for number in range(5):
        update_automatic_backups(str(fight.run_script(f"note {number}").path))
    assert "note precious" in [get_action_texts(backup)[-1] for backup in list_automatic_backups(path)]


def test_the_monitor_backs_up_on_exit(fight):
    with BackupMonitor(str(fight.path)) as monitor:
        fight.run_script("note last")
    assert get_action_texts(list_automatic_backups(str(fight.path))[-1])[-1] == "note last" and not monitor.damage


@pytest.mark.parametrize("later_lines", ["", "note later"])
def test_the_monitor_reports_damage_to_an_old_record_once_and_names_the_backup(fight, later_lines):
    update_automatic_backups(path := str(fight.path))
    fight.run_script(later_lines)
    flip_bit(path, 3)
    with BackupMonitor(path, (reports := []).append):
        pass
    ((backup,), (damage,)) = list_automatic_backups(path), reports
    assert "Record 3 " in damage.message and backup in damage.hint


def test_damage_that_stops_the_front_end_names_the_backup_too(fight):
    with pytest.raises(DamagedLog, match="latest backup"), BackupMonitor(str(fight.path)):
        raise DamagedLog(3, "it is missing")


def test_the_hash_chain_check_finds_damage_to_an_old_record(fight):
    check_hash_chain(fight.session.event_store)
    flip_bit(fight.path, 3)
    with pytest.raises(DamagedLog, match="Record 3 "):
        check_hash_chain(fight.session.event_store)
