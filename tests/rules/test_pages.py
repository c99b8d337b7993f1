from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(("game", "outcome"), [("frontline", "Goblin1 hp=2"), ("loghorizon", "Tor hp=36")])
def test_the_fight_that_opens_a_games_page_plays_without_a_breach(fight, game, outcome):
    fight(game, (DOCS / f"{game}.md").read_text("utf-8").split("```")[1], f"expect {outcome}")


def get_block(page, language):
    return (DOCS / page).read_text("utf-8").split(f"```{language}\n")[1].split("```")[0]


def test_the_statuses_on_the_effects_page_give_the_numbers_that_it_states(frontline):
    frontline(get_block("effects.md", "fight"), "expect Ogre hp=38\nexpect Aki hp=25 values.armor=5")


def test_the_skills_on_the_effects_page_load_and_play(loghorizon, tmp_path):
    (path := tmp_path / "rin.toml").write_text(get_block("effects.md", "toml"), "utf-8")
    loghorizon(
        f"""load "{path}"; foe Ogre 90; start
        Rin use Rally
        Rin use Skewer Ogre with=fate hit=16 evade=3 damage=[1,1,1]
        expect Ogre hp=63 statuses=dazed
        Ogre attack Rin hit=12 evade=3 damage=5
        expect Ogre hp=60"""
    )
