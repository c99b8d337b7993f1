"""Effects in narration, `why`, `odds` and the players' view."""

import icepool
import pytest

from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.sheets import Ability, Effect, Sheet, Skill, Status, Trigger
from projections.evidence import build_action_evidence
from tests.projections.player_outputs import collect_player_outputs
from tests.projections.sheet_loading import load_sheets
from tests.web.views import get_player_story, query_player_view


def build_passive(name, *modifiers, triggers=()):
    return Skill(name, "constant", passive=Ability(modifiers, triggers))


def build_foe(name, prefix, secret=False):
    """Return a foe whose skills, all named with `prefix`, hinder an attacker, hurt it and curse it."""
    thorns = Trigger("was-hit", (Effect("lose", "2", to="attacker"),))
    curse = Ability((Modifier("hit", "-1"),), (Trigger("turn-end", (Effect("lose", "1", to="self"),)),))
    skills = (
        build_passive(f"{prefix}Blur", Modifier("their-hit", "-2")),
        build_passive(f"{prefix}Thorns", triggers=(thorns,)),
        Skill(f"{prefix}Curse", effects=(Effect("apply", ability=curse, status=Status("", rounds=2)),)),
    )
    return Sheet(name, "foe", {"hp": 90}, skills=skills, secret=secret)


GAMES = {
    "frontline": "pc Aki 50 strength=1 agility=1\nstart first=pc",
    "loghorizon": "pc Aki 50 accuracy=2d6+2\nstart",
    "freeform": "pc Aki 50 accuracy=2d6+2\nstart",
}


def play_against_foe(table, game, foe, lines):
    fight = load_sheets(table(game), foe).run_script(GAMES[game])
    return fight.run_script("\n".join(f"{line} !" if line != "next" else line for line in lines))


@pytest.mark.parametrize("game", GAMES)
def test_players_never_read_the_name_of_a_secret_units_skill(table, game):
    def play(name):
        lines = [f"{name} use {name}Curse Aki", f"Aki attack {name} hit=[5,6] evade=3 damage=4", *["next"] * 4]
        return play_against_foe(table, game, build_foe(name, name, secret=True), lines).run_script("dispute #5 ow")

    fight = play("Lurker")
    assert "LurkerThorns" in fight.render_line("why #5") and "LurkerBlur" in fight.render_line("why #5")
    assert collect_player_outputs(fight, evidence=True) == collect_player_outputs(play("Shade"), evidence=True)
    assert any(sentence.startswith("Aki takes 2") for sentence in get_player_story(fight))


@pytest.mark.parametrize("game", GAMES)
def test_a_visible_foes_passive_skills_are_named_only_in_evidence(table, game):
    def play(prefix):
        return play_against_foe(table, game, build_foe("Ogre", prefix), ["Aki attack Ogre hit=[5,6] evade=3 damage=4"])

    fight = play("Old")
    assert collect_player_outputs(fight) == collect_player_outputs(play("New"))
    assert "− 2 OldBlur" in build_action_evidence(fight.session.view, 4).workings[0]


def test_players_see_the_effect_of_a_skill_that_a_visible_foe_uses(table):
    fight = play_against_foe(table, "freeform", build_foe("Ogre", ""), ["Ogre use Curse Aki", "next", "next"])
    story = get_player_story(fight)
    assert "Aki gains Curse (2 rounds)" in story
    assert "Aki gains Curse (2 rounds): hit −1" in fight.render_line("why #4")
    assert "Curse: Aki takes 1, 50 → 49" in story
    assert [effect["name"] for effect in query_player_view(fight, "state")["units"][1]["effects"]] == ["Curse"]


def test_a_temporary_shift_is_shown_on_a_pc_and_hidden_on_a_foe(table):
    fight = table("freeform", "pc Aki 20 armor=1; foe Orc 20 armor=4; start\nset Aki armor+=2 ~1\nset Orc armor-=3 ~1")
    assert get_player_story(fight)[-1] == "Aki gains armour +2 (until the round ends)"
    assert fight.run_query("log")["actions"][-1]["story"] == ["Orc gains armour −3 (until the round ends)"]


