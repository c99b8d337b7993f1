import pytest

from combatlog.model import events as e
from combatlog.model.modifiers import Selection
from combatlog.model.sheets import Effect, Skill, Status, Trigger
from tests.effects.builders import build_apply, build_hero, build_monster, build_predicate, build_trigger_skill

HIT = "hit=20 evade=3"
THORNS = build_trigger_skill("Thorns", "damaged", Effect("lose", "1d6", to="attacker"))


def test_a_trigger_fires_only_when_its_condition_holds(loghorizon):
    flammable = build_trigger_skill(
        "Flammable", "damaged", Effect("status", status=Status("decay", 5)), when=build_predicate("action", "fire")
    )
    fight = loghorizon(
        f"""start
        damage Ogre 9 tags=cold
        damage Ogre 3 tags=fire
        expect Ogre statuses=-
        Aki attack Ogre {HIT} tags=fire""",
        "expect Ogre statuses=decay:5",
        sheets=[build_hero(), build_monster(flammable)],
    )
    assert fight.get_events(e.Triggered) == [e.Triggered("ogre", "Flammable", "damaged", 1, "ogre")]


def test_a_triggered_roll_has_a_key_of_its_own_and_survives_a_correction(loghorizon):
    fight = loghorizon(f"start\nswing: Aki attack Ogre {HIT} damage=9", sheets=[build_hero(), build_monster(THORNS)])
    rolled = fight.get_roll("amount")
    assert (rolled.slot.purpose, fight.get_unit("Aki").hp) == ("amount:Thorns", 100 - rolled.total)
    fight.play_script(f"amend #$swing damage=20\nexpect Aki hp={100 - rolled.total}")


def test_a_loop_of_triggers_is_refused_and_nothing_is_recorded(loghorizon):
    fight = loghorizon("start\nremember started", sheets=[build_hero(THORNS), build_monster(THORNS)])
    fight.play_script(f"Aki attack Ogre {HIT} => refused\nexpect same=started")
    assert "loop of triggers" in fight.table.send_line(f"Aki attack Ogre {HIT}")["error"]


@pytest.mark.parametrize("count", [1, 100])
def test_a_loop_through_gained_statuses_is_refused_too(loghorizon, count):
    echo = build_trigger_skill(
        "Echo",
        "status-gained",
        Effect("cure", names=("pursuit",), count=1),
        Effect("status", status=Status("pursuit", 1), count=count),
    )
    loghorizon("status Aki +dazed => refused", sheets=[build_hero(echo)])


def test_a_fallen_unit_fires_only_the_trigger_of_its_fall(loghorizon):
    others = Selection(within=0)
    burst = build_trigger_skill("Burst", "down", Effect("lose", "7", to="selection", selection=others))
    loghorizon(
        f"start\nAki attack Ogre {HIT} damage=200\nexpect Aki hp=93\nexpect Bo hp=100",
        sheets=[build_hero(), build_hero(name="Bo", at="a1"), build_monster(burst, THORNS)],
    )


def test_a_trigger_can_watch_other_units(loghorizon):
    is_ally = build_predicate("is", "ally", subject="target")
    grief = build_trigger_skill(
        "Grief", "down", Effect("pool", "2", names=("hate",), to="self"), when=is_ally, watches="any"
    )
    loghorizon(
        "start; lose Ogre 100\nexpect Aki hate=0\nlose Bo 100\nexpect Aki hate=2",
        sheets=[build_hero(grief), build_hero(name="Bo"), build_monster()],
    )


def test_the_steps_of_the_round_fire_their_triggers_in_order(loghorizon):
    events = ("scene-start", "round-start", "turn-start", "turn-end", "cleanup", "round-end", "scene-end")
    skills = [build_trigger_skill(event, event, Effect("tag", names=(event,))) for event in reversed(events)]
    fight = loghorizon("start; next; next; next; end", sheets=[build_hero(*skills)])
    assert fight.get_unit("Aki").tags == (*events[:-1], "round-start", "scene-end")


def test_an_effect_that_lasts_for_a_turn_fires_at_its_end_whoever_bears_it(loghorizon):
    fuse = build_apply(triggers=(Trigger("turn-end", (Effect("lose", "{value}"),)),), amount="{magic}", until="turn")
    fight = loghorizon(
        "start\nAki use Fuse Ogre\nexpect Ogre hp=100\nnext\nexpect Ogre hp=92\nnext\nexpect Ogre hp=92",
        sheets=[build_hero(Skill("Fuse", "major", effects=(fuse,))), build_monster()],
    )
    assert fight.get_unit("Ogre").active_effects == ()


def test_a_manual_clause_of_a_passive_is_shown_when_its_bearer_is_attacked(loghorizon):
    mirror = build_trigger_skill("Mirror", "targeted", Effect("remind", text="Reflects light."))
    fight = loghorizon(f"start\nAki attack Ogre {HIT}", sheets=[build_hero(), build_monster(mirror)])
    assert fight.get_events(e.Reminded) == [e.Reminded("ogre", "Mirror", "Reflects light.")]
