"""What each status does, and what happens when it is given again."""

import pytest

from combatlog.model import events as e
from combatlog.model.sheets import Status
from tests.rules.fight import append_events, remove_events, replace_events

rule = pytest.mark.rule
STARTED = """pc Ran 40 initiative=9 accuracy=3d6 evasion=3d6 attack=5 fate=2; pc Mei 40
    foe Imp 90 initiative=5 accuracy=3d6 evasion=3d6 attack=5 pdef=2 multiplier=4; start"""


@rule("staggered", "dazed", "confused")
@pytest.mark.parametrize(
    ("status", "timing", "dice"),
    [
        ("staggered", "major", (2, 3)),
        ("staggered", "main-process", (2, 3)),
        ("staggered", "minor", (3, 3)),
        ("dazed", "major", (3, 2)),
        ("confused", "minor", (2, 2)),
        ("swimming", "minor", (2, 2)),
    ],
)
def test_a_status_takes_a_die_off_the_checks_that_it_names(loghorizon, status, timing, dice):
    fight = loghorizon(STARTED, f"status Ran,Imp +{status}\nRan attack Imp timing={timing}")
    assert (len(fight.get_roll("hit").faces), len(fight.get_roll("evade").faces)) == dice


@pytest.mark.parametrize("finding", ["staggered:supplement", "dazed:supplement", "confused:supplement"])
def test_a_check_that_keeps_the_lost_die_is_a_breach(loghorizon, finding):
    fight = loghorizon(STARTED, f"status Ran,Imp +{finding.split(':')[0]}\nRan attack Imp")
    assert fight.validate_edited(replace_events(e.Rolled, dice_changes=())) == finding


def test_the_dazed_cannot_react_to_their_defence_check(loghorizon):
    loghorizon(
        STARTED,
        """Ran done; status Ran +dazed
        Imp attack Ran 9/1 5
        try Ran react Duck evade=+2 => dazed:supplement
        try Ran reroll evade => dazed:supplement
        Ran react Brace reduce=2""",
    )


def test_confusion_adds_1_hate_as_the_main_process_opens(loghorizon):
    fight = loghorizon(STARTED, "status Ran +confused\nRan use Aim timing=minor")
    assert fight.validate_edited(remove_events(e.PoolChanged)) == "confused:supplement"
    fight.play_script("Ran use Strike\nexpect Ran hate=1")


@rule("rigor")
def test_rigor_bars_every_action_that_moves(loghorizon):
    loghorizon(
        STARTED,
        """status Ran +rigor
        try Ran move c3 => rigor:supplement
        try Ran move c3 shift => rigor:supplement
        try Ran use Leap timing=instant tags=movement => rigor:supplement
        Ran use Brace timing=move""",
    )


@rule("decay", "regen")
def test_the_highest_decay_and_regen_stay_and_run_at_each_cleanup(loghorizon):
    fight = loghorizon(
        STARTED,
        """set Ran hp=10; status Ran +regen:2 +regen:5 +regen:3; status Imp +decay:9 +decay:4 +cancel:5 +barrier:2
        next; next; next
        next
        expect Ran hp=15 statuses=regen:5
        expect Imp hp=83 statuses=cancel:5,decay:9""",
    )
    assert fight.validate_edited(remove_events(e.Healed)) == "regen:supplement"
    assert fight.validate_edited(remove_events(e.Damaged)) == "decay:supplement"
    fight.play_script("next; next; next; next; next\nexpect Imp hp=74\nstatus Imp +decay:10")
    assert fight.validate_edited(replace_events(e.StatusChanged, after=Status("decay", 1))) == "decay:supplement"


@pytest.mark.parametrize("status", ["staggered", "dazed", "rigor", "afflicted", "hidden", "flying", "identified"])
def test_most_statuses_are_not_changed_by_coming_again(loghorizon, status):
    fight = loghorizon(STARTED, f"status Imp +{status}\nstatus Imp +{status}\nexpect Imp statuses={status}")
    assert fight.validate_edited(append_events(e.StatusChanged("imp", None, Status(status)))) == f"{status}:supplement"


