"""Temporary changes, their effects, and the end of the scene."""

import pytest

from combatlog.model import events as e
from combatlog.model.sheets import Status
from tests.rules.fight import remove_events, replace_events

rule = pytest.mark.rule
STARTED = "pc Aki 20 armor=1; foe Imp 20; start first=pc"


@rule("stacking")
def test_changes_of_one_name_add_up_and_last_until_cleared(frontline):
    fight = frontline(STARTED, "status Aki +poison:2 +bless\nstatus Aki +poison:3")
    assert (
        fight.validate_edited(replace_events(e.StatusChanged, before=None, after=Status("poison", 3)))
        == "stacking:text"
    )
    fight.play_script(
        "next; next; next\nexpect Aki statuses=bless,poison:5\nstatus Aki -poison\nexpect Aki statuses=bless"
    )


@pytest.mark.parametrize(("how", "left"), [("highest", "ward:3"), ("replace", "ward:2"), ("apart", "ward:2,ward:3")])
def test_an_effect_may_stack_in_another_way(frontline, how, left):
    frontline(STARTED, f"effect ward stack={how}\nstatus Aki +ward:3 +ward:2\nexpect Aki statuses={left}")


@rule("turn-end-effects")
def test_turn_end_effects_run_when_the_bearers_team_turn_ends(frontline):
    fight = frontline(
        STARTED,
        """effect burn at=turn-end damage; status Aki,Imp +burn:3
        Aki done
        expect Aki hp=20
        next
        expect Aki hp=18
        expect Imp hp=20""",
    )
    assert fight.validate_edited(remove_events(e.Damaged)) == "turn-end-effects:text"
    fight.play_script("next\nexpect Aki hp=18\nexpect Imp hp=17")


@rule("round-end-effects")
def test_round_end_effects_run_only_if_the_battle_goes_on(frontline):
    fight = frontline(
        STARTED,
        """effect bleed at=round-end lose; status Aki +bleed:3~1 +ward~2
        next
        end
        expect Aki hp=20
        undo
        next
        expect Aki hp=17 statuses=ward""",
    )
    assert fight.validate_edited(remove_events(e.Damaged)) == "round-end-effects:text"
    assert fight.validate_edited(remove_events(e.StatusChanged)) == "round-end-effects:default"
    fight.play_script("next; next\nexpect Aki hp=17 statuses=-")


@rule("scene-end")
def test_the_scenes_end_clears_every_change_and_leaves_hp_and_life_points(frontline):
    fight = frontline(STARTED, "lose Aki 20; heal Aki 6; status Aki,Imp +poison:2 +ward~5\nend")
    assert fight.validate_edited(remove_events(e.StatusChanged)) == "scene-end:text"
    fight.play_script("expect Imp statuses=-\nfoe Rat 3; start first=pc\nexpect Aki hp=6 lp=2 statuses=-")
