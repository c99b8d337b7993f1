import pytest

from combatlog.model import events as e
from combatlog.model.modifiers import Modifier, Option
from combatlog.model.sheets import Effect, Skill
from tests.effects.builders import build_hero, build_monster, build_passive, build_predicate, build_strike
from tests.rules.fight import append_events, replace_events

rule = pytest.mark.rule
HIT = "hit=20 evade=3"
SPEAR = Skill("Pike", "constant", tags=("spear", "cold"), equipment="weapon")
BOW = Skill("Longbow", "constant", tags=("bow",), equipment="weapon")


@pytest.fixture
def duel(loghorizon):
    def start_duel(script, *skills, **values):
        sheets = [build_hero(*skills, **values), build_hero(name="Bo", initiative=2, at="c4"), build_monster()]
        return loghorizon("start", script, sheets=sheets)

    return start_duel


def get_attack_tags(fight):
    return set(fight.get_events(e.Declared)[0].attack_tags)


@rule("damage-tags")
def test_damage_has_the_tags_of_the_attacker_the_weapon_and_the_action_with_one_element(duel):
    fight = duel(f"Aki attack Ogre {HIT}", SPEAR, BOW, build_strike(tags=("magic-attack", "fire")), tags=("elf",))
    assert get_attack_tags(fight) == {"elf", "spear", "cold", "weapon-attack", "melee"}
    assert get_attack_tags(fight.play_script(f"undo\nAki use Strike Ogre {HIT}")) == {"elf", "magic-attack", "fire"}
    fight.play_script(f"undo\nset Aki tags=fire; place Ogre c4\nAki attack Ogre tags=bow {HIT}")
    assert get_attack_tags(fight) == {"fire", "bow", "weapon-attack", "shooting"}
    assert fight.validate_edited(replace_events(e.Declared, attack_tags=("bow",))) == "damage-tags:supplement"
    fight.play_script(f"undo\ntry Aki attack Ogre tags=fire,cold {HIT} => damage-tags:supplement")
    assert "cold" not in get_attack_tags(fight.play_script(f"Aki attack Ogre tags=fire {HIT}"))


@rule("status-conditions")
@pytest.mark.parametrize(("square", "hp"), [("c3", 63), ("c4", 78)])
def test_a_condition_of_cancel_or_weakness_can_be_a_distance_or_a_damage_kind(duel, square, hp):
    duel(
        f"""place Ogre {square}; status Ogre +cancel(至近以外からの攻撃):15
        status Ogre +weakness(物理ダメージ):10 +weakness(魔法ダメージ):50
        Aki attack Ogre {HIT} damage=30
        expect Ogre hp={hp}"""
    )


def test_a_condition_on_an_unknown_distance_is_unchecked(loghorizon):
    fight = loghorizon(
        f"pc Aki 9; foe Ogre 99; start; status Ogre +cancel(long-range):5\nAki attack Ogre {HIT} damage=9"
    )
    assert "status-conditions" in fight.get_unchecked_rules()


def test_a_distance_condition_that_was_not_applied_is_a_breach(duel):
    fight = duel(f"place Ogre c4; status Ogre +cancel(long-range):5\nAki attack Ogre {HIT} damage=8")
    terms = fight.get_events(e.Damaged)[0].terms[:2]
    assert (
        fight.validate_edited(replace_events(e.Damaged, terms=terms, amount=5, after=95))
        == "status-conditions:supplement"
    )


@rule("no-target")
def test_an_action_with_no_target_is_paid_for_and_does_nothing(duel):
    drain = build_strike(Effect("heal", "5", on="always", to="self"), cost=2)
    fight = duel("lose Aki 9\nAki use Strike none\nexpect Aki hp=91 hate=2", drain)
    assert fight.validate_edited(append_events(e.Healed("aki", 5, 91, 96))) == "no-target:supplement"


@rule("indiscriminate")
def test_an_indiscriminate_area_holds_everybody_and_a_selective_one_only_opponents(duel):
    blast = Skill("Blast", range=2, area="wide", indiscriminate=True, effects=(Effect("lose", "5"),))
    duel(
        """Aki use Blast c3
        expect Aki hp=95
        expect Bo hp=95
        undo
        try Aki use Blast Ogre => indiscriminate:supplement
        try Aki use Blast Ogre,Aki
        Aki use Sleet
        expect Ogre hp=95
        expect Bo hp=100""",
        blast,
        Skill("Sleet", range=0, area="wide", effects=(Effect("lose", "5"),)),
    )


