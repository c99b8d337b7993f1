"""What the dice bot prints, and what the audit makes of it."""

import pytest

from combatlog.exchange.ccfolia.dice import read_rolls
from combatlog.exchange.ccfolia.results import detect_secrecy, split_result
from tests.chat.factories import ChatMessage, build_json, build_newer_html, make_2d6_roll, make_change


def parse_rolls(body):
    return read_rolls(*split_result(body))


@pytest.mark.parametrize(
    ("body", "total", "faces", "sides"),
    [
        ("2d6+1 axe (2D6+1) ＞ 7[1,6]+1 ＞ 8", 8, (1, 6), (6, 6)),
        ("d8 (1D8) ＞ 4", 4, (4,), (8,)),
        ("１ｄ４＋１ｄ６ (1D4+1D6) ＞ 2[2]+5[5] ＞ 7", 7, (2, 5), (4, 6)),
        ("1d6-5 (1D6-5) ＞ 2[2]-5 ＞ -3", -3, (2,), (6,)),
        ("3d6kh2 (3D6KH2) ＞ 11[1,5,6] ＞ 11", 11, (1, 5, 6), (6, 6, 6)),
        ("CC<=60 듣기 (1D100<=60) 보너스, 페널티 주사위[0] ＞ 31 ＞ 31 ＞ 보통 성공", 31, (31,), (100,)),
        ("3dx (3DX10) ＞ 10[2,4,10]+3[3] ＞ 13", 13, (2, 4, 10, 3), (10,) * 4),
        ("k20+5 sword KeyNo.20c[10]+5 ＞ 2D:[3,4]=7 ＞ 5+5 ＞ 10", 10, (3, 4), (6, 6)),
        ("k10@9 KeyNo.10c[9] ＞ 2D:[4,5 2,3]=9,5 ＞ 5,2 ＞ 1回転 ＞ 7", 7, (4, 5, 2, 3), (6,) * 4),
        ("2dx (2DX10) ＞ 1[1,1] ＞ 0 (ファンブル)", 0, (1, 1), (10, 10)),
        ("4b6 (4B6) ＞ 6,6,5,6", 23, (6, 6, 5, 6), (6,) * 4),
        ("1b4+2b8>=4 (1B4+2B8>=4) ＞ 2,7,4 ＞ 成功数2", 2, (2, 7, 4), (4, 8, 8)),
        ("3SG (3SG@12#2) ＞ [1,3,5] ＞ 8[3,5] ＞ 8", 8, (1, 3, 5), (6,) * 3),
        ("k10gf KeyNo.10c[10]gf ＞ 2D:[2,2]=4 ＞ 1", 1, (2, 2), ()),
        ("2d6 (2D6) ＞ 2[1,1] ＞ 2\n転んでしまう", 2, (1, 1), (6, 6)),
        ("2d6 left\nand right (2D6) → 5[1,4] → 5", 5, (1, 4), (6, 6)),
        ("d66 (D66) ＞ 35", 35, (), ()),
        ("1d6 for (2d6) ＞ luck\nDiceBot : (1D6) → 3", 3, (3,), (6,)),
        ("I have edited this (1D6) ＞ 3", 3, (3,), (6,)),
        ("やり直した (1D6) ＞ 3", 3, (3,), (6,)),
    ],
)
def test_a_result_gives_its_total_and_the_faces_that_it_shows(body, total, faces, sides):
    (rolled,) = parse_rolls(body)
    assert (rolled.total, rolled.faces, rolled.sides, rolled.source) == (total, faces, sides, "imported")


