"""Decode TOML into the structs of the effect model. A table's keys are its struct's fields, or a shorthand."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, Literal, get_args

from msgspec import NODEFAULT, Struct, inspect
from msgspec.structs import replace

from combatlog.engine.effects.model_errors import WORD_SELECTORS, find_model_error
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.exchange.sheets import field_values
from combatlog.exchange.sheets.amount_terms import split_added_values
from combatlog.exchange.sheets.document import locate_errors
from combatlog.exchange.sheets.toml_amounts import parse_amount
from combatlog.exchange.sheets.toml_keys import Fields, find_key, normalize_keys, parse_key
from combatlog.i18n import tr
from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.sheets import Ability, Effect, Status
from combatlog.parser import literals
from combatlog.parser.scanner import Token
from combatlog.parser.settings import SELECTORS
from combatlog.words import normalize_name

AMOUNT_KEYS: tuple[Literal["damage", "lose", "heal", "reduce"], ...] = ("damage", "lose", "heal", "reduce")
OPERATION_KEYS = (*AMOUNT_KEYS, "status", "extra-turn")
RESULTS = ("hit", "success", "miss", "always")
COMPARISON = re.compile(r"(.+?)(<=|>=|!=|<|>|==?)(.+)")
OPERATORS = frozendict({"*": "multiply", "×": "multiply", "/": "divide", "÷": "divide", "=": "replace"})
NAME_SELECTORS = ("tag", "action-tag", "immune", "ignore", "their-ignore", "set-off")
# Fields that the engine fills in.
INTERNAL_FIELDS = ("source", "boost", "plus")


@cache
def get_field_types(struct_type: type[Struct]) -> dict[str, inspect.Field]:
    """Return the fields of `struct_type` by their TOML keys."""
    info = inspect.type_info(struct_type)
    assert isinstance(info, inspect.StructType)
    return {field.name.replace("_", "-"): field for field in info.fields if field.name not in INTERNAL_FIELDS}


def decode_fields(rules: RuleSet, struct_type: type[Struct], fields: Fields) -> dict[str, Any]:
    """Return the arguments of `struct_type` for those of `fields` that are its own."""
    arguments = {}
    for key, (raw_key, value) in fields.items():
        if field := get_field_types(struct_type).get(key):
            with locate_errors(raw_key):
                arguments[field.name] = _decode_value(rules, field.name, field.type, value)
    return arguments


def decode_struct[T: Struct](rules: RuleSet, struct_type: type[T], table: object) -> T:
    field_types = get_field_types(struct_type)
    fields = normalize_keys(table, lambda token: parse_key(rules, token, field_types))
    for key, field in field_types.items():
        if field.default is NODEFAULT and key not in fields:
            raise field_values.build_missing_key_error(key)
    return struct_type(**decode_fields(rules, struct_type, fields))


def decode_operation_keys(rules: RuleSet, fields: Fields) -> Iterator[Effect]:
    """Yield the effects that shorthand keys give, such as `damage = "2d6"` and `status = "+dazed"`."""
    for key, (raw_key, value) in fields.items():
        with locate_errors(raw_key):
            if key in AMOUNT_KEYS:
                amount, plus = split_added_values(parse_amount(rules, value), (*rules.numbers, *rules.formulas))
                if not plus and "{" not in amount:
                    literals.parse_amount(rules, Token(amount, 0))  # a negative amount would turn damage into healing
                yield Effect(key, amount, plus)
            if key == "extra-turn" and literals.parse_boolean(rules, field_values.to_token(value)):
                yield Effect("extra-turn")
            if key == "status" and isinstance(value, dict):
                yield Effect("status", status=_decode_status(rules, value))
            elif key == "status":
                for token in field_values.to_tokens(value):
                    status = _decode_status(rules, token.get_slice(literals.is_status(token)).text)
                    yield Effect("cure" if token.text[0] in literals.DASHES else "status", status=status)


def _decode_value(rules: RuleSet, name: str, info: inspect.Type, value: object) -> Any:
    match info:
        case inspect.UnionType(types=(first, *_)):
            return _decode_value(rules, name, first, value)
        case inspect.VarTupleType(item_type=inspect.StructType(cls=struct_type)):
            return tuple(_decode_list(rules, struct_type, value))
        case inspect.VarTupleType():
            return tuple(_parse_name(rules, token) for token in field_values.to_tokens(value))
        case inspect.StructType(cls=struct_type) if struct_type is Predicate:
            return _decode_predicate(rules, value)
        case inspect.StructType(cls=struct_type) if struct_type is Status:
            return _decode_status(rules, value)
        case inspect.StructType(cls=struct_type):
            return decode_struct(rules, struct_type, value)
        case inspect.LiteralType(values=choices):
            return parse_key(rules, field_values.to_token(value), [str(choice) for choice in choices if choice])
        case inspect.IntType():
            return literals.parse_integer(field_values.to_token(value), 0)
        case inspect.BoolType():
            return literals.parse_boolean(rules, field_values.to_token(value))
    if name == "amount":
        return parse_amount(rules, value)
    if name == "text":
        return " ".join(field_values.to_text(value).split())
    token = field_values.to_token(value)
    return _parse_selector(rules, token) if name in ("selector", "difficulty") else _parse_name(rules, token)


def _decode_list(rules: RuleSet, struct_type: type[Any], tables: object) -> Iterator[Any]:
    shorthands: dict[type, Callable[[RuleSet, object], list[Any]]] = {
        Effect: _decode_effects,
        Modifier: _decode_modifiers,
        Predicate: lambda rules, table: [_decode_predicate(rules, table)],
    }
    for index, table in enumerate(field_values.to_list(tables)):
        with locate_errors(index):
            decode = shorthands.get(struct_type)
            decoded = decode(rules, table) if decode else [decode_struct(rules, struct_type, table)]
            if error := find_model_error(rules, tuple(decoded)):
                raise Refused(error)
        yield from decoded


def _parse_name(rules: RuleSet, token: Token) -> str:
    """Return the English word for a status, tag, timing or pool. Any other name is normalized."""
    name = literals.parse_name(token)
    keywords = (*rules.statuses, *rules.timings, *rules.pools)
    return rules.words.find_keyword(name, keywords) or rules.parse_tag_name(name)


def _parse_selector(rules: RuleSet, token: Token) -> str:
    known = (*rules.numbers, *SELECTORS)
    return find_key(rules, token, known) or normalize_name(token.unquoted).replace("_", "-")


def _decode_status(rules: RuleSet, value: object) -> Status:
    """Decode a table, or the line language's `NAME(CONDITION):VALUE~DURATION`."""
    if isinstance(value, dict):
        return decode_struct(
            rules, Status, {"name": "-"} | value if not value.keys() & {"name", "名前", "이름"} else value
        )
    return literals.parse_status(rules, field_values.to_token(value))


