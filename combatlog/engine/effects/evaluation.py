"""Evaluates predicates, amounts and modifiers. They are in one module because each can refer to the others."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.action_facts import AbilityOrigin
from combatlog.engine.draft import Draft
from combatlog.engine.effects.abilities import get_ability_index
from combatlog.engine.effects.action_tests import get_hp_lost, has_result, matches_action
from combatlog.engine.effects.context import Context
from combatlog.engine.passives import get_passive_index
from combatlog.engine.rolls import Basis, Scaling, apply_scalings, build_roll
from combatlog.errors import Refused
from combatlog.model.events import Prevented, Term, sum_terms
from combatlog.model.formula import COMPARISONS
from combatlog.model.formula_parser import parse_formula
from combatlog.model.modifiers import Modifier, Predicate, Selection
from combatlog.model.sheets import ActiveEffect, Status
from combatlog.model.state import Unit
from combatlog.words import normalize_name

REFERENCE = re.compile(r"\{([^{}]+)\}")
ROLES = ("self", "target", "attacker", "source", "candidate")
EXEMPTION_SELECTORS = ("ignore", "their-ignore")
MAX_REFERENCE_DEPTH = 4


class Match(Struct, frozen=True, gc=False):
    """A modifier that applies."""

    modifier: Modifier
    origin: AbilityOrigin
    bearer: str
    amount: str  # with its references resolved
    scale: int = 1  # how many times `amount` is added

    def estimate_total(self) -> int:
        """Return the amount with every die showing 1."""
        formula = parse_formula(self.amount or "0")
        return self.scale * formula.compute_total([1] * len(formula.sides))


def find_modifiers(context: Context, unit: Unit, selector: str) -> list[Match]:
    """Return the modifiers of `selector` that `unit` bears and whose conditions hold in `context`."""
    candidates: tuple[tuple[Modifier, AbilityOrigin], ...] = ()
    if unit.skills or unit.statuses or unit.active_effects:
        candidates = get_ability_index(context.rules, context.battle, unit).modifiers.get(selector, ())
    if action := context.action:
        for modifier in action.skill.modifiers:
            if modifier.selector == selector and action.user == unit.id:
                candidates += ((modifier, action.origin),)
        for bearer, modifier, origin in action.reaction_modifiers:
            if bearer == unit.id and modifier.selector == selector:
                candidates += ((modifier, origin),)
    if not candidates or (unit.id, selector) in context.resolving or len(context.resolving) >= MAX_REFERENCE_DEPTH:
        return []
    matches = [match for candidate in candidates if (match := _match_modifier(context, unit, *candidate))]
    return _filter_groups(matches) if len(matches) > 1 else matches


def _match_modifier(context: Context, unit: Unit, modifier: Modifier, origin: AbilityOrigin) -> Match | None:
    amount, scale = modifier.amount, 1
    if modifier.when or "{" in amount:
        owner = origin.reactor or unit.id
        inner = replace(
            context,
            unit=owner,
            target=context.target if owner == unit.id else unit.id,
            origin=origin,
            resolving=(*context.resolving, (unit.id, modifier.selector)),
        )
        if not evaluate_predicate(inner, modifier.when):
            return None
        try:
            if "{" in amount:
                parse_formula(amount := resolve_amount(inner, amount))
        except Refused:  # such as a division by zero; it refuses an action, but must not break a display or an audit
            if context.draft:
                raise
            return None
    if (status := origin.holder) and type(status) is Status:
        if status.condition and not matches_action(context, status.condition.split(",")):
            return None
        if modifier.selector not in EXEMPTION_SELECTORS and is_status_prevented(context, unit, status):
            return None
        if modifier.operation == "add" and status.value is not None and "{value}" not in modifier.amount:
            scale = status.value
    return Match(modifier, origin, unit.id, amount, scale)


def _filter_groups(matches: list[Match]) -> list[Match]:
    largest: dict[str, Match] = {}
    for match in matches:
        group = match.modifier.group
        if group and (group not in largest or abs(match.estimate_total()) > abs(largest[group].estimate_total())):
            largest[group] = match
    return [match for match in matches if largest.get(match.modifier.group, match) is match]


def find_named_modifier(context: Context, unit: Unit, selector: str, names: Iterable[str]) -> Match | None:
    """Return a modifier of `selector` that has one of `names`."""
    for match in find_modifiers(context, unit, selector):
        if any(name in match.modifier.names for name in names):
            return match
    return None


def end_single_uses(draft: Draft, matches: Iterable[Match]) -> None:
    """End the status or active effect of each of `matches` that lasts until its next use."""
    for match in matches:
        draft.end_if_single_use(match.bearer, match.origin.holder)


def is_prevented(context: Context, unit: Unit, *names: str) -> bool:
    """Return whether an `ignore` or `their-ignore` modifier exempts `unit` from one of `names`, and record it."""
    match = find_named_modifier(context, unit, "ignore", names)
    if not match and context.attacker != unit.id and (attacker := context.get_role("attacker")):
        match = find_named_modifier(context, attacker, "their-ignore", names)
    if match and context.draft and not context.resolving:
        event = Prevented(unit.id, names[0], match.origin.label)
        if context.draft.events[-1:] != [event]:
            context.draft.emit(event)
        context.draft.end_if_single_use(match.bearer, match.origin.holder)
    return match is not None


def is_status_prevented(context: Context, unit: Unit, status: Status) -> bool:
    return is_prevented(context, unit, status.name, *_list_conditional_names(status))


def _list_conditional_names(status: Status) -> list[str]:
    return [f"{status.name}({condition})" for condition in status.condition.split(",") if condition]


def build_modifier_terms(
    context: Context, base: int, matches: Sequence[Match], minimum: int | None = None
) -> list[Term]:
    """Return the terms that `matches` add to `base`. Dice count only where `context` can roll them.

    A sum below `minimum` is not multiplied, divided or replaced.
    """
    if not matches:
        return []
    terms = [
        Term(match.origin.label, total, match.origin.rule)
        for match in matches
        if match.modifier.operation == "add" and (total := roll_modifier(context, match))
    ]
    total = base + sum_terms(terms)
    return terms if minimum is not None and total < minimum else terms + apply_scalings(total, list_scalings(matches))


def list_scalings(matches: Sequence[Match]) -> tuple[Scaling, ...]:
    return tuple(
        Scaling(match.modifier.operation, Term(match.origin.label, match.estimate_total(), match.origin.rule))
        for match in matches
        if match.modifier.operation in ("multiply", "divide", "replace")
    )


def roll_modifier(context: Context, match: Match) -> int:
    formula = parse_formula(match.amount or "0")
    if not formula.sides or not context.draft or context.resolving:
        return match.scale * formula.flat_modifier
    roller = match.origin.reactor or match.bearer
    parse_formula(f"{abs(match.scale) * len(formula.sides)}d6")  # refuses more dice than one roll may have
    return sum(roll_amount(context, roller, match.amount, match.origin.label) for _ in range(match.scale))


def roll_amount(context: Context, roller: str, amount: str, label: str) -> int:
    """Return the total of a resolved `amount`. If it has dice, roll them and record the roll under `label`."""
    formula = parse_formula(amount)
    if not formula.sides:
        return formula.flat_modifier
    draft = context.get_draft()
    rolled = build_roll(draft, roller, "amount", None, Basis(amount), f"amount:{label}")
    assert rolled, "a basis with a formula always gives a roll"
    draft.emit(replace(rolled, label=label))
    return rolled.total


def compute_value(context: Context, unit: Unit, key: str) -> int:
    """Return the sheet number `key` of `unit`, with its modifiers."""
    base = unit.get_stat(key)
    if not (matches := find_modifiers(context, unit, key)):
        return base
    return base + sum_terms(build_modifier_terms(context, base, matches))


def list_tags(context: Context, unit: Unit) -> tuple[str, ...]:
    """Return the tags of `unit`, with those that modifiers give it."""
    matches = find_modifiers(context, unit, "tag")
    return (*unit.tags, *[name for match in matches for name in match.modifier.names]) if matches else unit.tags


def resolve_amount(context: Context, amount: str) -> str:
    """Return `amount` with each reference replaced by its value."""
    if "{" not in amount:
        return amount
    return REFERENCE.sub(lambda found: format_operand(resolve_reference(context, found[1])), amount)


def format_operand(value: int | str) -> str:
    return str(value) if isinstance(value, int) and value >= 0 else f"({value})"


@lru_cache(maxsize=1024)
def split_reference(reference: str) -> tuple[str, str, str]:
    """Return the role, the key and the argument of `reference`."""
    role, _, rest = reference.partition(".")
    if role not in ROLES or not rest:
        role, rest = "self", reference
    key, _, argument = rest.partition(".")
    return role, key, argument


def resolve_reference(context: Context, reference: str) -> int | str:
    """Return the value of `reference`, or 0 if its unit or key is missing. A sheet's formula is returned as text."""
    role, key, argument = split_reference(reference)
    if read := ACTION_REFERENCES.get(reference):
        return read(context)
    if not (unit := context.get_role(role)):
        return 0
    if read_unit := UNIT_REFERENCES.get(key):
        return read_unit(context, unit, argument)
    if key in unit.pools:
        return unit.pools[key]
    if key.startswith("max-"):
        return unit.maxima.get(key[4:], 0)
    value = unit.sheet.get(key)
    return value if isinstance(value, str) else compute_value(context, unit, key)


