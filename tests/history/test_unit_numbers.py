"""Within a battle, a unit's number is never reused, and no correction changes it."""

ROSTER = """
party: pc Aki 20
rat: foe Rat 5
foe Gob 10
"""


def test_dropping_a_join_renumbers_nobody_and_inserting_it_again_restores_its_number(table):
    table("freeform", ROSTER + """
        drop #$rat
        expect Gob number=12
        foe Orc 9
        expect Orc number=13
        insert #$party foe Rat 5
        expect Rat number=11
    """)  # fmt: skip


def test_an_inserted_unit_takes_a_number_that_no_later_unit_has(table):
    table("freeform", ROSTER + "insert #$party foe Orc 9\nexpect Orc number=13\nexpect Rat number=11")


def test_the_number_of_a_removed_unit_is_free_only_in_the_next_battle(table):
    table("freeform", ROSTER + """
        remove Gob
        foe Orc 9
        expect Orc number=13
        start; end; foe Imp 3
        expect Imp number=11
    """)  # fmt: skip


def test_a_join_that_is_amended_away_and_back_keeps_its_number(table):
    table("freeform", ROSTER + "amend #$rat note nothing\nfoe Orc 9\namend #$rat foe Rat 5\nexpect Rat number=11")


def test_a_number_that_a_dropped_end_had_displaced_comes_back(table):
    table("freeform", ROSTER + """
        begin: start
        over: end
        foe Imp 3
        drop #$over
        expect Imp number=13
        insert #$begin end
        expect Imp number=11
    """)  # fmt: skip
