import pytest

from combatlog.errors import Refused
from combatlog.ui.prompt.replay import ReplayScreen
from tests.prompt.driver import DOWN, END, HOME, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, UP


@pytest.fixture
def played(fight):
    return fight.run_script("""
        1>11 12/8 9
        12-2
        2>12 ranged 9/3 2
        next
        11>2 12/8 3 => breach=frontline.melee-reach
        next
        1>11 12/8 9
    """)


def get_action_number(prompt):
    return int(prompt.rows[-2].split()[0][1:])


def test_replay_steps_by_action_turn_and_round(played, open_prompt):
    prompt = open_prompt(played, screen_class=ReplayScreen)
    keys = (LEFT, RIGHT, PAGE_DOWN, DOWN, DOWN, UP, PAGE_DOWN, PAGE_UP, END, RIGHT, HOME)
    assert [get_action_number(prompt.send_keys(key)) for key in keys] == [1, 2, 3, 4, 6, 4, 9, 3, 10, 10, 1]


def test_replay_shows_the_battle_as_it_stood_and_writes_nothing(played, open_prompt):
    version = played.session.view.timeline.version
    prompt = open_prompt(played, screen_class=ReplayScreen).send_keys("＃４\r")
    assert " 2/10" in prompt.text
    assert "#5" not in prompt.text
    assert "There is no action #99." in prompt.send_keys("99\r").text
    assert prompt.send_keys("q").has_exited
    assert played.session.view.timeline.version == version


def test_replay_jumps_to_the_next_finding(played, open_prompt):
    prompt = open_prompt(played, screen_class=ReplayScreen).send_keys("f")
    assert "breach #8" in prompt.text
    assert "no later finding" in prompt.send_keys("f").text


def test_a_what_if_starts_from_the_action_in_view(played, open_prompt):
    prompt = open_prompt(played, screen_class=ReplayScreen).send_keys("4\rwmain\r")
    assert "already a branch" in prompt.text
    assert prompt.send_keys("\x15quiet fight\r").has_exited
    assert prompt.screen.has_forked
    assert played.session.branch == "quiet fight"
    played.run_script("expect Goblin1 hp=2\nexpect Goblin2 hp=10")


def test_an_empty_log_has_no_replay(table):
    with pytest.raises(Refused, match="no actions to show"):
        ReplayScreen(table("freeform").session)
