"""The briefing, and the Setup, Initiative and Cleanup processes."""

import pytest

from combatlog.model import events as e
from combatlog.model.sheets import Skill
from tests.rules.fight import append_events, build_sheet, remove_events, replace_events

rule = pytest.mark.rule
TEAMS = "pc Ran 40 initiative=9 fate=2; pc Tor 40 initiative=4; foe Ogre 90 initiative=7"
STARTED = f"{TEAMS}; start"
CLEANUP = "next; next; next; next"


@rule("briefing-one-action")
def test_the_briefing_gives_one_action_and_preparation_is_free_but_paid_for(loghorizon):
    loghorizon(
        TEAMS,
        """Tor use Nap timing=rest
        Ran use Tonic timing=major tags=prep fate=1 cost=2
        Ran use Charm timing=briefing tags=준비
        Ran use Scout timing=briefing
        Ran use Oil timing=setup tags=準備
        expect Ran fate=1 hate=2
        try Ran use Nap timing=rest => briefing-one-action:text
        try Tor use Scout timing=briefing => briefing-one-action:text
        expect phase=briefing round=0""",
    )


@rule("timing")
@pytest.mark.parametrize(
    ("setup_script", "own"),
    [
        ("expect phase=briefing", "briefing rest"),
        ("start", "setup move minor major instant main-process"),
        ("start; next", "initiative move minor major instant main-process"),
        ("start; Ran use Look timing=move", "minor major instant"),
        (f"start; {CLEANUP}; set Ran acted=true", "cleanup"),
    ],
)
def test_an_action_is_used_in_its_own_process(loghorizon, setup_script, own):
    fight = loghorizon(TEAMS, setup_script)
    for timing in {"briefing", "rest", "setup", "initiative", "cleanup", *own.split()}:
        fight.play_script(f"try Ran use Trick timing={timing}" + ("" if timing in own.split() else " => timing:text"))


def test_a_main_process_action_has_no_place_in_the_briefing_or_cleanup(loghorizon):
    loghorizon(
        TEAMS,
        f"""try Ran attack Ogre 9/1 1 => timing:text
        start; {CLEANUP}; foe Imp 5
        try Imp attack Ran 9/1 1 => timing:text
        Ran attack Ogre 9/1 1 => timing:text turn-order:text""",
    )


@pytest.mark.parametrize("timing", ["constant", "pre-play", "interlude", "action", "text"])
def test_some_timings_are_never_counted(loghorizon, timing):
    loghorizon(STARTED, *[f"Tor use Trick timing={timing}"] * 2, "expect phase=setup")


@rule("process-order")
@pytest.mark.parametrize(("timing", "setup_script"), [("setup", ""), ("initiative", "next"), ("cleanup", CLEANUP)])
def test_process_actions_go_in_descending_initiative_and_once_each(loghorizon, timing, setup_script):
    loghorizon(
        STARTED,
        setup_script,
        f"""set Tor initiative=7
        Ogre use Trick timing={timing}
        Tor use Trick timing={timing}
        try Tor use Other timing={timing} => one-per-timing:text
        Ran use Trick timing={timing} => process-order:text""",
    )


@rule("setup-reset")
def test_setup_makes_all_but_the_incapacitated_unacted(loghorizon):
    fight = loghorizon(STARTED, CLEANUP, "lose Tor 40\nnext\nexpect round=2 order=Ran,Ogre\nexpect Tor acted=true")
    assert fight.validate_edited(remove_events(e.ActedChanged)) == "setup-reset:text"
    assert fight.validate_edited(append_events(e.ActedChanged(("tor",), False))) == "setup-reset:text"


@pytest.mark.parametrize(("line", "phase"), [("Ran wait", "initiative"), ("Ran done", "initiative"), ("1@c3", "main")])
def test_a_units_turn_leaves_setup_without_a_next(loghorizon, line, phase):
    loghorizon(STARTED, line, f"expect phase={phase}")


