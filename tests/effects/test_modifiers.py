import pytest

from combatlog.model import events as e
from combatlog.model.modifiers import Modifier, Selection
from combatlog.model.sheets import Effect, Skill, Status
from tests.effects.builders import build_apply, build_hero, build_monster, build_passive, build_predicate, build_strike
from tests.rules.fight import build_sheet, replace_events

rule = pytest.mark.rule
ROWS = {"strength": 3, "agility": 3, "intellect": 1, "spirit": 1, "power": "1d6+2", "armor": 3, "mp": 4}
HIT = "hit=20 evade=3"


def list_terms(event):
    return [(term.label, term.value) for term in event.terms]


@pytest.fixture
def rows(frontline):
    return lambda *scripts: frontline("foe Ogre 90", *scripts, sheets=[build_sheet("Aki", "pc", **ROWS)])


@rule("statuses")
def test_a_home_made_status_modifies_by_each_point_of_its_value(rows):
    fight = rows(
        f"""effect ward armor=+1; effect rage damage=+2; start first=foe
        status Aki +ward:2 +ward:1 +rage:3
        Ogre attack Aki {HIT} damage=10
        expect Aki hp=26 values.armor=6
        next
        Aki attack Ogre {HIT} damage=[4]"""
    )
    rolled = fight.get_roll("damage")
    assert list_terms(rolled) == [("dice", 4), ("modifier", 2), ("rage", 6)]
    assert fight.validate_edited(replace_events(e.Rolled, {"purpose": "damage"}, terms=rolled.terms[:2], total=6)) == (
        "statuses:default"
    )


def test_a_typed_total_is_final(rows):
    rows(
        f"effect rage damage=+2; start first=pc; status Aki +rage:3\nAki attack Ogre {HIT} damage=7\nexpect Ogre hp=83"
    )


def test_a_modifier_of_an_ability_score_is_a_term_of_the_check(rows):
    fight = rows("effect might strength=+2; start first=pc; status Aki +might\nAki attack Ogre hit=[2,3] evade=3")
    assert list_terms(fight.get_roll("hit")) == [("dice", 5), ("strength", 3), ("agility", 3), ("might", 2)]


@rule("modifiers")
def test_typed_faces_must_include_the_dice_that_modifiers_add(rows):
    rows(
        f"""effect flame damage=+1d6; start first=pc; status Aki +flame:2
        try Aki attack Ogre {HIT} damage=[4] => modifiers:default
        Aki attack Ogre {HIT} damage=[4,1,1]
        expect Ogre hp=82"""
    )


def test_a_die_of_another_size_is_rolled_beside_the_formula_and_does_not_make_a_critical(rows):
    fight = rows("effect bless hit=+1d8; start first=pc; status Aki +bless\nAki attack Ogre hit=[6,2,6] evade=3")
    assert (fight.get_roll("hit").total, fight.get_roll("hit").critical) == (20, False)
    assert fight.play_script("undo\nAki attack Ogre evade=3").get_roll("hit").sides == (6, 6, 8)


def test_dice_on_a_defence_are_rolled_at_each_hit(rows):
    fight = rows("effect ward armor=+1d4; start first=foe; status Aki +ward\ndamage Aki 10")
    assert fight.get_unit("Aki").hp == 30 - (10 - 3 - fight.get_roll("amount").total)


@pytest.mark.parametrize(("modifier", "hp"), [("/2", 27), ("*2", 16), ("*0", 30), ("-2", 29), ("-9", 30)])
def test_taken_applies_after_armour_and_only_to_damage_with_the_tag(rows, modifier, hp):
    rows(
        f"""effect skin taken={modifier} tags=fire; start first=pc; status Aki +skin:3
        damage Aki 10 tags=fire
        expect Aki hp={hp}
        undo
        damage Aki 10 tags=cold
        expect Aki hp=23"""
    )


def test_a_cost_modifier_stops_at_0(frontline):
    skill = Skill("Cleave", cost=2)
    frontline(
        """foe Ogre 9; effect calm cost=-1; start first=pc; status Aki +calm
        Aki use Cleave
        expect Aki mp=3
        undo
        status Aki +calm:4
        Aki use Cleave
        expect Aki mp=4""",
        sheets=[build_sheet("Aki", "pc", skill, **ROWS)],
    )