@rule("afflicted")
def test_affliction_brings_five_statuses_back_unless_it_goes_with_them(loghorizon):
    fight = loghorizon(
        STARTED,
        """status Imp +afflicted +staggered +dazed~3 +confused +decay:4 +overconfident +rigor +pursuit:2
        status Imp -staggered -dazed -confused -decay -overconfident -rigor -pursuit
        expect Imp statuses=afflicted,confused,dazed,decay:4,overconfident,staggered""",
    )
    assert fight.get_unit("Imp").status("dazed").rounds == 3
    assert fight.validate_edited(remove_events(e.StatusChanged, before=None)) == "afflicted:supplement"
    fight.play_script("status Imp -decay -afflicted -dazed\nexpect Imp statuses=confused,overconfident,staggered")


@rule("overconfident")
def test_the_overconfident_fumble_on_any_1_until_they_lose_hp(loghorizon):
    fight = loghorizon(STARTED, "status Ran +overconfident +barrier:1\nRan attack Imp hit=[6,6,1] evade=1")
    fight.play_script("expect Imp hp=90")
    assert "overconfident:supplement" in fight.validate_edited(replace_events(e.Rolled, fumble=False))
    fight.play_script("lose Ran 1\nexpect Ran statuses=overconfident\nlose Ran 1\nexpect Ran statuses=-")
    assert fight.validate_edited(remove_events(e.StatusChanged)) == "overconfident:supplement"


@rule("fatigue")
def test_fatigue_adds_up_and_lowers_maximum_hp(loghorizon):
    fight = loghorizon(STARTED, "status Ran +fatigue:5\nstatus Ran +fatigue:10")
    assert fight.validate_edited(remove_events(e.MaximumChanged)) == "fatigue:supplement"
    fight.play_script(
        """heal Ran 99
        expect Ran hp=25 statuses=fatigue:15
        status Ran -fatigue:5; heal Ran 99
        expect Ran hp=30
        status Ran -fatigue
        expect Ran hp=30
        status Ran +fatigue:40
        expect Ran hp=0 condition=down"""
    )


@rule("hidden")
def test_an_opponent_cannot_single_out_the_hidden(loghorizon):
    loghorizon(
        STARTED,
        """foe Rat 9; status Imp,Mei +hidden
        try Ran attack Imp 1/9 => hidden:supplement
        try Ran use Blast Imp,Rat hit=1 evade=9,9
        Ran use Mend Mei heal=1""",
    )


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("Ran move c3", "-"),
        ("Ran use Shout", "-"),
        ("Ran use Dart Imp timing=minor damage=5", "-"),
        ("lose Ran 1", "-"),
        ("Ran use Howl timing=setup cost=2", "-"),
        ("lose Mei 40", "-"),
        ("Ran use Aim timing=minor", "hidden"),
        ("Ran done", "hidden"),
    ],
)
def test_moving_a_major_damage_or_becoming_hate_top_ends_hiding(loghorizon, line, left):
    loghorizon(STARTED, "set Mei hate=2; status Ran +hidden", line, f"expect Ran statuses={left}")


def test_hiding_that_outlasts_a_major_is_a_breach(loghorizon):
    fight = loghorizon(STARTED, "set Mei hate=2; status Ran +hidden\nRan use Shout")
    assert fight.validate_edited(remove_events(e.StatusChanged)) == "hidden:supplement"


@rule("identified")
def test_players_learn_an_identified_foes_multiplier_and_lower_defence(loghorizon):
    fight = loghorizon(STARTED)
    known = fight.session.rules.get_public_facts
    assert known(fight.get_unit("Imp")) == {}
    facts = known(fight.play_script("status Imp +identified").get_unit("Imp"))
    assert facts == {"multiplier": "4", "weaker-defence": "mdef", "skills": ""}
