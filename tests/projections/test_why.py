OGRE = """
pc Tor 50 pdef=8 initiative=4 evasion=2d6+1
pc Mei 30 initiative=3
foe Ogre 90 initiative=7 multiplier=2
start
set Tor hate=4
status Tor +cancel:3 +barrier:12 +pursuit:10
Ogre attack Tor hit=12 evade=[3,4] damage=20
"""


def test_why_an_action_gives_each_figure_with_its_rule(table):
    assert table("loghorizon", OGRE).render_line("why #7").splitlines()[1:-1] == [
        "  Ogre hit: 12 (typed)",
        "  Tor evade: 7 [3,4] + 1 modifier = 8 (typed)",
        "  Ogre hits Tor (12 vs 8)  [loghorizon.opposed]",
        "  Ogre damage: 20 (typed)",
        "  Tor takes 20 − 8 pdef − 3 cancel − 9 barrier = 0, 50 → 50"
        "  [loghorizon.damage, loghorizon.cancel, loghorizon.barrier]",
        "  Tor barrier 12 → barrier 3  [loghorizon.barrier]",
        "  hate-damage: Tor takes 8 − 3 barrier = 5, 50 → 45  [loghorizon.hate-damage, loghorizon.barrier]",
        "  Tor loses barrier 3  [loghorizon.barrier]",
        "  pursuit: Tor takes 10, 45 → 35  [loghorizon.pursuit]",
        "  Tor loses pursuit 10  [loghorizon.pursuit]",
        "  Tor hate 4 → 3  [loghorizon.hate-drop]",
    ]


def test_why_a_pool_lists_each_change_with_its_action_and_rule(table):
    (trace,) = table("loghorizon", OGRE).run_query("why Tor ヘイト")["traces"]
    assert [(c["action"], c["change"], c["rule"]) for c in trace["causes"]] == [
        (5, 4, ""),
        (7, -1, "loghorizon.hate-drop"),
    ]


def test_why_a_status_works_after_it_has_gone(table):
    (trace,) = table("loghorizon", OGRE).run_query("why Tor barrier")["traces"]
    assert [cause["action"] for cause in trace["causes"]] == [6, 7, 7]


def test_why_order_gives_each_entry_its_rule(table):
    fight = table("loghorizon", OGRE + "Tor wait")
    entries = fight.run_query("why order")["places"]
    assert [(each["name"], each["rule"]) for each in entries] == [
        ("Mei", "loghorizon.turn-order"),
        ("Tor", "loghorizon.standby"),
    ]


def test_why_traces_through_earlier_battles(table):
    (trace,) = table("loghorizon", OGRE + "end\nfoe Rat 3\nheal Tor 2").run_query("why Tor hp")["traces"]
    assert [(cause["battle"], cause["change"]) for cause in trace["causes"]] == [(1, 0), (1, -5), (1, -10), (2, 2)]
    assert (trace["start"], trace["value"], trace["first_battle"]) == (50, 37, None)


def test_a_long_trace_starts_at_a_battle_and_still_adds_up(table):
    battle = "foe Rat 3; start\n" + "lose Aki 1\n" * 20 + "end\n"
    (trace,) = table("freeform", "pc Aki 99\n" + battle * 4).run_query("why Aki hp")["traces"]
    assert (trace["first_battle"], trace["start"], len(trace["causes"]), trace["value"]) == (3, 59, 40, 19)


def test_why_ignores_an_earlier_unit_of_the_same_name(table):
    fight = table("freeform", "foe Rat 9; start\nlose Rat 4\nend\nfoe Rat 7; lose Rat 1")
    (trace,) = fight.run_query("why Rat hp")["traces"]
    assert (trace["start"], [cause["change"] for cause in trace["causes"]]) == (7, [-1])


def test_why_names_the_near_match_of_a_misspelt_pool(table):
    assert "Did you mean hate?" in table("loghorizon", OGRE).send_line("why Tor hat")["error"]


def test_why_gives_the_rulings_on_the_way(table):
    fight = table(
        "loghorizon", OGRE + "Ogre attack Mei 9/1 3 ! enraged\ndispute #8 twice?\nsettle 1 rejected it is a boss"
    )
    assert fight.run_query("why Mei hp")["traces"][0]["causes"][0]["rulings"] == [
        "waived: enraged",
        "dispute 1 rejected: it is a boss",
    ]
