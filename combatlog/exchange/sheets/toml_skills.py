"""A skill in TOML."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from combatlog.engine.effects.model_errors import find_model_error
from combatlog.engine.reactions import WINDOWS
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.exchange.sheets import field_values
from combatlog.exchange.sheets.document import locate_errors
from combatlog.exchange.sheets.toml_effects import OPERATION_KEYS, decode_fields, decode_operation_keys, get_field_types
from combatlog.exchange.sheets.toml_keys import find_key, normalize_keys, parse_key
from combatlog.i18n import tr
from combatlog.model.modifiers import Predicate
from combatlog.model.sheets import Skill
from combatlog.parser import literals
from combatlog.parser.scanner import Token

# These keys have notations of their own. The other keys of a skill are fields of the effect model.
HEADER_KEYS = (
    "name", "timing", "kind", "tags", "cost", "fate", "range", "target", "check", "check-dice", "check-bonus",
    "versus", "limit", "manual",
)  # fmt: skip
MODEL_KEYS = tuple(key for key in get_field_types(Skill) if key not in (*HEADER_KEYS, "area", "size", "per"))
SKILL_KEYS = (*HEADER_KEYS, *OPERATION_KEYS, *MODEL_KEYS, "note")
COUNTED = re.compile(r"(\D*?)[\s/]*(\d*)\s*(?:[体回명회]|sq)?[\s/]*(?:per |an? )?(\D*)", re.IGNORECASE)


def read_skill(rules: RuleSet, table: object, base: Skill | None = None) -> Skill:
    """Return the skill that `table` describes. `base` supplies the fields that it omits."""
    fields = normalize_keys(table, lambda token: parse_key(rules, token, SKILL_KEYS))
    if "name" not in fields:
        raise field_values.build_missing_key_error("name")
    skill = replace(
        base or Skill(""), **decode_fields(rules, Skill, {key: fields[key] for key in fields.keys() & MODEL_KEYS})
    )
    skill = replace(skill, effects=(*decode_operation_keys(rules, fields), *skill.effects))
    for key, (raw_key, value) in fields.items():
        if key in HEADER_KEYS:
            with locate_errors(raw_key):
                skill = replace(skill, **_parse_field(rules, key, value))
    if not skill.check and "check" not in fields and fields.keys() & {"versus", "check-dice", "check-bonus"}:
        skill = replace(skill, check="sheet")
    if not skill.timing and (skill.passive or skill.equipment) and not skill.effects:
        skill = replace(skill, timing="constant")
    if unknown := set(_iter_tested_options(skill)) - {option.name for option in skill.options}:
        raise Refused(tr("{skill} has no option {name}.", skill=skill.name, name=min(unknown)))
    if error := find_model_error(rules, skill):
        raise Refused(error)
    return skill


def bind_sheet_formulas(skill: Skill, sheet: dict[str, int | str], rules: RuleSet) -> Skill:
    """Write out the unit's own dice, such as `power`, where the skill adds them."""
    effects = []
    for effect in skill.effects:
        if dice := [key for key in effect.plus if key in rules.formulas]:
            if missing_key := next((key for key in dice if key not in sheet), None):
                raise Refused(
                    tr("{skill} adds {key}, which the sheet does not give.", skill=skill.name, key=missing_key)
                )
            parts = [*(str(sheet[key]) for key in dice), *([] if effect.amount == "0" else [effect.amount])]
            plus = tuple(key for key in effect.plus if key not in dice)
            effect = replace(effect, amount="+".join(parts).replace("+-", "-"), plus=plus)
        effects.append(effect)
    return replace(skill, effects=tuple(effects))


def _iter_tested_options(value: object) -> Iterator[str]:
    if isinstance(value, Predicate) and value.test == "option":
        yield from value.names
    for part in astuple(value) if isinstance(value, Struct) else value if isinstance(value, tuple) else ():
        yield from _iter_tested_options(part)


def _parse_field(rules: RuleSet, key: str, value: object) -> dict[str, Any]:
    if key == "tags":
        return {key: field_values.parse_tags(rules, value)}
    if key == "manual":
        return {key: " ".join(field_values.to_text(value).split())}
    token = field_values.to_token(value)
    if key == "name":
        return {key: literals.parse_name(token)}
    timings = tuple(dict.fromkeys((*rules.timings, *WINDOWS, "constant")))
    if choices := {"timing": timings, "kind": rules.kinds, "versus": rules.formulas}.get(key):
        return {key: parse_key(rules, token, choices)}
    if key == "range":
        if (squares := field_values.parse_squares(value)) is not None:
            return {key: squares}
        return {
            key: literals.parse_integer(token, 0)
            if literals.is_integer(token)
            else parse_key(rules, token, ("weapon",))
        }
    if key == "check":
        if keyword := find_key(rules, token, ("true", "false", "sheet")):
            return {key: "" if keyword == "false" else "sheet"}
        return {key: literals.parse_formula_text(token)}
    if key in ("target", "limit"):
        return _parse_target(rules, token) if key == "target" else _parse_limit(rules, token)
    if key == "versus":
        raise Refused(tr("{word} is not known here.", word=key))
    return {key.replace("-", "_"): literals.parse_integer(token, 0) if key == "fate" else literals.parse_integer(token)}


def _parse_counted_word(token: Token, example: str) -> tuple[Token | None, int | None]:
    """A word and a number, in either order: `wide 2`, `1/scene`, `シーン1回`."""
    fields = COUNTED.fullmatch(token.text) if len(token.text) < 40 else None
    if not fields or (fields[1] and fields[3]):
        hint = tr("For example: {example}", example=example)
        raise Refused(tr("{word} is not known here.", word=token.text), hint=hint)
    text = fields[1] or fields[3] if fields[2] else token.text
    return Token(text, 0) if text else None, literals.parse_integer(Token(fields[2], 0), 1) if fields[2] else None


def _parse_target(rules: RuleSet, token: Token) -> dict[str, Any]:
    shape, size = _parse_counted_word(token, '"wide 1"')
    area = parse_key(rules, shape, ("self", "single", "target", "square", "wide", "line")) if shape else "target"
    if (size is None) == (area in ("target", "wide", "line")):
        hint = tr("For example: {example}", example='"single", 2, "square", "wide 1", "line 3"')
        raise Refused(tr("{word} is not known here.", word=token.text), hint=hint)
    return {"area": "targets" if area in ("single", "target") else area, "size": size or 1}


def _parse_limit(rules: RuleSet, token: Token) -> dict[str, Any]:
    period, uses = _parse_counted_word(token, '"1/scene"')
    if not period or not uses:
        raise Refused(
            tr("A limit has a number of uses and a period."), hint=tr("For example: {example}", example='"1/scene"')
        )
    return {"limit": uses, "per": parse_key(rules, period, ("round", "scene", "scenario"))}