def _sum_prices(context: Context, pool: str) -> int:
    origin = context.origin
    bought = [option for option in origin.skill.options if option.name in origin.options] if origin.skill else []
    return sum([option.fate if pool == "fate" else option.cost for option in bought])


def _count_neighbours(context: Context, unit: Unit, radius: str, *, allies: bool) -> int:
    own_side = (context.get_role("self") or unit).side
    return sum(
        other.able and other.id != unit.id and (other.side == own_side) == allies
        for other in context.battle.units.values()
        if is_within(context, unit, other, int(radius or 0))
    )


def is_within(context: Context, one: Unit, other: Unit, radius: int) -> bool:
    distance = context.rules.measure_distance(one, other)
    return distance is not None and distance <= radius


def _count_names(context: Context, unit: Unit, name: str) -> int:
    held = (*unit.statuses, *unit.active_effects)
    return list_tags(context, unit).count(name) + sum(is_status_named(context, status, name) for status in held)


def is_status_named(context: Context, status: Status, name: str) -> bool:
    """Return whether `name` is the name of `status`, with or without its condition, or its category."""
    if name in (status.name, context.rules.get_status_category(status)):
        return True
    if isinstance(status, ActiveEffect):
        return name in (status.group, status.group.partition(":")[0]) or normalize_name(name) == normalize_name(
            status.name
        )
    return name in _list_conditional_names(status)


