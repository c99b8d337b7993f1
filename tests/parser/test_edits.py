"""`amend #N key=value` changes those fields, and keeps the rest."""

import pytest

from combatlog.i18n import LANGUAGES, language

ATTACK = "Aki attack Rat1,Rat2 hit=12 evade=8,9 damage=6 +slow !"


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize(
    ("line", "edit", "expected"),
    [
        (ATTACK, "damage=9", "1>11,12 12/8,9 9 +slow"),
        (ATTACK, "ダメージ＝９ 명중=13", "1>11,12 13/8,9 9 +slow"),
        (ATTACK, "damage=", "1>11,12 12/8,9 +slow"),
        (ATTACK, "damage=3,4", "1>11,12 12/8,9 3,4 +slow"),
        (ATTACK, "evade=,3", "1>11,12 12/8,3 6 +slow"),
        (ATTACK, "+poison:2", "1>11,12 12/8,9 6 +slow +poison:2"),
        (ATTACK, "+slow:2~1", "1>11,12 12/8,9 6 +slow:2~1"),
        (ATTACK, "-slow", "1>11,12 12/8,9 6"),
        (ATTACK, "target=Rat2,Rat3", "1>12,13 12/9,8 6 +slow"),
        (ATTACK, "target=Rat2", "1>12 12/9 6 +slow"),
        (ATTACK, "unit=Mei", "2>11,12 12/8,9 6 +slow"),
        (ATTACK, "skill=Cle", "Aki cleave 11,12 12/8,9 6 +slow"),
        (ATTACK, "magic", "1>11,12 12/8,9 6 +slow magic"),
        (ATTACK, "miss", "1>11,12 miss 6 +slow"),
        ("damage Rat1 3 magic tags=fire", "damage=5 target=Rat2", "damage Rat2 5 magic tags=fire"),
        ("lose Rat1 3", "lose=4", "lose Rat1 4"),
        ("set Aki hp+=3 mp=1", "hp=5", "set Aki mp=1 hp=5"),
        ("foe Bat*2 3 armor=1", "hp=5", "foe Bat*2 armor=1 hp=5"),
        ("1>11 12/8 2; next", "damage=3", "1>11 12/8 3; next"),
    ],
)
def test_an_edit_equals_the_retyped_line(fight, code, line, edit, expected):
    session = fight.session
    session.execute_line(line)
    language.set(code)
    edited = session.parse_line(f"amend last {edit}").record
    assert edited.commands == session.parse_line(f"amend last {expected}").record.commands
    assert edited.commands == session.parse_line(f"amend last {edited.text}").record.commands
    assert (edited.waiver is not None) == line.endswith("!")


@pytest.mark.parametrize(
    ("line", "edit", "message"),
    [
        (ATTACK, "damage=+2", "typed roll, or to the sheet's"),
        (ATTACK, "dmage=2", "Did you mean damage?"),
        (ATTACK, "target=Nobody", "no unit Nobody"),
        (ATTACK, "damage=2; next", "line of its own"),
        ("lose Rat1 1; lose Rat2 1", "lose=2", "more than one command"),
        ("note hello", "damage=2", "no fields"),
    ],
)
def test_an_unclear_edit_is_refused(fight, line, edit, message):
    fight.session.execute_line(line)
    assert message in fight.send_line(f"amend last {edit}").get("error", "accepted")


def test_an_edit_of_a_reaction_keeps_what_it_answers(fight):
    fight.run_script("""
        next
        Rat1 attack Mei 12/8 9
        guard: Mei react Guard reduce=2
        Rat2 attack Mei 12/8 1
        amend #$guard reduce=5
        expect Mei hp=15
    """)