def _decode_predicate(rules: RuleSet, value: object) -> Predicate:
    """Decode a comparison such as `hp <= 10`, a list that must all hold, or a table whose keys are tests."""
    if isinstance(value, list):
        return Predicate("all", parts=tuple(_decode_list(rules, Predicate, value)))
    if not isinstance(value, dict):
        if not (match := COMPARISON.fullmatch(field_values.to_token(value).text)):
            hint = tr("For example: {example}", example='"target.hp <= 10", { has = "dazed", subject = "target" }')
            raise Refused(tr("{word} is not a condition.", word=field_values.to_text(value)), hint=hint)
        return Predicate(
            "compare", (parse_amount(rules, match[1]), match[2].replace("==", "="), parse_amount(rules, match[3]))
        )
    test_names = get_args(Predicate.__annotations__["test"])
    fields = normalize_keys(value, lambda token: parse_key(rules, token, (*test_names, "subject", "minimum")))
    arguments, tests = decode_fields(rules, Predicate, fields), []
    for test in (test for test in test_names if test in fields):
        raw_key, operand = fields[test]
        with locate_errors(raw_key):
            if test == "compare":
                tests.append(_decode_predicate(rules, field_values.to_text(operand)))
            else:
                key = "parts" if test in ("all", "any", "not", "after", "count") else "names"
                operands = _decode_value(rules, key, get_field_types(Predicate)[key].type, operand)
                tests.append(Predicate(test, **arguments, **{key: operands}))
    if not tests:
        raise field_values.build_missing_key_error(", ".join(test_names))
    return tests[0] if len(tests) == 1 else Predicate("all", parts=tuple(tests))


