"""What the lines mean in any game."""

import pytest

from combatlog.model import events as e
from tests.rules.fight import replace_events

rule = pytest.mark.rule
STARTED = "pc Aki 20 armor=2 agility=1 intellect=1 strength=2; pc Bo 20; foe Imp 30; start first=pc"


def test_the_gms_lines_spend_nobodys_action(frontline):
    frontline(
        STARTED,
        """damage Aki 7; lose Aki 3; heal Bo 5; status Aki +ward; place Bo back; roll 2d6; note hm
        expect Aki hp=12 acted=false
        expect Bo hp=20
        expect active=- order=Aki,Bo,Imp""",
    )


def test_set_changes_a_pool_its_maximum_or_the_sheet(frontline):
    frontline(
        STARTED,
        """set Aki max-hp=9
        expect Aki hp=9
        set Aki hp=25 max-hp=30 armor=5; heal Aki 99; damage Aki 6
        expect Aki hp=29""",
    )


def test_a_renamed_unit_keeps_its_turn(frontline):
    frontline(STARTED, "Aki use Pray\nrename Aki Akira\nAkira use Pray => one-main-action:default")


@pytest.mark.parametrize(("written", "total"), [("12", 12), ("[3,4]", 10), ("[3,4]+5", 12), ("1d1+5", 6)])
def test_only_bare_faces_get_the_sheets_modifier(frontline, written, total):
    assert frontline(STARTED, f"Aki attack Imp hit={written} evade=30").get_roll("hit").total == total


@pytest.mark.parametrize(
    ("line", "field"),
    [("Bo attack Imp evade=1 damage=1", "hit"), ("Aki attack Imp hit=9", "evade"), ("Aki attack Imp 9/1", "damage")],
)
def test_a_roll_that_the_outcome_needs_and_no_sheet_gives_is_named(frontline, line, field):
    assert frontline(STARTED).table.send_line(line)["error"].startswith(f"{field} is needed")


def test_a_roll_that_the_outcome_does_not_need_may_be_left_out(frontline):
    frontline(STARTED, "Aki attack Imp hit=[1,1]\nBo attack Imp 5/9\nexpect Imp hp=30")


def test_a_use_needs_no_check_and_with_no_target_acts_on_its_user(frontline):
    frontline(STARTED, "Aki use Quake Imp damage=4\nBo use Pray +bless\nexpect Imp hp=26\nexpect Bo statuses=bless")


def test_a_friend_does_not_evade_help_but_does_evade_harm(frontline):
    frontline(
        STARTED,
        """lose Bo 9
        Aki use Blast Bo hit=9 damage=4 => refused
        Aki use Mend Bo hit=9 heal=4
        expect Bo hp=15""",
    )


@pytest.mark.parametrize("opening", ["pc Mei 9", "foe Imp 5", "field no-escape", "prepare", "start first=foe"])
def test_the_next_battle_keeps_the_pcs_and_the_tables_settings(frontline, opening):
    fight = frontline(STARTED, "option ties=attacker; field narrow=2; Aki done; lose Bo 3; end", opening)
    fight.play_script("expect battle=2 field.narrow=-\nexpect Bo hp=17\nexpect Aki acted=false")
    assert fight.table.battle.options == {"ties": "attacker"}
    assert all(unit.hp == 5 for unit in fight.table.battle.get_team("foe"))


def test_a_pc_who_ended_the_last_battle_down_prepares_once_healed(frontline):
    frontline(STARTED, "Bo done; lose Bo 20; end\nfoe Rat 3; heal Bo 5; prepare\nBo use Stretch")


def test_the_next_battle_has_a_new_briefing(loghorizon):
    loghorizon(
        """pc Ran 40; foe Imp 9
        Ran use Scout timing=briefing; start; Ran wait; end
        foe Imp 12
        expect battle=2 phase=briefing round=0
        Ran use Scout timing=briefing; start; Ran wait"""
    )


@rule("sums")
def test_a_number_that_its_terms_do_not_give_is_found(frontline):
    fight = frontline(STARTED, "Aki attack Imp hit=[3,4] evade=1 damage=5; heal Imp 2")
    assert fight.validate_edited(replace_events(e.Rolled, {"purpose": "hit"}, total=11)) == "sums:default"
    assert fight.validate_edited(replace_events(e.Damaged, amount=6)) == "sums:default"
    assert fight.validate_edited(replace_events(e.Healed, after=29)) == "sums:default"


@rule("continuity")
def test_a_change_that_starts_from_the_wrong_value_is_found(frontline):
    assert (
        frontline(STARTED, "lose Imp 5").validate_edited(replace_events(e.Damaged, before=20, after=15))
        == "continuity:default"
    )
