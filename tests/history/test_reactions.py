HIT = """
pc Aki 10 mp=3
pc Bo 20 mp=3
foe Ogre 50
start first=foe
blow: Ogre attack Aki hit=9 evade=8 damage=12
"""


def test_a_late_reduction_takes_back_a_down_and_its_life_point(table):
    table("frontline", HIT + "expect Aki lp=2\nBo react Ward Aki reduce=5 cost=2\nexpect Aki hp=3 lp=3 condition=able")


def test_one_undo_takes_a_reaction_off_with_its_cost(table):
    table("frontline", HIT + "remember hit\nBo react Ward Aki reduce=5 cost=2\nundo\nexpect same=hit")


def test_a_reaction_can_be_amended_and_dropped(table):
    script = "ward: Bo react Ward Aki reduce=5\namend #$ward Bo react Ward Aki reduce=9\nexpect Aki hp=7\n"
    table("frontline", HIT + script + "drop #$ward\nexpect Aki hp=0")


def test_a_reaction_can_answer_an_old_attack(table):
    table(
        "frontline",
        HIT + "next\nBo attack Ogre 9/1 5\nAki react Parry #$blow evade=+1\nexpect Aki hp=10\nexpect Ogre hp=45",
    )


def test_a_reaction_is_void_while_its_attack_is_gone_or_aimed_elsewhere(table):
    table("frontline", HIT + """
        ward: Bo react Ward Aki reduce=5 cost=2
        amend #$blow Ogre attack Bo hit=9 evade=8 damage=12
        expect void=$ward
        expect Bo hp=8 mp=3
        amend #$blow Ogre attack Aki hit=9 evade=8 damage=6
        expect Aki hp=9
        drop #$blow
        expect void=$ward
        expect Bo mp=3
    """)  # fmt: skip


def test_nothing_is_inserted_between_an_attack_and_its_reactions(table):
    fight = table("frontline", HIT + "Bo react Ward Aki reduce=5\ninsert #$blow heal Aki 1\nexpect Aki hp=4")
    assert [action["action"] for action in fight.run_query("log")["actions"]][-3:] == [5, 6, 7]


def test_a_reaction_with_nothing_to_answer_is_refused(table):
    table(
        "frontline",
        HIT + "Aki cover Bo => refused\nAki cover Bo #2 => refused\nend\nfoe Rat 1\nBo cover Aki => refused",
    )


def test_a_reroll_is_an_action_of_its_own_with_a_reason(table):
    fight = table(
        "frontline", HIT + "reroll #$blow hit=3 => refused\nreroll #$blow hit=3 the die was cocked\nexpect Aki hp=10"
    )
    assert "GM rerolls: the die was cocked" in fight.render_line("log")
    assert [(each["roll"]["total"], each["by"]) for each in fight.run_query("audit")["thrown_away"]] == [(9, "reroll")]


def test_a_reaction_answers_the_latest_attack_and_not_the_healing_or_loss_typed_since(table):
    script = "next\nBo use Mend Aki heal=2\nlose Aki 1\nBo react Ward Aki reduce=5\nexpect Aki hp=4 lp=3"
    table("frontline", HIT + script)


def test_a_reaction_can_answer_damage_that_the_gm_dealt(table):
    table("frontline", HIT + "damage Bo 9\nBo react Ward reduce=5\nexpect Bo hp=16")


def test_a_reaction_reaches_an_earlier_round_only_by_number(table):
    table("frontline", HIT + "next\nnext\nBo react Ward Aki reduce=5 => refused\nBo react Ward Aki reduce=5 #$blow")


def test_a_reaction_may_name_the_attacker(table):
    script = "foe Imp*2 9\nImp1 attack Bo 9/1 8\nImp2 attack Bo 9/1 3\nBo react Brace Imp1 reduce=5\nexpect Bo hp=14"
    table("frontline", HIT + script)


def test_an_action_becomes_a_reaction_only_to_the_action_that_it_follows(table):
    table("frontline", HIT + """
        near: note one
        far: note two
        amend #$far Bo react Ward Aki reduce=5 => refused
        amend #$near Bo react Ward Aki reduce=5
        expect Aki hp=3
    """)  # fmt: skip


def test_a_sheet_s_reaction_skips_later_actions_that_its_skill_does_not_fit(table, tmp_path):
    skill = '{ name = "Brace", timing = "before-damage", target = "self", reduce = "3" }'
    (sheet := tmp_path / "mei.toml").write_text(f'[[pc]]\nname = "Mei"\nhp = 20\nskill = [{skill}]')
    table("frontline", f"""
        load "{sheet}"; foe Imp*2 9; start first=foe
        Mei react Brace => refused
        Imp1 attack Mei hit=9 evade=1 damage=8
        Imp2 attack Mei hit=1 evade=9 damage=8
        Mei react Brace
        expect Mei hp=15
    """)  # fmt: skip


def test_an_action_that_is_amended_to_a_reaction_and_back_keeps_its_dice(table):
    table("frontline", HIT + """
        slip: damage Ogre 9d4
        note later
        remember rolled
        amend #$slip Bo react Ward Aki reduce=5
        amend #$slip damage Ogre 9d4
        expect same=rolled
    """)  # fmt: skip
