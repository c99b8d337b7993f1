"""`simulate` against exact values. The duels are solved here from the rule pages, with no code of the product."""

from functools import cache
from itertools import product

import pytest

TWO_DICE = list(product(range(1, 7), repeat=2))
PLAYOUT_COUNT = 1200


def compute_opposed_hit_chance(attack_bonus, defence_bonus):
    """Return the chance that 2d6 beats 2d6, where double 1 always fails and double 6 always succeeds."""

    def is_hit(attack, defence):
        if attack == (1, 1) or defence == (1, 1):
            return attack != (1, 1)
        if attack == (6, 6) or defence == (6, 6):
            return defence != (6, 6)
        return sum(attack) + attack_bonus > sum(defence) + defence_bonus

    return sum(is_hit(attack, defence) for attack in TWO_DICE for defence in TWO_DICE) / 36**2


def build_damage_chances(hit_chance, amounts):
    """Return {damage: chance} for an attack that deals each of `amounts` equally often on a hit."""
    chances = {0: 1 - hit_chance}
    for amount in amounts:
        chances[max(amount, 0)] = chances.get(max(amount, 0), 0) + hit_chance / len(amounts)
    return chances


def solve_duel(first, second):
    """Return the first mover's win chance and the mean round count. A side is (HP, its damage chances)."""

    @cache
    def solve_from(first_hp, second_hp):
        win, rounds = 0, 1
        for (dealt, dealt_chance), (taken, taken_chance) in product(first[1].items(), second[1].items()):
            chance = dealt_chance * taken_chance
            if dealt >= second_hp:
                win += chance
            elif taken < first_hp and (dealt or taken):
                later_win, later_rounds = solve_from(first_hp - taken, second_hp - dealt)
                win, rounds = win + chance * later_win, rounds + chance * later_rounds
        progress_chance = 1 - first[1][0] * second[1][0]
        return win / progress_chance, rounds / progress_chance

    return solve_from(first[0], second[0])


def assert_agreement(fight, win, rounds=None):
    """A 95% margin is missed by one seed in 20, so a miss is tried once more with another seed."""
    result = fight.run_query(f"simulate {PLAYOUT_COUNT}")
    if abs(result["win"] - win) > result["margin"]:
        result = fight.run_query(f"simulate {PLAYOUT_COUNT} seed=1")
    assert 0.2 < win < 0.8 and abs(result["win"] - win) <= result["margin"] < 0.03
    assert rounds is None or result["rounds"] == pytest.approx(rounds, rel=0.05)
    assert [unit["down"] for unit in result["units"]] == pytest.approx([1 - result["win"], result["win"]], abs=1e-3)


FREEFORM_DUEL = """
    pc Aki 12 initiative=2 accuracy=1d20+3 ac=14 power=1d8 armor=1
    foe Orc 14 initiative=1 accuracy=1d20+4 ac=12 power=1d6+1
    start
"""
AKI, ORC = build_damage_chances(12 / 20, range(1, 9)), build_damage_chances(11 / 20, range(1, 7))


def test_a_freeform_duel_agrees_with_its_exact_solution(table):
    assert_agreement(table("freeform", FREEFORM_DUEL), *solve_duel((12, AKI), (14, ORC)))


def test_a_freeform_unit_that_has_attacked_in_the_open_turn_does_not_attack_again(table):
    fight = table("freeform", FREEFORM_DUEL + "Aki attack Orc hit=20 damage=1")
    assert_agreement(fight, 1 - solve_duel((13, ORC), (12, AKI))[0])


def test_a_status_with_a_modifier_changes_the_duel_as_it_changes_play(table):
    fight = table("freeform", FREEFORM_DUEL + "effect ward armor=+2; status Orc +ward")
    assert_agreement(fight, *solve_duel((12, build_damage_chances(12 / 20, range(-1, 7))), (14, ORC)))


FRONTLINE_DUEL = """
    pc Aki 10 strength=3 agility=2 intellect=1 spirit=1 power=1d6+2 armor=1
    foe Orc 12 strength=3 agility=1 intellect=1 spirit=1 power=1d6+3 armor=1
"""
FRONTLINE_AKI = (10, build_damage_chances(compute_opposed_hit_chance(5, 2), range(2, 8)))
FRONTLINE_ORC = (12, build_damage_chances(compute_opposed_hit_chance(4, 3), range(3, 9)))


def test_a_frontline_duel_agrees_with_its_exact_solution(table):
    fight = table("frontline", FRONTLINE_DUEL + "start first=pc")
    assert_agreement(fight, *solve_duel(FRONTLINE_AKI, FRONTLINE_ORC))


def test_before_the_start_the_first_strike_is_rolled_in_each_playout(table):
    first_chance = sum(sum(pc) + 3 >= sum(foe) + 2 for pc in TWO_DICE for foe in TWO_DICE) / 36**2
    as_first, as_second = solve_duel(FRONTLINE_AKI, FRONTLINE_ORC)[0], 1 - solve_duel(FRONTLINE_ORC, FRONTLINE_AKI)[0]
    fight = table("frontline", FRONTLINE_DUEL)
    assert_agreement(fight, first_chance * as_first + (1 - first_chance) * as_second)


def test_a_log_horizon_duel_agrees_with_its_exact_solution(table):
    script = """
        pc Aki 20 initiative=5 accuracy=2d6+3 evasion=2d6+2 attack=6 pdef=2
        foe Orc 24 initiative=3 accuracy=2d6+3 evasion=2d6+1 attack=5 pdef=1 multiplier=2
        start
    """
    aki = build_damage_chances(compute_opposed_hit_chance(3, 1), range(6, 12))
    orc = build_damage_chances(compute_opposed_hit_chance(3, 2), range(4, 10))
    assert_agreement(table("loghorizon", script), *solve_duel((20, aki), (24, orc)))
