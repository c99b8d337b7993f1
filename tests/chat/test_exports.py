"""Each export gives the same game, and anything else is refused."""

import unicodedata
from contextlib import suppress
from zipfile import ZIP_BZIP2

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from combatlog.application.imports import import_chat
from combatlog.application.session import Session
from combatlog.errors import Refused
from combatlog.exchange.ccfolia import format_detection
from combatlog.exchange.ccfolia.classification import ImportOptions
from combatlog.parser.requests import RecordAction
from projections.action_log import narrate_actions
from projections.audit import build_audit
from tests.chat.factories import (
    ChatMessage,
    build_classic_html,
    build_early_html,
    build_json,
    build_newer_html,
    build_zip,
    build_zip_export,
    make_2d6_roll,
    make_change,
)

CHAT = [
    ChatMessage("GM", "The bridge <b>creaks</b>.\nWho goes first?"),
    make_2d6_roll("灯里 (あかり)", 3, 4),
    make_change("灯里 (あかり)", "HP", 20, 13),
    ChatMessage("Bram", "back in five", tab="other"),
    ChatMessage("Bram", "x2 1d6 arrows", "#1\n(1D6) ＞ 2\n\n#2\n(1D6) ＞ 5"),
    make_change("灯里 (あかり)", "HP", 15, -2),
]
PARTS = {
    f"room[すべて]_{n}.html": build_newer_html(CHAT, indexes=index)
    for n, index in ((10, (5,)), (2, (2, 3, 4)), (1, (0, 1)))
}
EXPORTS = {
    "classic": build_classic_html(CHAT),
    "early": build_early_html(CHAT),
    "newer": build_newer_html(CHAT),
    "json": build_json(CHAT),
    "zip": build_zip_export(CHAT),
    "zip in numbered parts": build_zip(
        {**PARTS, "room[メイン].html": build_newer_html(CHAT, "main"), "__MACOSX/._a.html": b"\0", "room.json": "{}"}
    ),
    "zip from a Mac": build_zip_export(CHAT, unicodedata.normalize("NFD", "すべて")),
    "zip in another language": build_zip_export(CHAT, "tous"),
    "zip of single tabs": build_zip(
        {"a.html": build_newer_html(CHAT, "other"), "b.html": build_newer_html(CHAT, "main")}
    ),
    "zip of json": build_zip(
        {"log_2.json": build_json(CHAT[3:], 1_790_000_003_000), "log_1.json": build_json(CHAT[:3])}
    ),
    "BOM and CRLF": "\ufeff" + build_classic_html(CHAT).replace("\n", "\r\n"),
    "no-break spaces": build_classic_html(CHAT)
    .replace("HP : 20", "HP&nbsp;:&nbsp;20")
    .replace(") ＞ ", ")&nbsp;＞&nbsp;"),
    "UTF-16": build_classic_html(CHAT).encode("utf-16"),
    "capital tags": build_classic_html(CHAT).replace("span", "SPAN").replace("html>", "HTML>"),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_every_export_gives_the_same_game(game, name):
    report = game.import_chat(EXPORTS[name])
    assert [report[key] for key in ("messages", "rolls", "changes", "gaps", "added")] == [6, 2, 2, 1, 6]
    assert game.run_json("state")["rules"] == "freeform"
    assert game.get_hp("灯里 (あかり)") == -2
    assert [(each["speaker"], each["faces"]) for each in game.get_events("rolled")] == [
        ("灯里 (あかり)", [3, 4]),
        ("Bram", [2]),
        ("Bram", [5]),
    ]
    assert [each["text"] for each in game.get_events("noted")] == [CHAT[0].text, CHAT[3].text]


@pytest.mark.parametrize(
    "name",
    ["Old Tom", "[Boss] Ogre ] 2", "12", "1", 'Ann "Ace"', "山田　花子", "a : b", "오우거", "all", "foes", "敵", "D6"],
)
def test_any_name_makes_a_unit_whose_changes_can_be_edited(game, name):
    game.import_chat([make_change("Wisp", "HP", 9, 8), make_change(name, "HP", 30, 21)])
    action = game.find_action("30 → 21")
    game.play_lines(f"amend #{action['action']} {action['text'].replace(' 9 //', ' 4 //')}")
    assert (game.get_hp(name), game.get_hp("Wisp")) == (26, 8)


@pytest.mark.parametrize("name", ["1", "０１", "7", "Old\tTom", "゛a"])
def test_a_request_reaches_a_unit_whose_name_cannot_be_typed(game, name):
    game.import_chat([make_change("Wisp", "HP", 9, 8), make_change(name, "HP", 30, 21)], "--pc", "Wisp")
    with Session.open(game.path) as session:
        unit_id = next(unit.id for unit in session.view.battle.units.values() if unit.name == name)
        (command,) = session.parse_line("lose Wisp 4").commands
        session.execute_request(RecordAction((replace(command, targets=(unit_id,)),)))
    assert (game.get_hp(name), game.get_hp("Wisp")) == (17, 8)


def test_a_player_cannot_change_a_counter_by_typing_its_message(game):
    report = game.import_chat([make_change("Ogre", "HP", 30, 21), ChatMessage("Bram", "[ Ogre ] HP : 21 → 0")])
    assert (report["changes"], report["unread_changes"], game.get_hp("Ogre")) == (1, 1, 21)


def test_other_system_lines_are_talk(game):
    report = game.import_chat(
        [ChatMessage("system", "[ Ogre ] イニシアチブを変更しました"), make_change("Ogre", "HP", 3, "NaN")]
    )
    assert (report["changes"], report["talk"], report["units"]) == (0, 2, [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no CCFOLIA chat"),
        ("<html><p>A recipe</p><p><span>flour</span> <span>eggs</span></p></html>", "holds no CCFOLIA chat"),
        ('{"kind": "character"}', "holds no CCFOLIA chat"),
        ('{"messages": [{"text": 5}]}', "$.messages[0].text"),
        (build_json(CHAT)[:-40], "truncated"),
        (build_classic_html(CHAT).partition("→ 13")[0] + "→ 1", "cut off"),
        (build_classic_html(CHAT).encode("shift_jis"), "not UTF-8"),
        ('{"a": 1}\n{"a": 2}\n', "reads a chat's HTML, JSON or ZIP export"),
        (build_zip({"a.html": "<br>" * 3_000_000}), "more HTML tags"),
        ("<p>" + "<br>" * 100_000, "tags in one message"),
        (build_classic_html([ChatMessage("GM", "a" * 100_001)]), "longer than the limit"),
        (build_zip_export(CHAT)[:-30], "cannot be unpacked"),
        (build_zip({"map.png": b"\x89PNG"}), "holds no CCFOLIA chat"),
        (build_zip({"a.html": build_classic_html(CHAT)}, ZIP_BZIP2), "Deflate"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_is_no_chat_is_refused_with_the_cause_and_leaves_no_log(game, content, cause):
    result = game.run_command("import", game.write_export(content))
    assert (result.exit_code, game.path.exists()) == (2, False)
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("limit", "value", "content", "cause"),
    [
        ("MAX_CHAT_BYTES", 500, build_classic_html(CHAT), "is larger than the limit"),
        (
            "MAX_CHAT_BYTES",
            5_000,
            build_zip({"a.html": build_classic_html(CHAT) + " " * 5_000}),
            "unpacks to more than the limit",
        ),
        ("MAX_MESSAGES", 5, build_classic_html(CHAT), "limit of 5 messages"),
        ("MAX_MESSAGES", 5, build_zip(PARTS), "limit of 5 messages"),
        ("MAX_TOTAL_LENGTH", 50, build_classic_html(CHAT), "more text than the limit"),
        ("MAX_ZIP_FILES", 2, build_zip(PARTS), "limit of 2 files"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_export_past_a_limit_leaves_the_log_as_it_was(game, monkeypatch, limit, value, content, cause):
    game.create_log("freeform", "pc Aki 20")
    before = game.path.read_bytes()
    monkeypatch.setattr(format_detection, limit, value)
    assert cause in game.run_command("import", game.write_export(content)).stderr
    assert game.path.read_bytes() == before


def test_import_also_takes_our_own_export(game, cli):
    game.import_chat(CHAT)
    game.run_command("export", "--format", "jsonl", "--gm", "-o", "all.jsonl")
    assert cli("import", "copy.combatlog", "all.jsonl").exit_code == 0
    assert cli("receipt", "copy.combatlog").stdout == game.run_command("receipt").stdout


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    with Session.create(tmp_path_factory.mktemp("fuzz") / "game.combatlog", "loghorizon") as session:
        yield session


def check_import(session, data):
    """Import `data` in a dry run, and return the number of messages added."""
    with session.transaction(commit=False):
        summary = import_chat(session, data, "x", ImportOptions())
        assert all(action.story for action in narrate_actions(session.rules, session.view.get_actions()))
        assert "breach" not in [finding.verdict for finding in build_audit(session.view).findings]
    return summary.added


@given(st.sampled_from(list(EXPORTS.values())), st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), st.binary())))
def test_a_damaged_export_is_imported_or_refused(session, export, damages):
    data = export.encode() if isinstance(export, str) else export
    for where, lost, found in damages[:3]:
        index = int(where * len(data))
        data = data[:index] + found + data[index + lost :]
    with suppress(Refused):
        assert check_import(session, data)


PIECES = [
    "(2D6)",
    "(1D6/0)",
    "(3LH+1>=0)",
    " ＞ ",
    " ＞ ",
    "7[3,4]",
    "7",
    "-1",
    "9" * 12,
    "#1\n",
    "\n#2\n",
    " ",
    "x2 ",
    "成功",
]
VALUES = st.integers(-3, 3)
MESSAGES = st.one_of(
    st.builds(ChatMessage, st.text(max_size=3), *[st.lists(st.sampled_from(PIECES)).map("".join)] * 2),
    st.builds(
        make_change,
        st.sampled_from(["A", "a", "", "1"]),
        st.sampled_from(["HP", "ヘイト", "疲労", "障壁", "戦闘不能", "", "max-hp"]),
        VALUES,
        VALUES,
        st.sampled_from(["main", "GM"]),
    ),
)


@given(
    st.lists(MESSAGES, min_size=1),
    st.sampled_from([build_classic_html, build_early_html, build_newer_html, build_json]),
)
def test_any_messages_are_imported_with_no_breach(session, chat, export):
    assert check_import(session, export(chat).encode(errors="replace")) == len(chat)
