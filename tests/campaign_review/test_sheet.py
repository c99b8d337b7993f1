import pytest

AKI = """
[[pc]]
name = "Aki"
hp = 20
armor = 2
skills = [{ name = "Cleave", limit = "2/scene", damage = "2d6" }, { name = "Mend", heal = "5" }]
"""


@pytest.fixture
def fight(table, tmp_path):
    (path := tmp_path / "aki.toml").write_text(AKI)
    return table("frontline", f'load "{path}"; foe Orc 30; effect ward armor=+1')


def test_the_sheet_shows_effective_values_their_modifiers_and_the_uses_left(fight):
    fight.run_script("start first=pc\nstatus Aki +ward:3\nAki use Cleave Orc hit=9 evade=1 damage=4")
    text = fight.render_line("sheet Aki")
    assert "armour 5 (base 2)" in text
    assert "ward: armour +3" in text
    assert "uses left: 1" in text


def test_the_sheet_can_show_one_skill(fight):
    assert [skill["name"] for skill in fight.run_query("sheet Aki me")["skills"]] == ["Mend"]
    assert "Did you mean Cleave?" in fight.send_line("sheet Aki Claeve")["error"]


def test_a_benched_pc_has_a_sheet(fight):
    assert "on the bench" in fight.run_script("bench Aki").render_line("sheet Aki")
    assert "On the bench: Aki" in fight.render_line("state")


def test_why_takes_any_form_of_an_action_number_and_traces_a_modified_number(fight):
    fight.run_script("note hidden\nstatus Orc +ward:2")
    assert fight.run_query("why last") == fight.run_query("why P2") == fight.run_query("why #3")
    assert "+2 ward" in fight.render_line("why Orc armor")
