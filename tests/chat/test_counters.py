"""Counters become pools and statuses, and the GM can correct them."""

import pytest

from tests.chat.factories import ChatMessage, generate_messages, make_2d6_roll, make_change

FIGHT = [
    make_2d6_roll("Akari", 3, 4),
    make_change("Akari", "ＨＰ", 40, 28),
    make_change("Akari", "ＨＰ", 28, 16),
    make_change("Akari", "ＨＰ", 19, 10),
    make_change("Ogre", "HP", 30, 22),
]


def test_each_counter_ends_on_its_last_value_gaps_included(game):
    chat = generate_messages(400)
    assert game.import_chat(chat)["gaps"] == game.get_anomaly_kinds().count("gap") > 0
    last = {
        message.text.partition(" : ")[0]: int(message.text.split()[-1])
        for message in chat
        if message.speaker == "system"
    }
    units = game.run_json("state")["units"]
    assert last == {f"[ {u['name']} ] {pool.upper()}": value for u in units for pool, value in u["pools"].items()}


def test_an_import_invents_no_attacker_no_maximum_and_no_unit_for_a_mere_speaker(game):
    game.import_chat([ChatMessage("GM", "Begin."), *FIGHT])
    units = game.run_json("state")["units"]
    assert [(unit["name"], unit["side"], unit["maxima"]) for unit in units] == [
        ("Akari", "pc", {}),
        ("Ogre", "foe", {}),
    ]
    assert game.get_events("damaged") == game.get_events("declared") == []


def get_sides(game):
    return {unit["name"]: unit["side"] for unit in game.run_json("state")["units"]}


def test_a_monster_that_the_gm_speaks_as_is_a_foe_if_it_comes_and_goes_or_falls(game):
    travel = [ChatMessage(name, f"step {n}") for n in range(40) for name in ("Akari", "GM", "Rat")]
    scene = [
        ChatMessage("Ogre", "Grr."),
        make_2d6_roll("Ogre", 2, 3),
        make_change("Ogre", "HP", 30, 4),
        make_change("Rat", "HP", 3, 0),
    ]
    late = [ChatMessage("Bram", "Sorry I am late."), make_change("Bram", "HP", 9, 8), make_change("Bram", "MP", 5, 4)]
    report = game.import_chat(
        [*travel, *scene, *late, make_change("Akari", "HP", 40, 28), make_change("GM", "round", 1, 2)]
    )
    assert get_sides(game) == {"Ogre": "foe", "Rat": "foe", "Bram": "pc", "Akari": "pc", "GM": "foe"}
    assert report["pcs"] == ["Bram", "Akari"]


def test_once_hate_has_moved_enough_only_those_who_have_it_are_pcs(game):
    boss = [ChatMessage("Ogre", "Grr."), make_change("Ogre", "HP", 90, 70), make_change("Ogre", "因果力", 2, 1)]
    game.import_chat([*boss, *(make_change(name, "ヘイト", n, n + 1) for n in range(3) for name in ("Akari", "Bram"))])
    assert get_sides(game) == {"Ogre": "foe", "Akari": "pc", "Bram": "pc"}


def test_a_stranger_to_the_logs_own_party_is_a_foe(game):
    game.create_log("frontline", "pc Akari 40")
    game.import_chat([ChatMessage("Ogre", "Grr."), *FIGHT])
    assert get_sides(game) == {"Akari": "pc", "Ogre": "foe"}


def test_a_counter_with_a_fraction_is_rounded_up_and_still_ends_on_its_last_value(game):
    report = game.import_chat([make_change("Ogre", "HP", 9, 0.5), make_change("Ogre", "HP", 0.5, 4)])
    assert (report["changes"], report["rounded"], report["gaps"], game.get_hp("Ogre")) == (2, 1, 0, 4)
    assert game.get_events("condition-changed") == []