@pytest.mark.parametrize(
    ("target", "verdict", "expected_flags"),
    [
        *((10, word, (True, False, False)) for word in ("成功", "성공")),
        *((10, word, (False, False, False)) for word in ("失敗", "실패")),
        *((10, word, (True, True, False)) for word in ("クリティカル！", "크리티컬！")),
        *((10, word, (False, False, True)) for word in ("ファンブル！", "펌블！")),
        (10, "スペシャル(失敗を一つ取り消す)", (True, True, False)),
        (10, "Unsuccessful", (False, False, False)),
        (0, "成功", (None, False, False)),
        (0, "クリティカル！", (None, True, False)),
    ],
)
def test_a_verdict_is_read_unless_the_target_is_a_placeholder(target, verdict, expected_flags):
    (rolled,) = parse_rolls(f"2LH+3>={target} (2LH+3>={target}) ＞ 7[5,2]+3 ＞ 10 ＞ {verdict}")
    assert (rolled.success, rolled.critical, rolled.fumble) == expected_flags


@pytest.mark.parametrize(
    ("body", "expected_flags"),
    [
        ("k20 KeyNo.20c[10] ＞ 2D:[6,5 2,2]=11,4 ＞ 9,2 ＞ 1回転 ＞ 11", (None, True, False)),
        ("k20 KeyNo.20c[10] ＞ 2D:[1,1]=2 ＞ ** ＞ 自動的失敗", (False, False, True)),
        ("2dx>=30 (2DX10>=30) ＞ 10[3,10]+4[4] ＞ 14 ＞ 失敗", (False, True, False)),
        ("2d6>=6 (2D6>=6) ＞ 12[6,6] ＞ 12 ＞ スペシャル(一つ回復する)", (True, True, False)),
        ("CC<=60 (1D100<=60) ＞ 9 ＞ スペシャル", (True, False, False)),
        ("CC<=60 (1D100<=60) ＞ 100 ＞ 大失败", (False, False, True)),
        ("3DM<=4 (3DM<=4) ＞ [2, 3, 9] ＞ 2 ＞ 成功数2 ダブル", (None, True, False)),
        ("CP2>5 (1D10+2>5) ＞ 1[1]+2 ＞ 決定的失敗！ ＞ 3[3] ＞ 0 ＞ 失敗", (False, False, True)),
        ("2b6>=5 (2B6>=5) ＞ 1,2 ＞ 成功数0", (None, False, False)),
        ("2d6>=7 (2D6>=7) ＞ 3[1,2] ＞ 3 ＞ 不完全成功", (None, False, False)),
        ("2d6>=7 (2D6>=7) ＞ 3[1,2] ＞ 3 ＞ 失敗\n振り直しに成功", (None, False, False)),
    ],
)
def test_each_games_criticals_are_read_and_an_unclear_verdict_stays_unknown(body, expected_flags):
    (rolled,) = parse_rolls(body)
    assert (rolled.success, rolled.critical, rolled.fumble) == expected_flags


@pytest.mark.parametrize("format", ["json", "html"])
def test_the_verdict_flags_of_a_newer_export_are_used(game, format):
    chat = [ChatMessage("Bram", "1d100<=40", "(1D100<=40) ＞ 3 ＞ 貫通")]
    if format == "json":
        game.import_chat(build_json(chat).replace('"secret"', '"success": true, "critical": true, "secret"'))
    else:
        game.import_chat(build_newer_html(chat).replace("roll-result", "roll-result success critical"))
    (rolled,) = game.get_events("rolled")
    assert (rolled["success"], rolled["critical"]) == (True, True)


@pytest.mark.parametrize(
    "body",
    [
        "Good (I think) ＞ Bram",
        "いいよ (笑) ＞ 灯里",
        "north ＞ south",
        "さっきの (2D6) ＞ 7 は惜しい",
        "goblin HP(20) → 15",
        "was (2d6) > 7",
    ],
)
def test_talk_with_an_arrow_is_still_talk(body):
    assert split_result(body) == (body, "")


@pytest.mark.parametrize(
    ("typed", "result"),
    [
        ("choice left right", "(choice left right) ＞ left"),
        ("WT", "天気表(3) ＞ 霧雨"),
        ("choice 10 20", "(choice 10 20) ＞ 20"),
        ("GT", "金貨表(4) ＞ 30"),
    ],
)
def test_a_result_with_no_total_is_kept_as_printed(game, typed, result):
    report = game.import_chat([ChatMessage("GM", typed, result)])
    assert (report["rolls"], report["without_total"]) == (1, 1)
    assert [each["text"] for each in game.get_events("noted")] == [f"{typed} {result}"]


