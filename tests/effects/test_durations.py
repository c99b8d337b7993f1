import pytest

from combatlog.model import events as e
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Effect, Skill, Status
from tests.effects.builders import build_apply, build_hero, build_monster, build_predicate
from tests.rules.fight import build_sheet, remove_events

rule = pytest.mark.rule
GUARD = Modifier("pdef", "4")


def test_a_duration_can_follow_a_units_next_turn_and_an_open_turn_is_not_the_next(freeform):
    freeform(
        """foe Orc 20 initiative=9; pc Bo 10 initiative=5; effect wound at=turn-start lose; start; next
        status Orc +daze~start:Bo +slow~end:Bo +wound:2
        next
        expect Orc statuses=daze,slow,wound:2 hp=18
        next
        expect Orc statuses=slow,wound:2
        next
        expect Orc statuses=wound:2 hp=16"""
    )


@rule("durations")
def test_a_turn_that_is_passed_counts_for_a_duration(frontline):
    fight = frontline(
        """pc Aki 9; pc Bo 9; foe Orc 9; start first=pc
        status Orc +daze~start:Aki +slow~end:Bo
        Aki use Shout
        expect Orc statuses=slow"""
    )
    assert fight.validate_edited(remove_events(e.StatusChanged)) == "durations:default"
    fight.play_script("next\nexpect Orc statuses=-")


def test_a_duration_that_waits_for_a_fallen_unit_ends_with_the_round(loghorizon):
    loghorizon(
        """start; status Aki +mark~end:Ogre; lose Ogre 100
        next; next
        expect Aki statuses=mark
        next
        expect Aki statuses=-""",
        sheets=[build_hero(), build_monster()],
    )


def test_a_single_use_status_ends_when_its_modifier_applies_and_not_on_a_miss(frontline):
    frontline(
        """foe Ogre 50; effect keen damage=+1; start first=pc; status Aki +keen:5~use +keen:1
        Aki attack Ogre hit=3 evade=9
        expect Aki statuses=keen:1,keen:5
        undo
        Aki attack Ogre hit=9 evade=3 damage=[1]
        expect Ogre hp=43
        expect Aki statuses=keen:1""",
        sheets=[build_sheet("Aki", "pc", power="1d6")],
    )


def test_a_temporary_shift_ends_with_the_round_and_shifts_stack(loghorizon):
    loghorizon(
        """start; set Ogre mdef-=1 ~1; set Ogre mdef-=1 ~2
        expect Ogre values.mdef=3
        next; next; next; next
        expect Ogre values.mdef=4
        end
        expect Ogre values.mdef=5""",
        sheets=[build_hero(), build_monster()],
    )


def test_an_active_effect_replaces_one_of_its_name_or_group(loghorizon):
    stances = [
        Skill(name, "action", effects=(build_apply(Modifier("pdef", n), group="stance"),))
        for name, n in (("Low", "2"), ("High", "5"))
    ]
    loghorizon(
        "Aki use Low; Aki use Low\nexpect Aki values.pdef=2\nAki use High\nexpect Aki values.pdef=5",
        sheets=[build_hero(*stances)],
    )


def test_an_effect_lasts_while_its_condition_holds(loghorizon):
    same_square = build_predicate("compare", "{source.distance}", "=", "0")
    ward = Skill("Ward", "action", effects=(build_apply(Modifier("pdef", "{source.magic}"), holds=same_square),))
    loghorizon(
        """Aki use Ward Bo; set Aki magic=1
        expect Bo values.pdef=9
        place Bo a1; place Bo c3
        expect Bo values.pdef=1""",
        sheets=[build_hero(ward), build_hero(name="Bo", pdef=1)],
    )


def test_an_effect_of_the_bad_category_is_cleared_as_a_bad_status(loghorizon):
    curse = Skill("Curse", "action", effects=(build_apply(Modifier("attack", "-4"), category="bad"),))
    purify = Skill("Purify", "action", effects=(Effect("cure", names=("bad",), count=1),))
    loghorizon(
        """Ogre use Curse Aki; status Aki +rigor
        try Aki clear Curse fate
        Aki use Purify -rigor
        expect Aki values.attack=6 statuses=-
        undo
        Aki use Purify
        expect Aki statuses=-
        Aki use Purify
        expect Aki values.attack=10""",
        sheets=[build_hero(purify), build_monster(curse)],
    )


def test_a_locked_status_outlasts_cures_and_the_scene(loghorizon):
    scales = Skill("Scales", "action", effects=(Effect("status", status=Status("cancel", 5, locked=True)),))
    dispel = Skill("Dispel", "action", effects=(Effect("cure", names=("combat",)),))
    loghorizon(
        "start; Aki use Scales; status Aki +regen:2\nOgre use Dispel Aki\nend\nexpect Aki statuses=cancel:5",
        sheets=[build_hero(scales), build_monster(dispel)],
    )
