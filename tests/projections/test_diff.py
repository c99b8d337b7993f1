from projections import branch_diff

CAMPAIGN = """
pc Aki 20; foe Orc 30; start first=pc
Aki attack Orc 12/3 5
end
foe Imp 9; start first=pc
whatif harder
amend #2 Aki attack Orc 12/3 8
switch main
Imp attack Aki 12/3 1 => breach=frontline.team-turn
end
foe Rat 3; start first=pc
"""


def test_a_diff_covers_an_earlier_battle_whose_units_have_left(table):
    changes = table("frontline", CAMPAIGN).run_query("diff harder")["changes"]
    assert [
        (each["battle"], each["unit"], each["before"], each["after"]) for each in changes if each.get("battle")
    ] == [(1, "Orc", 25, 22)]


def test_the_audit_gives_a_diff_the_same_findings_as_validation(table, monkeypatch):
    fight = table("frontline", CAMPAIGN)
    validated = fight.run_query("diff harder")
    monkeypatch.setattr(branch_diff, "MIN_AUDITED_ACTIONS", 0)
    assert fight.run_query("diff harder") == validated
    assert [finding["action"] for finding in validated["lines"][0]["findings"]] == [5]
