"""Checkpoints change no result, and spare a new process the reading of the whole log."""

import shutil

import pytest

from combatlog.application.session import Session
from combatlog.model.reducer import apply_events
from combatlog.model.state import Battle
from combatlog.storage import event_store
from tests.storage.logs import execute_sql, verify_log


def matches_full_fold(path):
    with Session.open(path) as session:
        actions, battle = session.view.get_actions(), Battle()
    states = {action.number: apply_events(battle, action.events).copy() for action in actions}
    for action in (actions[-1], *actions[::37]):
        with Session.open(path) as session:
            assert session.view.at_action(action.number).battle == states[action.number]
    return True


def count_decoded_bytes(line, path, monkeypatch):
    sizes, decode_record = [], event_store.decode_record

    def decode_and_count(version, row):
        sizes.append(len(row))
        return decode_record(version, row)

    with monkeypatch.context() as patch:
        patch.setattr("combatlog.storage.event_store.decode_record", decode_and_count)
        patch.setattr("combatlog.storage.sqlite.decode_record", decode_and_count)
        with Session.open(path) as session:
            session.execute_line(line)
    return sum(sizes)


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM stored_snapshots",
        "DROP TABLE stored_snapshots",
        "UPDATE stored_snapshots SET state=randomblob(200)",
        "UPDATE stored_snapshots SET state='text'",
        "UPDATE stored_snapshots SET state=NULL",
        "UPDATE stored_snapshots SET state=substr(state, 1, 60)",
        "UPDATE stored_snapshots SET originator_version=originator_version+(1<<24)",
        "UPDATE stored_snapshots SET originator_version=originator_version+0.5",
        "UPDATE OR REPLACE stored_snapshots SET originator_id='Timeline' WHERE originator_id='Battle'",
        "UPDATE stored_snapshots SET state=(SELECT state FROM stored_snapshots LIMIT 1)",
    ],
)
def test_missing_or_damaged_checkpoints_change_no_result(campaign, statement):
    with Session.open(campaign) as session:
        expected = session.view.timeline, session.view.battle
    assert execute_sql(campaign, "SELECT * FROM stored_snapshots")
    execute_sql(campaign, statement)
    with Session.open(campaign) as session:
        assert (session.view.timeline, session.view.battle) == expected
        session.execute_line("heal Aki 1")
    assert matches_full_fold(campaign) and verify_log(campaign).intact


def test_checkpoints_of_deleted_records_change_no_result(campaign, tmp_path):
    old = shutil.copy(campaign, tmp_path / "old")
    execute_sql(campaign, "DELETE FROM stored_events WHERE originator_version>100")
    with Session.open(campaign) as session, session.transaction():
        for _ in range(120):
            session.execute_line("pc Extra hp=1; remove Extra")
    for row in execute_sql(old, "SELECT * FROM stored_snapshots"):
        execute_sql(campaign, "REPLACE INTO stored_snapshots VALUES (?,?,?,?)", *row)
    execute_sql(campaign, "DELETE FROM stored_events WHERE originator_version>215")
    assert matches_full_fold(campaign)


def test_lost_checkpoints_come_back_with_the_next_line(campaign, monkeypatch):
    execute_sql(campaign, "DELETE FROM stored_snapshots")
    assert count_decoded_bytes("heal Aki 1", campaign, monkeypatch) > 200_000
    assert count_decoded_bytes("heal Aki 1", campaign, monkeypatch) < 2_000


def test_a_large_correction_is_not_read_again_by_the_lines_after_it(campaign, monkeypatch):
    with Session.open(campaign) as session:
        start = next(action.number for action in session.view.get_actions() if action.text.startswith("start"))
        session.execute_line(f"insert #{start} set pcs armor=3 agility=4")
    assert execute_sql(campaign, "SELECT MAX(length(state)) FROM stored_events")[0][0] > event_store.LARGE_ROW_BYTES
    assert all(
        count_decoded_bytes(line, campaign, monkeypatch) < 10_000 for line in ("heal Aki 1", "heal Bo 1", "undo")
    )
    assert matches_full_fold(campaign)


def test_a_long_script_leaves_checkpoints_at_intervals(fight, monkeypatch):
    with fight.session.transaction():
        fight.run_script("heal Aki 1\n" * 300)
    assert count_decoded_bytes("undo", fight.path, monkeypatch) < 20_000


def test_a_command_that_only_reads_stores_the_missing_checkpoints(campaign, monkeypatch):
    execute_sql(campaign, "DELETE FROM stored_snapshots")
    with Session.open(campaign) as session:
        assert session.view.battle.units
    assert count_decoded_bytes("heal Aki 1", campaign, monkeypatch) < 2_000


def test_checkpoints_stored_in_a_file_that_was_overwritten_meanwhile_are_ignored(campaign, fight):
    with fight.session.transaction():
        expected = fight.run_script("heal Aki 1\n" * 300).session.view.timeline
    for path in (campaign, fight.path):
        execute_sql(path, "DELETE FROM stored_snapshots")
    with Session.open(campaign) as session:
        assert session.view.battle.units
        shutil.copyfile(fight.path, campaign)
    with Session.open(campaign) as session:
        assert (session.view.timeline, session.view.battle) == (expected, fight.battle)