def test_a_line_runs_from_the_user_through_the_square(duel):
    beam = Skill("Beam", range=0, area="line", size=3, indiscriminate=True, effects=(Effect("lose", "5"),))
    duel("place Ogre c5\nAki use Beam c4\nexpect Ogre hp=95\nexpect Bo hp=95", beam)


@rule("shooting")
def test_a_shooting_attack_cannot_target_the_shooters_square(duel):
    duel(f"try Aki attack Ogre {HIT} => shooting:supplement\nplace Ogre c4\nAki attack Ogre {HIT}", BOW)


@rule("reuse")
def test_a_spent_skill_can_be_bought_again(duel):
    duel(
        """try Aki use Rally with=fate => reuse:supplement
        Aki use Rally
        try Aki use Rally => use-limit:supplement
        Aki use Rally with=fate
        expect Aki fate=2""",
        Skill("Rally", "action", limit=1, options=(Option("fate", fate=1, reuse=True),)),
    )


@rule("same-name")
def test_a_preparation_is_used_once_in_a_briefing_unless_it_is_a_consumable(loghorizon):
    skills = (Skill("Bless", "setup", tags=("prep",)), Skill("Tonic", "minor", tags=("prep",), stock=2))
    loghorizon(
        "Aki use Bless; Aki use Tonic; Aki use Tonic\nAki use Bless => same-name:supplement",
        sheets=[build_hero(*skills)],
    )


@rule("automatic-success")
def test_an_action_with_no_check_has_no_check_to_react_to(duel):
    duel(
        """hit: Aki use Bolt Ogre damage=9
        Ogre react Dodge #$hit timing=before-check reduce=1 => automatic-success:supplement"""
    )


@rule("reroll")
def test_a_reroll_keeps_the_dice_count(duel):
    duel(
        """Aki attack Ogre hit=[1,2] evade=9 damage=5
        try Aki reroll hit=[5,5,5] => reroll:supplement check:supplement
        Aki reroll hit=[5,5]"""
    )


@rule("direct-damage")
def test_direct_damage_allows_no_damage_reaction(duel):
    duel("hit: lose Bo 9\nAki react Mend Bo #$hit heal=3 => direct-damage:supplement")


@rule("falling")
def test_a_skill_that_answers_a_fall_is_legal_at_that_moment(duel):
    stand = Skill(
        "Stand",
        "text",
        area="self",
        while_down=True,
        requires=build_predicate("has", "down"),
        effects=(Effect("revive", "20"),),
    )
    duel(
        """damage Aki 200
        Aki react Stand
        expect Aki hp=20 condition=able
        undo
        late: damage Aki 5
        Aki react Stand #$late => falling:default""",
        stand,
    )


@rule("basic-actions")
def test_a_pc_can_hide_unless_it_is_hate_top_or_engaged_or_has_a_bad_status(duel):
    duel(
        """place Aki a1
        try Aki use hide => basic-actions:supplement
        set Bo hate=1
        try status Aki +rigor; Aki use hide => basic-actions:supplement
        try place Ogre a1; Aki use hide => basic-actions:supplement
        Aki use 隠れる
        expect Aki statuses=hidden
        set Bo hate=0
        expect Aki statuses=-"""
    )


@pytest.mark.parametrize(("faces", "statuses"), [("[3,4]", "identified"), ("[3,3]", "-")])
def test_identifying_a_foe_is_a_check_that_must_reach_its_difficulty(duel, faces, statuses):
    duel(
        f"""set Ogre identify-difficulty=9; set Aki knowledge=2d6+2
        Aki use identify Ogre hit={faces}
        expect Ogre statuses={statuses}""",
        build_passive("Aim", Modifier("hit", "5")),
    )


def test_a_line_that_states_the_outcome_of_a_basic_action_needs_no_check(duel):
    duel("Aki use Identify Ogre +identified\nexpect Ogre statuses=identified")


@pytest.mark.parametrize(("before", "damage", "condition"), [(100, 9, "out"), (100, 3, "down"), (99, 9, "down")])
def test_a_finishing_blow_kills_a_target_that_was_incapacitated_and_is_harmed(duel, before, damage, condition):
    duel(
        f"""lose Ogre {before}
        Aki use finishing-blow
        Aki attack Ogre {HIT} damage={damage}
        expect Ogre condition={condition}"""
    )
