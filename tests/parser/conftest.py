import pytest

SHEETS = """
[[pc]]
name = "Aki"
hp = 30
mp = 4
armor = 3
strength = 4
agility = 2
intellect = 1
power = "1d6+2"
skill = [
  { name = "Cleave", cost = 1, target = 2, check = true, damage = "1d6+3" },
  { name = "Backstab", target = "single", damage = "1d6" },
  { name = "War Cry", target = "self", status = "+rage" },
]

[[pc]]
name = "Mei"
hp = 20
mp = 4
intellect = 4
spirit = 3
skill = [
  { name = "Frostlance", kind = "magic", cost = 2, target = "single", check = true, damage = "1d6+6" },
  { name = "Mend", cost = 1, target = "single", heal = "1d6+2" },
  { name = "Brace", timing = "before-damage", cost = 1, target = "self", reduce = "3" },
]
"""


@pytest.fixture
def fight(table, tmp_path):
    """A frontline battle in the PCs' turn, with Aki (1), Mei (2), Rat1 to Rat3 (11 to 13) and Ratking (14)."""
    (tmp_path / "party.toml").write_text(SHEETS)
    driver = table("frontline")
    driver.session.load_directory = str(tmp_path)
    return driver.run_script("load party.toml; foe Rat*3 9; foe Ratking 50\nstart first=pc")
