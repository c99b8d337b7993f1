import pytest

rule = pytest.mark.rule
STARTED = "pc Aki 20 initiative=3 sanity=50; pc Bo 20 initiative=3; foe Ghoul 10 initiative=8 armor=2; start"


@rule("turn-order")
def test_next_passes_the_turn_in_descending_initiative(freeform):
    freeform(
        STARTED,
        """expect round=1 active=Ghoul order=Ghoul,Aki,Bo
        next
        expect active=Aki
        Aki wait
        expect order=Bo,Aki
        lose Aki 20; next
        expect round=2 active=Ghoul order=Ghoul,Bo
        remove Ghoul
        expect round=2 active=Bo""",
    )


@rule("check")
def test_an_attack_hits_unless_an_evasion_matches_it(freeform):
    freeform(
        STARTED, "Ghoul attack Aki 9/9 1; Ghoul attack Aki hit=1 damage=2; Ghoul attack Aki damage=4\nexpect Aki hp=14"
    )


@rule("damage")
def test_armour_is_subtracted_and_hp_decides_who_stands(freeform):
    freeform(
        STARTED,
        """damage Ghoul 5; lose Ghoul 1
        expect Ghoul hp=6
        damage Ghoul 99
        expect Ghoul hp=0 condition=down
        heal Ghoul 1
        expect Ghoul condition=able""",
    )


def test_any_pool_and_status_can_be_kept(freeform):
    freeform(
        STARTED,
        """effect poison at=turn-end lose
        set Aki sanity=(-3) luck=7; status Aki +poison:1 +poison:2 +shaken~1
        next; next; next
        expect Aki hp=17 sanity=-3 luck=7 statuses=poison:3""",
    )


def test_there_is_no_rule_to_breach(freeform):
    freeform(
        STARTED,
        "lose Bo 20; set Bo mp=1\nBo attack Ghoul damage=3; Bo use Spell cost=99\nexpect active=Ghoul breaches=-",
    )


@rule("check")
def test_an_equal_total_hits_an_armour_class_and_modifiers_apply_to_it(freeform):
    freeform(
        "pc Aki 20 ac=18; foe Orc 9; effect shield ac=+2; start",
        """Orc attack Aki hit=17 damage=1; Orc attack Aki hit=18 damage=2
        status Aki +shield; Orc attack Aki hit=19 damage=4
        expect Aki hp=18
        Orc attack Aki hit=20 damage=8
        expect Aki hp=10
        Aki react Parry evade=+1
        expect Aki hp=18""",
    )


@rule("natural")
def test_a_natural_20_hits_and_a_natural_1_misses_only_with_the_option(freeform):
    freeform(
        "pc Aki 20 accuracy=1d20+19; pc Bo 20 accuracy=1d20; pc Cy 20 accuracy=1d100",
        "foe Orc 99 ac=15; foe Wall 99 ac=40",
        """Aki attack Orc hit=[1] damage=1; Bo attack Wall hit=[20] damage=1
        expect Orc hp=98
        option natural=20
        Aki attack Orc hit=[1] damage=1; Bo attack Wall hit=[20] damage=2
        Cy attack Wall hit=[20] damage=4; Bo attack Wall hit=20 damage=8
        expect Orc hp=98
        expect Wall hp=97""",
    )


@rule("barrier")
def test_a_barrier_absorbs_damage_and_only_the_highest_stays(freeform):
    freeform(
        STARTED,
        """status Aki +barrier:7 +barrier:5; damage Aki 4
        expect Aki hp=20 statuses=barrier:3
        lose Aki 5
        expect Aki hp=18 statuses=-""",
    )


@rule("critical-dice")
def test_a_critical_hit_rolls_its_damage_dice_twice_only_with_the_option(freeform):
    freeform(
        "option natural=20; pc Aki 20 accuracy=1d20 power=2d1+10; foe Orc 200",
        """Aki attack Orc hit=[20]
        expect Orc hp=188
        option critical-dice=on; Aki attack Orc hit=[19]
        expect Orc hp=176
        Aki attack Orc hit=[20]
        expect Orc hp=162
        Aki attack Orc hit=25:crit damage=+3d1; Aki attack Orc hit=[20] damage=5d1; Aki attack Orc hit=[20] damage=2
        expect Orc hp=130""",
    )
