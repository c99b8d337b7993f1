"""Replace the effects of skills by name, from a TOML file of house rules."""

from difflib import get_close_matches
from typing import Any

from msgspec.structs import replace

from combatlog.errors import Refused, suggest_close_match
from combatlog.exchange.sheets.document import Document, locate_errors
from combatlog.exchange.sheets.parse_result import ParseResult
from combatlog.exchange.sheets.toml_keys import iter_entries
from combatlog.exchange.sheets.toml_skills import bind_sheet_formulas, read_skill
from combatlog.exchange.sheets.toml_units import read_file_fields
from combatlog.i18n import tr
from combatlog.model.sheets import Skill
from combatlog.words import normalize_name

# An override starts from the skill's timing, cost and other header fields, without what its text gave.
WITHOUT_EFFECTS: frozendict[str, Any] = frozendict(
    effects=(), modifiers=(), passive=None, options=(), requires=None, target_filter=None, manual=""
)


def apply_overrides(result: ParseResult, document: Document) -> ParseResult:
    """Return `result` with each skill that `document` names replaced.

    One file can serve a party and a bestiary, so a name may match nothing. It is refused if it looks like a typo.
    """
    rules = result.rules
    skills = {skill for sheet in result.sheets for skill in sheet.skills} | set(result.skills)
    replacements: dict[Skill, Skill] = {}
    with document.format_errors():
        if document.is_json:
            raise Refused(tr("Overrides must be a TOML file."))
        raw_key, tables = read_file_fields(document, rules).get("skill", ("", []))
        with locate_errors(raw_key):
            for step, label, table in iter_entries(rules, tables):
                with locate_errors(step, label):
                    name = read_skill(rules, table).name
                    matches = [skill for skill in skills if normalize_name(skill.name) == normalize_name(name)]
                    if not matches and (hint := _suggest_typo(name, skills)):
                        raise Refused(tr("The file has no {name}.", name=name), hint=hint)
                    replacements |= {
                        each: read_skill(rules, table, replace(each, **WITHOUT_EFFECTS)) for each in matches
                    }
        if not replacements:
            raise Refused(tr("None of these skills is on the sheets that are loaded."))
        for index, sheet in enumerate(result.sheets):
            own = (bind_sheet_formulas(replacements.get(skill, skill), sheet.values, rules) for skill in sheet.skills)
            result.sheets[index] = replace(sheet, skills=tuple(own))
    return replace(result, skills=[replacements.get(skill, skill) for skill in result.skills])


def _suggest_typo(name: str, skills: set[Skill]) -> str:
    """Return the hint for a skill whose name is nearly `name`. Another rank of one skill is not a typo."""
    stem = normalize_name(name).rstrip("iv")
    names = sorted(skill.name for skill in skills if normalize_name(skill.name).rstrip("iv") != stem)
    return suggest_close_match(name, get_close_matches(name, names, 1, 0.85))