@pytest.mark.parametrize("rules", ["frontline", "loghorizon", "freeform"])
def test_any_name_and_label_can_be_imported_shown_and_corrected(game, rules):
    names = ["12", "next", 'the "Rat"', "a ] b", "x;y // z", "", "#1", "長" * 150]
    labels = ["max-hp", "initiative", "at", "HP:今", "a b", "", "3", "戦闘不能"]
    game.run_json("new", "--rules", rules)
    assert (
        game.import_chat([make_change(name, label, -2, 5) for name in names for label in ("HP", *labels)])["changes"]
        == 72
    )
    assert [unit["pools"]["hp"] for unit in game.run_json("state")["units"]] == [5] * len(names)
    game.play_lines("drop #4")
    assert [game.run_command(query).exit_code for query in ("state", "log", "audit", "stats", "verify")] == [0] * 5


def test_the_gm_can_name_the_pcs(game):
    assert "Did you mean Ogre?" in game.run_command("import", game.write_export(FIGHT), "--pc", "Oger").stderr
    game.import_chat(FIGHT, "--pc", "ogre")
    assert (game.get_unit("Akari")["side"], game.get_unit("Ogre")["side"]) == ("foe", "pc")


def test_a_unit_falls_at_zero_but_not_for_starting_there(game):
    game.import_chat([make_change("Wisp", "HP", 0, 9), make_change("Ogre", "HP", 5, 0)])
    assert [each["unit"] for each in game.get_events("condition-changed")] == ["ogre"]


@pytest.mark.parametrize(
    ("correction", "hp", "line"),
    [
        ("drop {second}", 22, ":ＨＰ+12"),
        ("drop {first}", 22, ":ＨＰ+12"),
        ("amend {first} lose Akari 15", 7, ":ＨＰ-3"),
    ],
)
def test_later_changes_follow_a_correction_and_the_report_gives_the_rooms_line(game, correction, hp, line):
    game.import_chat(FIGHT)
    message = game.play_lines(correction.format(first=game.find_number("40 → 28"), second=game.find_number("28 → 16")))
    assert game.get_hp("Akari") == hp
    assert [(fix["name"], fix["line"]) for fix in message["result"]["room_fixes"]] == [("Akari", line)]
    assert f"In CCFOLIA, as Akari: {line} (10 → {hp})" in game.run_command("audit").stdout


def test_a_second_correction_gives_the_line_for_a_room_that_has_had_the_first_and_one_that_has_not(game):
    game.import_chat(FIGHT)
    game.play_lines(f"drop {game.find_number('28 → 16')}")
    (fix,) = game.play_lines(f"amend {game.find_number('19 → 10')} lose Akari 4")["result"]["room_fixes"]
    assert (fix["line"], fix["after_earlier_fixes"]) == (":ＨＰ+17", ":ＨＰ+5")


def test_dropping_a_change_keeps_the_unit_and_the_unseen_edit_before_it(game):
    game.import_chat(FIGHT)
    game.play_lines(f"drop {game.find_number('19 → 10')}", f"drop {game.find_number('30 → 22')}")
    assert (game.get_hp("Akari"), game.get_hp("Ogre")) == (19, 30)


@pytest.mark.parametrize("rules", ["frontline", "loghorizon", "freeform"])
def test_names_meet_existing_units_and_no_armour_comes_off_twice(game, rules):
    armour = "pdef=5" if rules == "loghorizon" else "armor=5"
    game.create_log(rules, f"pc AKARI 40 {armour}", "foe Ogre*2 35", "start" + " first=pc" * (rules == "frontline"))
    report = game.import_chat([*FIGHT[:4], make_change("Ogre 2", "HP", 30, 0), make_change("Ogre 2", "HP", 0, 3)])
    assert (report["units"], game.get_hp("AKARI"), game.get_hp("Ogre2"), game.get_unit("Ogre2")["condition"]) == (
        [],
        10,
        3,
        "able",
    )
    assert game.get_events("rolled")[-1]["unit"] == "akari"
    assert (game.run_json("audit")["findings"], game.get_anomaly_kinds()) == ([], ["twice", "gap", "start"])
    assert game.play_lines("next")["findings"] == []


