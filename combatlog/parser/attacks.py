"""Parses the arguments of `attack` and `use`."""

from collections.abc import Mapping
from functools import partial

from msgspec.structs import replace

from combatlog.engine.attack_rules import AMOUNT_PURPOSES
from combatlog.engine.effects.skills import get_effective_skill, is_hostile
from combatlog.engine.targeting import AREAS
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model.commands import Act, Roll
from combatlog.model.formula_parser import normalize_operators
from combatlog.model.sheets import Skill
from combatlog.model.state import Unit
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.rolls import parse_rolls_by_target, parse_unit_roll
from combatlog.parser.scanner import Scanner, Token
from combatlog.parser.skill_fields import SKILL_FIELDS, apply_skill_fields
from combatlog.words import format_example_hint
lazy from combatlog.parser.quoting import quote_separators

FIELDS = (*SKILL_FIELDS, "hit", "evade", "save", *AMOUNT_PURPOSES, "tags")
SLASHES = "/・"


def parse_attack(
    context: ParseContext, act: Act, scanner: Scanner, skill: Skill | None = None, amount: str = ""
) -> Act:
    """`skill` is the sheet's skill, if there is one. `amount` is the purpose of a bare number, if the verb gives it."""
    rules, statuses, tokens = context.rules, literals.StatusArguments(context.rules, context.resolve_unit), []
    target_token, previous, has_bare_amount = None, None, False
    keywords = (*rules.kinds, "miss", "none", "on")
    for token in scanner:
        keyword = context.match_bare_keyword(token, keywords)
        if statuses.accept_token(token) or (keyword == "on" and not target_token):
            pass
        elif keyword in rules.kinds and not act.kind:
            act = replace(act, kind=keyword)
        elif keyword == "miss" and not act.miss:
            act = replace(act, miss=True)
        elif token.split_field():
            tokens.append(token)
        elif not target_token and _is_target(context, token):
            square, no_target, target_token = context.find_square(token) or "", keyword == "none", token
            if act.skill and token.text.isdecimal() and not context.find_units(token.text):
                hint = literals.format_field_hint(amount or _find_amount_purpose(skill) or "damage", token.text)
                raise token.create_error(tr("There is no unit {name}.", name=token.text), hint)
            targets = () if square or no_target else context.resolve_unit_ids(token)
            act = replace(act, targets=targets, square=square, no_target=no_target)
        elif not _is_roll(token):
            tokens.append(token)
        elif token.find_separators(SLASHES):
            tokens += _expand_check(token)
        else:
            purpose = amount or _get_amount_purpose(context, act, skill, token)
            if target_token and previous is target_token:
                _reject_possible_target(context, act, skill, target_token, token, purpose)
            if has_bare_amount:
                raise token.create_unexpected_error(format_example_hint("12/8 9"))
            tokens.append(token.to_field(purpose))
            has_bare_amount = True
        previous = token
    fields = context.parse_fields(tokens, FIELDS, "hit=12 evade=8 damage=+2")
    act = replace(apply_skill_fields(context, act, fields, skill), gains=statuses.gains, cures=statuses.cures)
    act = _apply_rolls(context, act, skill, fields)
    has_outcome = act.rolls or act.evade or act.amounts or act.gains or act.cures or act.miss
    is_area = act.square and skill and skill.area in AREAS
    if not target_token:
        _require_harmless(context, act, skill, scanner)
    elif has_outcome and (act.no_target or (is_area and not get_roll_targets(context, act))):
        message = tr("With no target, the rolls and statuses of the line would have no effect.")
        raise target_token.create_error(message, tr("Name a target, or leave them out."))
    return act


def get_roll_targets(context: ParseContext, act: Act) -> tuple[str, ...]:
    """Return the units that a list such as `evade=9,14` refers to, in order."""
    rules, battle, unit = context.rules, context.battle, context.battle.units[act.unit]
    skill = None if act.targets else rules.find_skill(unit, act.skill)
    if skill and (square := act.square or _get_implied_square(unit, skill)):
        skill = get_effective_skill(rules, battle, unit, skill, act.options)
        return tuple(each.id for each in rules.list_area_targets(battle, unit, skill, square))
    return act.targets or (act.unit,)


def _get_implied_square(unit: Unit, skill: Skill) -> str | None:
    """An area of range 0 can only be on its user's square."""
    return unit.position if skill.area in ("square", "wide") and skill.range == 0 else None


def _is_target(context: ParseContext, token: Token) -> bool:
    first = token.split_at(literals.COMMAS)[0]
    if first.text.isdecimal() and not token.find_separators(SLASHES):
        return True
    return not _is_roll(token) or bool(context.find_units(first.unquoted) or context.find_square(token))


def _is_roll(token: Token) -> bool:
    start = normalize_operators(token.text)[:2].lower().ljust(2)
    return start[0] in "0123456789[(/" or (start[0] == "d" and start[1].isdecimal())


def _expand_check(token: Token) -> list[Token]:
    """`12/8` is short for `hit=12 evade=8`."""
    parts = token.split_at(SLASHES)
    if len(parts) > 2 or not any(part.text for part in parts):
        raise token.create_unexpected_error(format_example_hint("12/8 9"))
    return [part.to_field(key) for key, part in zip(("hit", "evade"), parts, strict=True) if part.text]


