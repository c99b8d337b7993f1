"""Reader for TOML files of units and shared skills."""

import os
from collections.abc import Container
from difflib import get_close_matches

from msgspec.structs import replace

from combatlog.engine.registry import load_ruleset
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused, suggest_close_match
from combatlog.exchange.sheets import field_values
from combatlog.exchange.sheets.document import Document, locate_errors, read_document
from combatlog.exchange.sheets.parse_result import ParseResult
from combatlog.exchange.sheets.toml_keys import KEYS, Fields, find_key, iter_entries, normalize_keys, parse_key
from combatlog.exchange.sheets.toml_skills import bind_sheet_formulas, read_skill
from combatlog.exchange.sheets.toml_table import iter_table_commands, read_pools
from combatlog.i18n import tr
from combatlog.model.sheets import SIDES, Sheet, Side, Skill
from combatlog.parser import literals
from combatlog.parser.scanner import Token
from combatlog.parser.sheet_values import parse_sheet_key, parse_sheet_values
from combatlog.words import normalize_name

MAX_INCLUDES = 10
FILE_KEYS = ("rules", "include", *SIDES, "skill", "options", "pools", "status", "note")
UNIT_KEYS = ("name", "at", "tags", "secret", "status", "skill", "pools", "note")
Skills = dict[str, Skill]  # by normalized name


def load_named_ruleset(data: dict[str, object]) -> RuleSet | None:
    for key, value in data.items():
        if KEYS.find_keyword(key, ("rules",)):
            with locate_errors(key):
                return load_ruleset(normalize_name(field_values.to_text(value)))
    return None


def read_toml(document: Document, rules: RuleSet) -> ParseResult:
    fields = read_file_fields(document, rules)
    own = _read_skills(rules, fields)
    shared = _read_included_skills(document, rules, fields) | own
    result, names = ParseResult(rules, skills=list(own.values())), set[str]()
    result.commands = list(iter_table_commands(rules, fields))
    for key, (raw_key, tables) in fields.items():
        if key in SIDES:
            with locate_errors(raw_key):
                for step, label, table in iter_entries(rules, tables):
                    with locate_errors(step, label):
                        sheet = _read_sheet(rules, key, table, shared)
                        _require_unique_name(sheet.name, names)
                    names.add(normalize_name(sheet.name))
                    result.add_sheet(sheet)
    return result


def read_file_fields(document: Document, rules: RuleSet) -> Fields:
    if (named := load_named_ruleset(document.data)) and named.name != rules.name:
        raise Refused(tr("This file is for {theirs}, not {ours}.", theirs=named.name, ours=rules.name))
    return normalize_keys(document.data, lambda token: parse_key(rules, token, FILE_KEYS))


def _read_included_skills(document: Document, rules: RuleSet, fields: Fields) -> Skills:
    """Return the shared skills of included files. Their own includes are ignored, so there can be no cycle."""
    raw_key, paths = fields.get("include", ("", []))
    skills: Skills = {}
    with locate_errors(raw_key):
        if paths and not document.is_on_disk:
            raise Refused(tr("An uploaded file cannot include another."), hint=tr("Use `load` in the terminal."))
        if len(field_values.to_list(paths)) > MAX_INCLUDES:
            raise Refused(tr("A file can include {limit} others.", limit=MAX_INCLUDES))
        for path in field_values.to_list(paths):
            other = read_document(os.path.join(os.path.dirname(document.path), field_values.to_text(path)))
            with other.format_errors():
                if other.is_json:
                    raise Refused(tr("Only a TOML file can be included."))
                for name, skill in _read_skills(rules, read_file_fields(other, rules)).items():
                    if skills.get(name) != skill:
                        _require_unique_name(skill.name, skills)
                    skills[name] = skill
    return skills


