import json
import os
from contextlib import suppress
from itertools import count

import jsonschema
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from combatlog import Log, Refused
from combatlog.application.imports import import_rows
from combatlog.exchange import jsonl
from combatlog.storage.hash_chain import encode_record, format_receipt
from combatlog.storage.integrity import RecordReader
from tests.storage.logs import verify_log

FIGHT = """
    pc 小春 hp=20 armor=2; pc Tor hp=20; foe Orc hp=30
    start first=foe
    Orc attack 小春 hit=2d6+9 evade=3 damage=2d6
    Tor cover 小春
    whatif flee
    damage Orc 4
    switch main
    dispute #3 too far
    note 메모
    undo
"""
LINES = st.one_of(
    st.sampled_from(
        [
            "next",
            "next",
            "end",
            "start",
            "start first=pc",
            "undo",
            "undo 2",
            "redo",
            "foe Rat*2 hp=6",
            "2 cover 1",
            "whatif a",
            "whatif b #2",
            "switch a",
            "switch main",
            "keep a",
            "settle 1 upheld yes",
            "1 attack 11 hit=2d6+2 evade=2d6 damage=1d6",
            "roll 3d6",
            "status 1 +burn:2",
            "11 attack 1 hit=12 evade=[1,2] damage=2d6",
        ]
    ),
    st.builds(
        str.format,
        st.sampled_from(["drop #{}", "amend #{} damage 1 1d6", "insert #{} heal 1 2", "dispute #{} no", "waive #{}"]),
        st.integers(2, 6),
    ),
    st.text(max_size=12).map("note {}".format),
)


def import_jsonl(log, data, source):
    return import_rows(log, jsonl.parse_jsonl(data, source), source)


def export_bytes(path):
    return b"".join(jsonl.export_jsonl(str(path)))


@pytest.fixture
def fight(table):
    return table("frontline", FIGHT)


@pytest.fixture
def lines(fight):
    return jsonl.export_jsonl(str(fight.path))


@pytest.fixture
def copy_path(tmp_path):
    return str(tmp_path / "copy.combatlog")


def get_refusal_message(log, data):
    with pytest.raises(Refused) as caught:
        import_jsonl(log, data, "x.jsonl")
    assert not os.path.exists(log)
    return caught.value.message


def test_any_history_comes_back_with_its_branches_and_receipt(tmp_path):
    numbers = count()

    @settings(max_examples=30)
    @given(st.sampled_from(["frontline", "loghorizon", "freeform"]), st.lists(LINES, min_size=8, max_size=30))
    def check_round_trip(rules, script):
        first, second = (tmp_path / f"{next(numbers)}.combatlog" for _ in range(2))
        with Log.create(first, rules) as log, log.transaction():
            for line in ("pc Aki 20; pc Tor 20; foe Orc 30", *script):
                with suppress(Refused):
                    log.play(line)
        data = export_bytes(first)
        assert import_jsonl(str(second), data, "x") == data.count(b"\n") - 1
        assert export_bytes(second) == data
        with Log.open(first) as one, Log.open(second) as other:
            for name in ("history", "branches", "receipt", "audit"):
                assert one.query(name) == other.query(name)
            for name in {"main", *(word for line in script if line.startswith("whatif") for word in line.split()[1:2])}:
                with suppress(Refused):  # the branch was never made
                    assert one.query("state", branch=name) == other.query("state", branch=name)

    check_round_trip()


def test_an_imported_log_rolls_the_dice_that_the_first_would(fight, lines, copy_path):
    import_jsonl(copy_path, b"".join(lines), "x")
    with Log.open(copy_path) as log:
        assert log.tell("roll 9d100") == fight.render_line("roll 9d100")


def test_every_line_fits_the_schema_and_a_wrong_one_does_not(lines):
    jsonschema.Draft202012Validator.check_schema(jsonl.build_schema())
    validator = jsonschema.Draft202012Validator(jsonl.build_schema())
    for line in lines:
        validator.validate(json.loads(line))
    assert not validator.is_valid(json.loads(lines[2].replace(b'"hp":20', b'"hp":[20]')))


def test_a_longer_export_adds_only_what_is_new(fight, lines, copy_path):
    import_jsonl(copy_path, b"".join(lines), "x")
    longer = export_bytes(fight.run_script("heal Tor 1\nheal Tor 1").path)
    assert [import_jsonl(copy_path, longer, "x") for _ in range(2)] == [2, 0]
    assert export_bytes(copy_path) == longer


@pytest.mark.parametrize("cause", ["another log", "diverged", "later records too"])
def test_a_log_that_is_not_a_prefix_of_the_export_is_left_alone(table, fight, lines, copy_path, cause):
    import_jsonl(copy_path, b"".join(lines), "x")
    with Log.open(copy_path) as log:
        log.play("heal Tor 2")
    other = {"another log": table("frontline", FIGHT), "diverged": fight.run_script("heal Tor 1\nheal Tor 1")}.get(
        cause
    )
    before = export_bytes(copy_path)
    with pytest.raises(Refused, match=cause):
        import_jsonl(copy_path, export_bytes(other.path) if other else b"".join(lines), "x")
    assert export_bytes(copy_path) == before