@rule("initiative-actions")
def test_initiative_actions_open_before_every_main_process_or_once_a_round(loghorizon):
    loghorizon(
        STARTED,
        """next
        Tor use Quicken timing=initiative
        next
        try Tor use Quicken timing=initiative
        option initiative-actions=once
        try Ran use Quicken timing=initiative => initiative-actions:supplement
        next; next; next; next
        expect round=2 active=Ran
        Tor use Quicken timing=initiative""",
    )


def test_the_last_initiative_process_waits_only_for_an_able_unit_with_such_a_skill(loghorizon):
    loghorizon(
        """start; next; next
        expect phase=initiative active=-
        try Sol use Quicken
        lose Sol 30
        expect phase=cleanup
        undo
        next
        expect phase=cleanup""",
        sheets=[build_sheet("Sol", "pc", Skill("Quicken", "initiative"))],
    )


@rule("cleanup-order")
def test_cleanup_runs_regen_then_decay_then_actions_then_lasting_effects_then_expiry(loghorizon):
    fight = loghorizon(
        STARTED,
        """effect burn at=round-end lose
        set Tor hp=3; status Tor +decay:7 +regen:9 +burn:2~1 +ward~2; status Ran +regen:5 +decay:3
        next; next; next
        next
        expect Ran hp=37
        expect Tor hp=5 statuses=burn:2,decay:7,regen:9,ward""",
    )

    def move_decay_first(events):
        damaged, healed = fight.get_events(e.Damaged)[0], fight.get_events(e.Healed)[0]
        rest = [event for event in events if event not in (damaged, healed)]
        return replace_events(e.Healed, {"unit": "ran"}, before=37)([*rest, damaged, healed])

    assert fight.validate_edited(move_decay_first) == "cleanup-order:text"
    fight.play_script("Tor use Mend timing=cleanup heal=1\nnext\nexpect Tor hp=4 statuses=decay:7,regen:9,ward")
    assert fight.validate_edited(remove_events(e.Damaged)) == "cleanup-order:text"


def test_the_incapacitated_get_neither_regen_nor_decay(loghorizon):
    fight = loghorizon(STARTED, "lose Tor 40; heal Tor 9; status Tor +regen:5 +decay:2\nnext; next\nnext")
    fight.play_script("expect phase=cleanup\nexpect Tor hp=9")
    regen = e.Healed("tor", 5, 9, 14, rule="loghorizon.regen")
    assert fight.validate_edited(append_events(regen)) == "cleanup-order:supplement"


@rule("surprise")
def test_the_surprised_lose_the_briefing_and_round_1(loghorizon):
    fight = loghorizon(
        TEAMS,
        """try Ran use Scout timing=briefing; field surprised=pc => surprise:supplement
        field surprised=pc
        try Ogre use Scout timing=briefing => surprise:supplement
        try Ran use Tonic timing=minor tags=prep => surprise:supplement
        start
        expect order=Ogre
        expect Ran acted=true statuses=dazed""",
    )
    assert fight.validate_edited(remove_events(e.StatusChanged)) == "surprise:supplement"
    fight.play_script(
        """try Ran use Stance timing=setup => surprise:supplement
        Ogre use Roar timing=setup
        next; next; next
        expect round=2 order=Ran,Ogre,Tor
        Ran use Stance timing=setup"""
    )


def test_a_surprise_can_still_be_declared_in_the_first_setup(loghorizon):
    loghorizon(STARTED, "field surprised=foe\nexpect Ogre acted=true statuses=dazed")


@rule("scene-end")
def test_the_scenes_end_clears_bad_and_combat_statuses_and_hate(loghorizon):
    fight = loghorizon(
        STARTED,
        """status Ran +staggered +dazed +rigor +confused +decay:1 +pursuit:1 +afflicted +overconfident
        status Ran +regen:1 +cancel:1 +barrier:1 +fatigue:5 +weakness(fire):2; set Ran hp=9 hate=4 fate=1
        end
        expect Ran hp=9 hate=0 fate=1 statuses=fatigue:5,weakness:2""",
    )
    assert fight.validate_edited(remove_events(e.PoolChanged)) == "scene-end:supplement"
    assert fight.validate_edited(remove_events(e.StatusChanged)) == "scene-end:supplement"
