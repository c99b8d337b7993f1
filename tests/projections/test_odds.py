import icepool
import pytest

DUEL = """
pc Aki 20 strength=3 agility=2 intellect=1 power=2d6+3
foe Ogre*2 9 armor=2 agility=2 intellect=2
start first=pc
"""
PAIR = icepool.d6.pool(2).expand()


def is_hit(attack, defence):
    if attack == (1, 1) or defence == (1, 1):
        return attack != (1, 1)
    return defence != (6, 6) and (attack == (6, 6) or sum(attack) + 5 > sum(defence) + 4)


def build_damage_distribution(dice):
    return icepool.map(is_hit, PAIR, PAIR, star=False).if_else((dice - 2).clip(0, None), 0)


def test_the_odds_of_an_attack_are_exact(table):
    result = table("frontline", DUEL).run_query("odds Aki attack Ogre1")
    (target,), expected = result["targets"], build_damage_distribution(2 @ icepool.d6 + 3)
    assert result["exact"]
    assert target["hit"] == pytest.approx(float(expected.probability(">", 0)))
    assert target["down"] == pytest.approx(float(expected.probability(">=", 9)))
    assert target["damage"] == pytest.approx({str(n): float(expected.probability(n)) for n in expected.outcomes()})


def test_each_of_several_targets_has_the_odds_that_it_would_have_alone(table):
    fight = table("frontline", DUEL)
    (alone,) = fight.run_query("odds 1>11")["targets"]
    for target in fight.run_query("odds 1>11,12")["targets"]:
        assert target["damage"] == pytest.approx(alone["damage"])


def test_too_many_outcomes_are_sampled_to_within_the_stated_margin(table):
    result = table("frontline", DUEL + "set Ogre1 hp=100").run_query("odds Aki attack Ogre1 damage=10d20")
    expected = build_damage_distribution(10 @ icepool.d20).probability(">=", 100)
    assert not result["exact"]
    assert result["targets"][0]["down"] == pytest.approx(float(expected), abs=result["margin"])


def test_log_horizon_odds_count_criticals_and_fixed_defences(table):
    fight = table("loghorizon", "pc Ran 40 accuracy=3d6+2 attack=10\nfoe Rat 20 evasion=19\nstart")
    expected = icepool.d6.pool(3).expand().map(lambda faces: faces.count(6) > 1 or sum(faces) > 17, star=False)
    assert fight.run_query("odds Ran attack Rat")["targets"][0]["hit"] == pytest.approx(
        float(expected.probability(True))
    )


def test_odds_record_nothing_and_refuse_a_roll_that_the_sheet_cannot_make(table):
    fight = table("frontline", DUEL)
    receipt = fight.run_query("receipt")
    fight.run_query("odds 1>11")
    assert "hit" in fight.send_line("odds Ogre1 attack Aki")["error"]
    assert fight.run_query("receipt") == receipt


def test_the_odds_count_the_extra_dice_of_a_critical(table):
    fight = table("freeform", "option natural=20 critical-dice=on\npc Aki 9; foe Orc 99 ac=11; start")
    (target,) = fight.run_query("odds Aki attack Orc hit=1d20 damage=1d6")["targets"]
    assert target["mean"] == pytest.approx(9 / 20 * 3.5 + 1 / 20 * 7)