def test_a_file_is_refused_wherever_it_is_cut(lines, copy_path):
    data = b"".join(lines)
    ends = [offset + 1 for offset, byte in enumerate(data[:-1]) if byte == 10]
    inside_a_character = data.index("春".encode()) + 1
    for cut in (*ends, inside_a_character, *range(len(lines[0]), len(data) - 1, 41), len(data) - 2):
        assert "cut off" in get_refusal_message(copy_path, data[:cut])
    assert "x.jsonl:1: The header" in get_refusal_message(copy_path, data[:20])


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (
            lambda lines: [*lines[:2], lines[2].replace(b'"hp":30', b'"hp":31'), *lines[3:]],
            "x.jsonl:3: .* does not match its content",
        ),
        (lambda lines: lines[:3] + lines[4:], "x.jsonl:4: Record 3 .* missing"),
        (lambda lines: [*lines[:3], lines[4], lines[3], *lines[5:]], "x.jsonl:4: Record 3 .* missing"),
        (lambda lines: [*lines[:3], b"[" * 99_999 + b"\n", *lines[4:]], "x.jsonl:4: .* does not match its content"),
        (lambda lines: [*lines[:-1], lines[-1].replace(b"}}}", b"}},}")], "x.jsonl:11: .* does not match its content"),
        (lambda lines: [b"```json\n", *lines], "x.jsonl:1: The header is missing"),
        (lambda lines: lines[1:], "x.jsonl:1: The header is missing"),
        (lambda lines: lines + lines, "x.jsonl:12: The export has ended"),
        (lambda lines: [lines[0].replace(b'"records":10', b'"records":9'), *lines[1:-1]], "does not match the receipt"),
        (lambda lines: [lines[0].replace(b'"format":', b'"new":1,"format":9'), *lines[1:]], "is in format 9"),
        (lambda lines: [line.decode().encode("cp932", "replace") for line in lines], "x.jsonl:3: this is not UTF-8"),
    ],
)
def test_an_edited_file_is_refused_with_the_cause_and_the_line(lines, copy_path, edit, cause):
    data = b"".join(edit(lines))
    assert jsonl.is_export(data)
    with pytest.raises(Refused, match=cause):
        import_jsonl(copy_path, data, "x.jsonl")
    assert not os.path.exists(copy_path)


def export_rehashed(path, change):
    records = []
    for hashed in RecordReader(str(path)):
        records.append(encode_record(replace(change(hashed.record), previous=records[-1].hash if records else "")))
    header = jsonl.Header("export", 1, len(records), format_receipt(records[-1].hash))
    return b"\n".join([msgspec.json.encode(header), *(hashed.row for hashed in records)])


def change_first_record(**changes):
    return lambda record: replace(record, step=replace(record.step, **changes)) if record.version == 1 else record


def test_new_hashes_do_not_hide_dice_that_were_never_rolled(table, copy_path):
    data = export_rehashed(table("freeform", "roll 20d100").path, change_first_record(secret="00" * 16))
    assert "x.jsonl:3: Record 2 of the log is damaged: the dice" in get_refusal_message(copy_path, data)


def test_an_export_of_a_game_that_is_not_installed_is_refused(fight, copy_path):
    assert "chess is not installed" in get_refusal_message(
        copy_path, export_rehashed(fight.path, change_first_record(rules="chess"))
    )


@pytest.mark.parametrize(
    "resave",
    [
        lambda lines: b"\xef\xbb\xbf" + b"".join(lines),
        lambda lines: b"".join(lines).replace(b"\n", b"\r\n"),
        lambda lines: b"\n \n" + b"\n".join(lines) + b"\n\n",
        lambda lines: b"".join(lines).decode().replace("\n", "\r\n").encode("utf-16"),
        lambda lines: b"".join(lines).rstrip(),
        lambda lines: "\n".join(json.dumps(json.loads(line)) for line in lines).encode(),
    ],
    ids=["bom", "crlf", "blank-lines", "utf-16", "no-last-newline", "respaced"],
)
def test_a_resaved_export_gives_the_same_log(fight, lines, copy_path, resave):
    assert jsonl.is_export(resave(lines))
    import_jsonl(copy_path, resave(lines), "x")
    assert verify_log(copy_path) == verify_log(fight.path)


def test_a_file_past_the_limit_is_refused(lines, copy_path, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_EXPORT_BYTES", 1_000_000)
    assert "limit of 1 MB" in get_refusal_message(copy_path, b"".join(lines) + b"\n" * 1_000_000)


@pytest.mark.parametrize("data", [b"", b"<!DOCTYPE html>", b'{"messages": []}', b"PK\x03\x04"])
def test_a_chat_log_is_not_taken_for_an_export(data):
    assert not jsonl.is_export(data)
