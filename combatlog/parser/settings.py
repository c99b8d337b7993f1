"""Parses the commands that configure a battle or a table: `field`, `option` and `effect`."""

from typing import Literal

from combatlog.engine.effects.model_errors import find_model_error
from combatlog.engine.registry import find_rule
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model.formula_parser import normalize_operators
from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.state import Setting, Stacking, StatusEffect
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.scanner import Scanner, Token
from combatlog.words import format_example_hint

TABLE_OPTIONS = frozendict(strict=("off", "on"), declarations=("ask", "auto"))  # those of every game
SELECTORS = ("hit", "evade", "damage", "heal", "cost", "taken")  # what a modifier can change, besides sheet numbers
EFFECT_TIMES: tuple[Literal["turn-start", "turn-end", "round-end"], ...] = ("turn-start", "turn-end", "round-end")
EFFECT_OPERATIONS: tuple[Literal["damage", "lose", "heal"], ...] = ("damage", "lose", "heal")
STACKING_RULES: tuple[Stacking, ...] = ("add", "highest", "replace", "apart")
ADVANTAGES: tuple[Literal["advantage", "disadvantage"], ...] = ("advantage", "disadvantage")


def parse_field(context: ParseContext, scanner: Scanner) -> c.SetField:
    rules, conditions = context.rules, dict[str, Setting | None]()
    for token in scanner.require_tokens(tr("a condition"), "field distant"):
        if not rules.fields:
            raise token.create_error(tr("{rules} has no conditions of the field.", rules=rules.name))
        is_lifted = token.text[0] in literals.DASHES
        key, value = token.split_field() or (token.get_slice(is_lifted), None)
        name = literals.parse_keyword(rules, key, rules.fields)
        setting: Setting | None = True
        if is_lifted or context.match_keyword(value, ("off", "false")):
            setting = None
        elif value or rules.fields[name] is not None:
            setting = literals.parse_setting(rules, value or token.get_slice(len(token.text)), rules.fields[name])
        literals.add_unique(conditions, name, setting, key)
    return c.SetField(conditions)


def parse_option(context: ParseContext, scanner: Scanner) -> c.SetOptions:
    rules, options = context.rules, dict[str, Setting]()
    choices = {**TABLE_OPTIONS, **rules.options}
    for token in scanner.require_tokens(tr("a setting"), "option strict=on"):
        key, value = token.split_field() or (token, token.get_slice(len(token.text)))
        rule = None if context.match_keyword(key, choices) else find_rule(rules, key.unquoted)
        name = rule.id if rule else literals.parse_keyword(rules, key, choices)
        if rule or choices[name] == ("off", "on"):
            setting: Setting = "on" if literals.parse_boolean(rules, value) else "off"
        else:
            setting = literals.parse_setting(rules, value, choices[name])
        literals.add_unique(options, name, setting, key)
    return c.SetOptions(options)


def parse_effect(context: ParseContext, scanner: Scanner) -> c.DefineEffect:
    rules, example = context.rules, "effect poison at=turn-end lose"
    status, tokens, operations = scanner.require_token(tr("a status"), example), [], []
    for token in scanner:
        if not (field := token.split_field()):
            operations.append(literals.parse_keyword(rules, token, EFFECT_OPERATIONS))
        elif field[0].text.endswith(("+", "-")):  # `armor+=1` is `armor=+1`
            tokens.append(Token(f"{field[0].text[:-1]}={field[0].text[-1]}{field[1].text}", token.column))
        else:
            tokens.append(token)
    fields = context.parse_fields(tokens, ("at", "stack", "tags", *SELECTORS, *rules.numbers))
    time, stack, tags = (fields.pop(key, None) for key in ("at", "stack", "tags"))
    if len(operations) != bool(time) or not tokens or status.split_field():
        message = tr("An effect needs both when it runs and what it does.")
        raise status.create_error(message, format_example_hint(example))
    if tags and not fields:
        raise tags.create_error(
            tr("Tags limit a modifier."), format_example_hint("effect fireproof taken=/2 tags=fire")
        )
    when = Predicate("action", literals.parse_tags(rules, tags)) if tags else None
    effect = StatusEffect(
        literals.parse_keyword(rules, time, EFFECT_TIMES) if time else "",
        operations[0] if operations else "",
        literals.parse_keyword(rules, stack, STACKING_RULES) if stack else "add",
        tuple(_parse_modifier(context, selector, value, when) for selector, value in fields.items()),
    )
    if error := find_model_error(rules, effect):
        raise tokens[0].create_error(error)
    name = literals.parse_name(status.get_slice(status.text.startswith("+")))
    return c.DefineEffect(rules.parse_status_name(name), effect)


def _parse_modifier(context: ParseContext, selector: str, token: Token, when: Predicate | None) -> Modifier:
    if selector in ("hit", "evade") and (advantage := context.match_keyword(token, ADVANTAGES)):
        return Modifier(selector, operation=advantage, when=when)
    operator, operand = normalize_operators(token.text[:1]), token.get_slice(1)
    if operator == "*":
        return Modifier(selector, str(literals.parse_integer(operand, 0)), "multiply", when)
    if operator == "/":
        return Modifier(selector, str(literals.parse_integer(operand, 1)), "divide", when)
    if operator not in ("+", "-"):
        message = tr("A modifier starts with +, -, * or /.")
        raise token.create_error(message, literals.format_field_hint(selector, f"+{token.text or 1}"))
    return Modifier(selector, literals.parse_formula_text(token).removeprefix("+"), when=when)
