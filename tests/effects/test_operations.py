import pytest
from msgspec.structs import replace

from combatlog.model.modifiers import Modifier, Option, Predicate, Selection
from combatlog.model.sheets import Effect, Skill, Status
from tests.effects.builders import build_apply, build_hero, build_monster, build_passive, build_predicate, build_strike

HIT = "hit=20 evade=3"
DAZED = Status("dazed")


@pytest.fixture
def duel(loghorizon):
    def start_duel(script, *skills, others=()):
        return loghorizon("start", script, sheets=[build_hero(*skills), build_monster(), *others])

    return start_duel


def test_options_are_paid_for_and_switch_their_clauses_on(duel):
    options = (Option("minor", minor=True), Option("fate1", fate=1), Option("fate2", fate=2), Option("hate", cost=2))
    bonuses = tuple(
        Modifier("damage", str(2**n), when=build_predicate("option", o.name)) for n, o in enumerate(options)
    )
    duel(
        f"""Aki use Strike Ogre with=minor,hate fate=2 {HIT} damage=[1]
        expect Ogre hp=79
        expect Aki fate=1 hate=3
        undo
        Aki use Strike Ogre with=fate {HIT} => refused
        Aki attack Ogre with=minor {HIT} => refused
        Aki move c4 shift
        Aki use Strike Ogre with=minor {HIT} => one-per-timing:supplement""",
        build_strike(cost=1, options=options, modifiers=bonuses),
    )


def test_a_choice_must_be_made(duel):
    options = (Option("down", choice="result"), Option("dead", choice="result"))
    effects = tuple(
        Effect("defeat", kind=kind, when=build_predicate("option", n)) for n, kind in (("down", ""), ("dead", "out"))
    )
    duel(
        """Aki use Reap Ogre => refused
        Aki use Reap Ogre with=down,dead => refused
        Aki use Reap Ogre with=dead
        expect Ogre hp=0 condition=out""",
        Skill("Reap", effects=effects, options=options),
    )


def test_an_optional_operation_applies_unless_it_is_declined(duel):
    duel(
        """set Aki hate=5
        try Aki use Calm with=decline
        Aki use Calm
        expect Aki hate=2
        undo
        Aki use Calm with=decline
        expect Aki hate=5""",
        Skill("Calm", effects=(Effect("pool", "-3", names=("hate",), optional=True),)),
    )


@pytest.mark.parametrize(
    ("line", "statuses"),
    [(f"{HIT} damage=9", "dazed,rigor"), (f"{HIT} damage=1", "rigor"), ("hit=3 evade=9", "confused")],
)
def test_an_operation_applies_on_damage_on_a_bare_hit_or_on_a_miss(duel, line, statuses):
    outcomes = {"hit": "dazed", "success": "rigor", "miss": "confused"}
    operations = [Effect("status", status=Status(name), on=on) for on, name in outcomes.items()]
    duel(f"Aki use Strike Ogre {line}\nexpect Ogre statuses={statuses}", build_strike(*operations))


def test_a_condition_sees_the_state_before_the_attack_unless_it_asks_for_the_state_after(duel):
    is_hurt = build_predicate("compare", "{target.hp}", "<", "100")
    operations = (
        Effect("status", status=DAZED, when=is_hurt),
        Effect("tag", names=("hurt",), when=Predicate("after", parts=(is_hurt,))),
    )
    fight = duel(f"Aki use Strike Ogre {HIT}\nexpect Ogre statuses=-", build_strike(*operations))
    assert fight.get_unit("Ogre").tags == ("hurt",)


def test_an_amount_can_be_the_hp_that_the_attack_took(duel):
    duel(
        f"lose Aki 50\nAki use Strike Ogre {HIT} damage=23\nexpect Aki hp=60",
        build_strike(Effect("heal", "{lost}/2", to="self")),
    )


def test_an_operation_on_the_user_counts_a_miss_only_if_no_target_is_hit(duel):
    duel(
        """Aki use Strike Ogre,Rat hit=9 evade=3,12
        expect Aki hp=100
        undo
        Aki use Strike Ogre,Rat hit=9 evade=12,12
        expect Aki hp=95""",
        build_strike(Effect("lose", "5", on="miss", to="self"), size=2),
        others=[build_monster(name="Rat")],
    )


def test_a_typed_heal_goes_to_the_healing_that_an_attack_gives_its_user(duel):
    drain = build_strike(Effect("heal", "1d6", to="self"))
    duel(f"lose Aki 50\nAki use Strike Ogre {HIT} damage=23 heal=9\nexpect Aki hp=59\nexpect Ogre hp=80", drain)


def test_an_item_is_used_up(duel):
    potion = Skill("Tonic", "action", area="self", stock=1, effects=(Effect("heal", "30"),))
    duel("lose Aki 90\nAki use Tonic\nexpect Aki hp=40\nend; scenario\nAki use Tonic => use-limit:supplement", potion)


def test_a_skills_move_is_checked_against_its_distance(duel):
    lunge = build_strike(Effect("move", "2", on="always", to="self", early=True), range=0)
    duel(
        f"""place Ogre c5
        try Aki use Strike Ogre {HIT} => range:supplement
        Aki use Strike Ogre to=c5 {HIT}
        expect Aki position=c5
        undo
        place Ogre c6
        try Aki use Strike Ogre to=c6 {HIT} => movement:supplement
        Aki attack Ogre to=c4 {HIT} => refused""",
        lunge,
    )