def _read_skills(rules: RuleSet, fields: Fields, shared: Skills | None = None) -> Skills:
    """Parse skill tables and, if `shared` is given, the names of shared skills."""
    skills: Skills = {}
    for raw_key, value in [field for key, field in fields.items() if key in ("skill", "skills")]:
        with locate_errors(raw_key):
            for step, label, entry in iter_entries(rules, value):
                with locate_errors(step, label):
                    by_name = shared is not None and not isinstance(entry, dict)
                    skill = (
                        _get_shared_skill(shared or {}, field_values.to_token(entry))
                        if by_name
                        else read_skill(rules, entry)
                    )
                    _require_unique_name(skill.name, skills)
                skills[normalize_name(skill.name)] = skill
    return skills


def _get_shared_skill(shared: Skills, token: Token) -> Skill:
    if skill := shared.get(normalize_name(literals.parse_name(token))):
        return skill
    hint = suggest_close_match(token.unquoted, (skill.name for skill in shared.values()))
    raise Refused(
        tr("The file has no {name}.", name=token.unquoted),
        hint=hint or tr("Describe it under [[skill]], or include it."),
    )


def _require_unique_name(name: str, names: Container[str]) -> None:
    if normalize_name(name) in names:
        raise Refused(tr("{name} is named twice.", name=name))


def _read_sheet(rules: RuleSet, side: Side, table: object, shared: Skills) -> Sheet:
    fields = normalize_keys(table, lambda token: _parse_unit_key(rules, token))
    sheet = Sheet("", side, {})
    for key, (raw_key, value) in fields.items():
        with locate_errors(raw_key):
            sheet = _apply_field(rules, sheet, key, value)
    if not sheet.name:
        raise field_values.build_missing_key_error("name")
    if "hp" not in sheet.values and "max-hp" not in sheet.values:
        raise Refused(tr("{name} needs HP.", name=sheet.name), hint=tr("For example: {example}", example="hp = 20"))
    skills = _read_skills(rules, fields, shared).values()
    return replace(sheet, skills=tuple(bind_sheet_formulas(skill, sheet.values, rules) for skill in skills))


def _parse_unit_key(rules: RuleSet, token: Token) -> str:
    if normalize_name(token.text) in ("skills", "スキル", "스킬"):
        return "skills"  # TOML cannot add [[pc.skill]] tables to a list of names, so a unit may need both keys
    if key := find_key(rules, token, UNIT_KEYS):
        return key
    known = (*rules.sheet_keys, *UNIT_KEYS)
    token = Token("max-" + token.text[4:], 0) if normalize_name(token.text[:4]) in ("max_", "max ") else token
    key = parse_sheet_key(rules, token, UNIT_KEYS)
    if key not in known and not key.startswith("max-") and (close := get_close_matches(key, known, 1, 0.8)):
        # In a game where any key is a pool, a typo would silently become one.
        hint = tr("A pool of that name goes under `pools`.")
        raise Refused(
            tr("{word} is not known here.", word=token.unquoted), hint=f"{suggest_close_match(key, close)} {hint}"
        )
    return key


def _apply_field(rules: RuleSet, sheet: Sheet, key: str, value: object) -> Sheet:
    if key in ("skill", "skills", "note"):
        return sheet
    if key == "name":
        return replace(sheet, name=literals.parse_unit_name(field_values.to_token(value)))
    if key == "at":
        return replace(sheet, position=literals.parse_position(rules, field_values.to_token(value)))
    if key == "secret":
        return replace(sheet, secret=literals.parse_boolean(rules, field_values.to_token(value)))
    if key == "tags":
        return replace(sheet, tags=field_values.parse_tags(rules, value))
    if key == "status":
        statuses = (
            literals.parse_status(rules, token.get_slice(token.text.startswith("+")))
            for token in field_values.to_tokens(value)
        )
        return replace(sheet, statuses=tuple(statuses))
    values = (
        read_pools(rules, value) if key == "pools" else parse_sheet_values(rules, key, field_values.to_token(value))
    )
    return replace(sheet, values=sheet.values | values)
