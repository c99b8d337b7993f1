import json

from tests.sheets.factories import build_clipboard, build_enemy, build_enemy_skill, build_pc_skill

BITE = build_enemy_skill("［9＋2D］の物理ダメージを与える。〔マイナー〕吠える。")


def test_it_shows_what_is_understood_and_what_is_manual(cli, write_sheet):
    shown = cli("sheet", write_sheet([build_enemy(BITE), build_enemy(name="別の敵")]), "沼").stdout
    assert "damage 2D6+9 physical\n" in shown
    assert "(by hand: 〔マイナー〕吠える。)" in shown
    assert "Units: 1. Skills: 0 automatic, 1 partly by hand, 0 by hand." in shown


def test_the_skill_list_is_shown_at_rank_one(cli, write_sheet):
    skills = [
        build_pc_skill("［（ＳＲ＋１）Ｄ］の魔法ダメージを与える。", skill_rank=None),
        build_pc_skill("歌う。", name="歌"),
    ]
    output = json.loads(cli("sheet", write_sheet({"skills": skills}), "--json").stdout)
    assert [skill["understood"] for skill in output["skills"]] == ["whole", "manual"]
    assert (output["rank"], output["skills"][0]["effects"][0]["amount"]) == (1, "2D6")


def test_it_names_what_has_no_place_on_a_sheet(cli, write_sheet):
    assert "not read: 矢 12 · DEX 3" in cli("sheet", write_sheet(build_clipboard())).stdout


def test_the_game_is_the_one_that_fits_unless_it_is_given(cli, write_sheet):
    path = write_sheet("[pc.Aki]\nhp = 9\npdef = 2")
    assert json.loads(cli("sheet", path, "--json").stdout)["rules"] == "loghorizon"
    assert cli("sheet", path, "--rules", "frontline").exit_code == 2


def test_it_speaks_the_readers_language(cli, write_sheet):
    assert "行動力 5" in cli("sheet", write_sheet(build_enemy(BITE)), "--lang", "ja").stdout
    assert "행동력 5" in cli("sheet", write_sheet(build_enemy(BITE)), "--lang", "ko").stdout


def test_an_unknown_name_gets_the_near_match(cli, write_sheet):
    result = cli("sheet", write_sheet("[pc.Akira]\nhp = 9"), "Akria")
    assert result.exit_code == 2
    assert "Did you mean Akira?" in result.stderr


def test_a_sheets_text_cannot_drive_the_terminal(cli, write_sheet):
    shown = cli("sheet", write_sheet(build_enemy(build_enemy_skill("\x1b[2J"), name="\x1b[31m沼"))).stdout
    assert "沼" in shown
    assert "\x1b" not in shown


def test_a_log_in_place_of_a_sheet_file_is_named_as_one(cli):
    cli("new", "cave.combatlog", "--rules", "freeform")
    assert "is a log, not a sheet file" in cli("sheet", "cave.combatlog", "Aki").stderr