def _get_status_value(context: Context, unit: Unit, name: str) -> int:
    held = (*unit.statuses, *unit.active_effects)
    return max([status.value or 0 for status in held if is_status_named(context, status, name)], default=0)


def _count_equipment(_: Context, unit: Unit, tag: str) -> int:
    return sum(tag in item.tags for item in get_passive_index(unit.skills).equipment)


ACTION_REFERENCES: dict[str, Callable[[Context], int]] = {
    "value": lambda context: (context.origin.holder and context.origin.holder.value) or 0,
    "check": lambda context: context.action.check.total if context.action and context.action.check else 0,
    "targets": lambda context: len(context.action.outcomes) if context.action else 0,
    "lost": get_hp_lost,
    "cost": lambda context: context.action.origin.skill.cost if context.action and context.action.origin.skill else 0,
    "paid.fate": lambda context: _sum_prices(context, "fate"),
    "paid.hate": lambda context: _sum_prices(context, "hate"),
    "round": lambda context: context.battle.round,
}
UNIT_REFERENCES: dict[str, Callable[[Context, Unit, str], int]] = {
    "status": _get_status_value,
    "count": _count_names,
    "equipped": _count_equipment,
    "distance": lambda context, unit, _: context.rules.measure_distance(context.get_role("self") or unit, unit) or 0,
    "allies": lambda context, unit, radius: _count_neighbours(context, unit, radius, allies=True),
    "enemies": lambda context, unit, radius: _count_neighbours(context, unit, radius, allies=False),
}


