"""`sheet UNIT [SKILL]`: a unit's sheet as it stands, with its modifiers."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from combatlog.application.queries.arguments import limit_arguments
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused, suggest_close_match
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit
from combatlog.parser.context import ParseContext
from combatlog.parser.scanner import Token
from combatlog.words import format_example_hint, normalize_name
from projections.battle import UnitState, build_battle_state


class UnitSheet(Struct):
    unit: UnitState
    benched: bool
    skills: list[Skill]
    uses_left: dict[str, int]  # by the name of each skill that has a limit


def query_sheet(view: BranchView, arguments: Sequence[str]) -> UnitSheet:
    if not arguments:
        hint = format_example_hint("sheet Aki", view.rules.words)
        raise Refused(tr("The line needs {what}.", what=tr("a unit")), hint=hint)
    limit_arguments(2, arguments)
    battle = replace(view.battle, units=view.battle.units | view.battle.bench)
    unit = ParseContext(view.rules, battle).resolve_unit(Token(arguments[0], 0))
    if not arguments[1:]:
        return build_unit_sheet(view.rules, battle, unit)
    prefix = normalize_name(arguments[1])
    if not (
        skills := [skill for skill in view.rules.get_skills(unit) if normalize_name(skill.name).startswith(prefix)]
    ):
        hint = suggest_close_match(prefix, (skill.name for skill in unit.skills))
        raise Refused(tr("{name} has no skill {skill}.", name=unit.name, skill=arguments[1]), hint=hint)
    return build_unit_sheet(view.rules, battle, unit, skills)


def build_unit_sheet(rules: RuleSet, battle: Battle, unit: Unit, skills: Sequence[Skill] = ()) -> UnitSheet:
    """`unit` must be in `battle.units`. `skills` defaults to all that its sheet lists."""
    skills = list(skills or unit.skills)
    uses_left = {
        skill.name: max(0, skill.limit - battle.get_count(skill.per, unit.id, skill.name))
        for skill in skills
        if skill.limit is not None
    }
    state = build_battle_state(rules, battle, MAIN).units[list(battle.units).index(unit.id)]
    return UnitSheet(state, unit.id in battle.bench, skills, uses_left)
