import pytest

from combatlog.application.session import Session
from tests.prompt.driver import BACKSPACE, CTRL_C


@pytest.mark.parametrize(
    ("line", "answers", "stored"),
    [
        ("1>11", ["12", "8", "9"], "Aki attack Goblin1 hit=12 evade=8 damage=9"),
        ("1>11", ["12/8 9"], "Aki attack Goblin1 hit=12 evade=8 damage=9"),
        ("1>11 12/8 ! allowed", ["９"], "Aki attack Goblin1 hit=12 evade=8 damage=9 ! allowed"),
        ("1>11 12/8; 2>12 ranged 9/3 2", ["[4,5]"], "Aki attack Goblin1 hit=12 evade=8 damage=[4,5]; Mei"),
        ("1 use Sweep 12,11 hit=12 9", ["13", "8"], "Aki use Sweep Goblin2,Goblin1 hit=12 evade=13,8 damage=9"),
    ],
)
def test_a_missing_roll_is_asked_for_and_written_into_the_line(fight, open_prompt, line, answers, stored):
    prompt = open_prompt(fight).send_keys(line + "\r")
    for answer in answers:
        assert prompt.rows[-3].endswith("?")
        prompt.send_keys(answer + "\r")
    assert fight.session.view.get_actions()[-1].text.startswith(stored)
    fight.run_script("expect Goblin1 hp=2")


def test_first_strike_rolls_are_asked_for_by_name(table, open_prompt):
    fight = table("frontline", 'pc "Old Tom" 20; foe Orc 9')
    prompt = open_prompt(fight).send_keys("start\r")
    assert prompt.rows[-3] == "Old Tom first-strike?"
    prompt.send_keys("5\r9\r")
    fight.run_script("expect side=foe")


def test_a_cancelled_dialog_restores_the_line(fight, open_prompt):
    assert open_prompt(fight).send_keys("1>11\r12\r" + CTRL_C).input == "Aki attack Goblin1 hit=12|"
    assert len(fight.session.view.get_actions()) == 3


def test_escape_cancels_a_dialog(fight, open_prompt):
    prompt = open_prompt(fight).send_keys("1>11\r\x1b")
    assert prompt.wait_until(lambda: prompt.input != "|").input == "1>11|"


def test_a_correction_is_shown_and_made_only_when_confirmed(fight, open_prompt):
    fight.run_script("1>11 12/8 9")
    prompt = open_prompt(fight).send_keys("drop #4\r")
    assert "Goblin1 HP 2 → 10" in prompt.text
    assert prompt.send_keys("n\r").input == "drop #4|"
    fight.run_script("expect Goblin1 hp=2")
    prompt.send_keys("\r\r")
    fight.run_script("expect Goblin1 hp=10")


def test_a_line_typed_into_a_confirmation_does_not_confirm_it(fight, open_prompt):
    fight.run_script("1>11 12/8 9")
    assert open_prompt(fight).send_keys("drop #4\rnext\r").input == "next|"
    fight.run_script("expect Goblin1 hp=2\nexpect side=pc")


def test_a_correction_is_shown_again_if_the_log_changed_before_confirmation(fight, open_prompt):
    fight.run_script("1>11 12/8 9")
    prompt = open_prompt(fight).send_keys("drop #4\r")
    with Session.open(fight.path) as other:
        other.execute_line("11--1")
    assert "Goblin1 HP 1 → 9" in prompt.send_keys("\r").text
    fight.run_script("expect Goblin1 hp=1")


@pytest.mark.parametrize("line", ["#4=", "P4=", "＃４＝", "#4=\r"])
def test_an_old_action_is_edited_in_place(fight, open_prompt, line):
    fight.run_script("1>11 12/8 9\nnext")
    prompt = open_prompt(fight).send_keys(line)
    assert prompt.input == "amend #4 1>11 12/8 9|"
    assert "10 → 6" in prompt.send_keys(BACKSPACE + "5").rows[-2]
    prompt.send_keys("\r\r")
    fight.run_script("expect Goblin1 hp=6\nexpect side=foe")


def test_editing_an_action_that_is_not_there_says_so(fight, open_prompt):
    assert "There is no action #99." in open_prompt(fight).send_keys("#99=\r").text


def test_an_amended_line_gets_its_own_missing_roll(fight, open_prompt):
    fight.run_script("1>11 3/8")
    open_prompt(fight).send_keys("amend #4 1>11 12/8\r9\r\r")
    assert fight.session.view.get_actions()[-1].text == "Aki attack Goblin1 hit=12 evade=8 damage=9"


def test_a_correction_asks_for_the_roll_that_a_later_action_now_needs(table, open_prompt):
    fight = table("frontline", "pc Aki 20; foe Orc 10; foe Imp 9\nstart first=pc\n11--10\n1>11 hit=9 damage=4 !")
    prompt = open_prompt(fight).send_keys("drop #3\r")
    assert prompt.rows[-3] == "#4 Orc evade?"
    assert prompt.send_keys("x\r").input == "|x"
    prompt.send_keys("\x0b5\r\r")
    fight.run_script("expect Orc hp=6")


def test_a_reroll_without_dice_is_refused_and_opens_no_dialog(fight, open_prompt):
    fight.run_script("1>11 12/8 9")
    assert open_prompt(fight).send_keys("reroll #4 hit cocked\r").input == "reroll #4 hit cocked|"


def test_keep_lists_what_main_loses_and_waits_for_confirmation(fight, open_prompt):
    fight.run_script("whatif flee\n12-3\nswitch main\n11-5")
    prompt = open_prompt(fight).send_keys("keep flee\r")
    assert "main loses 1 action:\n    #5 11-5" in prompt.text
    fight.run_script("expect Goblin1 hp=6")
    prompt.send_keys("\r")
    fight.run_script("expect Goblin1 hp=10\nexpect Goblin2 hp=8")