@pytest.mark.parametrize("labels", ["ヘイト 因果力 障壁 再生 疲労", "헤이트 인과력 장벽 재생 피로"])
def test_log_horizon_counters_are_its_pools_and_statuses(game, labels):
    hate, fate, barrier, regen, fatigue = labels.split()
    game.create_log("loghorizon", "pc Akari 50 fate=3")
    changes = [
        (hate, 0, 4),
        (fate, 3, 2),
        (barrier, 0, 20),
        (barrier, 20, 6),
        (regen, 5, 0),
        (fatigue, 0, 8),
        ("矢", 9, 8),
    ]
    game.import_chat(
        [*(make_change("Akari", *change) for change in changes), make_change("Ogre", hate, 0, -1)], "--pc", "Akari"
    )
    akari = game.get_unit("Akari")
    assert akari["pools"] == {"hp": 50, "hate": 4, "fate": 2, "矢": 8}
    assert {status["name"]: status["value"] for status in akari["statuses"]} == {"barrier": 6, "fatigue": 8}
    assert (akari["maxima"]["hp"], game.run_json("audit")["findings"]) == (42, [])
    message = game.play_lines(f"amend {game.find_number('0 → 20')} status Akari +barrier:25")
    assert [fix["line"] for fix in message["result"]["room_fixes"]] == [f":{barrier}+5"]


def test_a_difference_stops_at_the_bounds_of_a_pool(game):
    game.create_log("loghorizon", "pc Akari 40")
    game.import_chat(
        [make_change("Akari", "HP", 40, 30), make_change("Akari", "HP", 30, 40), make_change("Akari", "HP", 40, 0)]
    )
    game.play_lines(f"drop {game.find_number('40 → 30')}")
    assert [each["after"] for each in game.get_events("pool-changed")] == [40, 0]
    game.play_lines(f"insert {game.find_number('30 → 40')} lose Akari 5")
    assert game.get_hp("Akari") == 0


def test_an_imported_game_can_be_traced_disputed_counted_and_verified(game):
    game.import_chat(FIGHT)
    (trace,) = game.run_json("why", "Akari", "hp")["traces"]
    assert [cause["change"] for cause in trace["causes"]] == [40, -12, -12, 3, -9]
    game.play_lines(f"dispute {game.find_number('28 → 16')} that was the same blow")
    assert "Akari HP 28 → 16" in game.run_command("evidence", "1").stdout
    assert "Akari ＨＰ 16 → 19 (+3), edited with no message" in game.run_command("log").stdout
    assert "Akari" in game.run_command("stats").stdout
    assert game.run_json("verify")["intact"]


@pytest.mark.parametrize("label", ["生命力", "耐久力", "체력", "生命值", "Health"])
def test_a_common_label_for_life_is_hp(game, label):
    report = game.import_chat([make_change("Lin", label, 30, 12), make_change("Lin", label, 12, 0)])
    assert (report["hp_labels"], game.get_hp("Lin"), game.get_unit("Lin")["condition"]) == ([label], 0, "down")


def test_a_unit_with_an_hp_counter_keeps_its_other_life_label_as_a_pool(game):
    game.import_chat([make_change("Lin", "生命力", 14, 15), make_change("Lin", "HP", 30, 12)])
    assert game.get_unit("Lin")["pools"] == {"生命力": 15, "hp": 12}


def test_the_gm_can_name_the_hp_label_once_for_later_chats_too(game):
    chat = [make_change("Lin", "Grit", 30, 12), make_change("Lin", "HP", 2, 1)]
    assert "Did you mean Grit?" in game.run_command("import", game.write_export(chat), "--hp", "Gritt").stderr
    game.import_chat(chat, "--hp", "grit")
    assert game.get_unit("Lin")["pools"] == {"hp": 12, "hp (chat)": 1}
    game.import_chat([make_change("Lin", "Grit", 12, 7)])
    assert game.get_hp("Lin") == 7


def test_a_change_that_was_posted_twice_counts_once(game):
    report = game.import_chat([make_change("Lin", "HP", 50, 22)] * 2)
    (lin,) = game.run_json("stats")["battles"][0]["units"]
    assert (lin["taken"], report["gaps"], report["already_counted"], game.get_anomaly_kinds()) == (28, 0, 1, [])


def test_a_counter_that_was_blank_starts_at_its_first_value(game):
    chat = [make_change("Lin", "装甲", "NaN", 2)]
    assert (game.import_chat(chat)["changes"], game.get_unit("Lin")["pools"]) == (1, {"装甲": 2})
    assert game.import_chat(chat)["added"] == 0
