import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from combatlog.i18n import language
from combatlog.presentation.text.lines import make_line, measure_width, render_lines
from combatlog.presentation.text.wrapping import truncate_line, wrap_line
from combatlog.ui.prompt.controller import PromptController

TEN = """
pc 守護戦士トール 160 initiative=4 fate=2 at=c2; pc 마법사메이 41 initiative=9 at=b1; pc Suzu 48 initiative=6 at=a1
pc Bartholomew 52 initiative=5 at=d2; pc Yu 45 initiative=3 at=e1
foe Kilnwarden 240 initiative=8 at=d5; foe ゴブリンの弓兵*3 30 initiative=2 at=e4; foe Cinder 18 at=h8
start
set 1 hate=6
status 1 +decay:7 +dazed
next
2 wait
11 move d4
"""


@pytest.mark.parametrize("code", ["en", "ja", "ko"])
def test_ten_units_fit_80_by_24_with_the_queue_hate_top_slots_and_map(table, open_prompt, code):
    language.set(code)
    fight = table("loghorizon", TEN)
    prompt, translate = open_prompt(fight), fight.session.rules.words.translate_keyword
    for unit in fight.battle.units.values():
        assert f"{unit.hp}/{unit.hp}" in prompt.text
    assert "(2)" in prompt.rows[1] or "(마법사메이)" in prompt.rows[1]
    assert f"●{translate('move')} ○{translate('minor')} ○{translate('major')} ○{translate('instant')}" in prompt.text
    assert re.search(f"{translate('hate-top')}(?s:.*){translate('decay')}[ ：]7", prompt.text)
    assert any(row.split()[-8:] == list("abcdefgh") for row in prompt.rows)
    assert "#8 " in prompt.text


def test_units_that_have_acted_are_ticked_and_a_shared_square_shows_them_all(table, open_prompt):
    fight = table("loghorizon", "pc Aki 9 initiative=5 at=b2; foe Orc 9 at=b2; start; next; Aki done")
    screen = open_prompt(fight).text
    assert "✓1 Aki" in screen
    assert "▶11 Orc" in screen
    assert " 1,11 " in screen


def test_copies_with_long_names_can_still_be_told_apart(table, open_prompt):
    fight = table("freeform", "pc Aki 9; foe TheVeryLongNamedGoblinOfTheNorthernWoods*2 5")
    board = open_prompt(fight).text.partition("──")[0]
    assert "…s1" in board
    assert "…s2" in board


def test_a_board_that_overflows_shows_the_omitted_count(table, open_prompt):
    fight = table("freeform", "pc Aki 9; foe Rat*99 5")
    prompt = open_prompt(fight)
    assert f"and {100 - prompt.text.count('5/5') - 1} more" in prompt.text
    assert fight.render_line("state").count("5/5") == 99


@pytest.mark.parametrize(("columns", "rows"), [(1, 1), (12, 4), (40, 12), (60, 18), (200, 50)])
def test_the_screen_keeps_within_any_terminal(table, columns, rows):
    controller = PromptController(table("loghorizon", TEN + "field map=26x30").session)
    lines = controller.draw_screen(columns, rows)
    assert len(lines) == rows
    assert max(map(measure_width, lines)) <= columns


@given(st.text("ab 剣士\x1b", max_size=60), st.integers(8, 30))
def test_wrapping_keeps_every_character_within_the_width(text, width):
    rows = wrap_line(make_line(text), width)
    assert max(map(measure_width, rows)) <= width
    assert "".join(render_lines(rows).split()) == "".join(render_lines([make_line(text)]).split())
    assert measure_width(truncate_line(make_line(text), width)) <= width


def test_copies_that_share_a_turn_take_one_row(table, open_prompt):
    fight = table("freeform", "option shared-turns=on; pc Aki 9 initiative=5; foe Rat*30 4 initiative=9; start")
    fight.run_script("lose 11,12,13 4\nlose 15,17 1\nstatus 17 +poison:1")
    board = open_prompt(fight).text.partition("──")[0]
    assert re.search(r"▶14 Rat ×27 \S+ 106/120", board)
    assert "still to act: Rat ×27 › Aki" in board
    assert all(note in board for note in ("[15: 3/4]", "[17: 3/4 poison 1]", "[11–13: down]"))
    assert len(fight.run_query("state")["units"]) == 31
