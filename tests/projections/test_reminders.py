import pytest

SHEETS = """
[pc.Mei]
hp = 30
initiative = 3
skill = [{name = "Stance", timing = "setup", limit = "1/scene"}, {name = "Ward", timing = "before-damage", reduce = 3}]

[foe.Wisp]
hp = 9
initiative = 7
skill = [{name = "Flicker", timing = "constant", manual = "Arrows pass through it."}]
"""


@pytest.fixture
def fight(table, tmp_path):
    (tmp_path / "sheets.toml").write_text(SHEETS)
    fight = table("loghorizon")
    fight.session.load_directory = str(tmp_path)
    return fight


def test_a_constant_skill_is_shown_once_as_its_units_join(fight):
    assert fight.render_line("load sheets.toml Wisp*3").count("Flicker: Arrows pass through it.") == 1


def test_a_skill_is_recalled_at_its_timing_until_it_is_used_up(fight):
    assert "Mei: Stance" in fight.run_script("load sheets.toml").render_line("start")
    assert "Stance" not in fight.run_script("Mei use Stance\nnext\nnext\nnext").render_line("next")


def test_a_reaction_is_recalled_after_a_hit_and_not_after_a_miss(fight):
    assert "Mei: Ward" in fight.run_script("load sheets.toml\nstart").render_line("Wisp attack Mei 9/1 5")
    assert "Ward" not in fight.run_script("undo").render_line("Wisp attack Mei 1/9")
