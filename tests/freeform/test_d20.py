"""The d20 table file and its sample fight."""

from pathlib import Path

import pytest

from combatlog.model.events import Reminded

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture
def d20(table, monkeypatch):
    monkeypatch.chdir(SAMPLES)
    units = "pc Aki 40 ac=15 accuracy=1d20 initiative=2; foe Orc 90 ac=10 accuracy=1d20 evasion=1d20; start\n"
    return lambda script: table("freeform", "load d20.toml\n" + units + script)


def test_the_sample_fight_gives_its_figures(table, monkeypatch):
    monkeypatch.chdir(SAMPLES)
    table("freeform", (SAMPLES / "d20.fight").read_text("utf-8")).run_script("""
        expect Salamander hp=34
        expect Oda hp=8 slots=2
        expect Rat3 hp=1
        expect round=1 active=Brann
    """)  # fmt: skip


def test_advantage_keeps_the_higher_face_once_and_cancels_with_disadvantage(d20):
    d20("""
        status Aki +advantage~use; Aki attack Orc hit=[1,12] damage=1
        expect Aki statuses=-
        status Aki +poisoned; Aki attack Orc hit=[20,9] damage=2
        status Orc +restrained; Aki attack Orc hit=[10] damage=4
        expect Orc hp=85
    """)  # fmt: skip


def test_resistance_matches_its_tag_and_applies_after_a_save(d20):
    d20("""
        status Orc +resistant(fire) +immune(poison)
        Aki use Blaze Orc save=10 evade=10 damage=22 tags=fire
        damage Orc 9 tags=poison; damage Orc 10 tags=cold
        expect Orc hp=75
    """)  # fmt: skip


def test_a_blessing_adds_to_a_saving_throw_and_not_to_armour_class(d20):
    d20("""
        status Orc +blessed
        Aki use Blaze Orc save=12 evade=[10,2] damage=20
        Aki attack Orc hit=10 damage=1
        expect Orc hp=79
    """)  # fmt: skip


def test_damage_brings_a_concentration_reminder_and_a_fall_ends_the_status(d20):
    fight = d20("status Aki +concentrating\nOrc attack Aki hit=15 damage=5")
    events = fight.session.view.get_actions()[-1].events
    assert [event.skill for event in events if type(event) is Reminded] == ["concentrating"]
    fight.run_script("lose Aki 40\nexpect Aki statuses=-")


def test_death_saves_add_up_and_end_once_the_pc_is_healed(d20):
    d20("""
        lose Aki 40; status Aki +failed:1; next; next; status Aki +failed:1
        expect Aki statuses=failed:2
        heal Aki 3; next; next
        expect Aki statuses=-
    """)  # fmt: skip


def test_a_pc_that_joins_later_has_the_table_s_pools(d20):
    fight = d20("pc Bo 9 inspiration=3\nexpect Aki inspiration=0\nexpect Bo inspiration=3")
    assert fight.battle.units["aki"].maxima["inspiration"] == 1 and "inspiration" not in fight.battle.units["orc"].pools