def test_an_s_makes_a_roll_secret_unless_it_is_part_of_the_command():
    assert all(detect_secrecy(typed, "(1D6) ＞ 3") == "secret" for typed in ("s1d6", "Ｓ１ｄ６", "sx2 1d6", "x2 s1d6"))
    assert [detect_secrecy(typed, "(SG@12#2) ＞ 7[3,4] ＞ 7") for typed in ("SG", "SSG")] == ["open", "secret"]
    assert detect_secrecy("1d6 swing", "(1D6) ＞ 3") == "open"


@pytest.mark.parametrize(
    ("typed", "result", "kinds"),
    [
        ("2d6+1", "(2D6+1) ＞ 7[1,6]+1 ＞ 8", []),
        ("2d+1+2 axe", "(2D10+3) ＞ 9[1,8]+3 ＞ 12", []),
        ("2d6/4", "(2D6/4) ＞ 7[1,6]/4 ＞ 2", []),
        ("CCB<=12*5", "(1D100<=60) ＞ 7 ＞ スペシャル", []),
        ("2d6+1", "(2D6+1) ＞ 7[1,6]+1 ＞ 9", ["faces"]),
        ("2d6+1", "(2D6+1) ＞ 9[1,6]+1 ＞ 8", ["faces"]),
        ("2d6", "(2D6) ＞ 8[1,7] ＞ 8", ["faces"]),
        ("1d6", "(1D6) ＞ 7", ["faces"]),
        ("2d6+5", "(2D6+1) ＞ 7[1,6]+1 ＞ 8", ["text"]),
        ("3LH+1", "(2LH+1) ＞ 7[1,6]+1 ＞ 8", ["text"]),
        ("2d6>=9", "(2D6>=7) ＞ 7[1,6] ＞ 7 ＞ 成功", ["text"]),
        ("CCB<=80", "(1D100<=60) ＞ 70 ＞ 失敗", ["text"]),
        ("8d10>=9", "(8D10>=9) ＞ 14[1,2,2,5,7,7,8,10] ＞ 14 ＞ 成功", []),
        ("12-3d6", "(3D6<=12) ＞ 9[3,3,3] ＞ 9 ＞ 成功", []),
        ("XY+2", "(2D6+2) ＞ 12[6,6]+2 ＞ 24", []),
        ("1d20 (1D20) ＞ 20", "(1D20) ＞ 2", ["text"]),
    ],
)
def test_the_audit_points_at_dice_that_disagree_and_the_result_stands(game, typed, result, kinds):
    game.import_chat([ChatMessage("Bram", typed, result)])
    assert game.get_anomaly_kinds() == kinds
    assert game.get_events("rolled")[0]["total"] == read_rolls("", result)[0].total


def test_the_same_change_with_no_dice_between_looks_applied_twice(game):
    first, second = make_change("Ogre", "HP", 30, 25), make_change("Ogre", "HP", 25, 20)
    game.import_chat(
        [first, ChatMessage("GM", "ouch"), second, make_2d6_roll("Bram", 2, 3), make_change("Ogre", "HP", 20, 15)]
    )
    assert [(f"#{each['action']}", each["kind"]) for each in game.run_json("audit")["chat"]] == [
        (game.find_number("25 → 20"), "twice")
    ]
    game.play_lines(f"drop {game.find_number('25 → 20')}")
    assert game.get_anomaly_kinds() == []


def test_a_dropped_roll_was_thrown_away_but_an_undone_import_was_not(game):
    game.import_chat([make_2d6_roll("Bram", 1, 1), make_2d6_roll("Bram", 6, 6)])
    game.play_lines("drop #2")
    assert [each["roller"] for each in game.run_json("audit")["thrown_away"]] == ["Bram"]
    game.play_lines("undo 2")
    assert game.run_json("audit")["thrown_away"] == []
