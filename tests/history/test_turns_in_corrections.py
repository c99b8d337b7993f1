"""Whose turn a recorded action falls in, and what a recorded `next` ends, once the past has changed."""

import pytest

FOUR = "pc Ran 40 initiative=9; foe Imp 10 initiative=5; pc Tor 40 initiative=2; foe Ogre 90 initiative=1\nstart\n"
TWO = "pc Ran 40 initiative=9; foe Ogre 90 initiative=1\nstart\n"
NO_CHANGE = "insert #1 effect unused at=round-end heal"
games = pytest.mark.parametrize("rules", ["loghorizon", "freeform"])


@pytest.mark.parametrize("second", ["amend #$blow Tor attack Ogre 12/3 6", "insert #$cut Tor use Aim timing=minor"])
def test_a_revived_unit_keeps_its_turn_when_the_turn_after_it_is_corrected(table, second):
    table("loghorizon", FOUR + f"""
        cut: Ran attack Imp 12/3 14
        blow: Tor attack Ogre 12/3 5
        amend #$cut Ran attack Imp 12/3 4
        {second}
        expect order=Tor,Imp,Ogre breaches=-
    """)  # fmt: skip


def test_a_cleanup_action_stays_in_cleanup_through_a_second_correction(table):
    table("loghorizon", FOUR + f"""
        cut: lose Ogre 90
        Ran done; Imp done; Tor done
        Ran use Mend timing=cleanup
        drop #$cut
        {NO_CHANGE}
        expect phase=cleanup breaches=-
    """)  # fmt: skip


@games
def test_the_last_unit_gets_its_void_turn_back(table, rules):
    table(rules, FOUR + """
        cut: lose Ogre 1
        Ran done; Imp done; Tor done
        note its eyes glow
        Ogre attack Ran 12/3 5
        next
        remember played
        amend #$cut lose Ogre 90
        amend #$cut lose Ogre 1
        expect same=played breaches=- void=-
    """)  # fmt: skip


@pytest.mark.parametrize("opening", ["", "Ran done\n"])
def test_an_initiative_action_is_in_time_though_the_turn_before_it_is_void(table, opening):
    table("loghorizon", FOUR + f"""
        set Ran initiative={9 if opening else 3}
        cut: lose Imp 1
        {opening}Imp attack Ran 12/3 5
        next
        Tor use Quicken timing=initiative
        amend #$cut lose Imp 10
        {NO_CHANGE}
        expect phase=initiative breaches=-
    """)  # fmt: skip


def test_the_next_after_an_action_that_is_given_to_another_unit_ends_that_unit_s_turn(table):
    table("loghorizon", FOUR + """
        slip: Imp attack Tor 12/3 4 => breach=loghorizon.turn-order
        next
        Imp attack Tor 12/3 4 => breach=loghorizon.turn-order
        next
        amend #$slip Ran attack Ogre 12/3 4
        expect order=Tor,Ogre breaches=-
    """)  # fmt: skip


def test_a_unit_that_was_named_by_mistake_in_another_s_turn_keeps_its_own(table):
    script = "Ran use Aim timing=minor\nslip: Imp attack Ogre 12/3 4\nnext\namend #$slip Ran attack Ogre 12/3 4\n"
    table("loghorizon", FOUR + script + "expect phase=initiative order=Imp,Tor,Ogre")


def test_the_next_after_an_inserted_turn_ends_it(table):
    script = "cut: Ran attack Ogre 12/3 4\nnext\ninsert #$cut Imp attack Ran 12/3 4\n"
    table("loghorizon", FOUR + script + "expect phase=initiative active=Tor")


def test_an_attack_amended_to_a_wait_keeps_the_unit_s_turn(table):
    script = "cut: Ran attack Ogre 12/3 4\nnext\nOgre attack Ran 12/3 4\namend #$cut Ran wait\n"
    table("loghorizon", TWO + script + "expect order=Ogre,Ran breaches=-")


def test_dropping_a_doubled_next_gives_the_last_unit_its_turn(table):
    script = "Ran attack Ogre 12/3 4\nnext\nslip: next\nOgre attack Ran 12/3 4 => breach=loghorizon.timing\n"
    table("loghorizon", TWO + script + "drop #$slip\nexpect phase=main active=Ogre breaches=-")


def test_inserting_the_next_that_opens_a_round_skips_no_round(table):
    table("loghorizon", TWO + """
        last: Ran done; Ogre done
        Ran attack Ogre 12/3 4 => breach=loghorizon.timing
        next
        Ogre attack Ran 12/3 4 => breach=loghorizon.turn-order
        insert #$last next
        expect round=2 active=Ogre breaches=-
    """)  # fmt: skip


@games
def test_a_next_for_a_unit_that_now_falls_before_its_turn_is_void(table, rules):
    script = "cut: lose Imp 1\nRan done\nImp use Howl\nlose Imp 10\nover: next\namend #$cut lose Imp 10\n"
    table(rules, FOUR + script + "expect active=Tor void=5,$over")


def test_in_freeform_dropping_a_doubled_next_moves_later_turns_back(table):
    table("freeform", FOUR + "next\nslip: next\nImp use Howl\nnext\ndrop #$slip\nexpect round=1 active=Tor")


def test_in_freeform_a_changed_order_ends_as_many_turns_as_before(table):
    table("freeform", FOUR + "next\n" * 4 + "insert #1 set Ogre initiative=20\nexpect round=2 active=Ogre")


def test_in_freeform_a_revived_unit_takes_its_turn_after_the_recorded_ones(table):
    script = "cut: lose Imp 10\nnext\nTor use Howl\ndrop #$cut\nexpect active=Tor\nTor done\nexpect order=Imp,Ogre"
    table("freeform", FOUR + script)


def test_in_freeform_a_unit_that_was_healed_in_time_for_its_turn_gets_no_second_one(table):
    script = "cut: lose Imp 10\nnext\nheal Imp 5\nnext\nImp use Howl\nnext\ndrop #$cut\nexpect round=1 order=Ogre"
    table("freeform", FOUR + script)


@games
def test_a_revived_unit_keeps_its_turn_through_later_corrections(table, rules):
    table(rules, FOUR + """
        imp: lose Imp 10
        tor: lose Tor 1
        Ran done
        Tor use Howl
        next
        Ogre use Howl
        drop #$imp
        amend #$tor lose Tor 40
        expect order=Ogre,Imp breaches=-
        drop #$tor
        expect order=Ogre,Imp breaches=- void=-
    """)  # fmt: skip


def test_in_freeform_a_revived_unit_passes_in_each_round_that_a_later_next_leaves(table):
    table("freeform", FOUR + "cut: lose Imp 10\n" + "next; " * 6 + "\ndrop #$cut\nexpect round=2 order=Imp")


def test_in_freeform_an_action_in_the_turn_of_a_unit_that_is_now_down_still_takes_effect(table):
    script = "cut: lose Imp 1\nnext\nRan attack Ogre damage=5\nnext\namend #$cut lose Imp 10\n"
    table("freeform", FOUR + script + "expect Ogre hp=85\nexpect active=Tor")


def test_a_next_that_passes_a_unit_stays_in_effect_when_that_pass_downs_it(table):
    table("loghorizon", TWO + f"status Ogre +decay:90\nRan done\nnext\n{NO_CHANGE}\nexpect phase=cleanup void=-")