@pytest.mark.parametrize(("modifiers", "total"), [("+up", 20), ("+down", 6), ("+up +down", None)])
def test_advantage_keeps_the_better_die_and_cancels_with_disadvantage(freeform, modifiers, total):
    fight = freeform(
        "pc Aki 20 accuracy=1d20+2; foe Orc 20; effect up hit=advantage; effect down hit=disadvantage; start",
        f"status Aki {modifiers}\nAki attack Orc damage=1",
    )
    assert len(fight.get_roll("hit").faces) == (2 if total else 1)
    if total:
        assert fight.play_script("undo\nAki attack Orc hit=[4,18] damage=1").get_roll("hit").total == total


def test_a_sheet_value_in_an_amount_is_a_term_and_so_is_each_of_its_modifiers(loghorizon):
    focus = Skill("Focus", "minor", area="self", effects=(build_apply(Modifier("attack", "5"), until="turn"),))
    fight = loghorizon(
        f"start\nAki use Focus\nAki use Strike Ogre {HIT} damage=[2]\nexpect Ogre hp=71",
        sheets=[build_hero(focus, build_strike(damage="{attack}*2+1d6")), build_monster()],
    )
    assert list_terms(fight.get_roll("damage")) == [("dice", 2), ("attack", 20), ("Focus", 10)]


def test_a_term_that_cites_no_ability_is_a_breach(loghorizon):
    hero = build_hero(build_passive("Might", Modifier("damage", "2")))
    fight = loghorizon(f"start\nAki attack Ogre {HIT} damage=[2]", sheets=[hero, build_monster()])
    *others, might = fight.get_roll("damage").terms
    edit = replace_events(e.Rolled, {"purpose": "damage"}, terms=(*others, e.Term("Luck", 2, might.rule)))
    assert fight.validate_edited(edit) == "modifiers:default"


def test_only_the_largest_modifier_of_a_group_applies(loghorizon):
    passives = [build_passive(f"Art{n}", Modifier("damage", f"{n}d6", group="art")) for n in (1, 3, 2)]
    fight = loghorizon(f"start\nAki attack Ogre {HIT}", sheets=[build_hero(*passives), build_monster()])
    assert [(term.label, term.value) for term in fight.get_roll("damage").dice_changes] == [("Art3", 3)]


def test_a_condition_on_the_target_applies_to_each_target_apart(loghorizon):
    is_mob = build_predicate("has", "mob", subject="target")
    modifiers = (Modifier("damage", "20", when=is_mob), Modifier("kind", "penetrating", "replace", is_mob))
    loghorizon(
        "start\nAki use Strike Ogre,Rat hit=20 evade=3,3 damage=[2]\nexpect Ogre hp=91\nexpect Rat hp=68",
        sheets=[
            build_hero(build_strike(size=2, modifiers=modifiers)),
            build_monster(),
            build_monster(name="Rat", tags=("mob",)),
        ],
    )


@pytest.mark.parametrize(("hit", "hp"), [(15, 91), (16, 81)])
def test_a_condition_can_test_the_total_of_the_check(loghorizon, hit, hp):
    bonus = Modifier("damage", "10", when=build_predicate("compare", "{check}", ">=", "16"))
    loghorizon(
        f"start\nAki use Strike Ogre hit={hit} evade=3 damage=[2]\nexpect Ogre hp={hp}",
        sheets=[build_hero(build_strike(modifiers=(bonus,))), build_monster()],
    )


def test_a_lowered_defence_stops_at_0(loghorizon):
    loghorizon(
        f"start; set Ogre pdef-=9 ~1\nAki attack Ogre {HIT} damage=20\nexpect Ogre hp=80",
        sheets=[build_hero(), build_monster()],
    )


def test_modifiers_that_refer_to_each_other_are_evaluated_once(loghorizon):
    loop = build_passive("Loop", Modifier("attack", "{magic}+{attack}"), Modifier("magic", "{attack}"))
    loghorizon("expect Aki values.attack=38", sheets=[build_hero(loop)])


def test_a_modifier_of_initiative_changes_the_order(loghorizon):
    loghorizon("start; set Ogre initiative+=20 ~1\nexpect order=Ogre,Aki", sheets=[build_hero(), build_monster()])


def test_immunity_and_a_reduced_strength_are_recorded(loghorizon):
    hide = build_passive("Hide", Modifier("immune", names=("rigor",)), Modifier("status-taken", "-4", names=("decay",)))
    fight = loghorizon(
        f"start\nAki attack Ogre {HIT} damage=9 +rigor +decay:6 +dazed\nexpect Ogre statuses=dazed,decay:2",
        sheets=[build_hero(), build_monster(hide)],
    )
    assert fight.get_events(e.Prevented) == [e.Prevented("ogre", "rigor", "Hide")]


