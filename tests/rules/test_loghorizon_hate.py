"""Hate, and what follows a failed defence."""

import pytest

from combatlog.model import events as e
from tests.rules.fight import append_events, remove_events, replace_events

rule = pytest.mark.rule
STARTED = """pc Tor 50 evasion=2d6 pdef=5; pc Mei 50 evasion=2d6; foe Ogre 90 initiative=7 multiplier=3
    start; set Tor hate=4; set Mei hate=2"""
SWEEP = "Ogre use Sweep Tor,Mei hit=20 evade=1,1"


def get_hate_top_names(fight):
    return [unit["name"] for unit in fight.table.run_query("state")["units"] if "hate-top" in unit["marks"]]


@rule("hate")
def test_costs_raise_a_pcs_hate_which_starts_at_0_and_goes_no_lower(loghorizon):
    fight = loghorizon("pc Tor 50 hate=3; foe Ogre 90 initiative=7\nstart\nexpect Tor hate=0")
    assert fight.validate_edited(remove_events(e.PoolChanged)) == "hate:supplement"
    fight.play_script("Ogre use Roar timing=setup\nTor use Howl timing=setup cost=2\nexpect Tor hate=2")
    assert fight.validate_edited(replace_events(e.PoolChanged, after=1)) == "hate:supplement"
    assert "hate" not in fight.get_unit("Ogre").pools
    fight.play_script(
        """Tor use Hide timing=action cost=-5
        expect Tor hate=0
        try set Ogre hate=1 => hate:supplement
        try foe Imp 5 hate=1 => hate:supplement"""
    )


def test_hate_top_is_every_able_pc_with_the_most(loghorizon):
    fight = loghorizon(STARTED)
    assert get_hate_top_names(fight) == ["Tor"]
    assert get_hate_top_names(fight.play_script("set Mei hate=4")) == ["Tor", "Mei"]
    assert get_hate_top_names(fight.play_script("set Mei hate=1; lose Tor 50")) == ["Mei"]


@rule("hate-under")
@pytest.mark.parametrize(("evade", "total"), [("[3,4]", 9), ("[3,4]+1", 10), ("7", 7)])
def test_hate_under_adds_2_to_any_defence_but_a_final_total(loghorizon, evade, total):
    assert loghorizon(STARTED, f"Ogre attack Mei hit=2 evade={evade}").get_roll("evade").total == total


def test_a_defence_that_lacks_the_2_is_a_breach(loghorizon):
    fight = loghorizon(STARTED, "Ogre attack Mei hit=2 evade=[3,4]")
    assert (
        fight.validate_edited(replace_events(e.Rolled, {"unit": "mei"}, terms=(e.Term("dice", 9),)))
        == "hate-under:supplement"
    )


@rule("hate-damage")
def test_a_hate_top_who_fails_takes_hate_times_the_multiplier_directly(loghorizon):
    fight = loghorizon(STARTED, "try Ogre attack Tor 9/9", f"{SWEEP} damage=10\nexpect Tor hp=33\nexpect Mei hp=40")
    assert fight.validate_edited(remove_events(e.Damaged, rule="loghorizon.hate-damage")) == "hate-damage:supplement"
    unexpected = e.Damaged("mei", 6, 40, 34, (e.Term("hate-damage", 6),), "direct", "ogre", "loghorizon.hate-damage")
    assert fight.validate_edited(append_events(unexpected)) == "hate-damage:supplement"


def test_top_and_under_are_fixed_before_the_attack_resolves(loghorizon):
    loghorizon(STARTED, f"set Mei hate=3 hp=50; set Tor hp=1\n{SWEEP} damage=10\nexpect Mei hp=40 hate=2")


def test_a_reactions_cost_does_not_make_its_user_hate_top_for_that_attack(loghorizon):
    fight = loghorizon(STARTED, "Ogre attack Mei hit=20 evade=[3,4] damage=10")
    fight.play_script("Mei react Brace timing=before-check cost=5\nexpect Mei hp=40 hate=6")
    assert fight.get_roll("evade").total == 9


def test_a_gimmick_brings_neither_hate_damage_nor_the_2(loghorizon):
    loghorizon(
        STARTED,
        """set Ogre tags=gimmick
        Ogre use Darts Tor,Mei hit=8 evade=[3,4],[3,4] damage=10
        expect Tor hp=45 hate=3
        expect Mei hp=40 hate=1""",
    )


def test_hate_damage_is_unchecked_without_a_multiplier(loghorizon):
    fight = loghorizon(STARTED, "foe Imp 5 initiative=9\nImp attack Tor 9/1 10\nexpect Tor hp=45")
    assert "hate-damage" in fight.get_unchecked_rules()


@rule("hate-drop")
def test_only_a_failed_defence_against_a_foe_takes_1_hate(loghorizon):
    fight = loghorizon(STARTED, "Ogre use Sweep Tor,Mei hit=9 evade=9,1 damage=1\nexpect Tor hate=4\nexpect Mei hate=1")
    assert fight.validate_edited(remove_events(e.PoolChanged)) == "hate-drop:supplement"
    fight.play_script(
        """Mei attack Tor 9/1 6
        expect Tor hp=49 hate=4
        undo 2
        Ogre use Quake Tor damage=6
        expect Tor hp=49 hate=4"""
    )


@rule("extra-damage")
@pytest.mark.parametrize("damage", ["damage=3", ""])
def test_extra_damage_is_due_even_when_the_hit_deals_none(loghorizon, damage):
    fight = loghorizon(
        STARTED,
        f"""status Tor +cancel:50 +pursuit:7 +weakness:2
        Ogre use Glare Tor hit=9 evade=1 {damage}
        expect Tor hp=29""",
    )
    assert [hit.amount for hit in fight.get_events(e.Damaged) if hit.kind == "direct"] == [12, 7, 2]
    assert fight.validate_edited(remove_events(e.Damaged, rule="loghorizon.weakness")) == "extra-damage:supplement"


@rule("pursuit")
def test_pursuits_are_kept_apart_and_the_highest_is_used_up(loghorizon):
    fight = loghorizon(
        STARTED,
        """status Mei +pursuit:3 +pursuit:7 +pursuit:7
        Ogre attack Mei 9/1 1 +pursuit:20
        expect Mei hp=42 statuses=pursuit:20,pursuit:3,pursuit:7""",
    )
    assert fight.validate_edited(remove_events(e.StatusChanged)) == "pursuit:supplement"
    fight.play_script("damage Mei 1\nexpect Mei hp=41")


@rule("weakness")
@pytest.mark.parametrize(("attack", "extra"), [("", 1), ("tags=fire", 6), ("tags=cold", 1), ("magic", 3)])
def test_the_highest_matching_weakness_is_dealt_and_stays(loghorizon, attack, extra):
    loghorizon(
        STARTED,
        f"""status Mei +weakness:1 +weakness(fire):6 +weakness(火炎):4 +weakness(magic):3
        Ogre use Blast Mei {attack} hit=9 evade=1
        expect Mei hp={50 - extra} statuses=weakness:1,weakness:3,weakness:4,weakness:6""",
    )
