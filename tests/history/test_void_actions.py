"""Which later commands a correction makes void, and what the report says of them."""

CAVE = """
pc Aki 20; pc Bo 20; foe Gob*2 10; start first=pc
cut: lose Gob1 1
"""
SKIRMISH = "pc Aki 20; foe Gob*2 10; start\ncut: lose Gob1 1\n"
KILL = "amend #$cut lose Gob1 10"


def get_report(fight, line):
    return fight.preview_line(line.replace("$cut", str(fight.action_numbers["cut"])))


def test_an_attack_on_a_newly_down_target_is_void_and_the_report_offers_another(table):
    fight = table("frontline", CAVE + "stab: Aki attack Gob1 12/3 4")
    (retarget,) = get_report(fight, KILL).retargets
    assert (retarget.action, retarget.downed, retarget.candidates) == (3, ["Gob1"], ["Gob2"])
    fight.run_script(f"{KILL}\nexpect void=$stab\namend #$stab Aki attack Gob2 12/3 4\nexpect void=-\nexpect Gob2 hp=6")


def test_an_attack_stands_while_one_of_its_targets_is_able(table):
    table("freeform", SKIRMISH + "Aki use Sweep Gob1,Gob2 damage=3\n" + KILL + """
        expect void=-
        expect Gob2 hp=7
    """)  # fmt: skip


def test_healing_a_newly_down_target_is_not_void(table):
    table("frontline", CAVE + "Bo use Mend Aki heal=5\namend #$cut lose Aki 20\nexpect void=-\nexpect Aki hp=5")


def test_an_attack_on_a_unit_that_was_down_when_it_was_typed_stands(table):
    table("frontline", CAVE + "lose Bo 20\nnext\nGob2 attack Bo 12/3 4\namend #$cut lose Gob1 2\nexpect void=-")


def test_a_waiver_makes_an_amended_action_take_effect_on_a_newly_down_unit(table):
    table("freeform", SKIRMISH + "stab: Aki attack Gob1 damage=4 +cursed\n" + KILL + """
        expect void=$stab
        amend #$stab Aki attack Gob1 damage=4 +cursed ! to be sure
        expect void=-
        expect Gob1 statuses=cursed
    """)  # fmt: skip


def test_a_void_part_of_a_line_is_marked_and_leaves_the_other_parts_their_dice(table):
    fight = table("freeform", "pc Aki 20; foe Gob*2 900; start\ncut: lose Gob1 1")
    fight.run_script("Aki attack Gob1 damage=9d20; Aki attack Gob2 damage=9d20")
    expected_hp = fight.battle.units["gob2"].hp
    assert [action.number for action in get_report(fight, "amend #$cut lose Gob1 900").partly_void] == [3]
    fight.run_script(f"amend #$cut lose Gob1 900\nexpect Gob2 hp={expected_hp}\nexpect void=-")
    assert fight.session.view.get_actions()[-1].void_parts == (0,)


def test_a_report_covers_an_earlier_battle_whose_result_changed(table):
    fight = table("frontline", CAVE + "lose Aki 1; end\nfoe Orc 9; start first=pc")
    changes = get_report(fight, "amend #$cut lose Gob1 4; lose Aki 2").changes
    assert [(each.battle, each.unit, each.before, each.after) for each in changes] == [
        (0, "Aki", 19, 17),
        (1, "Gob1", 9, 6),
    ]