def test_an_ignored_status_stays_and_does_nothing(loghorizon):
    pierce = build_strike(modifiers=(Modifier("their-ignore", names=("cancel", "barrier")),))
    stance = build_passive("Stance", Modifier("ignore", names=("pursuit",)))
    loghorizon(
        f"""start; status Ogre +cancel:5 +barrier:5 +pursuit:7
        Aki use Strike Ogre {HIT} damage=13
        expect Ogre hp=90 statuses=barrier:5,cancel:5,pursuit:7""",
        sheets=[build_hero(pierce), build_monster(stance)],
    )


def test_a_modifier_of_the_hate_multiplier_is_a_term_of_hate_damage(loghorizon):
    bite = build_strike(modifiers=(Modifier("multiplier", "5", "replace"),))
    fight = loghorizon(
        f"start; set Aki hate=3\nOgre use Strike Aki {HIT} damage=1\nexpect Aki hp=84",
        sheets=[build_hero(), build_monster(bite, initiative=20)],
    )
    assert list_terms(fight.get_events(e.Damaged)[1]) == [("hate-damage", 6), ("Strike", 9)]


def test_an_aura_follows_the_units_that_it_selects(loghorizon):
    allies = Selection(within=1, where=build_predicate("is", "ally", subject="candidate"))
    loghorizon(
        """expect Bo values.pdef=5
        expect Ogre values.pdef=3
        place Bo a1
        expect Bo values.pdef=1
        place Bo c4; lose Aki 100
        expect Bo values.pdef=1""",
        sheets=[
            build_hero(build_passive("Banner", Modifier("pdef", "4"), aura=allies)),
            build_hero(name="Bo", pdef=1),
            build_monster(),
        ],
    )


def test_a_signed_roll_adds_to_the_sheets_and_a_formula_can_name_sheet_values(rows):
    fight = rows("start first=pc\nAki attack Ogre hit=+2 evade=3 damage=+2d6")
    assert list_terms(fight.get_roll("hit"))[-1] == ("adjustment", 2)
    assert fight.get_roll("damage").formula == "3D6+2"
    fight.play_script("undo\nAki attack Ogre magic hit=strength+20 evade=3 damage=strength*2+1\nexpect Ogre hp=83")
    fight.play_script(
        f"next\nOgre attack Aki {HIT} damage=+2 => refused\nOgre attack Aki {HIT} damage=strength => refused"
    )


def test_each_target_can_have_an_amount_of_its_own(freeform):
    freeform(
        """pc Aki 20; foe Rat*2 20; start
        Aki use Sweep Rat* damage=8,4
        damage Rat* 1,2
        expect Rat1 hp=11
        expect Rat2 hp=14"""
    )


@rule("saves")
def test_a_target_that_reaches_the_save_takes_half_before_armour_and_no_status(freeform):
    fight = freeform(
        """pc Aki 20; foe Rat*2 30 armor=1; start
        Aki use Fireball Rat* save=14 evade=9,14 damage=21 +burning
        expect Rat1 hp=10 statuses=burning
        expect Rat2 hp=21 statuses=-"""
    )
    assert fight.validate_edited(replace_events(e.Contested, hit=True)) == "saves:default"


def test_a_cost_can_name_its_pool(freeform):
    freeform(
        """pc Aki 20; foe Wyrm 9 legendary=3 mp=5
        Wyrm use Tail Aki damage=1 cost=legendary:1
        expect Wyrm legendary=2 mp=5"""
    )


def test_a_status_whose_value_is_an_amount_gets_the_users_modifiers(loghorizon):
    shield = Skill("Shield", "setup", effects=(Effect("status", "{magic}*2", status=Status("barrier")),))
    art = build_passive("Art", Modifier("status-given", "3", names=("barrier",)))
    loghorizon(
        "start\nAki use Shield\nexpect Aki statuses=barrier:19", sheets=[build_hero(shield, art), build_monster()]
    )


def test_an_amount_that_divides_by_zero_refuses_the_action_and_leaves_the_state_readable(loghorizon):
    loghorizon(
        f"start\nexpect Aki values.attack=10\nAki attack Ogre {HIT} => refused",
        sheets=[build_hero(build_passive("Odd", Modifier("attack", "9/{hate}"))), build_monster()],
    )


def test_a_status_cannot_add_more_dice_than_a_roll_may_have(rows):
    rows("effect ward armor=+1d4; status Aki +ward:999999\ndamage Aki 10 => refused")
