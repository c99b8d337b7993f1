DUEL = """
pc Aki 20; pc Bo 20; foe Ogre 900
begin: start first=foe
blow: Ogre attack Aki hit=12 evade=3 damage=9
ward: Bo react Ward Aki reduce=1d4
mend: heal Aki 15
"""


def get_numbers(fight):
    return [action.number for action in fight.session.view.get_actions()]


def test_an_action_moves_with_its_dice_and_reactions_and_can_move_back(table):
    fight = table("frontline", DUEL + "expect Aki hp=20\nremember healed")
    hurt = fight.session.view.at_action(4).battle.units["aki"].hp
    fight.run_script(f"reorder #$blow #$mend\nexpect Aki hp={hurt}\nexpect void=-")
    assert get_numbers(fight) == [1, 2, 5, 3, 4]
    fight.run_script("reorder #$blow #$begin\nexpect same=healed")
    assert get_numbers(fight) == [1, 2, 3, 4, 5]


def test_a_move_that_changes_nothing_or_detaches_a_reaction_is_refused(table):
    table("frontline", DUEL + """
        reorder #$ward #$mend => refused
        reorder #$blow #$blow => refused
        reorder #$blow #$ward => refused
        reorder #$mend #$blow => refused
    """)  # fmt: skip


def test_dropping_an_attack_and_inserting_it_again_restores_its_reactions_and_dice(table):
    table("frontline", DUEL + """
        drop #$mend
        note later
        remember played
        drop #$blow
        expect void=$ward
        insert #$begin Ogre attack Aki hit=12 evade=3 damage=9
        expect same=played void=-
    """)  # fmt: skip
