"""`salvage` keeps every intact record, and marks each gap."""

import json
import shutil
from random import Random

import pytest

from combatlog import Log
from combatlog.storage.salvage import salvage_records
from combatlog.storage.sqlite import PAGE_SIZE
from tests.storage.logs import execute_sql, flip_bit, get_action_texts, read_rows, verify_log

FIGHT = """
    pc Aki 20
    foe Orc 30
    start first=pc
    Aki attack Orc hit=12 evade=3 damage=1d6
    note a mistake
    undo
    dispute #4 too far
    whatif flee
    damage Orc 4
    switch main
    next
    Orc attack Aki hit=12 evade=3 damage=5
    amend #2 foe Orc hp=40 armor=1
    dispute #7 too hard
    settle 2 upheld yes
    heal Aki 2
    drop #4
    undo
    redo
    note last
"""


def erase_record(path, version):
    execute_sql(path, "UPDATE stored_events SET state='{}' WHERE originator_version=?", version)


def salvage_log(path):
    result = salvage_records(str(path), str(new_path := path.with_name(f"{path.name}-saved")))
    assert verify_log(new_path).intact
    return result, new_path


def query_units(path):
    with Log.open(path) as log:
        return {unit["name"]: (unit["side"], unit["pools"]) for unit in log.query("state")["units"]}


@pytest.mark.parametrize("offset", [20, 90, 300])
def test_one_flipped_bit_is_repaired_exactly(campaign, offset):
    rows = read_rows(campaign)
    flip_bit(campaign, 3, offset)
    result, saved = salvage_log(campaign)
    assert (result.repaired, result.gaps, read_rows(saved)) == ([3], [], rows)


def test_the_records_around_a_gap_are_kept_and_the_gap_is_marked(cli, fight):
    fight.run_script("damage Aki 5\nnote forgotten\nheal Aki 1")
    rows = read_rows(fight.path)
    execute_sql(fight.path, "UPDATE stored_events SET state=replace(state, 'noted', '') WHERE originator_version=6")
    before = fight.path.read_bytes()
    output = cli("salvage", fight.path, saved := fight.path.with_name("saved")).stdout
    assert "Record 6 is lost. The note #5 marks" in output and "note forgotten" in output
    assert get_action_texts(saved)[3:] == [
        "damage Aki 5",
        "note Record 6 of the damaged log was lost here.",
        "heal Aki 1",
    ]
    assert read_rows(saved)[:5] == rows[:5] and fight.path.read_bytes() == before
    assert cli("do", saved, "amend #5 note remembered").exit_code == 0


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_lost_unit_or_dice_secret_comes_back_from_a_checkpoint(fight, version):
    fight.run_script("damage Aki 1d4\ndamage Ogre 1\n" * 40)
    expected = query_units(fight.path)
    erase_record(fight.path, version)
    assert query_units(salvage_log(fight.path)[1]) == expected


def test_a_lost_secret_unit_stays_secret_until_it_is_revealed(fight):
    fight.run_script("foe Spy 9 secret\ndamage Spy 1\nreveal Spy\n" + "damage Aki 1\n" * 40)
    erase_record(fight.path, 5)
    with Log.open(salvage_log(fight.path)[1]) as log:
        for action, is_secret in ((5, True), (6, False)):
            assert [each["secret"] for each in log.query("state", at=action)["units"] if each["name"] == "Spy"] == [
                is_secret
            ]


def test_a_lost_unit_with_no_checkpoint_is_a_secret_foe_until_the_gm_amends_it(fight):
    fight.run_script("damage Ogre 7")
    erase_record(fight.path, 3)
    result, saved = salvage_log(fight.path)
    assert (result.gaps[0].units, query_units(saved)["ogre"][1]["hp"]) == (["ogre"], 893)
    with Log.open(saved) as log:
        assert [unit["name"] for unit in log.query("state", players=True)["units"]] == ["Aki"]
        log.play("amend #2 foe Ogre hp=100")
    assert query_units(saved)["Ogre"][1]["hp"] == 93


def test_whichever_record_is_lost_the_new_log_can_be_read_and_played_on(table, tmp_path):
    source = table("frontline", FIGHT).path
    for version in range(2, len(read_rows(source))):
        erase_record(path := shutil.copy(source, tmp_path / str(version)), version)
        result, saved = salvage_log(path)
        assert result.gaps[0].record == version and get_action_texts(saved)[-1] == "note last"
        assert "damage Orc 4" not in get_action_texts(saved)
        with Log.open(saved) as log:
            for name in ("state", "log", "audit", "stats"):
                assert log.query(name) and log.query(name, players=True)
            assert all(each["status"] == "open" for each in log.query("audit")["disputes"] if each["action"] == 4)
            log.play("note more")


@pytest.mark.parametrize("damage", ["cut", "zeroed", "noise"])
def test_records_are_found_in_a_file_that_sqlite_rejects(cli, campaign, damage):
    rows, data = read_rows(campaign), campaign.read_bytes()
    offset = data.rindex(rows[130]) // PAGE_SIZE * PAGE_SIZE
    replacement = Random(0).randbytes(PAGE_SIZE) if damage == "noise" else bytes(PAGE_SIZE)
    campaign.write_bytes(data := data[:offset] + (b"" if damage == "cut" else replacement + data[offset + PAGE_SIZE :]))
    first_lost = next(index for index, row in enumerate(rows) if row not in data)
    assert verify_log(campaign).record == first_lost + 1
    result, saved = salvage_log(campaign)
    assert result.end_unknown and read_rows(saved)[:first_lost] == rows[:first_lost]
    assert result.records == (first_lost if damage == "cut" else len(rows))
    assert cli("do", saved, "note play goes on").exit_code == 0


def test_salvage_needs_no_header_and_follows_a_record_across_pages(cli, fight):
    fight.run_script("foe Rat*300 hp=1\nnote last")
    rows = read_rows(fight.path)
    assert len(rows[-2]) > 2 * PAGE_SIZE
    fight.session.close()
    fight.path.write_bytes(bytes(4096) + fight.path.read_bytes()[4096:])
    assert cli("verify", fight.path).exit_code == 1
    assert json.loads(cli("salvage", fight.path, "saved", "--json").stdout)["records"] == len(rows)
    assert read_rows(fight.path.with_name("saved")) == rows


def test_salvage_never_overwrites_and_needs_the_rule_set(cli, fight, tmp_path):
    assert "never overwritten" in cli("salvage", fight.path, fight.path).stderr
    execute_sql(fight.path, "DELETE FROM stored_events WHERE originator_version=1")
    assert cli("salvage", fight.path, "saved").exit_code == 2 and not (tmp_path / "saved").exists()
