"""The generator offers what the audit accepts, and marks the rest with its rule."""

from combatlog.engine.legal_actions import generate_legal_actions, list_action_choices, list_target_choices
from combatlog.model.commands import Act
from combatlog.model.sheets import Effect, Skill
from projections.usable_skills import find_open_reactions, list_reaction_reminders
from tests.rules.fight import build_sheet

HIT = (Effect("damage", "1d6"),)
REDUCE = (Effect("reduce", "2"),)


def get_rules(findings):
    return [finding.rule.partition(".")[2] for finding in findings]


def get_choice_rules(fight, unit_id):
    choices = list_action_choices(fight.session.rules, fight.table.battle, unit_id)
    return {
        choice.command.skill or choice.command.kind or choice.command.verb: get_rules(choice.violations)
        for choice in choices
    }


def test_an_action_is_legal_if_some_target_makes_it_so(fight):
    skills = Skill("Nova", kind="magic", cost=5, effects=HIT), Skill("Dart", kind="magic", cost=1, effects=HIT)
    sheets = [build_sheet("Mei", "pc", *skills, at="back", mp=2), build_sheet("Aki", "pc")]
    rules = get_choice_rules(fight("frontline", "foe Orc 9; start first=pc", sheets=sheets), "mei")
    assert (rules["melee"], rules["ranged"], rules["Nova"], rules["Dart"]) == (["melee-reach"], [], ["mp-cost"], [])


def test_each_target_is_marked_with_the_rule_that_it_would_breach(fight):
    played = fight("frontline", "pc Aki 9; foe Orc 9; foe Hexer 9 at=back; start first=pc")
    units = list_target_choices(played.session.rules, played.table.battle, Act("aki", "attack")).units
    assert (get_rules(units["orc"]), get_rules(units["hexer"])) == ([], ["melee-reach"])


def test_a_unit_has_no_legal_attack_in_the_other_teams_turn(fight):
    played = fight("frontline", "pc Aki 9; foe Orc 9; start first=foe")
    assert not list(generate_legal_actions(played.session.rules, played.table.battle, "aki"))
    assert Act("orc", "attack", targets=("aki",), kind="melee") in generate_legal_actions(
        played.session.rules, played.table.battle, "orc"
    )


def test_a_move_reaches_the_squares_within_the_units_speed(fight):
    played = fight("loghorizon", "pc Aki 9 speed=1 at=a1 initiative=9; foe Orc 9 at=h8; start; next")
    choices = list_target_choices(played.session.rules, played.table.battle, Act("aki", "move", kind="run"))
    assert sorted(choices.range_squares) == ["a2", "b1"] and get_rules(choices.positions["c1"]) == ["movement"]


def test_an_area_lists_its_targets_for_each_square(fight):
    sleet = Skill("Sleet", range=2, area="square", effects=HIT)
    sheets = [build_sheet("Mei", "pc", sleet, at="a1", initiative=9)]
    played = fight("loghorizon", "foe Rat*2 9 at=a3; foe Orc 9 at=a4; start; next", sheets=sheets)
    choices = list_target_choices(played.session.rules, played.table.battle, Act("mei", "use", "Sleet"))
    assert choices.areas["a3"] == ["rat1", "rat2"]
    assert {square: get_rules(found) for square, found in choices.positions.items()} == {"a3": [], "a4": ["range"]}


def test_only_reactions_that_fit_and_are_legal_are_open(fight):
    brace = Skill("Brace", "before-damage", area="self", effects=REDUCE)
    ward = Skill("Ward", "before-damage", limit=1, effects=REDUCE)
    sheets = [build_sheet("Aki", "pc", brace), build_sheet("Mei", "pc", brace, ward), build_sheet("Bo", "pc", ward)]
    played = fight("frontline", "foe Orc*2 9; lose Bo 30; start first=foe\nOrc1 attack Aki 9/1 5", sheets=sheets)
    assert list_reaction_reminders(played.session.view) == [("Aki", ["Brace"]), ("Mei", ["Ward"])]
    played.play_script("Mei react Ward Aki")
    assert list_reaction_reminders(played.session.view) == [("Aki", ["Brace"])]
    played.play_script("Orc2 attack Aki 9/1 5")
    assert list_reaction_reminders(played.session.view) == [("Aki", ["Brace"])]


def test_cover_and_a_reroll_are_offered_only_to_those_who_can_take_them(fight):
    script = "pc Aki 30 at=a1 fate=1; pc Bo 30 at=a1; pc Mei 30 at=b1; foe Orc 9 at=a1 initiative=9; start; next"
    played = fight("loghorizon", f"{script}\nOrc attack Aki 12/[1,2] 5")
    assert [(each.unit, each.verb) for each in find_open_reactions(played.session.view)] == [
        ("bo", "cover"),
        ("aki", "reroll"),
    ]
