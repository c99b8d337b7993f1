import pytest

from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Effect, Skill
from tests.effects.builders import build_passive, build_predicate
from tests.rules.fight import build_sheet

rule = pytest.mark.rule
SKILLS = (
    Skill("Cleave", area="targets", size=2, effects=(Effect("damage", "3"),)),
    Skill("Banish", target_filter=build_predicate("has", "undead", subject="target"), effects=(Effect("lose", "3"),)),
    Skill("Focus", area="self"),
    Skill("Frenzy", requires=build_predicate("compare", "{hp}", "<=", "10")),
    Skill("Spell", tags=("chant",)),
    build_passive("Mute", Modifier("forbid", when=build_predicate("action", "chant"))),
)


@pytest.fixture(params=["frontline", "loghorizon"])
def skirmish(request, fight):
    start = "start first=pc" if request.param == "frontline" else "start"
    return lambda script: fight(
        request.param, f"foe Rat*3 9; {start}", script, sheets=[build_sheet("Aki", "pc", *SKILLS)]
    )


@rule("target-count")
def test_an_action_has_no_more_and_no_other_targets_than_its_skill_allows(skirmish):
    skirmish(
        """set Rat1 tags=undead
        try Aki use Cleave Rat1,Rat2
        try Aki use Cleave Rat* => target-count:default
        try Aki attack Rat1,Rat2 hit=3 evade=9,9 => target-count:default
        try Aki use Banish Rat1
        try Aki use Banish Rat2 => target-count:default
        try Aki use Focus Rat2 => target-count:default"""
    )


@rule("target-out")
def test_a_unit_that_is_out_is_not_attacked(skirmish):
    fight = skirmish("lose Rat1 9")
    if fight.get_unit("Rat1").condition != "out":
        fight.play_script("try Aki use Cleave Rat1\nstatus Rat1 +dead")
    fight.play_script("Aki use Cleave Rat1 => target-out:default")


@rule("requirement")
def test_a_skill_needs_its_condition_and_no_effect_that_forbids_it(skirmish):
    skirmish(
        """try Aki use Frenzy => requirement:default
        try Aki use Spell => requirement:default
        lose Aki 20
        Aki use Frenzy"""
    )
