import pytest

from combatlog.engine.registry import load_ruleset
from combatlog.errors import Refused
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit
from combatlog.parser.context import ParseContext
from combatlog.parser.scanner import Scanner
from combatlog.parser.skills import take_skill

NAMES = ("Fireball", "Firewall", "Cleave", "Power Strike", "Power Word", "どっこいしょ!")
MEI = Unit("mei", "Mei", 1, "pc", {}, skills=tuple(map(Skill, NAMES)))


def parse_skill(text):
    context = ParseContext(load_ruleset("freeform"), Battle(units={"mei": MEI}))
    return take_skill(context, MEI, Scanner(text), "")[0]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("cle", "Cleave"),
        ("Dance", "Dance"),
        ('"Cle"', "Cle"),
        ('"Clevae"', "Clevae"),
        ("power str Mei", "Power Strike"),
        ("どっこいしょ！ Ogre", "どっこいしょ!"),
        ("Cleave! hasted", "Cleave"),
    ],
)
def test_a_skill_is_named_in_full_or_by_a_unique_prefix(text, name):
    assert parse_skill(text) == name


@pytest.mark.parametrize(
    ("text", "message"),
    [("Fire", "Fireball, Firewall"), ("Clevae", "Did you mean Cleave?"), ("Mei", "needs a skill")],
)
def test_an_unclear_skill_is_refused(text, message):
    with pytest.raises(Refused, match=message):
        parse_skill(text)
