"""Builds `Rolled` events from typed rolls and from the sheet."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from combatlog.engine.attack_rules import AddedDice as AddedDice
from combatlog.engine.attack_rules import Basis as Basis
from combatlog.engine.attack_rules import Scaling as Scaling
from combatlog.engine.dice import Grade
from combatlog.engine.draft import Draft
from combatlog.errors import MissingRoll, Refused
from combatlog.i18n import tr
from combatlog.limits import MAX_NUMBER
from combatlog.model.commands import Roll
from combatlog.model.events import Rolled, RollKey, Term, sum_terms
from combatlog.model.formula import DiceGroup, Formula
from combatlog.model.formula_parser import adjust_dice_count, parse_formula
from combatlog.model.sheets import Effect, Skill
from combatlog.model.state import Unit
from combatlog.words import COMMON_WORDS

MAX_CACHED_OUTCOMES = 36  # of one roll: all those of two six-sided dice
NO_DICE: tuple[tuple[int, ...], RollKey | None] = (), None


def build_amount_basis(unit: Unit | None, effect: Effect) -> Basis:
    """Return the basis of `effect.amount`. It has no formula if the sheet lacks a value in `effect.plus`."""
    if not unit or not effect.plus:
        return Basis(effect.amount)
    return _build_sheet_basis(effect.amount, effect.plus, tuple(map(unit.sheet.get, effect.plus)), None)


def build_sheet_basis(unit: Unit, formula: str, keys: tuple[str, ...], grade: Grade | None = None) -> Basis:
    """Return the basis of `formula` plus the sheet numbers `keys`. It has no formula if the sheet lacks one."""
    return _build_sheet_basis(formula, keys, tuple(map(unit.sheet.get, keys)), grade)


@lru_cache(maxsize=512)
def _build_sheet_basis(
    formula: str, keys: tuple[str, ...], values: tuple[int | str | None, ...], grade: Grade | None
) -> Basis:
    terms = tuple(Term(key, value) for key, value in zip(keys, values, strict=True) if value and isinstance(value, int))
    return Basis("" if None in values else formula, terms, grade=grade, keys=keys)


def build_skill_bonus(skill: Skill) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """Return the terms that `skill` adds to the total of its check, and those that it adds to the dice count."""
    bonus = (Term(skill.name, skill.check_bonus),) if skill.check_bonus else ()
    if not (skill.check_dice or skill.boost):
        return bonus, ()
    dice = (Term(skill.name, skill.check_dice), Term("fate", skill.boost))
    return bonus, tuple([term for term in dice if term.value])


def opposed(attack: Rolled, defence: Rolled | None, tie_hits: bool = False) -> tuple[bool, bool]:
    """Return whether an attack hits, and whether a fumble or a critical decided it."""
    if attack.fumble or not defence:
        return not attack.fumble, attack.fumble
    if defence.fumble or defence.critical:
        return defence.fumble, True
    return attack.critical or attack.total + tie_hits > defence.total, attack.critical


def missing_roll_error(draft: Draft, unit: str, purpose: str, hint: str = "") -> MissingRoll:
    name = draft.units[unit].name if unit else "GM"
    field = draft.rules.words.translate_keyword(purpose)
    message = tr("{field} is needed for {name}, and the sheet cannot supply it.", field=field, name=name)
    hint = hint or tr("Add {field}=TOTAL, {field}=[3,4] or {field}=2d6+1.", field=field)
    return MissingRoll(message, hint=hint, unit=unit, name=name, purpose=purpose)


def build_roll(
    draft: Draft, unit: str, purpose: str, typed_roll: Roll | None, basis: Basis, key_purpose: str = ""
) -> Rolled | None:
    """Return the roll without emitting it, or None if neither `typed_roll` nor `basis` gives one.

    `key_purpose` replaces `purpose` in the roll key.
    """
    if typed_roll:
        if typed_roll.total is not None:
            mark = typed_roll.mark
            return Rolled(unit, purpose, typed_roll.total, critical=mark == "crit", fumble=mark == "fumble")
        if typed_roll.faces:
            return _build_typed_roll(unit, purpose, typed_roll, basis)
        basis = replace(basis, formula=typed_roll.formula, sheet=())
    if not basis.formula:
        return None
    prepared = _prepare_roll(basis, unit, purpose)
    faces, roll_key = NO_DICE
    if prepared.formula.sides:
        purpose = key_purpose or purpose
        faces, roll_key = draft.dice.roll_faces(draft.battle, unit, purpose, prepared.formula, prepared.grade)
    rolled = prepared[faces]
    return replace(rolled, slot=roll_key) if roll_key else rolled


class PreparedRoll(dict[tuple[int, ...], Rolled]):
    """One unit's roll on one basis. It maps faces to the event, which it builds on first use."""

    __slots__ = ("_basis", "_dice_changes", "_purpose", "_unit", "formula", "grade")

    def __init__(self, basis: Basis, unit: str, purpose: str) -> None:
        self._basis, self._unit, self._purpose = basis, unit, purpose
        self.formula, self._dice_changes, self.grade = _adjust_formula(basis)

    def __missing__(self, faces: tuple[int, ...]) -> Rolled:
        rolled = self._build_dice_roll(faces) if faces else self._build_fixed_roll()
        if len(self) < MAX_CACHED_OUTCOMES:
            self[faces] = rolled
        return rolled

    def _build_fixed_roll(self) -> Rolled:
        basis = self._basis
        dice = [Term(term.label, term.value * basis.fixed_die, term.rule) for term in self._dice_changes]
        flat, added = self.formula.flat_modifier, basis.sheet + basis.modifiers
        terms, total = _scale_terms((*[Term("fixed", flat)] * bool(flat or not added), *dice, *added), basis)
        return Rolled(self._unit, self._purpose, total, "fixed", terms=terms)

    def _build_dice_roll(self, faces: tuple[int, ...]) -> Rolled:
        basis, formula, flat = self._basis, self.formula, self.formula.flat_modifier
        result = formula.compute_result(faces)
        critical, fumble = self.grade(faces) if self.grade else (result.critical, result.fumble)
        terms, total = _scale_terms(_build_terms(result.total - flat, flat, basis.sheet + basis.modifiers), basis)
        return Rolled(
            self._unit, self._purpose, total, "rolled", formula.text, faces, formula.sides, terms, self._dice_changes,
            critical, fumble, result.success,
        )  # fmt: skip


