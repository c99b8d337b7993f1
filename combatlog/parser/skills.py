"""Resolves the skill that a command names. A skill need not be on a sheet."""

from collections.abc import Sequence

from combatlog.errors import suggest_close_match
from combatlog.i18n import tr
from combatlog.model.sheets import Skill, find_skill
from combatlog.model.state import Unit
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.scanner import Scanner, Token
from combatlog.words import format_example_hint, normalize_name

TYPO_SIMILARITY = 0.8  # a name that is this similar to a sheet's skill is refused as a likely typo


def extend_skill_token(context: ParseContext, unit: Unit, token: Token, scanner: Scanner) -> Token:
    """Return `token` with the following words, and any `!`, that belong to the name of one of the unit's skills."""
    skills = unit.skills
    if '"' in token.text or not skills:
        return token
    while (following := scanner.try_peek_token()) and not context.find_units(following.unquoted):
        longer = Token(f"{token.text} {following.text}", token.column)
        if not _match_prefix(skills, longer.text):
            break
        token = longer
        scanner.take_token()
    typed = scanner.line[token.column :].split(maxsplit=1)[0]
    if not following and len(typed) > len(token.text) and find_skill(skills, typed):
        scanner.position = token.column + len(typed)
        return Token(typed, token.column)
    return token


def match_skill(context: ParseContext, unit: Unit, token: Token, *, exact: bool = False) -> Skill | None:
    """Return the unit's skill of that name or, unless `token` is quoted, the only one with that prefix."""
    name = literals.parse_name(token)
    if (skill := context.rules.find_skill(unit, name)) or exact or '"' in token.text:
        return skill
    matches = _match_prefix(unit.skills, name)  # a basic action needs its whole name
    if len(matches) > 1:
        hint = tr("For a skill that is not on the sheet, put the name in quotes.")
        raise token.create_ambiguity_error((skill.name for skill in matches), hint)
    return matches[0] if matches else None


def take_skill(context: ParseContext, unit: Unit, scanner: Scanner, example: str) -> tuple[str, Skill | None]:
    """Return the name of the skill that comes next, and the skill if the unit has it."""
    token = scanner.require_token(tr("a skill"), example)
    if token.split_field():
        raise token.create_missing_error(tr("a skill"), format_example_hint(example))
    token = extend_skill_token(context, unit, token, scanner)
    if skill := match_skill(context, unit, token):
        return skill.name, skill
    name = literals.parse_name(token)
    if '"' in token.text:
        return name, None
    if unit.skills and (hint := suggest_close_match(name, [skill.name for skill in unit.skills], TYPO_SIMILARITY)):
        hint += " " + tr("If not, put the name in quotes.")
        raise token.create_error(tr("{name} has no skill {skill}.", name=unit.name, skill=name), hint)
    if context.find_units(name, exact=True):  # as in `Mei use Orc damage=5`
        raise token.create_missing_error(tr("a skill"), format_example_hint(example))
    return name, None


def _match_prefix(skills: Sequence[Skill], prefix: str) -> list[Skill]:
    key = normalize_name(prefix)
    matches = (skill for skill in skills if not skill.equipment and normalize_name(skill.name).startswith(key))
    return list({skill.name: skill for skill in matches}.values())