def _find_amount_purpose(skill: Skill | None) -> str:
    effects = sorted(skill.effects if skill else (), key=lambda effect: effect.to != "target")
    return next((effect.does for effect in effects if effect.does in AMOUNT_PURPOSES), "")


def _get_amount_purpose(context: ParseContext, act: Act, skill: Skill | None, token: Token) -> str:
    """Return what a bare number stands for: the skill's own amount, or else damage to an enemy."""
    if purpose := _find_amount_purpose(skill):
        return purpose
    units, effects = context.battle.units, skill and skill.effects
    if not act.skill or (not effects and any(units[each].side != units[act.unit].side for each in act.targets)):
        return "damage"
    damage, heal = (f"{context.rules.words.get_typed_form(key)}={token.text}" for key in ("damage", "heal"))
    message = tr("{skill} has no amount on the sheet, so {word} has two meanings.", skill=act.skill, word=token.text)
    raise token.create_error(message, literals.format_choice_hint(damage, heal))


def _reject_possible_target(
    context: ParseContext, act: Act, skill: Skill | None, targets: Token, token: Token, purpose: str
) -> None:
    """Refuse a bare number that follows the targets, if it could be the number of one more."""
    parts = token.split_at(literals.COMMAS)
    units = [unit for part in parts if part.text.isdecimal() for unit in context.find_units(part.text)]
    if len(units) < len(parts) or not act.targets or any(unit.id in act.targets for unit in units):
        return
    is_single = not act.skill or (skill and skill.area in ("self", "targets") and skill.size == 1)
    if is_single and not (targets.text[-1].isdecimal() and targets.text[0].isdecimal()):
        return
    if is_single and units[0].side != context.battle.units[act.targets[0]].side:
        return
    message = tr("{word} could be an amount, or the number of {name}.", word=token.text, name=units[0].name)
    as_amount = f"{targets.text} {context.rules.words.get_typed_form(purpose)}={token.text}"
    raise token.create_error(message, literals.format_choice_hint(f"{targets.text},{token.text}", as_amount))


def _apply_rolls(context: ParseContext, act: Act, skill: Skill | None, fields: Mapping[str, Token]) -> Act:
    rules, units = context.rules, context.battle.units
    for first, second in (("save", "hit"), *(("miss", key) for key in ("hit", "evade", "save") if act.miss)):
        if second in fields and (first == "miss" or first in fields):
            first, second = map(rules.words.get_typed_form, (first, key := second))
            message = tr("{first} and {second} both decide the check.", first=first, second=second)
            raise fields[key].create_error(message, tr("Leave out {field}=.", field=second))
    parse_amount = partial(parse_unit_roll, rules, units[act.unit], is_amount=True)
    rolls, amounts, evade = dict[str, Roll](), dict[str, dict[str, Roll]](), dict[str, Roll]()
    if "hit" in fields:
        rolls["hit"] = parse_unit_roll(rules, units[act.unit], fields["hit"])
    for purpose in filter(fields.__contains__, AMOUNT_PURPOSES):
        if fields[purpose].find_separators(literals.COMMAS):
            targets = get_roll_targets(context, act)
            amounts[purpose] = parse_rolls_by_target(purpose, fields[purpose], targets, lambda _, t: parse_amount(t))
        else:
            rolls[purpose] = parse_amount(fields[purpose])
    if token := fields.get("evade"):
        evade = _parse_evasions(context, get_roll_targets(context, act), token)
    return replace(
        act,
        rolls=rolls,
        amounts=amounts,
        evade=evade,
        save=literals.parse_integer(fields["save"], 0) if "save" in fields else None,
        tags=literals.parse_tags(rules, fields["tags"]) if "tags" in fields else (),
    )


def _parse_evasions(context: ParseContext, targets: tuple[str, ...], token: Token) -> dict[str, Roll]:
    def parse_evasion(target: str, part: Token) -> Roll:
        return parse_unit_roll(context.rules, context.battle.units[target], part)

    if targets and not token.find_separators(literals.COMMAS) and parse_evasion(targets[0], token).formula:
        return {target: parse_evasion(target, token) for target in targets}  # each target rolls for itself
    return parse_rolls_by_target("evade", token, targets, parse_evasion)


def _require_harmless(context: ParseContext, act: Act, skill: Skill | None, scanner: Scanner) -> None:
    """A command with no target acts on its user, so refuse one that is meant for an enemy."""
    unit = context.battle.units[act.unit]
    if not act.skill:
        scanner.require_token(tr("a target"), "Aki attack Goblin1")
    is_harmful = act.evade or act.miss or act.save is not None or not {"damage", "lose"}.isdisjoint(act.rolls)
    if skill and (skill.area == "self" or (context.rules.movement_modes and _get_implied_square(unit, skill))):
        return
    if not (is_harmful or (skill and is_hostile(context.rules, skill))):
        return
    translate = context.rules.words.get_typed_form
    enemies = [each for each in context.battle.units.values() if each.side != unit.side and each.able]
    enemy = min(enemies, key=lambda each: context.rules.measure_distance(unit, each) or 0, default=unit)
    start = f"{quote_separators(unit.name)} {translate(act.verb, 'verb')} {quote_separators(act.skill)}"
    hint = literals.format_choice_hint(f"{start} {quote_separators(enemy.name)}", f"{start} {translate('none')}")
    raise Refused(tr("{skill} needs a target.", skill=act.skill), hint=hint, column=scanner.position)
