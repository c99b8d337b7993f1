from combatlog.history.disputes import list_disputes

FIGHT = "pc Aki 20; foe Orc 50; start\ncut: lose Orc 5\n"


def get_disputes(fight):
    return [(dispute.action, dispute.branch, dispute.status) for dispute in list_disputes(fight.session.view)]


def test_a_dispute_outlives_its_dropped_action_and_can_be_withdrawn(table):
    fight = table("freeform", FIGHT + "dispute #$cut too much\ndrop #$cut\nsettle 1 withdrawn")
    assert get_disputes(fight) == [(2, "main", "withdrawn")]


def test_a_dispute_opened_on_a_what_if_goes_to_the_branch_of_its_action(table):
    fight = table("freeform", FIGHT + "whatif trial\nlose Orc 1\ndispute #$cut real\ndispute #3 imagined\nswitch main")
    assert get_disputes(fight) == [(2, "main", "open")]
    assert get_disputes(fight.run_script("keep trial")) == [(2, "main", "open"), (3, "main", "open")]


def test_keep_lists_the_actions_of_main_that_it_discards(table):
    fight = table("freeform", FIGHT + "lose Aki 1\nwhatif trial\namend #$cut lose Orc 6\nswitch main\nnote the bridge")
    discarded = fight.preview_line("keep trial").discarded
    assert [action.text for action in discarded] == ["lose Orc 5", "note the bridge"]
