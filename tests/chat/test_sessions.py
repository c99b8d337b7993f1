"""Each chat is a session, and its fights are guessed from the changes of HP."""

import pytest

from tests.chat.factories import ChatMessage, build_classic_html, make_2d6_roll, make_change

LULL = [ChatMessage("GM", f"The road goes on, mile {number}.") for number in range(45)]
TWO_FIGHTS = [
    ChatMessage("Lin", "Good evening."),
    make_2d6_roll("Lin", 3, 4),
    make_change("Wolf", "HP", 8, 0),
    make_change("Crow", "HP", 9, 4),
    make_change("Lin", "HP", 20, 15),
    *LULL,
    make_change("Hermit", "MP", 5, 4),
    make_2d6_roll("Lin", 6, 5),
    make_change("Crow", "HP", 4, 1),
    make_change("Lin", "HP", 15, 9),
]


def list_losses(game, *options):
    battles = game.run_json("stats", *options)["battles"]
    return [{unit["name"]: unit["taken"] for unit in battle["units"] if unit["side"]} for battle in battles]


@pytest.mark.parametrize("rules", ["frontline", "loghorizon", "freeform"])
def test_runs_of_hp_losses_are_battles_and_only_fallen_foes_leave(game, rules):
    game.run_json("new", "--rules", rules)
    output = game.run_command("import", game.write_export(TWO_FIGHTS), "--pc", "Lin").stdout
    assert "Fights, guessed from the changes of HP: 2" in output
    assert list_losses(game) == [{"Lin": 5, "Wolf": 8, "Crow": 5}, {"Lin": 6, "Crow": 3, "Hermit": 0}]
    assert [each["Lin"] for each in list_losses(game, "--players")] == [5, 6]
    assert [unit["name"] for unit in game.run_json("state")["units"]] == ["Crow", "Lin", "Hermit"]
    assert game.run_json("audit")["findings"] == []
    game.play_lines("start" + " first=pc" * (rules == "frontline"), "next", "end")


def test_each_file_is_a_session_with_its_own_fight(game):
    for title, before, after in (("week one", 20, 15), ("week two", 15, 9)):
        path = game.directory / f"{title}[all].html"
        path.write_text(
            build_classic_html([ChatMessage("GM", title), make_change("Lin", "HP", before, after)]), "utf-8"
        )
        assert game.run_json("import", path)["session"] == title
    battles = game.run_json("stats")["battles"]
    assert [(each["session"], each["session_title"]) for each in battles] == [(1, "week one"), (2, "week two")]
    assert list_losses(game, "--session", "last") == [{"Lin": 6}]


@pytest.mark.parametrize("length", [3, 20, 52])
def test_a_longer_export_continues_the_session_and_its_fight(game, length):
    game.import_chat(TWO_FIGHTS[:length], "--pc", "Lin")
    assert game.import_chat(TWO_FIGHTS, "--pc", "Lin")["session"] is None
    assert [each["Lin"] for each in list_losses(game)] == [5, 6]


def test_no_fight_is_guessed_from_a_hidden_tab_or_in_a_battle_that_the_gm_started(game):
    assert game.import_chat([make_change("Lin", "HP", 20, 15, "GM")])["fights"] == 0
    game.play_lines("start")
    assert game.import_chat(TWO_FIGHTS)["fights"] == 0


def test_the_gm_can_drop_a_guess(game):
    game.import_chat(TWO_FIGHTS, "--pc", "Lin")
    game.play_lines(f"drop {game.find_number('end //')}")
    assert (game.get_hp("Lin"), game.get_hp("Crow")) == (9, 1)
