import pytest

from combatlog.errors import MissingRoll
from combatlog.model.commands import Roll
from combatlog.model.events import Rolled
from combatlog.parser.requests import Drop, SuppliedRoll

CAVE = """
pc Aki 20 armor=2
pc Bo 14
foe Goblin*2 10
start first=pc
"""


def get_rolls(fight):
    actions = fight.session.view.get_actions()
    return {action.number: [event.faces for event in action.events if isinstance(event, Rolled)] for action in actions}


def test_dropping_action_5_of_20_keeps_the_rest_with_their_dice(table):
    fight = table("freeform", "pc Aki 9999\n" + "lose Aki 6d20\n" * 19)
    before = get_rolls(fight)
    fight.run_script("drop #5")
    lost = before.pop(5)
    assert get_rolls(fight) == before
    assert fight.battle.units["aki"].hp == 9999 - sum(sum(each[0]) for each in before.values() if each)
    assert lost not in before.values()


def test_an_inserted_roll_takes_no_later_action_s_dice(table):
    fight = table("freeform", "pc Aki 9999\nlose Aki 9d20\nlose Aki 9d20")
    before = get_rolls(fight)
    after = get_rolls(fight.run_script("insert #1 lose Aki 9d20"))
    assert after.pop(4) not in before.values() and after == before


def test_an_amended_attack_keeps_its_dice_on_another_target(table):
    fight = table("frontline", CAVE + "Aki attack Goblin1 20/1 9d20")
    before = get_rolls(fight)
    assert get_rolls(fight.run_script("amend #5 Aki attack Goblin2 20/1 9d20")) == before


def test_the_report_names_a_later_set_that_hides_the_fix(table):
    fight = table("frontline", CAVE + "lose Aki 5\nset Aki hp=9\nlose Aki 1")
    report = fight.run_query("amend #5 lose Aki 2")
    assert report["overwrites"] == [{"unit": "Aki", "pool": "hp", "action": 6}]
    assert report["changes"] == []


@pytest.mark.parametrize("rules", ["loghorizon", "freeform"])
def test_the_report_names_who_now_has_a_turn_unplayed(table, rules):
    script = (
        "pc Ran 40 initiative=9; foe Imp 10 initiative=5; foe Ogre 90 initiative=1\nstart\nRan attack Imp 12/3 14\n"
    )
    fight = table(rules, script + "next\nOgre attack Ran 12/3 5\nnext\nnext")
    report = fight.run_query("amend #3 Ran attack Imp 12/3 4")
    assert [(each["unit"], each["round"]) for each in report["passes"]] == [("Imp", 1)]
    fight.run_script("expect void=- breaches=-\nexpect Ran hp=35")


def test_a_revived_unit_passes_its_team_s_turn_and_the_report_says_so(table):
    fight = table("frontline", CAVE + "Aki attack Goblin1 12/3 10\nnext\nGoblin2 done\nnext")
    assert fight.run_query("amend #5 Aki attack Goblin1 12/3 1")["passes"] == [
        {"unit": "Goblin1", "round": 1, "action": 8}
    ]


def test_a_correction_that_cannot_be_made_names_the_action_and_changes_nothing(table):
    fight = table("frontline", CAVE + "next")
    receipt = fight.run_query("receipt")
    assert "#5 (next)" in fight.send_line("drop #4")["error"]
    assert fight.run_query("receipt") == receipt


def test_a_roll_that_a_later_action_now_needs_can_be_supplied(table):
    fight = table("frontline", CAVE + "lose Goblin1 10\nAki attack Goblin1 hit=9 damage=3 ! a last blow")
    with pytest.raises(MissingRoll, match=r"#6.*evade") as missing:
        fight.session.execute_line("drop #5")
    supplied = SuppliedRoll(missing.value.action, missing.value.unit, missing.value.purpose, Roll(4))
    fight.session.execute_request(Drop(5, rolls=(supplied,)))
    fight.run_script("expect Goblin1 hp=7")


def test_an_amended_sheet_reaches_every_later_attack(table):
    script = "next\nGoblin1 attack Aki 9/1 7\namend #1 pc Akira 20 armor=5\nexpect Akira hp=18\nexpect void=-"
    table("frontline", CAVE + script)


def test_an_action_whose_target_is_gone_is_void_until_the_target_is_back(table):
    fight = table("frontline", CAVE + "Aki attack Goblin2 9/1 7\namend #3 foe Goblin1 10\nexpect void=5")
    assert fight.run_query("amend #3 foe Goblin*2 10")["restored"] == [5]
    fight.run_script("expect Goblin2 hp=3")


def test_a_correction_reaches_across_battles(table):
    script = "lose Aki 5\nend\nfoe Rat 3\nstart first=pc\nlose Aki 1\namend #5 lose Aki 9\nexpect Aki hp=10"
    table("frontline", CAVE + script)


def test_strict_play_refuses_an_amend_that_is_itself_a_breach(table):
    table("frontline", CAVE + "lose Aki 1\noption strict=on\namend #5 Goblin1 attack Aki 9/1 3 => refused")


def test_a_waive_is_one_undo_step_and_needs_a_breach(table):
    table("frontline", CAVE + """
        waive #4 => refused
        Goblin1 attack Aki 9/1 3 => breach=frontline.team-turn
        waive #5 haste => waived=frontline.team-turn
        undo => breach=frontline.team-turn
        expect breaches=frontline.team-turn
    """)  # fmt: skip


def test_a_preview_writes_nothing_and_says_when_it_would_show_new_dice(table):
    fight = table("frontline", CAVE + "lose Aki 2d6")
    receipt = fight.run_query("receipt")
    assert not fight.preview_line("amend #5 lose Bo 2d6").fresh_dice
    assert fight.preview_line("insert #4 lose Bo 2d6").fresh_dice
    assert fight.run_query("receipt") == receipt


def test_units_of_an_amended_line_of_joins_keep_their_later_actions(table):
    table("frontline", """
        pc Aki 20; foe Rat 5; foe Ogre 30
        bite: lose Rat 1
        lose Ogre 2
        lose Aki 1
        amend #1 pc Akira 20; foe Ogre 30; lose Akira 3
        expect Ogre hp=28
        expect Akira hp=16
        expect void=$bite
    """)  # fmt: skip


@pytest.mark.parametrize("name", ["Aki", "Akira"])
def test_a_correction_knows_a_renamed_unit_by_either_name(table, name):
    table("frontline", CAVE + f"lose Aki 1\nrename Aki Akira\namend #5 lose {name} 4\nexpect Akira hp=16")
