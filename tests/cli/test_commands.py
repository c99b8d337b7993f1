import json
import sqlite3
from contextlib import closing

import pytest

LOG = "cave.combatlog"
FIGHT = "pc Aki 20 armor=2\nfoe Goblin 10\nstart first=foe\nGoblin attack Aki 11/9 7\n"


@pytest.fixture
def run_cli(cli):
    """The `cli` fixture, in a directory where LOG holds FIGHT."""
    assert cli("new", LOG, "--rules", "frontline").exit_code == 0
    assert cli("play", LOG, input=FIGHT).exit_code == 0
    return cli


def test_the_log_shows_the_sums(run_cli):
    assert run_cli("log", LOG).stdout.splitlines()[-1] == "#4 Goblin hits Aki (11 vs 9): 7 − 2 armour = 5, 20 → 15"


def test_a_projection_can_be_taken_at_any_action_and_on_any_branch(run_cli):
    run_cli("do", LOG, "whatif worse")
    run_cli("do", LOG, "lose Aki 9", "--branch", "worse")

    def get_hp(*options):
        return json.loads(run_cli("state", LOG, "--json", *options).stdout)["units"][0]["pools"]["hp"]

    assert (get_hp(), get_hp("--at", "3"), get_hp("--branch", "worse")) == (15, 20, 6)


def test_a_bot_gets_one_line_of_json_a_line_and_play_goes_on_after_a_refusal(run_cli):
    played = run_cli("play", LOG, "--json", input="\ufeff// hello\r\n\r\nlose Nobody 1\r\nlose Aki 1\r\norder\r\nundo")
    responses = [json.loads(line) for line in played.stdout.splitlines()]
    assert [response["ok"] for response in responses] == [False, True, True, True]
    assert responses[1] == {"ok": True, "action": 5, "findings": []}
    assert responses[2]["result"] == json.loads(run_cli("order", LOG, "--json").stdout)


def test_an_overlong_line_is_refused_once(run_cli):
    played = run_cli("play", LOG, "--json", input="note " + "x" * 100_000 + "\nnote short\n")
    assert [json.loads(line)["ok"] for line in played.stdout.splitlines()] == [False, True]


def test_a_script_is_played_whole_or_not_at_all(run_cli, tmp_path):
    (tmp_path / "more.fight").write_text("lose Aki 1\n\nheal Akki 1\n")
    before = (tmp_path / LOG).read_bytes()
    played = run_cli("play", LOG, "more.fight")
    assert (played.exit_code, played.stdout) == (2, "")
    assert played.stderr == "more.fight:3:6: There is no unit Akki. Did you mean Aki?\n  heal Akki 1\n       ^\n"
    assert (tmp_path / LOG).read_bytes() == before


@pytest.mark.parametrize("saved", ["\ufefflose Aki 1\r\n\r\nlose Aki 2\r\n", "lose Aki 1\rLOSE　ａｋｉ　２  "])
def test_a_script_may_be_saved_as_editors_save_it(run_cli, tmp_path, saved):
    (tmp_path / "more.fight").write_bytes(saved.encode())
    assert run_cli("play", LOG, "more.fight").stdout.endswith("14 → 12\n")


def test_a_script_may_be_utf_16_as_powershell_writes_it(run_cli, tmp_path):
    (tmp_path / "more.fight").write_text("味方 剣士 20\r\n", "utf-16")
    assert "剣士 joins" in run_cli("play", LOG, "more.fight").stdout


def test_a_script_in_a_legacy_encoding_is_refused_by_name(run_cli, tmp_path):
    (tmp_path / "more.fight").write_text("味方 剣士 20\n", "shift_jis")
    played = run_cli("play", LOG, "more.fight")
    assert played.exit_code == 2 and "more.fight:1: this is not UTF-8" in played.stderr


def test_the_audit_exits_with_1_on_a_breach_and_writes_markdown(run_cli):
    assert run_cli("audit", LOG).exit_code == 0
    run_cli("do", LOG, "rename Aki *Aki*; 1 done")
    audited = run_cli("audit", LOG, "--markdown")
    assert audited.exit_code == 1
    assert "## Breaches\n\n- breach \\#5 \\*Aki\\* acts in the other team's turn." in audited.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("new", LOG, "--rules", "frontline"), "already exists"),
        (("new", "other.combatlog", "--rules", "chess"), "freeform, frontline, loghorizon"),
        (("do", "missing.combatlog", "next"), "There is no log at missing.combatlog"),
        (("do", "other.db", "next"), "other.db is not a combat log"),
        (("do", LOG, "lose Aki 2x6"), "2x6 is not a roll"),
        (("play", LOG, "missing.fight"), "There is no file missing.fight"),
        (("state", LOG, "--at", "99"), "no action #99"),
        (("state", LOG, "--branch", "nowhere"), "no branch called nowhere"),
        (("roll", "2d6", "--faces", "7,1"), "are not faces of 2D6"),
        (("rules", "melee-raech"), "Did you mean melee-reach?"),
        (("stat", LOG), "Did you mean"),
    ],
)
def test_bad_input_gets_one_message_and_exit_2_and_writes_nothing(run_cli, tmp_path, arguments, message):
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    refused = run_cli(*arguments)
    assert (refused.exit_code, refused.stdout) == (2, "") and message in refused.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_escape_sequences_in_a_name_are_shown_as_text(run_cli):
    output = run_cli("do", LOG, 'pc "\x1b[2J[bold]Mei" 9').stdout + run_cli("state", LOG).stdout
    assert "\x1b" not in output and output.count(r"\x1b[2J[bold]Mei") == 2