_prepare_roll = lru_cache(maxsize=512)(PreparedRoll)


def _adjust_formula(basis: Basis) -> tuple[Formula, tuple[Term, ...], Grade | None]:
    """Return the formula with the dice of its modifiers, the terms that count those dice, and its grader."""
    formula, changes, grade = parse_formula(basis.formula or "0"), basis.dice_changes, basis.grade
    first = formula.dice_groups[0] if formula.dice_groups else None
    if first and first.sides != basis.die_sides != 6:
        grade = None  # it grades one size of die, which this formula does not use
    if not (changes or basis.added_dice or basis.advantage or (first and first.selector)):
        return formula, changes, grade
    # A die of the formula's own size joins its first group. On a fixed check, it is worth `basis.fixed_die`.
    own_sides = (0 if first.selector else first.sides) if first else basis.die_sides if basis.fixed_die else 0
    appended = [dice for dice in basis.added_dice if dice.sides != own_sides]
    changes += tuple([dice.term for dice in basis.added_dice if dice.sides == own_sides])
    formula = adjust_dice_count(formula, sum_terms(changes))
    if basis.advantage and first and not first.selector:
        formula = _add_advantage(formula, basis.advantage)
    if appended:
        suffix = "".join(f"{dice.term.value:+}D{dice.sides}" for dice in appended)
        text, comparison, target = formula.text.partition(formula.comparison or "\n")
        formula = parse_formula(f"{'' if text == '0' else text}{suffix}{comparison}{target}".removeprefix("+"))
        changes += tuple([replace(dice.term, value=abs(dice.term.value)) for dice in appended])
    if grade and first and (appended or formula.dice_groups[0].selector):
        grade = _grade_kept_faces(grade, formula.dice_groups[0])
    return formula, changes, grade


