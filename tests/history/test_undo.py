from combatlog.model.events import Rolled

DUEL = """
pc Aki 900
foe Ogre*2 900
start first=pc
"""


def get_faces(fight):
    return [event.faces for event in fight.session.view.get_actions()[-1].events if isinstance(event, Rolled)]


def test_undo_says_what_it_reversed(table):
    fight = table("frontline", DUEL + "damage Aki 7")
    assert fight.render_line("undo") == "Undid #4 damage Aki 7\n  Aki HP 893 → 900\n"
    assert fight.render_line("redo") == "Redid #4 damage Aki 7\n  Aki HP 900 → 893\n"


def test_undo_crosses_battles_and_restarts(table):
    fight = table("frontline", DUEL + "damage Aki 7\nremember first\nend\nfoe Rat 3\nstart first=foe")
    fight.reopen_log()
    fight.run_script("undo 3\nexpect same=first")
    fight.reopen_log()
    fight.run_script("redo 3\nexpect battle=2 side=foe")


def test_undoing_more_than_there_is_undoes_nothing(table):
    table("frontline", DUEL + "undo 4 => refused\nexpect round=1\nundo 3\nexpect units=-\nundo => refused")


def test_an_undone_number_is_not_used_again(table):
    fight = table("frontline", DUEL + "undo")
    assert fight.send_line("start first=foe")["action"] == 4


def test_a_retry_gets_the_same_faces_whatever_the_target_or_skill(table):
    fight = table("frontline", DUEL + "Aki attack Ogre1 hit=20 evade=1 damage=12d20")
    first = get_faces(fight)
    fight.run_script("undo\nroll 3d6\nAki use Blast Ogre2 hit=20 evade=1 damage=12d20")
    assert get_faces(fight) == first


def test_a_second_roll_gets_other_faces(table):
    fight = table("frontline", DUEL + "roll 12d20")
    first = get_faces(fight)
    assert get_faces(fight.run_script("roll 12d20")) != first


def test_a_what_if_never_shows_the_dice_of_the_real_future(table):
    fight = table("frontline", DUEL + "whatif peek\nroll 12d20")
    peeked = get_faces(fight)
    assert get_faces(fight.run_script("switch main\nroll 12d20")) != peeked


def test_a_what_if_is_undone_only_back_to_its_fork(table):
    table("frontline", DUEL + "whatif try\nlose Aki 1\nundo\nundo => refused\nexpect round=1")


def test_a_what_if_leaves_the_real_log_and_audit_alone(table):
    fight = table("frontline", DUEL)
    real = [fight.run_query(query) for query in ("state", "log", "audit")]
    fight.run_script("whatif try\nOgre1 attack Aki 9/1 3d6 => breach=frontline.team-turn\nswitch main")
    assert [fight.run_query(query) for query in ("state", "log", "audit")] == real


def test_a_branch_name_is_taken_once_in_any_case(table):
    table(
        "frontline",
        DUEL + "whatif Flee\nwhatif flee => refused\nwhatif MAIN => refused\nswitch FLEE\nkeep main => refused",
    )


def test_branches_are_drawn_as_a_tree(table):
    fight = table("frontline", DUEL + "whatif a\nlose Aki 1\nwhatif b\nswitch main\nwhatif c #2")
    assert fight.render_line("branches") == (
        "main to #3\n├─ a from #3 to #4\n│  └─ b from #4 to #4\n└─ c from #2 to #2 ← you are here\n"
    )


def test_diff_shows_where_the_lines_part_and_what_differs(table):
    fight = table("frontline", DUEL + "whatif try\nOgre1 attack Aki 9/1 900 => breach=frontline.team-turn")
    diff = fight.run_query("diff try")
    assert diff["parted_after"] == 3
    assert {"unit": "Aki", "what": "hp", "before": 900, "after": 0} in diff["changes"]
    assert [line["standing"] for line in diff["lines"]] == [["Aki", "Ogre1", "Ogre2"], ["Ogre1", "Ogre2"]]
    assert [[each["rule"] for each in line["findings"]] for line in diff["lines"]] == [[], ["frontline.team-turn"]]


def test_history_keeps_what_was_undone_amended_and_dropped(table):
    fight = table("frontline", DUEL + "lose Aki 1\nundo\nlose Aki 2\namend #5 lose Aki 3\ndrop #5")
    assert [(step["text"], step["fate"]) for step in fight.run_query("history")["steps"][4:]] == [
        ("#4 lose Aki 1", "undone"),
        ("undo", ""),
        ("#5 lose Aki 2", "amended"),
        ("amend #5 lose Aki 3", "dropped"),
        ("drop #5", ""),
    ]
