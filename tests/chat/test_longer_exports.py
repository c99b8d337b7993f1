"""An export adds only what the log does not have."""

import pytest

from combatlog.exchange.ccfolia import classification
from tests.chat.factories import (
    FIRST_TIME,
    ChatMessage,
    build_classic_html,
    build_json,
    build_newer_html,
    build_zip_export,
    generate_messages,
    make_2d6_roll,
    make_change,
)

START = [
    ChatMessage("GM", "Good evening."),
    make_2d6_roll("Akari", 3, 4),
    make_change("Akari", "HP", 40, 28),
    make_change("Akari", "HP", 28, 16),
    ChatMessage("Akari", "That hurt."),
    make_2d6_roll("Akari", 2, 2),
]
LONGER = [*START, make_2d6_roll("Akari", 2, 2), make_change("Akari", "HP", 16, 11)]


def test_a_longer_export_adds_its_tail_and_identical_rolls_stay_two(game):
    game.import_chat(START)
    report = game.import_chat(LONGER)
    assert (report["messages"], report["added"], report["known"], game.get_hp("Akari")) == (8, 2, 6, 11)
    assert [each["total"] for each in game.get_events("rolled")] == [7, 4, 4]


def test_the_same_or_a_shorter_export_writes_nothing(game):
    game.import_chat(LONGER)
    before = game.path.read_bytes()
    assert [game.import_chat(chat)["added"] for chat in (LONGER, START)] == [0, 0]
    assert game.path.read_bytes() == before


@pytest.mark.parametrize("export", [build_classic_html, build_newer_html, build_json, build_zip_export])
def test_importing_in_instalments_and_in_any_format_gives_the_game_of_one_import(game, export):
    chat = generate_messages(150)
    game.import_chat(chat)
    expected_log = game.run_command("log").stdout
    state = game.run_json("state")
    game.path.unlink()
    assert [game.import_chat(each)["added"] for each in (chat[:50], build_json(chat[:90]), export(chat))] == [
        50,
        40,
        60,
    ]
    assert (game.run_command("log").stdout, game.run_json("state")) == (expected_log, state)


def test_an_import_is_one_undo_step_and_can_then_be_made_again(game):
    game.import_chat(START)
    game.import_chat(LONGER)
    game.play_lines("undo")
    assert game.get_hp("Akari") == 16
    game.play_lines("undo")
    assert game.run_json("log")["actions"] == []
    assert (game.import_chat(LONGER)["added"], game.get_hp("Akari")) == (8, 11)


def test_what_the_gm_corrected_or_dropped_does_not_come_back(game):
    game.import_chat(START)
    game.play_lines(
        f"drop {game.find_number('28 → 16')}", f"amend {game.find_number('40 → 28')} lose Akari 10", "drop #2"
    )
    game.play_lines(f"drop {game.find_number('[2,2]')}")
    assert (game.import_chat(LONGER)["added"], game.get_hp("Akari"), game.get_anomaly_kinds()) == (2, 25, [])


def test_a_drop_that_was_kept_from_a_what_if_does_not_come_back(game):
    game.import_chat(START)
    game.play_lines("whatif kinder")
    game.run_json("do", f"drop {game.find_number('28 → 16')}", "--branch", "kinder")
    game.play_lines("keep kinder")
    assert (game.import_chat(LONGER)["added"], game.get_hp("Akari")) == (2, 23)


@pytest.mark.parametrize("fix", [[make_change("Akari", "HP", 16, 28)], []], ids=["by a line", "by hand"])
def test_the_rooms_own_fix_is_not_counted_twice(game, fix):
    game.import_chat(START)
    game.play_lines(f"drop {game.find_number('28 → 16')}")
    report = game.import_chat([*START, *fix, make_change("Akari", "HP", 28, 23)])
    assert (report["already_counted"], game.get_hp("Akari"), game.run_json("audit")["room_fixes"]) == (1, 23, [])


def test_a_gap_between_two_exports_is_found(game):
    game.import_chat(START)
    game.import_chat([*START, make_change("Akari", "HP", 18, 17)])
    assert (game.get_hp("Akari"), game.get_anomaly_kinds()[-1]) == (17, "gap")


def test_a_renamed_unit_keeps_its_counters(game):
    game.import_chat(START)
    game.play_lines("rename Akari Hikari")
    assert (game.import_chat(LONGER)["units"], game.get_hp("Hikari")) == ([], 11)


@pytest.mark.parametrize(
    "export",
    [
        LONGER[1:],
        LONGER[2:],
        LONGER[:4] + LONGER[5:],
        [START[0], START[1]._replace(text="2d6 with the axe"), *LONGER[2:]],
    ],
    ids=["the first is gone", "the beginning is gone", "one was deleted", "a roll's text was edited"],
)
def test_an_export_that_was_tidied_is_still_the_same_game(game, export):
    game.import_chat(START)
    assert (game.import_chat(export)["added"], game.get_hp("Akari")) == (2, 11)


def test_a_tab_that_was_left_out_before_is_added_without_counting_its_changes_twice(game):
    main = [*START, make_change("Akari", "HP", 12, 9)]
    game.import_chat(main)
    report = game.import_chat(
        [*START, make_change("Akari", "HP", 16, 12, "GM"), main[-1], make_change("Akari", "HP", 9, 8, "GM")]
    )
    assert (report["added"], game.get_hp("Akari"), game.run_json("audit")["room_fixes"]) == (2, 8, [])


def test_another_game_is_added_whole_though_it_shares_some_messages(game):
    other = [
        START[0],
        make_2d6_roll("Akari", 6, 1),
        make_change("Akari", "HP", 40, 35),
        make_2d6_roll("Akari", 1, 5),
        START[-1],
    ]
    game.import_chat(START)
    assert (game.import_chat(other)["added"], game.get_hp("Akari")) == (5, 35)
    assert [game.import_chat(chat)["added"] for chat in (START, other, [*other, START[-1]])] == [0, 0, 1]


def test_times_tell_two_games_apart_that_read_the_same(game):
    game.import_chat(build_json(START))
    assert game.import_chat(build_json(START, 1_800_000_000_000))["added"] == len(START)


def test_talk_that_was_edited_is_known_by_its_time(game):
    game.import_chat(build_json(START))
    assert game.import_chat(build_newer_html([START[0]._replace(text="Good morning."), *LONGER[1:]]))["added"] == 2


@pytest.mark.parametrize("first", ["html", "json"])
def test_times_in_seconds_match_times_in_milliseconds(game, first):
    exports = [build_newer_html(START, start=FIRST_TIME + 700), build_json(START).replace("000,\n", ",\n")]
    assert [game.import_chat(each)["added"] for each in exports[:: 1 if first == "html" else -1]] == [len(START), 0]


def test_a_message_that_an_earlier_release_classified_differently_is_known(game, monkeypatch):
    chat = [*START, make_change("Akari", "装甲", "NaN", 2), ChatMessage("Akari", "YM2 YM2 ＞ 1,2,3,4 ＞ 10")]
    with monkeypatch.context() as patch:
        patch.setattr(classification, "split_result", lambda body: (body, ""))
        patch.setattr(classification, "parse_counter_change", lambda text: None)
        assert game.import_chat(chat)["talk"] == len(chat)
    assert game.import_chat(chat)["added"] == 0