def _add_advantage(formula: Formula, advantage: int) -> Formula:
    """Return `formula` with one more die in its first group, of which the worst (or the best) is dropped."""
    first = formula.dice_groups[0]
    start, end = first.span
    rest = formula.text[end:].removeprefix("LH").removeprefix("D").lstrip("0123456789")
    kept = f"{first.count + 1}D{first.sides}{'KH' if advantage > 0 else 'KL'}{first.count}"
    return parse_formula(f"{formula.text[:start]}{kept}{rest}")


@lru_cache(maxsize=64)
def _grade_kept_faces(grade: Grade, group: DiceGroup) -> Grade:
    """Return a grader that applies `grade` to the faces that `group`, the first of its formula, keeps."""

    def grade_faces(faces: Sequence[int]) -> tuple[bool, bool]:
        ordered = sorted(faces[: group.count], reverse=group.selector.endswith("H"))
        if not group.selector:
            return grade(ordered)
        return grade(ordered[: group.selected_count] if group.selector[0] == "K" else ordered[group.selected_count :])

    return grade_faces


def _build_typed_roll(unit: str, purpose: str, typed_roll: Roll, basis: Basis) -> Rolled:
    faces = typed_roll.faces
    formula, dice_changes, grade = _adjust_formula(basis)
    is_accepted = bool(basis.formula) and formula.accepts_faces(faces)
    if grade and basis.die_sides == 6 and not is_accepted and max(faces) > 6:
        field = COMMON_WORDS.translate_keyword(purpose)
        raise Refused(tr("{field} is thrown on six-sided dice, which have no {face}.", field=field, face=max(faces)))
    flat = formula.flat_modifier if formula.sides else 0
    dice, sides = sum(faces), (6,) * len(faces) if grade and basis.die_sides == 6 else ()
    if is_accepted and (typed_roll.modifier is None or basis.advantage or basis.added_dice):
        dice, sides = formula.compute_total(faces) - flat, formula.sides
    if typed_roll.modifier is None:
        terms = _build_terms(dice, flat, basis.sheet + basis.modifiers)
    else:
        terms = _build_terms(dice, typed_roll.modifier, basis.modifiers)
    dice_changes = dice_changes if basis.formula or grade else ()  # without a formula, the count is unknown
    grade = grade if is_accepted else grade and basis.grade
    critical, fumble = grade(faces) if grade else (False, False)
    terms, total = _scale_terms(terms, basis)
    return Rolled(unit, purpose, total, "typed", "", faces, sides, terms, dice_changes, critical, fumble)


def _build_terms(dice: int, modifier: int, added: tuple[Term, ...]) -> tuple[Term, ...]:
    return (Term("dice", dice), Term("modifier", modifier), *added) if modifier else (Term("dice", dice), *added)


def _scale_terms(terms: tuple[Term, ...], basis: Basis) -> tuple[tuple[Term, ...], int]:
    """Return `terms` followed by those of `basis.scalings`, and their total."""
    total = sum_terms(terms)
    if not basis.scalings:
        return terms, total
    scaled = apply_scalings(total, basis.scalings)
    return (*terms, *scaled), total + sum_terms(scaled)


def apply_scalings(total: int, scalings: Sequence[Scaling]) -> list[Term]:
    """Return the terms that multiply, then divide (rounding down), and then replace `total`."""
    terms = []
    for operation in ("multiply", "divide", "replace") if scalings else ():
        for term in [scaling.term for scaling in scalings if scaling.operation == operation]:
            if operation == "replace":
                result = term.value
            elif operation == "multiply":
                result = max(-MAX_NUMBER, min(total * term.value, MAX_NUMBER))
            else:
                result = total // (term.value or 1)
            if result != total:
                terms.append(replace(term, value=result - total))
            total = result
    return terms


def shift_roll(rolled: Rolled, term: Term) -> Rolled:
    terms = rolled.terms or (Term("typed", rolled.total),)
    return replace(rolled, total=rolled.total + term.value, terms=(*terms, term))
