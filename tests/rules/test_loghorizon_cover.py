"""Cover, typed after the attack that it answers."""

import pytest

from combatlog.model import events as e
from tests.rules.fight import remove_events

rule = pytest.mark.rule
STARTED = """pc Tor 90 pdef=10 initiative=4 at=c3; pc Mei 25 pdef=3 initiative=3 at=c3; pc Sol 40 initiative=2 at=c3
    foe Ogre 90 initiative=7 multiplier=2 at=c3; foe Imp 9 at=c3; start"""


@rule("cover")
def test_the_coverer_defends_with_its_own_and_takes_the_first_targets_extra_damage(loghorizon):
    fight = loghorizon(
        STARTED,
        """set Mei hate=3; set Tor hate=1
        status Mei +pursuit:4 +weakness:1 +cancel:9 +barrier:9; status Tor +pursuit:30 +weakness:30 +cancel:2 +barrier:5
        Ogre attack Mei 12/9 28 +rigor
        Tor cover Mei
        expect Tor hp=68 hate=1 acted=true statuses=cancel:2,pursuit:30,rigor,weakness:30
        expect Mei hp=25 hate=2 statuses=barrier:9,cancel:9,weakness:1
        expect order=Ogre,Mei,Sol,Imp""",
    )
    assert fight.validate_edited(remove_events(e.ActedChanged)) == "cover:supplement"


@pytest.mark.parametrize("targets", ["Tor,Mei,Sol", "Sol,Mei,Tor"])
def test_a_coverer_who_is_a_target_too_takes_both_attacks(loghorizon, targets):
    loghorizon(
        STARTED,
        f"""set Mei,Tor hate=3; status Tor +barrier:4
        Ogre use Sweep {targets} hit=12 evade=9,9,9 damage=30
        expect Mei condition=down
        Tor cover Mei
        expect Tor hp=42 hate=2
        expect Mei hp=25 hate=2 condition=able acted=false
        expect Sol hp=10""",
    )


def test_a_coverer_who_evaded_takes_only_the_attack_that_it_covers(loghorizon):
    loghorizon(STARTED, "Ogre use Sweep Tor,Mei hit=12 evade=13,9 damage=30\nTor cover Mei\nexpect Tor hp=70")


def test_only_an_unacted_pc_in_the_same_square_covers(loghorizon):
    loghorizon(
        STARTED,
        """set Sol acted=true; place Tor c4
        Ogre attack Mei 12/9 9
        try Sol cover Mei => cover:supplement
        try Tor cover Mei => cover:supplement
        try Imp cover Mei => cover:supplement
        try Mei cover Mei => cover:supplement""",
    )


def test_an_attack_is_covered_once(loghorizon):
    loghorizon(
        STARTED,
        """pc Ran 40 at=c3
        Ogre use Sweep Mei,Ran hit=12 evade=9,9 damage=9
        Tor cover Mei
        try Sol cover Mei => cover:supplement
        try Sol cover Tor => cover:supplement
        try Sol cover Ran => cover:supplement""",
    )


def test_a_cover_that_comes_after_the_coverers_turn_makes_that_turn_a_breach(loghorizon):
    loghorizon(
        STARTED,
        """attack: Ogre attack Mei 12/9 20
        Tor attack Ogre 12/9 5
        Tor cover Mei #$attack => turn-order:text
        expect Tor hp=80
        expect Ogre hp=85""",
    )


def test_cover_works_without_positions_and_is_unchecked(loghorizon):
    fight = loghorizon("pc Tor 9; pc Mei 9; foe Ogre 9 initiative=1; start\nOgre attack Mei 9/1 4\nTor かばう Mei")
    assert "cover" in fight.play_script("expect Tor hp=5").get_unchecked_rules()
