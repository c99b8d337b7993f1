"""Evaluate a formula of a skill's text to an amount of the effect model, with the owner's constants filled in."""

import re
from functools import cache, lru_cache

from lark import Lark, LarkError, ParseTree, Token, Transformer, v_args
from lark.exceptions import VisitError
from msgspec import Struct

from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.exchange.sheets.loghorizon.syntax.tree import UnsupportedTextError
from combatlog.model.formula import Formula, apply_operator
from combatlog.model.formula_parser import parse_formula

# Values that can change in play stay references, so that an amount follows its modifiers.
LIVE_STATS = {
    "攻撃力": "attack", "魔力": "magic", "回復力": "recovery", "物理防御力": "pdef", "魔法防御力": "mdef",
    "行動力": "initiative", "移動力": "speed", "ヘイト倍率": "multiplier", "最大HP": "max-hp", "HP": "hp",
    "ヘイト": "hate", "因果力": "fate",
}  # fmt: skip
STATUS_STRENGTHS = {"衰弱": "decay", "追撃": "pursuit", "再生": "regen", "障壁": "barrier", "疲労": "fatigue"}
CATEGORIES = {"BS": "bad", "CS": "combat"}
OPERATORS = {"×": "*", "÷": "/"}
REFERENCE = re.compile(r"\{[^{}]*\}")


class Constants(Struct, frozen=True):
    """The values that are fixed at load, by their names in the text: SR, CR, STR, 盾:物理防御力, 《NAME》."""

    rules: RuleSet
    values: dict[str, int]
    is_generic: bool = False  # there is no owner, so an unknown stat is kept as a reference for display

    def evaluate_amount(self, text: str) -> str:
        """Return `text` as an amount such as `{attack}+3D6`. Raise UnsupportedTextError for any unknown term."""
        try:
            amount = str(_AmountEvaluator(self).transform(_parse_amount(text)))
            formula = parse_formula(REFERENCE.sub("1", amount))
            return amount if "{" in amount or amount.startswith("-") else simplify_formula(formula)
        except (VisitError, LarkError, Refused, RecursionError) as error:
            raise UnsupportedTextError(f"unsupported formula {text!r}: {error}") from None

    def evaluate_integer(self, text: str) -> int:
        amount = self.evaluate_amount(text)
        if not amount.removeprefix("-").isdecimal():
            raise UnsupportedTextError(f"{text!r} is not a constant")
        return int(amount)


def simplify_formula(formula: Formula) -> str:
    """`17+(1+1)D` as `2D6+17`."""
    count = len(formula.sides)
    if not count:
        return str(formula.compute_total(()))
    dice = formula.dice_groups[0]
    if len(formula.dice_groups) > 1 or any(
        formula.compute_total([face] * count) != face * count + formula.flat_modifier for face in (1, 2)
    ):
        return formula.text
    return f"{count}D{dice.sides}{formula.flat_modifier:+}".removesuffix("+0")


def negate_amount(amount: str) -> str:
    if re.search(r".[+-]", REFERENCE.sub("1", amount)):
        return f"-({amount})"
    return amount[1:] if amount.startswith("-") else f"-{amount}"


@cache
def _build_parser() -> Lark:
    return Lark.open("amount.lark", rel_to=__file__, start="sum", parser="lalr", lexer="basic")


@lru_cache(maxsize=4096)
def _parse_amount(text: str) -> ParseTree:
    return _build_parser().parse(text)


def _group_operand(operand: int | str) -> str:
    return f"({operand})" if re.search(r"[+-]", REFERENCE.sub("1", str(operand))) else str(operand)


def _get_name(token: str) -> str:
    return re.sub(r"^[【\[]|[】\]].*", "", token)


@v_args(inline=True)
class _AmountEvaluator(Transformer[Token, int | str]):
    """Each method evaluates the rule of amount.lark with its name."""

    def __init__(self, constants: Constants) -> None:
        super().__init__(visit_tokens=False)
        self.constants = constants

    def get_constant(self, name: str) -> int | str:
        if name not in self.constants.values and self.constants.is_generic:
            return f"{{{name}}}"
        return self.constants.values[name]

    def number(self, digits: Token) -> int:
        return int(digits)

    def operation(self, left: int | str, token: Token, right: int | str) -> int | str:
        operator = OPERATORS.get(token, str(token))
        if isinstance(left, int) and isinstance(right, int):
            return apply_operator(operator, left, right)
        left_text = str(left) if operator in "+-" else _group_operand(left)
        return left_text + operator + (str(right) if operator == "+" else _group_operand(right))

    def signed(self, sign: Token, operand: int | str) -> int | str:
        if sign == "+":
            return operand
        return -operand if isinstance(operand, int) else negate_amount(operand)

    def dice(self, count: int | str) -> str:
        return f"{count}D6" if isinstance(count, int) else f"({count})D6"

    def own_stat(self, stat: Token) -> int | str:
        name = _get_name(stat)
        return f"{{{LIVE_STATS[name]}}}" if name in LIVE_STATS else self.get_constant(name)

    def target_stat(self, stat: Token) -> str:
        return f"{{target.{LIVE_STATS[_get_name(stat)]}}}"

    def skill_rank(self, token: Token) -> int | str:
        name = token.removesuffix("のSR")
        ranks = (rank for key, rank in self.constants.values.items() if re.sub("[IV]+(?=》)", "", key) == name)
        return self.get_constant(name) if self.constants.is_generic else max(ranks, default=0)

    def equipment_stat(self, equipment: Token, stat: Token) -> int | str:
        return self.get_constant(f"{'盾' if '盾' in equipment else '武器'}:{_get_name(stat)}")

    def tag_count(self, token: Token) -> str:
        return f"{{count.{self.constants.rules.parse_tag_name(_get_name(token))}}}"

    def strength(self, token: Token) -> str:
        return f"{{target.status.{STATUS_STRENGTHS[_get_name(token)]}}}"

    def own_status_count(self, token: Token, role: str = "") -> str:
        name = _get_name(token.removesuffix("の数"))
        return f"{{{role}count.{CATEGORIES.get(name) or STATUS_STRENGTHS[name]}}}"

    def target_status_count(self, token: Token) -> str:
        return self.own_status_count(token, "target.")

    def hp_lost(self, _: Token) -> str:
        return "{lost}"

    def target_count(self, _: Token) -> str:
        return "{targets}"

    def distance(self, _: Token) -> str:
        return "{target.distance}"

    def paid_fate(self, _: Token) -> str:
        return "{paid.fate}"
