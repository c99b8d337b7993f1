"""Rolled initiative, waiting, the turns of downed PCs, and turns that copies share."""

from combatlog.model.events import Rolled

HORDE = """
option shared-turns=on; effect wound at=turn-start lose; effect burn at=turn-end lose
pc Aki 20 initiative=9; foe Rat*30 9 initiative=5; pc Bo 20 initiative=1
"""


def get_initiative_rolls(fight):
    events = (event for action in fight.session.view.get_actions() for event in action.events)
    return [event for event in events if type(event) is Rolled and event.purpose == "initiative"]


def test_initiative_is_rolled_at_each_start_and_a_typed_roll_lasts_for_one_battle(table):
    fight = table("freeform", """
        pc Aki 20 initiative=1d4+10; pc Bo 20 initiative=3; foe Orc 9 initiative=8
        start Bo=19
        expect order=Bo,Aki,Orc
        set Aki initiative=1
        expect order=Bo,Orc,Aki
        end; foe Imp 9 initiative=8; start
        expect order=Aki,Imp,Bo
    """)  # fmt: skip
    assert [roll.unit for roll in get_initiative_rolls(fight)] == ["bo", "aki", "aki"]


def test_a_unit_that_joins_a_running_battle_rolls_at_once_and_leaves_the_open_turn_alone(table):
    script = "pc Aki 20 initiative=5; pc Bo 20; start\nfoe Orc 9 initiative=1d4+10\nexpect active=Aki order=Aki,Orc,Bo"
    table("freeform", script)


def test_typed_faces_get_the_initiative_modifier(table):
    table("freeform", "pc Aki 20 initiative=1d20+5; foe Orc 9 initiative=7; start Aki=[3]\nexpect order=Aki,Orc")


def test_a_waiting_unit_steps_back_in_and_no_turn_starts_twice(table):
    table("freeform", """
        pc Aki 10 initiative=20; pc Bo 10 initiative=15; foe Orc 10 initiative=10; effect wound at=turn-start lose
        status Aki,Orc +wound:1; start
        Aki wait
        Bo attack Orc damage=1; next
        Aki attack Orc damage=1
        expect active=Aki
        next
        expect order=Orc
        expect Aki hp=9 acted=true
        expect Orc hp=7
    """)  # fmt: skip


def test_a_downed_pc_keeps_its_turn_only_with_the_option(table):
    table("freeform", """
        pc Aki 10 initiative=3; pc Bo 10 initiative=2; foe Orc 10 initiative=1; start; lose Bo,Orc 10
        expect order=Aki
        option downed-turns=on
        next
        expect active=Bo order=Bo
    """)  # fmt: skip


def test_one_next_ends_the_turn_of_thirty_copies_and_runs_the_effects_of_each(table):
    table("freeform", HORDE + """
        start; status Rat7 +wound:1 +burn:2; next
        expect Rat7 hp=8
        Rat7 attack Aki damage=1; Rat30 attack Aki damage=1
        next
        expect order=Bo
        expect Rat7 hp=6 acted=true
    """)  # fmt: skip


def test_a_shared_turn_goes_on_when_its_first_copy_is_done_or_removed(table):
    table("freeform", HORDE + """
        start; status Rat7 +wound:1; next
        Rat1 done; remove Rat2
        expect active=Rat3
        expect Rat7 hp=8 acted=false
        next
        expect order=Bo
    """)  # fmt: skip


def test_copies_that_share_a_turn_roll_one_initiative(table):
    fight = table("freeform", "option shared-turns=on; pc Aki 9; foe Rat*30 5 initiative=1d20; start")
    assert len(get_initiative_rolls(fight)) == 1
    fight.run_script("undo\noption shared-turns=on; pc Aki 9 initiative=8; foe Rat*30 5 initiative=1d6; start Rat4=9")
    fight.run_script("next\nexpect order=Aki")


def test_a_next_still_ends_a_shared_turn_whose_first_copy_a_correction_has_downed(table):
    script = "start\ncut: lose Rat1 1\nnext\nRat2 attack Aki damage=1\nnext\namend #$cut lose Rat1 9\n"
    table("freeform", HORDE + script + "expect order=Bo void=-")
