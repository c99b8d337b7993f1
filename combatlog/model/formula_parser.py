"""Parses the text of a dice formula."""

import re
from functools import lru_cache
from unicodedata import normalize

from combatlog import limits
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model.formula import (
    COMPARISONS,
    BinaryOperation,
    DiceGroup,
    Formula,
    Node,
    apply_operator,
    check_number_limit,
)

# What a Japanese IME gives for each operator, and NFKC leaves alone.
IME_OPERATORS = str.maketrans("ー−‐–—。、「」・〜×÷", "-----.,[]/~*/")
DIGITS = re.compile(r"[0-9]+")
D66 = r"(?<![\w)}])[dD]66(?!\w)"
SELECTORS = {"KH": "KH", "KL": "KL", "DH": "DH", "DL": "DL", "MAX": "KH", "MIN": "KL"}


def normalize_operators(text: str) -> str:
    """Return `text` with its digits and operators in ASCII. It must not contain a name."""
    return text if text.isascii() else normalize("NFKC", text).translate(IME_OPERATORS)


@lru_cache(maxsize=1024)
def parse_formula(text: str, typed: str = "") -> Formula:
    """`typed` is the text to show in an error, if it differs from `text`."""
    if len(text) > limits.MAX_FORMULA_LENGTH:
        raise Refused(tr("A roll can be {limit} characters long.", limit=limits.MAX_FORMULA_LENGTH))
    if re.search(r"\d\s+\d", text):
        raise _build_syntax_error(typed or text)
    return _FormulaParser("".join(normalize_operators(text).upper().split()), typed or text).parse_formula()


def expand_d66(text: str) -> str:
    """Rewrite a typed `d66` as two d6, tens and units. In a stored formula, `D66` is one die of 66 sides."""
    text = normalize_operators(text)
    return re.sub(D66, "(1D6*10+1D6)", text) if "66" in text else text


def adjust_dice_count(formula: Formula, change: int) -> Formula:
    """Return `formula` with `change` added to the count of its first dice group, down to a minimum of 1."""
    if not change or not formula.dice_groups:
        return formula
    first = formula.dice_groups[0]
    start, end = first.span
    return parse_formula(f"{formula.text[:start]}{max(1, first.count + change)}{formula.text[end:]}")


def _build_syntax_error(text: str) -> Refused:
    return Refused(
        tr("{text} is not a roll.", text=text), hint=tr("Write a total (12), faces ([3,4]) or dice (2d6+5).")
    )


class _FormulaParser:
    def __init__(self, text: str, typed: str) -> None:
        self.text, self.typed = text, typed
        self.position = self.depth = 0
        self.groups: list[DiceGroup] = []
        self.is_check = False

    def parse_formula(self) -> Formula:
        root = self.parse_sum()
        comparison = self.take_symbol(*COMPARISONS)
        target = self.require_constant(self.parse_sum()) if comparison else 0
        if self.position < len(self.text):
            raise _build_syntax_error(self.typed)
        sides = tuple(group.sides for group in self.groups for _ in range(group.count))
        flat = _sum_constant_terms(root)
        is_plain_sum = _is_plain_sum(root) and abs(flat) + sum(sides) <= limits.MAX_NUMBER
        groups = tuple(self.groups)
        return Formula(self.text, root, groups, sides, flat, self.is_check, comparison, target, is_plain_sum)

    def take_symbol(self, *symbols: str) -> str:
        sign = next((sign for sign in symbols if self.text.startswith(sign, self.position)), "")
        self.position += len(sign)
        return sign

    def parse_sum(self) -> Node:
        node = self.parse_product()
        while sign := self.take_symbol("+", "-"):
            node = _build_operation(sign, node, self.parse_product())
        return node

    def parse_product(self) -> Node:
        node = self.parse_signed()
        while sign := self.take_symbol("*", "/"):
            right = self.parse_signed()
            node = _build_operation(sign + (self.take_symbol("U", "C", "R", "F") if sign == "/" else ""), node, right)
        return node

    def parse_signed(self) -> Node:
        negative = False
        while sign := self.take_symbol("+", "-"):
            negative ^= sign == "-"
        return _build_operation("-", 0, self.parse_dice()) if negative else self.parse_dice()

    def parse_dice(self) -> Node:
        start = self.position
        count = self.parse_atom()
        span = (start, self.position)
        character = self.take_symbol("LH", "D")
        if not character:
            if count is None:
                raise _build_syntax_error(self.typed)
            return count
        self.is_check |= character == "LH"
        sides = self.parse_optional_constant(6) if character == "D" else 6
        select = self.take_symbol(*SELECTORS)
        selected = self.parse_optional_constant(1) if len(select) == 2 else 1
        group = DiceGroup(
            1 if count is None else self.require_constant(count), sides, SELECTORS.get(select, ""), selected, span
        )
        if group.count < 0 or sides < 1 or selected < 0:
            raise _build_syntax_error(self.typed)
        self.groups.append(group)
        if sum(each.count for each in self.groups) > limits.MAX_DICE or sides > limits.MAX_SIDES:
            raise Refused(
                tr("A roll can have {dice} dice, of {sides} sides.", dice=limits.MAX_DICE, sides=limits.MAX_SIDES)
            )
        return group

    def parse_atom(self) -> Node | None:
        if digits := DIGITS.match(self.text, self.position):
            self.position = digits.end()
            return check_number_limit(int(digits[0]))
        if not self.take_symbol("("):
            return None
        self.depth += 1
        if self.depth > limits.MAX_NESTING_DEPTH:
            raise Refused(tr("Brackets can be nested {limit} deep.", limit=limits.MAX_NESTING_DEPTH))
        node = self.parse_sum()
        self.depth -= 1
        if not self.take_symbol(")"):
            raise _build_syntax_error(self.typed)
        return node

    def parse_optional_constant(self, default: int) -> int:
        node = self.parse_atom()
        return default if node is None else self.require_constant(node)

    def require_constant(self, node: Node) -> int:
        if not isinstance(node, int):
            raise _build_syntax_error(self.typed)
        return node


def _build_operation(sign: str, left: Node, right: Node) -> Node:
    if isinstance(left, int) and isinstance(right, int):
        return apply_operator(sign, left, right)
    return BinaryOperation(sign, left, right)


def _sum_constant_terms(node: Node) -> int:
    if isinstance(node, BinaryOperation) and node.operator in "+-":
        return apply_operator(node.operator, _sum_constant_terms(node.left), _sum_constant_terms(node.right))
    return node if isinstance(node, int) else 0


def _is_plain_sum(node: Node) -> bool:
    if not isinstance(node, BinaryOperation):
        return isinstance(node, int) or not node.selector
    is_added = node.operator == "+" or (node.operator == "-" and isinstance(node.right, int))
    return is_added and _is_plain_sum(node.left) and _is_plain_sum(node.right)
