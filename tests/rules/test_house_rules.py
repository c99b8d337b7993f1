"""`option RULE=off`."""

import pytest

FRONTLINE = "pc Aki 20 mp=3; pc Bo 20 at=back; foe Imp*3 9"
LOG_HORIZON = "pc Tor 50 evasion=2d6; pc Mei 50 evasion=2d6; foe Ogre 90 initiative=7 multiplier=3"
HIT = "set Tor hate=2; Ogre attack Tor 9/1 5"
ROUND = "next; next; next; next"


def test_a_rule_is_a_house_rule_from_where_it_is_turned_off_until_it_is_turned_on(frontline):
    fight = frontline(
        FRONTLINE,
        """start first=pc
        Bo attack Imp1 1/9 => melee-reach:text
        option frontline.melee-reach=off strict=on
        next; next; Bo attack Imp1 1/9
        option melee-reach=on
        next; next; Bo attack Imp1 1/9 => refused""",
    )
    audit = fight.table.run_query("audit")
    assert [each["action"] for each in audit["findings"]] == [3]
    assert [(each["action"], each["verdict"]) for each in audit["allowed_by_house_rules"]] == [(5, "house")]


@pytest.mark.parametrize(
    ("rule", "lines", "expected"),
    [
        ("mp-refill", "set Aki mp=0; start first=pc", "Aki mp=0"),
        ("turn-end-effects", "effect ill at=turn-end lose; status Aki +ill:3; start first=pc; next", "Aki hp=20"),
        ("round-end-effects", "status Aki +ward~1; start first=pc; next; next", "Aki statuses=ward"),
        ("ambush", "field ambushed=pc; start first=pc", "Bo position=back"),
        ("encircled", "field encircled=pc; start first=pc; Bo move safe", "Bo position=safe"),
        ("distant", "field distant; start first=pc; Aki attack Imp1 9/1 1", "Aki position=front"),
        ("front-collapse", "start first=pc; lose Aki 20; next", "Bo position=back"),
        ("critical", "start first=pc; Aki attack Imp1 hit=[1,1]+9 evade=[6,6]-9 damage=4", "Imp1 hp=5"),
        ("stacking", "status Aki +ill:3 +ill:2", "Aki statuses=ill:2"),
        ("scene-end", "status Aki +ward; end", "Aki statuses=ward"),
    ],
)
def test_an_automatic_rule_of_frontline_stops_and_breaks_no_other(frontline, rule, lines, expected):
    frontline(FRONTLINE, f"option {rule}=off\n{lines}\nexpect {expected}\nexpect breaches=-")


@pytest.mark.parametrize(
    ("rule", "lines", "expected"),
    [
        ("auto-clear", "status Ogre +dazed; Ogre done", "Ogre statuses=dazed"),
        ("surprise", "field surprised=foe; Ogre done", "Ogre statuses=-"),
        ("scene-end", "set Tor hate=2; status Tor +rigor; end", "Tor hate=2 statuses=rigor"),
        ("hate", "Tor use Howl timing=setup cost=2", "Tor hate=0"),
        ("hate-under", "set Tor hate=2; Ogre attack Mei 8/[3,4] 5", "Mei hp=45"),
        ("hate-damage", HIT, "Tor hp=45 hate=1"),
        ("hate-drop", HIT, "Tor hp=39 hate=2"),
        ("extra-damage", f"status Tor +pursuit:4; {HIT}", "Tor hp=45 statuses=pursuit:4"),
        ("riders", "Ogre attack Tor 9/1 0 +rigor", "Tor statuses=rigor"),
        ("pursuit", f"status Tor +pursuit:4; {HIT}", "Tor hp=39 statuses=pursuit:4"),
        ("weakness", f"status Tor +weakness:4; {HIT}", "Tor hp=39"),
        ("cancel", f"status Tor +cancel:4; {HIT}", "Tor hp=39"),
        ("barrier", f"status Tor +barrier:4; {HIT}", "Tor hp=39 statuses=barrier:4"),
        ("dazed", "status Tor +dazed; Ogre attack Tor 2/[3,4]", "Tor hp=50"),
        ("confused", f"status Tor +confused; {ROUND}", "Tor hate=0"),
        ("decay", f"status Tor +decay:4; {ROUND}", "Tor hp=50"),
        ("regen", f"lose Tor 9; status Tor +regen:4; {ROUND}", "Tor hp=41"),
        ("afflicted", "status Tor +afflicted +dazed; status Tor -dazed", "Tor statuses=afflicted"),
    ],
)
def test_an_automatic_rule_of_log_horizon_stops_and_breaks_no_other(loghorizon, rule, lines, expected):
    loghorizon(LOG_HORIZON, f"start; option {rule}=off\n{lines}\nexpect {expected}\nexpect breaches=-")