def test_columns_line_up_with_wide_names(run_cli):
    run_cli("do", LOG, "pc 剣士 9; pc 전사님 9")
    rows = [line for line in run_cli("state", LOG).stdout.splitlines() if "█" in line]
    assert len(rows) == 3
    assert len({sum(1 + (character > "\u3000") for character in row[: row.index("█")]) for row in rows}) == 1


def test_roll_takes_real_faces(cli):
    rolled = json.loads(cli("roll", "3LH+3>=10", "--faces", "5,1,1", "--json").stdout)
    assert (rolled["total"], rolled["success"], rolled["critical"], rolled["fumble"]) == (10, True, False, False)


def test_rules_gives_a_rule_with_its_origin(cli):
    assert cli("rules", "frontline.mp-cost").stdout.startswith("frontline.mp-cost (default) ")


def test_the_demo_overwrites_nothing_and_never_waits_when_piped(process, tmp_path):
    (tmp_path / "demo.combatlog").write_text("mine")
    played = process("demo", input=b"")
    assert played.returncode == 0 and b"#8 is now void" in played.stdout
    assert (tmp_path / "demo.combatlog").read_text() == "mine"
    assert process("audit", "demo-2.combatlog").returncode == 0


def test_do_imports_no_front_end_that_it_does_not_use(run_cli, process):
    imported = process("do", LOG, "lose Aki 1", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.decode()
    assert "msgspec" in imported
    assert not [name for name in ("click", "prompt_toolkit", "rich", "starlette", "jinja2") if f" {name}\n" in imported]


def test_a_what_if_never_goes_unnoticed_without_the_prompt(run_cli):
    assert "add --branch flee" in run_cli("do", LOG, "whatif flee").stdout
    assert "WHAT-IF flee" in run_cli("do", LOG, "lose Aki 1", "--branch", "flee").stdout
    assert "WHAT-IF" not in run_cli("do", LOG, "lose Aki 1").stdout


def test_a_carriage_return_in_a_piped_line_neither_hides_nor_starts_a_command(run_cli, process):
    output = process("play", LOG, "--json", input=b"// comment\rlose Aki 1\nsay hi\rundo\n").stdout
    assert [b"carriage return" in line for line in output.splitlines()] == [True, True]


def test_evidence_for_players_comes_in_parts_that_fit_a_chat_message(cli, table):
    fight = table("freeform", "pc Aki 9; foe Rat*60 5\nnote a trap\nlose Rat* 1\ndispute #3 the claim")
    output = cli("evidence", fight.path).stdout
    parts = output.split("\n\n")
    assert len(parts) > 1 and all(len(part) <= 2000 for part in parts)
    assert parts[0].startswith(f"(1/{len(parts)})\nDispute 1, on P2") and "Rat60" in parts[-1]
    assert "the claim" not in output and "the claim" in cli("evidence", fight.path, "--gm").stdout


def test_a_correction_reports_each_earlier_battle_that_changes_and_offers_a_new_target(table):
    script = "pc Aki 9; foe Orc 5; foe Imp 5; start\nlose Orc 1\nAki attack Orc 9/1 2\nend\nfoe Bat 5"
    text = table("freeform", script).render_line("amend #2 lose Orc 5")
    assert "At the end of battle 1: Orc HP 2 → 0" in text
    assert "amend #3 target=Imp" in text


def test_diff_can_add_each_branchs_win_chance(cli, table):
    sheet = "accuracy=1d20+5 ac=10 power=1d6"
    fight = table("freeform", f"pc Aki 30 {sheet}; foe Orc 30 {sheet}; start\nwhatif hurt\nlose Aki 29")
    before, after = json.loads(cli("diff", fight.path, "hurt", "--simulate", "--json").stdout)["chances"]
    assert before["win"] > after["win"] + 0.3


@pytest.mark.parametrize(
    "ending",
    [
        "kill Orc\nend",
        "kill Orc; end; note loot",
        "kill Orc\nend\nfoe Dragon 900 power=90",
        "kill Orc; end; foe Dragon 900",
    ],
)
def test_diff_compares_win_chances_in_the_battle_of_the_what_if(table, ending):
    fight = table("freeform", f"pc Aki 9 power=1; foe Orc 90 power=5; start\n{ending}\nwhatif other #1")
    assert [chance["win"] for chance in fight.run_query("diff simulate")["chances"]] == [1, 0]


def test_roll_reads_d66_as_two_dice(cli):
    assert json.loads(cli("roll", "d66", "--faces", "3,5", "--json").stdout)["total"] == 35
