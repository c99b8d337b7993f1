import pytest

from combatlog.engine.reaction_fit import list_fitting_targets
from combatlog.model.events import Rolled
from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.sheets import Effect, Skill
from tests.effects.builders import build_hero, build_monster, build_passive, build_predicate

HIT = "hit=20 evade=3"
SKILLS = (
    Skill("Shield", "before-damage", area="targets", effects=(Effect("redirect"), Effect("reduce", "5", to="self"))),
    Skill("Brace", "before-damage", area="self", effects=(Effect("reduce", "{magic}"),)),
    Skill("Surge", "damage-roll", area="self", modifiers=(Modifier("damage", "10"),)),
    Skill("Weave", "before-check", area="self", modifiers=(Modifier("evade", "1d6"),)),
    Skill(
        "Mend",
        "after-damage",
        area="targets",
        size=2,
        target_filter=build_predicate("result", "damaged", subject="target"),
        once_per_attack=True,
        effects=(Effect("heal", "{magic}"),),
    ),
    Skill(
        "Riposte",
        "after-check",
        area="targets",
        requires=build_predicate("result", "miss"),
        effects=(Effect("lose", "6"),),
    ),
    Skill(
        "Nullify",
        "before-check",
        area="targets",
        requires=build_predicate("is", "enemy", subject="attacker"),
        effects=(Effect("negate"),),
    ),
    Skill("Retry", "after-check", area="self", effects=(Effect("reroll"),)),
    build_passive("Care", Modifier("heal", "3", when=build_predicate("action", "Mend"))),
)


@pytest.fixture
def ambush(loghorizon):
    sheets = [build_hero(*SKILLS), build_hero(*SKILLS, name="Bo", initiative=2), build_monster(initiative=20)]
    return lambda script: loghorizon("start", script, sheets=sheets)


def list_fits(fight, name):
    view, unit = fight.session.view, fight.get_unit(name)
    before, (action,) = view.get_latest_actions(1)
    skills = [skill for skill in unit.skills if not skill.passive]
    fits = {skill.name: list_fitting_targets(view.rules, before, action, unit, skill) for skill in skills}
    return {name: targets for name, targets in fits.items() if targets}


def test_a_skill_fits_only_the_units_and_the_moments_that_it_can_affect(ambush):
    fight = ambush(f"Ogre attack Bo {HIT} damage=20")
    assert list_fits(fight, "Aki") == {"Shield": ["bo"], "Mend": ["bo"], "Nullify": ["ogre"]}
    assert list_fits(fight, "Bo") == {name: ["bo"] for name in ("Brace", "Weave", "Mend", "Retry")} | {
        "Nullify": ["ogre"]
    }
    fight.play_script("undo\nOgre attack Bo hit=3 evade=9")
    assert list_fits(fight, "Bo") == {"Weave": ["bo"], "Retry": ["bo"], "Riposte": ["ogre"], "Nullify": ["ogre"]}
    fight.play_script(f"Aki attack Ogre {HIT}")
    assert list_fits(fight, "Aki") == {"Surge": ["aki"], "Retry": ["aki"]}
    assert list_fits(fight, "Bo") == {}
    fight.play_script("undo\nAki attack Ogre hit=3 evade=9")
    assert "Riposte" not in list_fits(fight, "Aki")  # it needs a miss on its user, and not by its user


def test_a_skill_can_take_an_attack_and_reduce_it(ambush):
    ambush(f"Ogre attack Bo {HIT} damage=20\nAki react Shield Bo\nexpect Bo hp=100\nexpect Aki hp=85 acted=false")


def test_a_reactions_modifier_applies_even_to_a_typed_total_and_a_typed_shift_replaces_it(ambush):
    ambush(
        f"""Ogre done
        Aki attack Ogre {HIT} damage=13
        Aki react Surge
        expect Ogre hp=80
        undo
        Aki react Surge damage=+1
        expect Ogre hp=89"""
    )


def test_a_reaction_adds_a_die_to_a_check_and_keeps_the_other_faces(ambush):
    fight = ambush("Ogre attack Bo hit=30")
    faces = fight.get_roll("evade").faces
    assert fight.play_script("Bo react Weave").get_roll("evade").faces[:-1] == faces


def test_a_reaction_heals_several_targets_with_its_users_modifiers_once_an_attack(ambush):
    ambush(
        """Ogre use Sweep Aki,Bo hit=20 evade=3,3 damage=20
        Aki react Mend Aki,Bo
        expect Aki hp=91
        expect Bo hp=91
        Bo react Mend Bo => requirement:default"""
    )


def test_a_reaction_whose_condition_fails_is_a_breach(ambush):
    ambush(
        f"""miss: Ogre attack Bo hit=3 evade=9
        Bo react Riposte Ogre
        expect Ogre hp=94
        undo 2
        hit: Ogre attack Bo {HIT}
        Bo react Riposte Ogre #$hit => requirement:default"""
    )


def test_a_negated_action_has_no_effect_on_anybody(ambush):
    ambush(
        "Ogre use Sweep Aki,Bo hit=20 evade=3,3 damage=20 +dazed\nAki react Nullify Ogre\nexpect Bo hp=100 statuses=-"
    )


def test_an_action_that_is_negated_before_its_check_rolls_nothing(ambush):
    assert ambush("Ogre attack Bo\nAki react Nullify Ogre").get_events(Rolled) == []


def test_a_negated_move_does_not_happen(ambush):
    ambush("set Ogre speed=2\nOgre move c5\nAki react Nullify Ogre\nexpect Ogre position=c3")


def test_a_skill_can_reroll_a_check(ambush):
    assert ambush("Ogre attack Bo hit=30\nBo react Retry").get_roll("evade").source == "rerolled"


def test_healing_after_damage_fits_the_unit_that_took_it(ambush):
    fight = ambush(f"Ogre attack Bo {HIT} damage=20\nAki react Shield Bo\nBo react Mend Aki\nexpect Aki hp=96")
    fight.play_script("Ogre attack Bo hit=3 evade=9 timing=action")
    assert "Mend" not in list_fits(fight, "Aki")


def test_a_count_of_the_damaged_includes_a_unit_that_the_attack_felled(loghorizon):
    any_damaged = Predicate("count", parts=(build_predicate("result", "damaged", subject="candidate"),))
    avenge = Skill("Avenge", "after-damage", area="targets", requires=any_damaged, effects=(Effect("lose", "6"),))
    sheets = [build_hero(avenge), build_hero(name="Bo"), build_monster(initiative=20)]
    loghorizon(f"start\nOgre attack Bo {HIT} damage=200\nAki react Avenge Ogre\nexpect Ogre hp=94", sheets=sheets)
