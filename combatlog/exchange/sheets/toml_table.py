"""Read the parts of a TOML file that set up a game: its options, the pools of its PCs, and its statuses."""

from collections.abc import Iterator

from combatlog.engine.effects.model_errors import find_model_error
from combatlog.engine.roster import TABLE_POOL_PREFIX
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.exchange.sheets import field_values
from combatlog.exchange.sheets.document import locate_errors
from combatlog.exchange.sheets.toml_effects import decode_fields, get_field_types
from combatlog.exchange.sheets.toml_keys import Fields, iter_entries, normalize_keys, parse_key
from combatlog.model.commands import Command, DefineEffect, SetOptions
from combatlog.model.state import Battle, Setting, StatusEffect
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.scanner import Scanner
from combatlog.parser.settings import parse_option
from combatlog.parser.sheet_values import parse_sheet_key, parse_sheet_values

STATUS_KEYS = ("name", "note", *get_field_types(StatusEffect))


def iter_table_commands(rules: RuleSet, fields: Fields) -> Iterator[Command]:
    if "options" in fields:
        with locate_errors(fields["options"][0]):
            yield SetOptions(_read_options(rules, fields["options"][1]))
    if "pools" in fields:
        with locate_errors(fields["pools"][0]):
            pools = read_pools(rules, fields["pools"][1])
            yield SetOptions({TABLE_POOL_PREFIX + key: value for key, value in pools.items()})
    if "status" in fields:
        with locate_errors(fields["status"][0]):
            for step, label, table in iter_entries(rules, fields["status"][1]):
                with locate_errors(step, label):
                    yield _read_status(rules, table)


def read_pools(rules: RuleSet, table: object) -> dict[str, int | str]:
    values: dict[str, int | str] = {}
    for pool, (raw_key, amount) in normalize_keys(table, lambda token: parse_sheet_key(rules, token)).items():
        with locate_errors(raw_key):
            values |= parse_sheet_values(rules, pool, field_values.to_token(amount))
    return values


def _read_options(rules: RuleSet, table: object) -> dict[str, Setting]:
    """Parse each entry as the `option` line does."""
    options: dict[str, Setting] = {}
    for key, value in field_values.to_table(table).items():
        with locate_errors(key):
            text = "=".join("".join(field_values.to_text(part).split()) for part in (key.replace("_", "-"), value))
            options |= parse_option(ParseContext(rules, Battle()), Scanner(text)).options
    return options


def _read_status(rules: RuleSet, table: object) -> DefineEffect:
    fields = normalize_keys(table, lambda token: parse_key(rules, token, STATUS_KEYS))
    if "name" not in fields:
        raise field_values.build_missing_key_error("name")
    effect = StatusEffect(**decode_fields(rules, StatusEffect, fields))
    if bool(effect.at) != bool(effect.does):
        raise field_values.build_missing_key_error("at" if effect.does else "does")
    if error := find_model_error(rules, effect):
        raise Refused(error)
    return DefineEffect(rules.parse_status_name(literals.parse_name(field_values.to_token(fields["name"][1]))), effect)
