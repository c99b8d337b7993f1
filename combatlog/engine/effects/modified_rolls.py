"""Builds a roll with the references of its formula resolved and its modifiers as labelled terms."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from combatlog.engine.action_facts import AbilityOrigin
from combatlog.engine.dice import Grade
from combatlog.engine.effects.abilities import has_abilities
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import (
    ACTION_REFERENCES,
    REFERENCE,
    UNIT_REFERENCES,
    Match,
    build_modifier_terms,
    find_modifiers,
    format_operand,
    is_prevented,
    list_scalings,
    resolve_amount,
    resolve_reference,
    roll_modifier,
    split_reference,
)
from combatlog.engine.rolls import AddedDice, Basis, build_roll, shift_roll
from combatlog.engine.rules import SUMS
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model.commands import Roll
from combatlog.model.events import Rolled, Term
from combatlog.model.formula import BinaryOperation, DiceGroup, Node
from combatlog.model.formula_parser import parse_formula
from combatlog.model.modifiers import Modifier
from combatlog.model.state import Unit

ADJUSTMENT = AbilityOrigin("adjustment", "")  # of a signed roll, such as `hit=+2`


def build_modified_roll(
    context: Context,
    roller: str,
    purpose: str,
    typed_roll: Roll | None,
    basis: Basis,
    matches: list[Match],
    key_purpose: str = "",
) -> Rolled | None:
    """Return the result of `build_roll` with `matches` applied. Those of sheet values are appended to `matches`."""
    draft, unit = context.get_draft(), context.battle.units.get(roller)
    is_plain = not (typed_roll and typed_roll.formula) and "{" not in basis.formula
    if (
        is_plain
        and not matches
        and not basis.modifiers
        and not (basis.keys and unit and _may_have_modifiers(context, unit))
    ):
        return build_roll(draft, roller, purpose, typed_roll, basis, key_purpose)
    context, applied = replace(context, unit=roller), list(matches)
    if typed_roll and typed_roll.formula:
        _require_references(context, typed_roll.formula)
        if typed_roll.relative:
            applied.append(Match(Modifier(purpose), ADJUSTMENT, roller, resolve_amount(context, typed_roll.formula)))
        else:
            basis = replace(basis, formula=typed_roll.formula, sheet=(), keys=())
    if unit:
        basis = _apply_unit_modifiers(context, unit, basis, matches)
    if typed_roll and typed_roll.relative and not basis.formula:
        field = context.rules.words.translate_keyword(purpose)
        raise Refused(
            tr("{field}={roll} adds to the sheet's roll, and there is none.", field=field, roll=typed_roll.formula),
            hint=tr("Add {field}=TOTAL, {field}=[3,4] or {field}=2d6+1.", field=field),
        )
    typed_roll = None if typed_roll and typed_roll.formula else typed_roll
    # A reaction comes after a typed total or typed faces, so they cannot include it.
    late = [match for match in applied if typed_roll and match.origin.reactor and match.modifier.operation == "add"]
    basis = _add_matches(context, basis, [match for match in applied if match not in late])
    rolled = build_roll(draft, roller, purpose, typed_roll, basis, key_purpose)
    for match in late:
        rolled = rolled and shift_roll(
            rolled, Term(match.origin.label, roll_modifier(context, match), match.origin.rule)
        )
    return rolled


def _may_have_modifiers(context: Context, unit: Unit) -> bool:
    action = context.action
    return has_abilities(unit) or bool(action and (action.skill.modifiers or action.reaction_modifiers))


def _find_missing_key(context: Context, formula: str) -> str:
    """Return a sheet value of the roller that `formula` names and that the sheet lacks."""
    unit = context.get_role("self")
    known = (*unit.sheet, *unit.pools, *[f"max-{pool}" for pool in unit.maxima]) if unit else ()
    for reference in REFERENCE.findall(formula):
        role, key, _ = split_reference(reference)
        if role == "self" and reference not in ACTION_REFERENCES and key not in UNIT_REFERENCES and key not in known:
            return key
    return ""


def _require_references(context: Context, formula: str) -> None:
    if key := _find_missing_key(context, formula):
        unit, shown = context.get_role("self"), context.rules.words.translate_keyword(key)
        raise Refused(tr("The sheet of {name} gives no {key}.", name=unit.name if unit else "GM", key=shown))


def _apply_unit_modifiers(context: Context, unit: Unit, basis: Basis, matches: list[Match]) -> Basis:
    """Resolve the references of `basis`, and add the modifiers of the sheet values that it uses."""
    terms: list[Term] = []
    for key in basis.keys:
        found = find_modifiers(context, unit, key)
        terms += build_modifier_terms(context, unit.get_stat(key), found)
        matches += found
    formula = basis.formula
    if "{" in formula:
        formula = (
            "" if _find_missing_key(context, formula) else _resolve_formula(context, unit, formula, terms, matches)
        )
    modifiers = tuple([term for term in basis.modifiers if not is_prevented(context, unit, term.label)])
    return replace(basis, formula=formula, sheet=(*basis.sheet, *terms), modifiers=modifiers)


def _resolve_formula(context: Context, unit: Unit, formula: str, terms: list[Term], matches: list[Match]) -> str:
    """Return `formula` without references. Append what each sheet number and each of its modifiers adds to `terms`."""
    keys = {reference: split_reference(reference) for reference in REFERENCE.findall(formula)}
    own = {ref: key for ref, (role, key, _) in keys.items() if role == "self" and type(unit.sheet.get(key)) is int}
    values = {reference: 0 if reference in own else resolve_reference(context, reference) for reference in keys}
    steps: list[tuple[str, Term]] = []
    for reference, key in own.items():
        found = find_modifiers(context, unit, key)
        matches += found
        base = Term(key, unit.get_stat(key), SUMS)  # cited apart from the sheet numbers that a rule adds
        steps += [(reference, term) for term in (base, *build_modifier_terms(context, base.value, found))]

    def substitute_values() -> str:
        return REFERENCE.sub(lambda found: format_operand(values[found[1]]), formula)

    texts = [substitute_values()]
    for reference, term in steps:
        values[reference] = int(values[reference]) + term.value
        texts.append(substitute_values())
    if not _is_additive(texts[0], texts[-1]):
        return texts[-1]
    flats = [parse_formula(text).flat_modifier for text in texts]
    terms += [replace(term, value=flats[index + 1] - flats[index]) for index, (_, term) in enumerate(steps)]
    terms[:] = [term for term in terms if term.value]
    return _remove_zero_operands(texts[0])


def _is_additive(before: str, after: str) -> bool:
    """Return whether two formulas differ only by a constant."""
    try:
        one, other = parse_formula(before), parse_formula(after)
    except Refused:  # a reference is a divisor or a number of sides, and 0 is invalid there
        return False
    return one.sides == other.sides and all(
        other.compute_total(faces) - one.compute_total(faces) == other.flat_modifier - one.flat_modifier
        for faces in (one.sides, [1] * len(one.sides))
    )


def _remove_zero_operands(text: str) -> str:
    """Return `text` as its dice and one constant, if it is a plain sum."""
    formula = parse_formula(text)
    if (groups := _list_added_groups(formula.root, 1)) is None or formula.is_check or formula.comparison:
        return text
    dice = "".join(f"{count:+}D{sides}" for count, sides in groups)
    return (f"{dice}{formula.flat_modifier:+}" if formula.flat_modifier or not dice else dice).removeprefix("+")


def _list_added_groups(node: Node, sign: int) -> list[tuple[int, int]] | None:
    """Return the signed count and the sides of each dice group, or None unless `node` only adds and subtracts."""
    if isinstance(node, BinaryOperation):
        left = _list_added_groups(node.left, sign)
        right = _list_added_groups(node.right, -sign if node.operator == "-" else sign)
        return left + right if node.operator in "+-" and left is not None and right is not None else None
    if isinstance(node, DiceGroup):
        return None if node.selector else [(sign * node.count, node.sides)]
    return []


def _add_matches(context: Context, basis: Basis, matches: Sequence[Match]) -> Basis:
    terms: list[Term] = []
    dice: list[AddedDice] = []
    operations = {match.modifier.operation for match in matches}
    for match in matches:
        label, rule = match.origin.label, match.origin.rule
        if match.modifier.selector == "fumble":
            basis = replace(basis, grade=basis.grade and _fumble_on_any_one(basis.grade))
        elif match.modifier.operation in ("advantage", "disadvantage"):
            terms.append(Term(label, 0, rule))  # names the source of the extra die
        elif match.modifier.operation == "add":
            formula = parse_formula(match.amount or "0")
            groups = _list_added_groups(formula.root, match.scale)
            total = roll_modifier(context, match) if groups is None else formula.flat_modifier * match.scale
            terms += [Term(label, total, rule)] if total else []
            dice += [AddedDice(Term(label, count, rule), sides) for count, sides in groups or () if count]
    return replace(
        basis,
        modifiers=(*basis.modifiers, *terms),
        added_dice=tuple(dice),
        scalings=list_scalings(matches),
        advantage=("advantage" in operations) - ("disadvantage" in operations),
    )


@cache
def _fumble_on_any_one(grade: Grade) -> Grade:
    return lambda faces: (False, True) if 1 in faces else grade(faces)
