"""Parses the fields that actions and reactions share: costs, options, secondary targets and destinations."""

from collections.abc import Mapping

from msgspec.structs import replace

from combatlog.engine.reactions import WINDOWS
from combatlog.i18n import tr
from combatlog.model.commands import Act, React
from combatlog.model.sheets import Skill
from combatlog.model.state import Unit
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.scanner import Token
from combatlog.words import normalize_name

COST_FIELDS = ("timing", "cost", "fate")
SKILL_FIELDS = (*COST_FIELDS, "boost", "with", "also", "to", "push")
OPTION_WORDS = ("minor", "fate", "hate", "decline")


def apply_skill_fields[C: (Act, React)](
    context: ParseContext, command: C, fields: Mapping[str, Token], skill: Skill | None = None
) -> C:
    """Return `command` with the values of those `fields` that are in `SKILL_FIELDS`."""
    rules, unit = context.rules, context.battle.units[command.unit]
    for key, token in fields.items():
        match key:
            case "timing":
                timings = dict.fromkeys(WINDOWS + rules.timings) if isinstance(command, React) else rules.timings
                command = replace(command, timing=literals.parse_keyword(rules, token, timings))
            case "cost":
                cost_pool, cost = _parse_cost(context, unit, token)
                command = replace(command, cost=cost, cost_pool=cost_pool)
            case "fate" | "boost":
                if amount := literals.parse_integer(token, 0):
                    _require_pool(context, unit, rules.fate_pool, key, token)
                command = replace(command, **{key: amount})
            case "with":
                options: dict[str, None] = {}
                for part in token.split_at(literals.COMMAS):
                    literals.add_unique(options, _parse_option(context, skill, part), None, part)
                command = replace(command, options=tuple(options))
            case "also":
                command = replace(command, secondary=context.resolve_unit_ids(token))
            case "to" | "push":
                command = replace(command, **{key: literals.parse_position(rules, token)})
    return command


def _parse_cost(context: ParseContext, unit: Unit, token: Token) -> tuple[str, int]:
    """Parse `2` or `POOL:2`. The pool is "" for the game's own."""
    *names, amount = token.split_at(":")
    cost = literals.parse_integer(amount if len(names) == 1 else token)
    if names:
        pool = literals.parse_keyword(context.rules, names[0], unit.pools)
        return "" if pool == context.rules.cost_pool else pool, cost
    if cost:
        _require_pool(context, unit, context.rules.cost_pool, "cost", token)
    return "", cost


def _require_pool(context: ParseContext, unit: Unit, pool: str, key: str, token: Token) -> None:
    if pool in unit.pools:
        return
    translate = context.rules.words.translate_keyword
    if not pool:
        message = tr("{rules} has no pool that {field}= could spend.", rules=context.rules.name, field=translate(key))
    else:
        message = tr(
            "{name} has no {pool} for {field}= to spend.", name=unit.name, pool=translate(pool), field=translate(key)
        )
    others = [name for name in unit.pools if name not in context.rules.pools]
    if others:
        raise token.create_error(message, literals.format_field_hint("cost", f"{others[0]}:{token.text}"))
    raise token.create_error(message, tr("Leave out {field}=.", field=translate(key)))


def _parse_option(context: ParseContext, skill: Skill | None, token: Token) -> str:
    """Return the name of the skill's option, or an English option word with its number, as in `fate2`."""
    text = normalize_name(literals.parse_name(token))
    for option in skill.options if skill else ():
        if normalize_name(option.name) == text:
            return option.name
    stem = text.rstrip("0123456789-")
    return (context.rules.words.find_keyword(stem, OPTION_WORDS) or stem) + text.removeprefix(stem)
