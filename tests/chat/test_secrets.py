"""Players see what the main tab showed them, and no more."""

import pytest

from tests.chat.factories import (
    ChatMessage,
    build_classic_html,
    build_json,
    build_newer_html,
    make_2d6_roll,
    make_change,
)

CHAT = [
    ChatMessage("Akari", "lantern held high"),
    make_change("Akari", "HP", 40, 28),
    make_2d6_roll("Akari", 3, 4),
    ChatMessage("GM", "the mayor is lying", tab="密談"),
    ChatMessage("GM", "s1d10000 ambush", "(1D10000) ＞ 7351", secret=True),
    ChatMessage("GM", "シークレットダイス ???"),
    ChatMessage("Akari", "1d10000", "(1D10000) ＞ 8462", "密談"),
    make_change("Akari", "treachery", 5913, 6024, "密談"),
    make_change("Lurker", "HP", 90, 80, "密談"),
]
IN_THE_TAB, IN_SECRET_DICE = ["mayor", "8462", "treachery", "6024", "Lurker"], ["7351", "ambush"]


def collect_player_output(game):
    game.run_command("replay", "-o", "page.html")
    results = [game.run_command(query, "--players", "--json") for query in ("state", "log", "audit", "stats")]
    results += [game.run_command("export", "--format", format) for format in ("markdown", "csv")]
    assert [result.exit_code for result in results] == [0] * 6
    return "".join(result.stdout for result in results) + (game.directory / "page.html").read_text("utf-8")


@pytest.mark.parametrize("export", [build_classic_html, build_newer_html, build_json])
def test_other_tabs_and_secret_rolls_stay_out_of_player_views(game, export):
    assert game.import_chat(export(CHAT))["hidden"] == 6
    seen = collect_player_output(game)
    assert "lantern held high" in seen
    assert [word for word in (*IN_THE_TAB, *IN_SECRET_DICE, "密談") if word in seen] == []
    assert all(word in game.run_command("log").stdout for word in IN_THE_TAB + IN_SECRET_DICE)


@pytest.mark.parametrize(
    ("options", "shown"), [(("--show-tab", "密談"), IN_THE_TAB), (("--show-secret-rolls",), IN_SECRET_DICE)]
)
def test_the_gm_can_ask_for_them_to_be_shown(game, options, shown):
    game.import_chat(CHAT, *options)
    seen = collect_player_output(game)
    assert [word for word in IN_THE_TAB + IN_SECRET_DICE if word in seen] == shown


def test_a_private_tab_called_main_is_not_the_main_tab(game):
    assert game.import_chat(build_json([ChatMessage("GM", "psst", tab="メイン")]))["hidden"] == 1


def test_a_unit_from_a_hidden_tab_appears_with_its_first_public_change_and_the_gms_own_secret_stays_one(game):
    game.create_log("freeform", "foe Mole 9 secret")
    game.import_chat([CHAT[-1], make_change("Lurker", "HP", 80, 75), make_change("Mole", "HP", 9, 8)])
    assert (game.get_unit("Lurker")["secret"], game.get_unit("Mole")["secret"]) == (False, True)


@pytest.mark.parametrize(
    "body",
    [
        "SFAR(9,60,98) ボーナス・ペナルティダイス[0]\n1回目: ＞ 41 ＞ レギュラー成功",
        "SGR [4,2]->(筋力 or 敏捷度)",
        "SESTL2 森の探索表(9[2,2])\n古い井戸を見つけた。",
        "sname 灰色の旅人",
        "SST シーン表(5) ＞ 雨の路地",
    ],
)
def test_a_possible_secret_roll_of_unknown_form_is_hidden_and_listed(game, body):
    report = game.import_chat([ChatMessage("GM", body)])
    assert report["doubtful"] == [game.find_action(body[:4])["action"]]
    assert body[:4] not in game.run_command("log", "--players").stdout


@pytest.mark.parametrize(
    "body",
    [
        "SG+1>=5 (SG+1@12#2>=5) ＞ 6[2,4]+1 ＞ 7 ＞ 成功",
        "ST シーン表(5) ＞ 雨の路地",
        "Session one. Round 1.",
        "SAN チェックです",
        "SAN値が減ります",
        "Sorry, I am late.",
    ],
)
def test_open_commands_and_talk_that_start_with_s_are_shown(game, body):
    assert game.import_chat([ChatMessage("GM", body)])["hidden"] == 0
