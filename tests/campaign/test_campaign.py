"""Sessions, titles, sheet updates, rest and the bench."""

import pytest

SHEET = """
[[pc]]
name = "Aki"
hp = {hp}
mp = {mp}
armor = {armor}
skill = [{{ name = "{skill}", cost = 1, target = "single", damage = "{armor}" }}]
"""


@pytest.fixture
def party(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one.toml").write_text(SHEET.format(hp=30, mp=4, armor=3, skill="Cleave"))
    (tmp_path / "two.toml").write_text(SHEET.format(hp=36, mp=2, armor=5, skill="Smash"))
    return lambda script: table("frontline", "load one.toml; pc Mei 20; foe Ogre 50; start first=pc\n" + script)


def test_update_replaces_the_sheet_and_keeps_pools_within_the_new_maxima(party):
    fight = party("""
        lose Aki 30; heal Aki 3; status Aki +cursed
        update two.toml Aki
        expect Aki hp=3 mp=2 lp=2 number=1 statuses=cursed
        Aki use Smash Ogre
        expect Ogre hp=45
    """)  # fmt: skip
    assert fight.battle.units["aki"].maxima == {"hp": 36, "mp": 2}


def test_rest_restores_hp_and_mp_between_battles_and_keeps_life_points(party):
    party("""
        Aki use Cleave Ogre; lose Aki 30; lose Mei 5
        rest => refused
        end; rest Aki
        expect Aki hp=30 mp=4 lp=2 condition=able
        expect Mei hp=15
        rest
        expect Mei hp=20
        expect Ogre hp=47
    """)  # fmt: skip


def test_rest_does_not_bring_back_a_unit_that_is_out(party):
    party("set Mei lp=1; lose Mei 20; end; rest\nexpect Mei hp=0 condition=out")


def test_rest_lifts_incapacitation_in_log_horizon(table):
    fight = table("loghorizon", "pc Ran 40; foe Imp 9; start; lose Ran 40; end; rest")
    fight.run_script("expect Ran hp=40 condition=able acted=false")


def test_a_benched_pc_sits_a_battle_out_and_comes_back_as_it_left(party):
    party("""
        lose Aki 7; end; bench Aki; rest
        pc Aki 9 => refused
        pc Bo 9; foe Orc 30; start first=pc
        expect order=Mei,Bo,Orc
        expect Bo number=3
        bench Orc => refused
        unbench Aki
        expect Aki hp=23 number=1
        expect order=Aki,Mei,Bo,Orc
    """)  # fmt: skip


def test_benching_the_active_unit_moves_play_forward(table):
    table("freeform", "pc Aki 9 initiative=2; pc Bo 9; start; bench Aki\nexpect round=1 active=Bo")


def test_a_title_lasts_for_its_battle_and_after_end_names_the_next(party):
    fight = party("session The road\ntitle Ambush")
    assert (fight.battle.session, fight.battle.session_title, fight.battle.title) == (1, "The road", "Ambush")
    fight.run_script("end\ntitle The bridge\nfoe Troll 9")
    assert (fight.battle.number, fight.battle.title) == (2, "The bridge")
    assert fight.run_script("start first=pc; end; foe Rat 1").battle.title == ""


def test_a_correction_before_a_shift_flows_through_it(party):
    fight = party("cut: lose Aki 10\nset Aki hp+=5 armor-=1\namend #$cut lose Aki 20\nexpect Aki hp=15")
    assert fight.battle.units["aki"].sheet["armor"] == 2
