from pathlib import Path
from types import SimpleNamespace

import pytest

from combatlog.application.session import Session
from combatlog.errors import DamagedLog
from combatlog.i18n import language
from combatlog.ui.prompt.application import Prompt
from tests.prompt.driver import BACKSPACE, CTRL_C, CTRL_D, CTRL_R, CTRL_U, DOWN, PAGE_DOWN, PAGE_UP, UP, bracket_paste

SAMPLES = Path(__file__).parents[2] / "samples"


def list_action_texts(table):
    return [action.text for action in table.session.view.get_actions()]


def test_a_line_is_saved_and_shown_with_its_sum(fight, open_prompt):
    prompt = open_prompt(fight).send_keys("1>11 12/8 9\r")
    assert "#4 Aki hits Goblin1 (12 vs 8): 9 − 1 armour = 8, 10 → 2" in prompt.rows
    assert " 2/10" in prompt.text
    assert prompt.input == "|"
    with Session.open(fight.path) as other:
        assert other.view.battle.units["goblin1"].hp == 2


def test_an_ime_can_stay_on(table, open_prompt):
    language.set("ja")
    fight = table("frontline")
    prompt = open_prompt(fight).send_keys(
        "味方　剣士　２０\r敵　オーガ　３０\r開始\r味方\r１＞１１　１２・８　９\r。\r"
    )
    fight.run_script("expect オーガ hp=21\nexpect side=foe")
    assert "21/30" in prompt.text


def test_a_refused_line_stays_with_the_cursor_at_the_word(fight, open_prompt):
    prompt = open_prompt(fight).send_keys("Aki attack xGoblin1 12/8 9\r")
    assert prompt.input == "Aki attack |xGoblin1 12/8 9"
    assert "Did you mean Goblin1?" in prompt.text
    prompt.send_keys("\x1b[3~\r")
    fight.run_script("expect Goblin1 hp=2")


def test_a_refused_query_stays_in_the_input(fight, open_prompt):
    assert open_prompt(fight).send_keys("why Nobody\r").input == "why Nobody|"


def test_a_finding_is_shown_at_once_and_cites_its_rule_only_while_new(fight, open_prompt):
    prompt = open_prompt(fight).send_keys(".\r11>2 12/8 3\r")
    assert "breach #5" in prompt.text
    assert "frontline.melee-reach" in prompt.text
    prompt.send_keys("1+1\r")
    assert "breach #5" in prompt.text
    assert "frontline." not in prompt.text


def test_undo_takes_the_action_off_the_screen(fight, open_prompt):
    prompt = open_prompt(fight).send_keys("1>11 12/8 9\r<\r")
    assert "Aki hits" not in prompt.text
    assert " 2/10" not in prompt.text


def test_ctrl_r_finds_an_earlier_line_and_puts_it_in_the_input_unplayed(fight, open_prompt):
    prompt = open_prompt(fight).send_keys("note Red door\rnote red key\rnote blue\r")
    assert prompt.send_keys(f"{CTRL_R}ＲＥＤ").rows[-2] == "note red key"
    assert prompt.send_keys(f"{CTRL_R}{CTRL_R}\r").input == "note Red door|"
    assert list_action_texts(fight)[-1] == "note blue"


def test_a_cancelled_search_restores_the_line(fight, open_prompt):
    prompt = open_prompt(fight).send_keys(f"note half{CTRL_R}way")
    assert "No earlier line has that." in prompt.text
    assert prompt.send_keys(CTRL_C).input == "note half|"


def test_ctrl_c_keeps_the_line_in_the_history(fight, open_prompt):
    prompt = open_prompt(fight).send_keys("1>11 12/8" + CTRL_C)
    assert prompt.input == "|"
    assert prompt.send_keys(UP).input == "1>11 12/8|"


def test_ctrl_d_exits_only_from_an_empty_line(fight, open_prompt):
    prompt = open_prompt(fight).send_keys("11-3" + CTRL_D)
    assert (prompt.has_exited, prompt.input) == (False, "11-3|")
    assert prompt.send_keys("\r" + CTRL_D).has_exited
    fight.run_script("expect Goblin1 hp=8")


def test_a_second_ctrl_c_exits(fight, open_prompt):
    prompt = open_prompt(fight).send_keys(CTRL_C)
    assert not prompt.has_exited
    assert prompt.send_keys(CTRL_C).has_exited


def test_history_includes_the_stored_actions_and_keeps_the_draft(fight, open_prompt):
    prompt = open_prompt(fight).send_keys("11-" + UP)
    assert prompt.input == "start first=pc|"
    assert prompt.send_keys(DOWN).input == "11-|"


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_a_paste_is_played_line_by_line_and_an_unfinished_line_waits(fight, open_prompt, end):
    prompt = open_prompt(fight).send_keys(bracket_paste(end.join(["\ufeff11-3", "", "// a comment", "12-4", "1+"])))
    fight.run_script("expect Goblin1 hp=8\nexpect Goblin2 hp=7")
    assert prompt.input == "1+|"


@pytest.mark.parametrize("sent", [bracket_paste, str], ids=["bracketed", "plain"])
def test_a_paste_stops_at_a_refused_line_and_goes_on_once_it_is_fixed(fight, open_prompt, sent):
    prompt = open_prompt(fight).send_keys(sent("11-3\rheal Nobody 1\r12-4\r"))
    assert prompt.input == "heal |Nobody 1"
    assert "still to play: 1" in prompt.text
    fight.run_script("expect Goblin2 hp=10")
    prompt.send_keys("\x0b11 1\r")
    assert list_action_texts(fight)[3:] == ["11-3", "heal 11 1", "12-4"]


