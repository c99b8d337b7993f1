"""Dice formulas: BCDice's additive notation, and Log Horizon's `nLH`."""

import operator
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from combatlog import limits
from combatlog.errors import Refused
from combatlog.i18n import tr

OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "/F": operator.floordiv,
    "/U": lambda a, b: -(-a // b),
    "/C": lambda a, b: -(-a // b),
    "/R": lambda a, b: (2 * abs(a) + abs(b)) // (2 * abs(b)) * (1 if a * b >= 0 else -1),
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "<>": operator.ne,
    "!=": operator.ne,
    "==": operator.eq,
    "=>": operator.ge,
    "=<": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}


class DiceGroup(Struct, frozen=True):
    """Dice of one size that are rolled together, as in `4D6KH3`."""

    count: int
    sides: int
    selector: str  # KH, KL, DH, DL, or empty for all
    selected_count: int
    span: tuple[int, int]  # of the count in the formula's text

    def compute_total(self, faces: list[int]) -> int:
        if not self.selector:
            return sum(faces)
        faces.sort(reverse=self.selector[1] == "H")
        return sum(faces[: self.selected_count] if self.selector[0] == "K" else faces[self.selected_count :])


class BinaryOperation(Struct, frozen=True):
    operator: str
    left: Node
    right: Node


Node = int | DiceGroup | BinaryOperation


class RollResult(Struct, frozen=True):
    total: int
    success: bool | None
    critical: bool
    fumble: bool


class Formula(Struct, frozen=True):
    text: str
    root: Node
    dice_groups: tuple[DiceGroup, ...]
    sides: tuple[int, ...]  # of each die, in the order rolled
    flat_modifier: int  # the plain numbers that are added to the dice
    is_check: bool
    comparison: str
    target: int
    is_plain_sum: bool  # the total is the sum of the faces and `flat_modifier`

    def compute_total(self, faces: Sequence[int]) -> int:
        return sum(faces) + self.flat_modifier if self.is_plain_sum else evaluate_node(self.root, iter(faces))

    def accepts_faces(self, faces: Sequence[int]) -> bool:
        return len(faces) == len(self.sides) and all(1 <= f <= s for f, s in zip(faces, self.sides, strict=True))

    def compute_result(self, faces: Sequence[int]) -> RollResult:
        total = self.compute_total(faces)
        critical, fumble = grade_check(faces) if self.is_check else (False, False)
        success = COMPARISONS[self.comparison](total, self.target) if self.comparison else None
        if success is not None and (critical or fumble):
            success = critical
        return RollResult(total, success, critical, fumble)


def grade_check(faces: Sequence[int]) -> tuple[bool, bool]:
    """Whether the faces of an `nLH` roll are a critical, and whether they are a fumble."""
    return faces.count(6) >= 2, bool(faces) and faces.count(1) == len(faces)


def evaluate_node(node: Node, faces: Iterator[int]) -> int:
    if isinstance(node, int):
        return node
    if isinstance(node, DiceGroup):
        return node.compute_total([next(faces) for _ in range(node.count)])
    return apply_operator(node.operator, evaluate_node(node.left, faces), evaluate_node(node.right, faces))


def apply_operator(symbol: str, left: int, right: int) -> int:
    if symbol[0] == "/" and right == 0:
        raise Refused(tr("The roll divides by zero."))
    return check_number_limit(OPERATORS[symbol](left, right))


def check_number_limit(number: int) -> int:
    if abs(number) > limits.MAX_NUMBER:
        raise Refused(tr("Numbers go up to {limit}.", limit=limits.MAX_NUMBER))
    return number
