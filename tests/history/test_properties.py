"""Properties that hold for any sequence of lines, in any game."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from combatlog.model.events import Rolled
from tests.history.strategies import NAMES, build_opening_lines, games, hp_changes, rolled_lines, typed_lines

line_lists = st.lists(rolled_lines, min_size=1, max_size=25)
indexes = st.integers(0, 99)
quick = settings(max_examples=30)


@pytest.fixture(autouse=True)
def seeded_dice(monkeypatch):
    monkeypatch.setattr("os.urandom", bytes)


def play_lines(table, rules, lines, hp=15):
    fight = table(rules, "\n".join(build_opening_lines(rules, hp)))
    with fight.session.transaction():
        for line in lines:
            fight.send_line(line)
    return fight


def get_events(fight):
    return [(action.number, action.events, action.void) for action in fight.session.view.get_actions()]


@quick
@given(games, line_lists)
def test_undo_restores_every_field_and_redo_brings_it_back(table, rules, lines):
    fight = play_lines(table, rules, [])
    states = [fight.battle]
    states += [fight.battle for line in lines if fight.send_line(line)["ok"]]
    for state in states[-2::-1]:
        assert fight.send_line("undo")["ok"] and fight.battle == state
    for state in states[1:]:
        assert fight.send_line("redo")["ok"] and fight.battle == state


@quick
@given(games, line_lists)
def test_a_reopened_log_equals_the_live_one(table, rules, lines):
    fight = play_lines(table, rules, lines * 3)
    live = fight.battle, get_events(fight)
    fight.reopen_log()
    assert (fight.battle, get_events(fight)) == live


@quick
@given(games, line_lists, indexes)
def test_amending_an_action_to_itself_changes_no_event(table, rules, lines, index):
    fight = play_lines(table, rules, lines)
    before, actions = get_events(fight), fight.session.view.get_actions()
    action = actions[index % len(actions)]
    assert fight.run_query(f"amend #{action.number} {action.text}")["changes"] == []
    assert get_events(fight) == before


@quick
@given(games, line_lists)
def test_deciding_everything_again_on_an_irrelevant_change_changes_no_later_event(table, rules, lines):
    fight = play_lines(table, rules, lines)
    before = get_events(fight)
    fight.run_query("insert #2 effect unused at=round-end heal")
    assert [each for each in get_events(fight) if each[0] <= len(before)] == before


@quick
@given(games, st.lists(typed_lines, max_size=10), hp_changes, hp_changes, st.lists(typed_lines, max_size=15))
def test_an_amend_equals_having_typed_the_right_line(table, rules, earlier, wrong, right, later):
    amended = play_lines(table, rules, [*earlier, wrong, *later], hp=500)
    amended.run_query(f"amend #{len(earlier) + 3} {right}")
    typed = play_lines(table, rules, [*earlier, right, *later], hp=500)
    assert (amended.battle, get_events(amended)) == (typed.battle, get_events(typed))


@quick
@given(games, line_lists, hp_changes)
def test_a_correction_and_its_reverse_give_back_every_die(table, rules, lines, change):
    fight = play_lines(table, rules, lines)
    before = get_events(fight)
    inserted = fight.send_line(f"insert #2 {change}; {change}")["action"]
    fight.run_query(f"drop #{inserted}")
    assert get_events(fight) == before


@quick
@given(games, line_lists)
def test_the_terms_of_why_add_up_to_the_number(table, rules, lines):
    fight = play_lines(table, rules, lines)
    for name in NAMES:
        (trace,) = fight.run_query(f"why {name} hp")["traces"]
        assert trace["start"] + sum(cause["change"] for cause in trace["causes"]) == fight.battle.units[name.lower()].hp
    for action in fight.session.view.get_actions():
        for rolled in (event for event in action.events if isinstance(event, Rolled) and event.terms):
            assert sum(term.value for term in rolled.terms) == rolled.total
