"""Whose main process it is, and what it holds."""

import pytest

from combatlog.model import events as e
from combatlog.model.sheets import Effect, Skill
from tests.rules.fight import build_sheet, remove_events

rule = pytest.mark.rule
STARTED = "foe Imp*2 30 initiative=7; pc Ran 40 initiative=9; pc Sol 40 initiative=7; pc Tor 40 initiative=4; start"


@rule("turn-order")
def test_the_highest_initiative_is_up_and_pcs_win_ties(loghorizon):
    loghorizon(
        STARTED,
        """expect order=Ran,Sol,Imp1,Imp2,Tor
        try Sol use Look => turn-order:text
        Ran use Look
        try Imp1 use Look => turn-order:supplement
        Sol use Look
        try Ran use Look => turn-order:text
        Imp2 use Look
        expect active=Imp2 order=Imp2,Imp1,Tor""",
    )


def test_the_waiting_go_last_from_the_lowest_and_pcs_win_ties_there_too(loghorizon):
    loghorizon(
        STARTED,
        """Ran wait; Sol wait; Imp1 wait; Imp2 done; Tor wait
        expect active=Tor order=Tor,Sol,Imp1,Ran
        try Ran use Look => turn-order:text
        next
        try Imp1 use Look => turn-order:supplement
        next; next; next; next
        expect round=2 order=Ran,Sol,Imp1,Imp2,Tor
        expect Ran waiting=false""",
    )


def test_the_order_is_worked_out_afresh_but_an_open_main_process_stays(loghorizon):
    loghorizon(
        STARTED,
        """next; set Tor initiative=10
        expect active=Tor
        Tor use Look timing=minor
        set Imp2 initiative=20; set Tor initiative=0
        Tor use Look
        expect order=Tor,Imp2,Ran,Sol,Imp1
        remove Tor
        expect phase=initiative active=Imp2""",
    )


@rule("standby")
def test_only_the_unit_that_is_up_waits_once_and_before_it_acts(loghorizon):
    loghorizon(
        STARTED,
        """try Sol wait => turn-order:text
        status Ran +dazed +ward~1
        Ran 대기
        expect Ran acted=false waiting=true statuses=dazed,ward
        Sol use Look timing=instant
        Sol wait => standby:text
        expect Sol acted=true waiting=false
        next; next; next
        Ran wait => standby:supplement""",
    )


@rule("one-per-timing")
@pytest.mark.parametrize("timing", ["move", "minor", "major", "instant", "main-process"])
def test_a_main_process_gives_each_action_once(loghorizon, timing):
    loghorizon(STARTED, f"Ran use One timing={timing}\nRan use Two timing={timing} => one-per-timing:text")


@rule("action-order")
def test_move_comes_before_minor_and_minor_before_major(loghorizon):
    loghorizon(
        STARTED,
        """try Ran use Step timing=move; Ran use Aim timing=minor; Ran use Slash
        try Ran use B timing=minor; Ran use A timing=move => action-order:text
        Ran use C
        try Ran use B timing=minor => action-order:text
        try Ran move c3 => action-order:text""",
    )


@pytest.mark.parametrize("index", range(4))
def test_the_instant_fits_anywhere_in_ones_own_main_process(loghorizon, index):
    timings = ["move", "minor", "major"]
    timings.insert(index, "instant")
    fight = loghorizon(STARTED, *[f"Ran use Trick timing={timing}" for timing in timings])
    fight.play_script("Tor use Trick timing=instant => turn-order:text")


@rule("clear-status")
@pytest.mark.parametrize(
    ("status", "slots"),
    [("rigor", "minor major"), ("afflicted", "minor major"), ("decay", "major"), ("confused", "major"), ("dazed", "")],
)
def test_each_bad_status_has_the_actions_that_clear_it(loghorizon, status, slots):
    fight = loghorizon(STARTED, f"status Ran +{status}")
    for slot in ("move", "minor", "major"):
        mark = "" if slot in slots else " => clear-status:text"
        fight.play_script(f"Ran clear {status} {slot}{mark}\nexpect Ran statuses=-\nundo")


def test_clear_takes_one_status_and_the_minor_while_that_is_open(loghorizon):
    loghorizon(
        STARTED,
        """status Ran +rigor +afflicted +decay:3
        try Ran clear rigor,afflicted => clear-status:default
        try Ran clear 경직; Ran use Strike
        try Ran clear decay; Ran use Strike => one-per-timing:text
        Ran clear 중압; Ran clear rigor
        Ran use Strike => one-per-timing:text""",
    )


@rule("auto-clear")
@pytest.mark.parametrize(("turn", "finding"), [("Ran use Look", "auto-clear:text"), ("next", "auto-clear:default")])
def test_staggered_and_dazed_end_with_their_bearers_main_process(loghorizon, turn, finding):
    fight = loghorizon(STARTED, "status Ran,Sol +staggered +dazed +rigor", turn, "next")
    fight.play_script("expect Ran statuses=rigor\nexpect Sol statuses=dazed,rigor,staggered")
    assert fight.validate_edited(remove_events(e.StatusChanged)) == finding


@rule("extra-turn")
def test_an_extra_turn_comes_at_initiative_0_for_the_rest_of_the_round(loghorizon):
    loghorizon(
        STARTED,
        """Ran done; Sol done; Imp1 use Look; Imp1 again
        expect order=Imp2,Tor,Imp1
        try Imp1 use Look => turn-order:supplement
        next; next; Imp1 use Look; next; next
        expect round=2 order=Ran,Sol,Imp1,Imp2,Tor""",
    )


@pytest.mark.parametrize("line", ["Boss again", "Boss use Encore", "set Boss acted=false"])
def test_a_turn_given_back_in_cleanup_is_played_and_decay_does_not_run_twice(loghorizon, line):
    encore = Skill("Encore", "cleanup", effects=(Effect("extra-turn", to="self"),))
    loghorizon(
        f"""start; status Boss +decay:5; next; next
        {line}
        expect phase=initiative active=Boss
        Boss use Look; next
        expect phase=cleanup
        expect Boss hp=25""",
        sheets=[build_sheet("Boss", "foe", encore)],
    )


def test_an_initiative_action_stays_legal_when_a_correction_voids_the_turn_before_it(loghorizon):
    loghorizon(
        """pc Ran 40 initiative=9; pc Tor 40 initiative=2; foe Imp 10 initiative=5; start
        cut: Ran attack Imp 12/3 4
        Imp attack Tor 12/3 6
        next
        Tor use Quicken timing=initiative
        amend #$cut Ran attack Imp 12/3 14
        expect phase=initiative active=Tor breaches=-"""
    )