def test_a_what_if_colours_the_frame_and_says_so(fight, open_prompt):
    prompt = open_prompt(fight)
    assert "whatif" not in prompt.get_style(0, 0)
    prompt.send_keys("whatif flee\r11-3\r12-3\r")
    assert "WHAT-IF flee" in prompt.rows[0]
    assert "Not the real fight" in prompt.text
    assert "whatif" in prompt.get_style(0, 0)
    assert "flee" not in prompt.send_keys("switch main\r").text


def test_another_process_write_repaints_the_screen_and_keeps_the_input(fight, open_prompt):
    prompt = open_prompt(fight).send_keys("12-")
    with Session.open(fight.path) as other:
        other.execute_line("11-5")
    prompt.wait_until(lambda: " 6/10" in prompt.text)
    prompt.send_keys("2\r")
    fight.run_script("expect Goblin2 hp=9")


@pytest.mark.parametrize("noticed", [True, False])
def test_of_two_nexts_from_one_state_the_second_is_held(fight, open_prompt, noticed, monkeypatch):
    monkeypatch.setattr("combatlog.ui.prompt.application.POLL_INTERVAL", 0.01 if noticed else 1000)
    prompt = open_prompt(fight).send_keys(".")
    with Session.open(fight.path) as other:
        other.execute_line("next")
    prompt.wait_until(lambda: not noticed or "foes' turn" in prompt.rows[0]).send_keys("\r")
    assert prompt.input == ".|"
    assert "foes' turn" in prompt.rows[0]
    prompt.send_keys("\r")
    fight.run_script("expect round=2")


def test_a_long_answer_opens_at_its_start_and_scrolls_under_the_board(fight, open_prompt):
    prompt = open_prompt(fight).send_keys("rules\r")
    assert "> rules" in prompt.rows
    assert "more rows" in prompt.text
    prompt.send_keys(PAGE_DOWN * 20)
    assert "more rows" not in prompt.text
    assert "> rules" not in prompt.rows
    assert "20/20" in prompt.text


def test_scrolling_back_reaches_the_first_action(fight, open_prompt):
    fight.run_script("note quiet\n" * 60)
    prompt = open_prompt(fight)
    for _ in range(6):
        prompt.send_keys(PAGE_UP)
    assert "Aki joins" in prompt.text


def test_markup_and_escapes_in_names_are_text(table, open_prompt):
    fight = table("freeform", 'pc "<b>[red]x" 5\nfoe "\x1b[2J\x1b]0;t\x07" 5')
    prompt = open_prompt(fight).send_keys("1>11 3").send_keys("\r" + UP + UP).send_keys(CTRL_U + "heal \t\t")
    assert "<b>[red]x" in prompt.text
    assert r"\x1b[2J" in prompt.text
    assert "\x1b]0;t" not in prompt.written.getvalue()


def test_skills_that_could_answer_an_attack_are_named(table, open_prompt):
    fight = table("frontline", f'load "{SAMPLES}/frontline-party.toml"\nfoe Orc 9\nstart first=foe')
    assert "Could react: Ren: Brace" in open_prompt(fight).send_keys("Orc>Ren 12/3 4\r").text


def test_a_line_reads_no_more_of_a_long_log_than_of_a_short_one(table, open_prompt, monkeypatch):
    def count_record_reads(length):
        fight = table("frontline", "pc Aki 20; foe Orc 900; start first=pc")
        with fight.session.transaction():
            for _ in range(length):
                fight.session.execute_line("note quiet")
        prompt, read, record = open_prompt(fight), set(), fight.session.event_store.get_record
        monkeypatch.setattr(
            fight.session.event_store, "get_record", lambda version: read.add(version) or record(version)
        )
        prompt.send_keys("1>11 12/8 9").send_keys("\r").send_keys("amend #2 note loud").send_keys(BACKSPACE)
        return len(read)

    assert count_record_reads(600) <= count_record_reads(200)


def test_an_action_shows_the_players_number_where_it_differs(fight, open_prompt):
    text = open_prompt(fight).send_keys("note a trap\r11-3\r").text
    assert "#4 (hidden) note" in text and "#5 (P4) Goblin1 takes" in text


def test_long_manual_text_does_not_push_the_result_off_the_screen(table, open_prompt, tmp_path):
    skill = f'{{ name = "Rite", damage = "4", manual = "{"chant and " * 200}" }}'
    (path := tmp_path / "mei.toml").write_text(f'[[pc]]\nname = "Mei"\nhp = 9\nskills = [{skill}]')
    fight = table("frontline", f'load "{path}"; foe Orc*9 9; start first=pc')
    prompt = open_prompt(fight).send_keys("Mei use Rite Orc1 hit=9 evade=1\r")
    assert "9 → 5" in prompt.text and "Orc9" in prompt.text
    assert sum("chant" in row for row in prompt.rows) == 2


def test_the_prompt_reports_damage_that_the_backup_monitor_finds(fight, open_prompt):
    monitor = SimpleNamespace(damage=None)
    prompt = open_prompt(fight, screen_class=lambda session: Prompt(session, monitor))
    monitor.damage = DamagedLog(3, "its hash does not match its content")
    prompt.wait_until(lambda: "LOG DAMAGED" in prompt.rows[0])
    assert "Record 3 of the log is damaged" in prompt.text
