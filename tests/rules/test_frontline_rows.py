"""Reach, the safe area and the collapsing front."""

import pytest

from combatlog.model import events as e
from tests.rules.fight import append_events, remove_events

rule = pytest.mark.rule
STARTED = """pc Aki 20; pc Bo 20 at=back; pc Mei 20 at=safe
    foe Imp 5; foe Hag*2 20 at=back; foe Rat 5 at=safe; start first=pc"""


@rule("melee-reach")
def test_melee_goes_from_front_to_front_and_the_rest_reach_both_rows(frontline):
    frontline(
        STARTED,
        """try Aki attack Imp 9/1 1
        try Aki attack Hag1 9/1 1 => melee-reach:text
        try Bo attack Imp 1/9 => melee-reach:text
        try Bo use Kick Imp damage=1 => melee-reach:text
        try Bo use Volley Imp,Hag1 ranged hit=9 evade=1,1 damage=1
        try Aki use Blast Imp,Hag1 magic hit=9 evade=1,1 damage=1""",
    )


def test_reach_is_not_validated_for_friends_or_without_a_check_or_damage(frontline):
    frontline(STARTED, "Aki attack Bo 9/1 1\nBo use Taunt Hag1 +angry")


@rule("safe-area")
def test_nothing_passes_into_or_out_of_the_safe_area(frontline):
    frontline(
        STARTED,
        """try Aki attack Rat 9/1 1 => safe-area:text
        try Aki use Mend Mei heal=3 => safe-area:text
        try Mei attack Imp ranged 9/1 1 => safe-area:text
        try Mei use Bless Aki +bless => safe-area:text
        try Mei use Mend heal=3
        Aki attack Imp 9/1 1
        try Rat react Guard Imp reduce=1 => safe-area:text
        try Hag1 react Swap Imp redirect=Rat => safe-area:text
        Mei move back
        Mei attack Imp ranged 9/1 1""",
    )


@rule("front-collapse")
@pytest.mark.parametrize("ending", ["Aki done", "Bo use Look", "next", "remove Aki"])
def test_the_back_row_steps_up_when_a_turn_ends_and_not_before(frontline, ending):
    frontline(
        STARTED,
        f"""lose Hag2 20
        Aki attack Imp 9/1 5
        expect Hag1 position=back
        {ending}
        expect Hag1 position=front
        expect Hag2 position=front
        expect Rat position=safe""",
    )


def test_a_side_that_leaves_its_own_front_is_put_back(frontline):
    frontline(STARTED, "Aki move back\nAki done\nexpect Aki position=front\nexpect Bo position=front")


def test_a_front_that_poison_empties_collapses_with_the_teams_turn(frontline):
    frontline(STARTED, "effect poison at=turn-end lose; status Aki +poison:20\nnext\nexpect Bo position=front")


def test_a_collapse_that_is_missing_or_comes_in_mid_turn_is_a_breach(frontline):
    fight = frontline(STARTED, "Aki attack Imp 9/1 5")
    early = e.Moved("hag1", "back", "front", "frontline.front-collapse")
    assert fight.validate_edited(append_events(early)) == "front-collapse:text"
    assert fight.play_script("Aki done").validate_edited(remove_events(e.Moved)) == "front-collapse:text"