def test_a_duration_does_not_name_a_secret_unit(table):
    fight = table("freeform", "pc Aki 20; foe Lurker 9 secret; start\nstatus Aki +daze~start:Lurker +slow~end:Aki")
    assert get_player_story(fight)[-2:] == ["Aki gains daze", "Aki gains slow (until Aki's next turn ends)"]
    assert "urker" not in str(collect_player_outputs(fight))


def test_why_a_sheet_number_names_each_modifier(table):
    fight = table("freeform", "pc Aki 20 armor=3; effect ward armor=+1; start\nstatus Aki +ward:2\nset Aki armor-=1 ~1")
    (trace,) = fight.run_query("why Aki armor")["traces"]
    assert (trace["start"], trace["value"]) == (3, 4)
    assert [tuple(term[:2]) for term in trace["modifiers"]] == [("ward", 2), ("temporary", -1)]
    (unit,) = fight.run_query("state")["units"]
    assert unit["values"]["armor"] == 4
    assert [each["text"] for each in unit["modifiers"]] == ["armour +2", "armour −1"]


@pytest.mark.parametrize(
    ("when", "has_bonus"),
    [
        (Predicate("compare", ("{check}", ">=", "12")), lambda faces: sum(faces) + 2 >= 12),
        (Predicate("result", ("critical",)), lambda faces: faces == (6, 6)),
    ],
)
def test_odds_are_exact_when_damage_depends_on_the_check(table, when, has_bonus):
    skill = Skill(
        "Cut", check="sheet", effects=(Effect("damage", "1d6"),), modifiers=(Modifier("damage", "10", when=when),)
    )
    fight = load_sheets(table("loghorizon"), Sheet("Aki", "pc", {"hp": 9, "accuracy": "2d6+2"}, skills=(skill,)))
    result = fight.run_script("foe Rat*2 99 evasion=7\nstart").run_query("odds Aki use Cut Rat1,Rat2")
    expected = icepool.map(
        lambda faces, die: (sum(faces) + 2 > 7) * (die + 10 * has_bonus(faces)),
        icepool.d6.pool(2).expand(),
        icepool.d6,
        star=False,
    )
    assert result["exact"]
    for target in result["targets"]:
        assert target["damage"] == pytest.approx({str(n): float(expected.probability(n)) for n in expected.outcomes()})


def test_odds_include_the_dice_of_a_trigger(table):
    burn = build_passive("Burn", triggers=(Trigger("hit", (Effect("lose", "1d4"),)),))
    fight = load_sheets(table("freeform"), Sheet("Aki", "pc", {"hp": 9}, skills=(burn,))).run_script(
        "foe Rat 99; start"
    )
    result = fight.run_query("odds Aki attack Rat hit=1d20 evade=10 damage=1d6")
    assert result["exact"]
    assert result["targets"][0]["mean"] == pytest.approx(0.5 * (3.5 + 2.5))


@pytest.mark.parametrize("square", ["c3", "d4"])
def test_an_area_does_not_reveal_a_secret_unit_in_it(table, square):
    def play(extra):
        skill = Skill("Sleet", area="square", check="9", effects=(Effect("damage", "4"),))
        fight = load_sheets(table("loghorizon"), Sheet("Mei", "pc", {"hp": 9, "initiative": 9}, skills=(skill,)))
        return fight.run_script(f"foe Orc 90 at=c3 evasion=5\n{extra}\nstart\nMei use Sleet {square}")

    secret = play(f"foe Lurker 90 at={square} evasion=5 secret")
    assert secret.battle.units["lurker"].hp == 86
    assert collect_player_outputs(secret) == collect_player_outputs(play(""))
