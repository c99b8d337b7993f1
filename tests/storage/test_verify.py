"""`verify` names the first record that is not as it was written."""

import hmac
import json
import subprocess
import sys

import pytest
from msgspec.structs import replace

from combatlog.engine.dice import derive_faces
from combatlog.errors import Refused
from combatlog.history.steps import Record, Ref, Rewritten
from combatlog.model.actions import Action
from combatlog.model.commands import Note
from combatlog.model.events import Rolled, RollKey
from combatlog.storage.hash_chain import decode_record, encode_record
from tests.storage.logs import execute_sql, forge_step, verify_log

WHERE_VERSION = "WHERE originator_version"


@pytest.mark.parametrize(
    "statements",
    [
        [f"UPDATE stored_events SET state=replace(state, '\"time\":1', '\"time\":2') {WHERE_VERSION} IN (50, 90)"],
        [f"UPDATE stored_events SET state=NULL {WHERE_VERSION}=50"],
        [f"UPDATE stored_events SET originator_id='other' {WHERE_VERSION}=50"],
        [f"DELETE FROM stored_events {WHERE_VERSION}=50"],
        [
            f"DELETE FROM stored_events {WHERE_VERSION}=50",
            f"UPDATE stored_events SET originator_version=originator_version-1 {WHERE_VERSION}>50",
        ],
        [
            f"UPDATE stored_events SET originator_version={new} {WHERE_VERSION}={old}"
            for old, new in ((50, 0), (51, 50), (0, 51))
        ],
        [
            "UPDATE stored_events SET state=CAST(state AS TEXT)",
            f"UPDATE stored_events SET state=state||' ' {WHERE_VERSION}=50",
        ],
    ],
    ids=["edited", "emptied", "hidden", "removed", "renumbered", "reordered", "edited as text"],
)
def test_the_first_damaged_record_is_named(cli, campaign, statements):
    for statement in statements:
        execute_sql(campaign, statement)
    result = cli("verify", campaign, "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["intact"], report["record"]) == (1, False, 50)
    assert "Record 50 " in report["problem"]


def test_a_receipt_holds_while_play_goes_on(fight):
    receipt = fight.run_query("receipt")["receipt"]
    fight.run_script("next\nundo 2\namend #1 pc Aki hp=5")
    result = verify_log(fight.path, f" {receipt.upper()} ")
    assert (result.intact, result.receipt_record) == (True, 4)


def test_only_a_receipt_finds_a_cut_tail(fight):
    receipt = fight.run_script("lose Ogre 5").run_query("receipt")["receipt"]
    execute_sql(fight.path, f"DELETE FROM stored_events {WHERE_VERSION}=5")
    assert verify_log(fight.path).intact and not verify_log(fight.path, receipt).intact


def test_only_a_receipt_finds_a_rebuilt_chain(fight):
    receipt = fight.run_script("note said\nnext").run_query("receipt")["receipt"]
    forge_step(fight.path, 5, lambda step: replace(step, action=replace(step.action, text="note never said")))
    assert verify_log(fight.path).intact and not verify_log(fight.path, receipt).intact


@pytest.mark.parametrize("then", ["", "undo"])
@pytest.mark.parametrize("change", [{"faces": (20,) * 9}, {"slot": None}, {"slot": RollKey(1, 1, "", "damage", 7)}])
def test_changed_dice_are_found_in_a_rebuilt_chain_even_if_undone(fight, change, then):
    def change_rolls(step):
        events = [replace(each, **change) if type(each) is Rolled else each for each in step.action.events]
        return replace(step, action=replace(step.action, events=tuple(events)))

    fight.run_script(f"damage Ogre 9d20\n{then}")
    forge_step(fight.path, 5, change_rolls)
    result = verify_log(fight.path)
    assert result.record == 5 and "dice of action #4" in result.problem


@pytest.mark.parametrize(
    ("version", "change"),
    [
        (3, {"parent": Ref(3)}),
        (3, {"branch": "nowhere"}),
        (3, {"below": 9}),
        (5, {"head": Ref(1)}),
        (5, {"head": Ref(2, 7)}),
        (5, {"steps": (5,)}),
        (5, {"steps": ()}),
        (6, {"entries": (Ref(6),)}),
        (6, {"entries": (Ref(99),)}),
        (6, {"entries": (), "parent": Ref(1)}),
        (6, {"parent": Ref(6)}),
    ],
)
def test_a_forged_reference_is_found_and_causes_no_endless_loop(cli, fight, version, change):
    fight.run_script("undo\namend #1 pc Aki hp=5" if version > 3 else "")
    execute_sql(fight.path, f"DELETE FROM stored_events {WHERE_VERSION}>?", max(version, 4))
    forge_step(fight.path, version, lambda step: replace(step, **change))
    assert verify_log(fight.path).record == version
    for arguments in (["state"], ["log"], ["history"], ["do", "undo 2"], ["do", "redo"], ["do", "note x"]):
        assert cli(arguments[0], fight.path, *arguments[1:]).exit_code in (0, 2)


def test_faces_come_from_hmac_sha256_as_the_format_says():
    key = hmac.digest(b"secret", b"main\n2", "sha256")
    stream = b"".join(hmac.digest(key, b"3\naki\nhit\n1\n%d" % first, "sha256") for first in (0, 4))
    sides = (6, 6, 20, 100, 8, 1000)
    expected = [
        int.from_bytes(stream[8 * index : 8 * index + 8]) * size // 2**64 + 1 for index, size in enumerate(sides)
    ]
    assert list(derive_faces("secret", RollKey(2, 3, "aki", "hit", 1), sides)) == expected


def test_a_log_replays_with_no_rule_set_loaded(campaign):
    program = """
import sys
from combatlog.storage.event_store import EventStore
from combatlog.storage.integrity import RecordReader, verify_records
store = EventStore.open(sys.argv[1])
assert verify_records(RecordReader(sys.argv[1])).intact
assert store.tree.get_state(store.timeline.branches["main"].head).units["aki"].name == "Aki"
assert not [name for name in sys.modules if name.startswith("combatlog.rulesets")]
"""
    execute_sql(campaign, "DELETE FROM stored_snapshots")
    assert subprocess.run([sys.executable, "-c", program, campaign]).returncode == 0


@pytest.mark.parametrize("count", [1, 600])
def test_what_could_not_be_read_back_is_never_written(count):
    def build_record(last):
        entries = (*[Action(1, "note", (Note("x"),))] * count, Ref(1), last)
        return Record(2, "", 0, Rewritten("import", 1, "", entries, None, None, 0))

    hashed = encode_record(build_record(Action(2, "note", (Note("y"),))))
    assert decode_record(2, hashed.row) == hashed == encode_record(decode_record(2, hashed.row).record)
    with pytest.raises(Refused, match="cannot be stored"):
        encode_record(build_record(Action("two", "note", ())))
