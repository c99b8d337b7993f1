import pytest

from combatlog.errors import Refused
from projections.disputes import list_player_disputes
from projections.evidence import build_action_evidence, build_evidence

SPEAR = """
note the shaman lies
pc Aki 20; pc Bo 20
foe Goblin 9; foe Shaman 12 at=back armor=1; foe Lurker 5 secret
start first=pc
Bo attack Shaman 12/3 2 ! a whip => waived=frontline.melee-reach
Aki attack Shaman hit=[4,5]+1 evade=[1,2]+0 damage=4 => breach=frontline.melee-reach
amend #6 Aki attack Shaman hit=[4,5]+1 evade=[1,2]+0 damage=6 => breach=frontline.melee-reach
dispute #6 too far
"""


def test_the_gms_evidence_holds_the_line_the_secrets_the_precedent_and_the_correction(table):
    evidence = build_evidence(table("frontline", SPEAR).session.view, 1, for_gm=True)
    assert evidence.declared.endswith("damage=6") and evidence.dispute.text == "too far"
    assert [(unit.name, unit.pools["hp"]) for unit in evidence.before.units[-2:]] == [("Shaman", 11), ("Lurker", 5)]
    assert [(each.action, each.ruling, each.text) for each in evidence.precedents] == [(5, "waived", "a whip")]
    assert [step.fate for step in evidence.history] == ["amended", ""]


def test_the_players_evidence_has_their_numbers_and_that_actions_dice_and_sums(table):
    evidence = build_evidence(table("frontline", SPEAR).session.view, 1)
    assert (evidence.action, evidence.dispute.action, evidence.amended) == (5, 5, True)
    assert [sentence.partition("  [")[0] for sentence in evidence.workings] == [
        "Aki hit: 9 [4,5] + 1 modifier = 10 (typed)",
        "Shaman evade: 3 [1,2] (typed)",
        "Aki hits Shaman (10 vs 3)",
        "Aki damage: 6 (typed)",
        "Shaman takes 6 − 1 armour = 5",
        "Shaman looks bloodied",
    ]
    assert [(unit.name, unit.pools.get("hp")) for unit in evidence.before.units[1:]] == [
        ("Bo", 20),
        ("Goblin", None),
        ("Shaman", None),
    ]
    assert [(each.action, each.rule) for each in evidence.findings] == [(5, "frontline.melee-reach")]
    assert [(each.action, each.ruling) for each in evidence.precedents] == [(4, "waived")]
    assert {"frontline.melee-reach", "frontline.damage"} <= {citation.rule for citation in evidence.rules}


def test_the_players_evidence_has_no_typed_text_and_fits_a_chat_message(table):
    fight = table("frontline", SPEAR + "settle 1 rejected long spear")
    page, data = fight.render_line("evidence 1"), str(fight.run_query("evidence 1"))
    for typed in ("lies", "whip", "too far", "long spear", "damage=", "Lurker"):
        assert typed not in page + data
    assert len(page) <= 2000


def test_evidence_gives_away_no_foes_hp_and_nothing_of_a_secret_unit(table):
    def build_page(hp, name, roll):
        script = f"""
            pc Aki 20; foe Ogre {hp} mp={hp} armor=1; foe {name} 5 secret armor={roll}
            start first=foe
            Ogre use Drain Aki 9/1 3 cost=2; {name} use {name}Bite Aki hit=[{roll},5]+1 evade=1 damage=2; next
            amend #3 Ogre use Drain Aki 9/1 3 cost=2; {name} use {name}Bite Aki hit=[{roll},5]+1 evade=1 damage=2; damage Ogre 4; damage {name} 4; roll 1d100 秘密判定
            insert #2 set {name} hp={hp}
            dispute #3 what was that?
        """  # noqa: E501
        return build_evidence(table("frontline", script).session.view, 1)

    assert (evidence := build_page(700, "Lurker", 2)) == build_page(900, "Shade", 3)
    assert "Ogre takes 4 − 1 armour = 3" in " ".join(evidence.workings)


@pytest.mark.parametrize("line", ["note a plot", "roll secret 1d100", "set Goblin armor=8", "damage Lurker 1"])
@pytest.mark.parametrize("removal", ["", "drop #7"])
def test_players_get_no_dispute_and_no_evidence_of_an_action_that_they_cannot_see(table, line, removal):
    script = f"{SPEAR}{line}\ndispute #7 why\n{removal}"
    view = table("frontline", script).session.view
    assert len(list_player_disputes(view)) == 1
    with pytest.raises(Refused, match="cannot see action #7"):
        build_evidence(view, 2)
    assert build_evidence(view, 2, for_gm=True).action == 7


def test_players_count_only_the_disputes_that_they_see(table):
    view = table("frontline", SPEAR + "dispute #1 a note\ndispute #5 a whip").session.view
    assert [(each.dispute, each.action) for each in list_player_disputes(view)] == [(1, 5), (2, 4)]
    assert build_evidence(view, 3).dispute.dispute == 2


def test_a_dispute_and_its_evidence_outlive_the_action(table):
    view = table("frontline", SPEAR + "settle 1 upheld\ndrop #6").session.view
    assert [(each.action, each.status, each.dropped) for each in list_player_disputes(view)] == [(5, "upheld", True)]
    evidence, gm_evidence = build_evidence(view, 1), build_evidence(view, 1, for_gm=True)
    assert not evidence.standing and not gm_evidence.standing
    assert evidence.declared.startswith("Aki hits Shaman")
    assert gm_evidence.history[-1].kind == "drop"


def test_an_action_has_evidence_without_a_dispute(table):
    view = table("frontline", SPEAR).session.view
    assert build_action_evidence(view, 1).declared == "Battle 1"
    assert build_action_evidence(view, 4).declared.startswith("Bo hits Shaman")
    with pytest.raises(Refused, match="P6"):
        build_action_evidence(view, 6)


def test_an_earlier_settlement_is_a_precedent(table):
    view = table("frontline", SPEAR + "dispute #5 a whip is no longer\nsettle 2 upheld whips are melee").session.view
    gm_precedents = build_evidence(view, 1, for_gm=True).precedents
    assert ("upheld", "whips are melee") in [(each.ruling, each.text) for each in gm_precedents]
    assert [(each.action, each.ruling, each.text) for each in build_evidence(view, 1).precedents] == [(4, "upheld", "")]


def test_only_a_dispute_that_exists_can_be_settled(table):
    table("frontline", SPEAR + "settle 2 upheld => refused\nsettle 1 maybe => refused\ndispute #19 what => refused")


def test_the_audit_keeps_breaches_waivers_and_house_rules_apart(table):
    fight = table("frontline", SPEAR + "option melee-reach=off\nnext\nShaman attack Aki 9/1 1 cost=1")
    audit = fight.run_query("audit")
    assert [(each["action"], each["verdict"]) for each in audit["findings"]] == [
        (5, "waived"),
        (6, "breach"),
        (9, "unchecked"),
    ]
    assert audit["house_rules"] == [{"action": 7, "name": "frontline.melee-reach", "value": "off"}]
    assert [each["action"] for each in audit["allowed_by_house_rules"]] == [9]


def test_the_audit_lists_dice_that_were_undone_and_never_came_back(table):
    fight = table("freeform", "roll 2d6\nundo\nroll 2d6")
    assert fight.run_query("audit")["thrown_away"] == []
    assert [each["action"] for each in fight.run_script("undo\nroll 12").run_query("audit")["thrown_away"]] == [1]