def test_a_move_with_no_destination_leaves_one_free_move(duel):
    duel(
        """Aki use Sprint
        try Aki move c8 => movement:supplement
        Aki move c7
        Aki move c6 => one-per-timing:text""",
        Skill("Sprint", "move", area="self", effects=(Effect("move", "{speed}+2", to="self"),)),
    )


def test_a_forced_move_obeys_its_direction_and_the_targets_immunity(duel):
    pull = Skill("Pull", "action", effects=(Effect("move", "2", kind="shift", names=("forced", "toward")),))
    anchored = build_monster(build_passive("Roots", Modifier("ignore", names=("forced-move",))), name="Tree", at="c6")
    duel(
        """place Ogre c6
        try Aki use Pull Ogre push=c7 => movement:supplement
        Aki use Pull Ogre push=c4; Aki use Pull Tree push=c4
        expect Ogre position=c4
        expect Tree position=c6""",
        pull,
        others=[anchored],
    )


def test_a_secondary_target_is_named_only_where_there_is_a_choice(duel):
    other_foes = Predicate(
        "all",
        parts=(
            build_predicate("is", "enemy", subject="candidate"),
            Predicate("not", parts=(build_predicate("is", "target", subject="candidate"),)),
        ),
    )
    splash = Effect("lose", "5", to="selection", selection=Selection(within=1, where=other_foes, count=1))
    duel(
        f"""Aki use Strike Ogre {HIT}
        expect Rat hp=95
        undo
        try Aki use Strike Ogre also=Bat {HIT} => target-count:default
        place Bat c2
        Aki use Strike Ogre {HIT} => refused
        Aki use Strike Ogre also=Bat {HIT}
        expect Bat hp=95
        expect Rat hp=100""",
        build_strike(splash),
        others=[build_monster(name="Rat", at="c4"), build_monster(name="Bat", at="h8")],
    )


def test_a_granted_action_takes_no_slot_and_carries_the_grants_modifiers(duel):
    is_strike = build_predicate("action", "Strike")
    grant = build_apply(
        Modifier("timing", "action", "replace", is_strike),
        Modifier("damage", "10", when=is_strike),
        until="use",
        rounds=1,
    )
    duel(
        f"""Aki use Order Bo
        Bo use Strike Ogre {HIT} damage=[1]
        expect Ogre hp=82
        expect active=Aki
        expect Bo acted=false""",
        Skill("Order", effects=(grant,)),
        others=[build_hero(build_strike(), name="Bo", initiative=2)],
    )


def test_an_effect_can_widen_an_area_and_lengthen_a_range(duel):
    widen = build_apply(Modifier("area", "targets:2", "replace"), Modifier("reach", "1"), until="turn")
    duel(
        """try Aki use Strike Ogre,Rat hit=20 evade=3,3 => target-count:default range:supplement
        Aki use Widen
        Aki use Strike Ogre,Rat hit=20 evade=3,3""",
        Skill("Widen", "minor", area="self", effects=(widen,)),
        build_strike(),
        others=[build_monster(name="Rat", at="c8")],
    )


def test_revival_raises_hp_to_its_amount_and_leaves_the_unit_acted(duel):
    duel(
        "lose Bo 100\nAki use Raise Bo\nexpect Bo hp=16 condition=able acted=true",
        Skill("Raise", effects=(Effect("revive", "{magic}*2"),)),
        others=[build_hero(name="Bo")],
    )


def test_a_use_can_be_given_back(duel):
    duel(
        f"""Aki use Strike Ogre hit=3 evade=9
        Aki use Strike Ogre {HIT}
        Aki use Strike Ogre {HIT} => use-limit:supplement""",
        build_strike(Effect("restore", on="miss", to="self"), timing="action", limit=1),
    )


def test_tags_count(duel):
    charge = Skill("Charge", "action", effects=(Effect("tag", names=("spark",), count=2),))
    release = build_strike(Effect("untag", names=("spark",), on="always", to="self"), damage="{count.spark}*5")
    fight = duel(f"Aki use Charge; Aki use Charge\nAki use Strike Ogre {HIT}\nexpect Ogre hp=83", charge, release)
    assert fight.get_unit("Aki").tags == ()


def test_direct_damage_can_set_off_pursuit_and_an_attack_can_set_off_all_of_them(duel):
    duel(
        f"""status Ogre +pursuit:10 +pursuit:5 +pursuit:2
        Aki use Jab Ogre
        expect Ogre hp=89 statuses=pursuit:2,pursuit:5
        Aki use Strike Ogre {HIT} damage=3
        expect Ogre hp=82 statuses=-""",
        Skill("Jab", "move", effects=(Effect("lose", "1", names=("pursuit",)),)),
        build_strike(modifiers=(Modifier("set-off", names=("all",)),)),
    )


def test_the_check_and_the_amounts_see_what_an_early_operation_did(duel):
    focus = replace(build_apply(Modifier("attack", "7"), to="self", until="turn"), on="always", early=True)
    duel(f"Aki use Strike Ogre {HIT} damage=[1]\nexpect Ogre hp=85", build_strike(focus))