def evaluate_predicate(context: Context, predicate: Predicate | None) -> bool:
    """Return whether `predicate` holds. None always holds."""
    if predicate is None:
        return True
    names, parts = predicate.names, predicate.parts
    match predicate.test:
        case "action":
            return matches_action(context, names)
        case "option":
            return any(name in context.origin.options for name in names)
        case "all":
            return all(evaluate_predicate(context, part) for part in parts)
        case "any":
            return any(evaluate_predicate(context, part) for part in parts)
        case "not":
            return not any(evaluate_predicate(context, part) for part in parts)
        case "after":
            current = replace(context, battle=context.draft.battle) if context.draft else context
            return all(evaluate_predicate(current, part) for part in parts)
        case "compare":
            try:
                left, right = (parse_formula(resolve_amount(context, side)).flat_modifier for side in names[::2])
            except Refused:  # a division by zero, or a number that is too large
                return False
            return COMPARISONS[names[1]](left, right)
        case "count":
            units = select_units(context, Selection(where=Predicate("all", parts=parts)))
            counts_fallen = any(part.test == "result" for part in parts)  # the action may have felled them
            return sum(unit.able or counts_fallen for unit in units) >= predicate.minimum
    unit = context.get_role(predicate.subject)
    if predicate.test == "result":
        is_own_use = (
            context.origin.skill and not context.origin.reactor and context.action and not context.action.answered
        )
        unit_id = "" if not unit or predicate.subject == "attacker" else unit.id
        if predicate.subject == "self" and is_own_use:
            unit_id = context.target
        return any(has_result(context, unit_id, name) for name in names)
    return unit is not None and any(UNIT_TESTS[predicate.test](context, unit, name) for name in names)


def select_units(context: Context, selection: Selection) -> list[Unit]:
    """Return the units that satisfy `selection`, whatever its `count`."""
    centre, radius = context.get_role(selection.around), selection.within
    return [
        unit
        for unit in context.battle.units.values()
        if radius is None or (centre and is_within(context, centre, unit, radius))
        if evaluate_predicate(replace(context, candidate=unit.id), selection.where)
    ]


def _has_name(context: Context, unit: Unit, name: str) -> bool:
    match name:
        case "pc" | "foe":
            return unit.side == name
        case "able" | "down" | "out":
            return unit.condition == name
        case "acted" | "unacted":
            return unit.acted == (name == "acted")
        case "waiting":
            return unit.waiting
        case "active":
            return context.battle.turn == unit.id
    if name.startswith("ignore:"):
        return find_named_modifier(context, unit, "ignore", (name.removeprefix("ignore:"),)) is not None
    return _count_names(context, unit, name) > 0 or context.rules.has_mark(context.battle, unit, name)


def _is_role(context: Context, unit: Unit, name: str) -> bool:
    if name in ROLES:
        return context.get_role(name) is unit
    own = context.get_role("self")
    return own is not None and (own.side == unit.side) == (name == "ally")


UNIT_TESTS: dict[str, Callable[[Context, Unit, str], bool]] = {
    "has": _has_name,
    "is": _is_role,
    "named": lambda _, unit, name: normalize_name(unit.name).rstrip("0123456789") == normalize_name(name),
    "equipped": lambda context, unit, tag: _count_equipment(context, unit, tag) > 0,
}