def _decode_modifiers(rules: RuleSet, table: object) -> list[Modifier]:
    """Decode `{ armor = "+1", taken = "/2", tags = "fire" }`, whose keys are selectors, or the full form."""
    shared_keys = (*get_field_types(Modifier), "tags")
    fields = normalize_keys(table, lambda token: find_key(rules, token, shared_keys) or _parse_selector(rules, token))
    if "selector" in fields:
        return [_decode_full_modifier(rules, fields)]
    shared = Modifier("", **decode_fields(rules, Modifier, fields))
    if "tags" in fields:
        test = Predicate("action", field_values.parse_tags(rules, fields["tags"][1]))
        shared = replace(shared, when=Predicate("all", parts=(shared.when, test)) if shared.when else test)
    modifiers = []
    for selector, (raw_key, value) in fields.items():
        if selector not in shared_keys:
            with locate_errors(raw_key):
                modifiers.append(replace(shared, selector=selector, **_decode_change(rules, selector, value)))
    if not modifiers:
        raise field_values.build_missing_key_error("selector")
    return modifiers


def _decode_full_modifier(rules: RuleSet, fields: Fields) -> Modifier:
    """Decode a table that has a `selector`. The amount of some selectors is a word, not a formula."""
    table = {raw_key: value for key, (raw_key, value) in fields.items() if key != "amount"}
    modifier = decode_struct(rules, Modifier, table)
    if "amount" not in fields:
        return modifier
    raw_key, value = fields["amount"]
    with locate_errors(raw_key):
        if modifier.selector in WORD_SELECTORS:
            return replace(modifier, amount=_parse_name(rules, field_values.to_token(value)))
        return replace(modifier, amount=parse_amount(rules, value))


def _decode_change(rules: RuleSet, selector: str, value: object) -> dict[str, Any]:
    if selector in NAME_SELECTORS:
        return {"names": tuple(_parse_name(rules, token) for token in field_values.to_tokens(value))}
    if value is True:
        return {}
    token = field_values.to_token(value)
    if selector in WORD_SELECTORS:
        return {"operation": "replace", "amount": _parse_name(rules, token)}
    if operation := find_key(rules, token, ("advantage", "disadvantage")):
        return {"operation": operation}
    if operation := OPERATORS.get(token.text[:1]):
        return {"operation": operation, "amount": parse_amount(rules, token.text[1:])}
    return {"amount": parse_amount(rules, value)}


def _decode_effects(rules: RuleSet, table: object) -> list[Effect]:
    """Decode an effect table: `does` with the fields of Effect, shorthand keys, or a lasting ability."""
    keys = (*get_field_types(Effect), *OPERATION_KEYS, *get_field_types(Ability), "target", "duration")
    fields = normalize_keys(table, lambda token: parse_key(rules, token, keys))
    if "target" in fields:
        fields["to"] = fields.pop("target")
    when = fields.get("when", ("", None))[1]
    if isinstance(when, str) and find_key(rules, field_values.to_token(when), RESULTS):
        fields["on"] = fields.pop("when")
    if ability := decode_fields(rules, Ability, fields):
        effects = [Effect("apply", ability=Ability(**ability), status=Status("", until="scene"))]
    else:
        effects = []
    if "does" in fields:
        effects = [replace(effects[0] if effects else Effect("apply"), **decode_fields(rules, Effect, fields))]
        fields = {key: field for key, field in fields.items() if key != "status"}
    shared = decode_fields(
        rules, Effect, {key: field for key, field in fields.items() if key not in ("status", "does")}
    )
    effects = [replace(effect, **shared) for effect in (*effects, *decode_operation_keys(rules, fields))]
    if not effects:
        raise field_values.build_missing_key_error("does")
    if "selection" in fields and "to" not in fields:
        effects = [replace(effect, to="selection") for effect in effects]
    return [_apply_duration(rules, effect, fields) for effect in effects]


def _apply_duration(rules: RuleSet, effect: Effect, fields: Fields) -> Effect:
    status = replace(effect.status, name="") if effect.status and effect.status.name == "-" else effect.status
    if "duration" in fields:
        with locate_errors(fields["duration"][0]):
            if not status:
                raise Refused(tr("Only a status, modifiers or triggers can have a duration."))
            duration = literals.parse_duration(rules, field_values.to_token(fields["duration"][1]))
        status = replace(status, rounds=duration.rounds, until=duration.until, anchor=duration.anchor)
    return replace(effect, status=status)
