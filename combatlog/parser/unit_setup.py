"""Parses `pc` and `foe`: the ids and names of the units that join."""

from collections.abc import Iterable
from itertools import count

from msgspec.structs import replace

from combatlog import limits
from combatlog.engine.roster import build_unit_limit_error, get_reserved_units
from combatlog.i18n import tr
from combatlog.model.commands import Command, Join
from combatlog.model.sheets import SIDES, Sheet, Side
from combatlog.model.state import ENDED
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.scanner import Scanner, Token
from combatlog.parser.sheet_values import parse_sheet_arguments
from combatlog.words import format_example_hint, normalize_name


def split_copy_count(token: Token) -> tuple[Token, int | None]:
    name_token, *copies = token.split_at("*×")
    if len(copies) != 1 or not literals.is_integer(copies[0]):
        return token, None
    if (number := literals.parse_integer(copies[0], 1)) > limits.MAX_UNITS:
        with literals.locate_errors(copies[0]):
            raise build_unit_limit_error()
    return name_token, number


def build_join(context: ParseContext, sheets: Iterable[tuple[Sheet, int | None]]) -> Join:
    """Give each sheet an id, and each of its copies a name, that no other unit of the battle has had."""
    reserved = get_reserved_units(context.battle)
    if (current := context.current_battle) and current.number == max(
        1, context.battle.number + (context.battle.phase == ENDED)
    ):
        inherited = context.inherited_ids.values()
        reserved = [
            *reserved,
            *(unit for unit in (*current.units.values(), *current.departed) if unit.id not in inherited),
        ]
    names = {normalize_name(unit.name) for unit in reserved}
    ids = {unit.id for unit in reserved}.union(context.inherited_ids.values())
    sheets_by_id: dict[str, Sheet] = {}
    for sheet, copies in sheets:
        unused = (name for n in count(1) if normalize_name(name := f"{sheet.name}{n}") not in names)
        for name in [next(unused) for _ in range(copies)] if copies else [sheet.name]:
            unit_id = context.inherited_ids.get(normalize_name(name)) or next(
                each for n in count() if (each := normalize_name(name) + "'" * n) not in ids
            )
            names.add(normalize_name(name))
            ids.add(unit_id)
            sheets_by_id[unit_id] = replace(sheet, name=name)
        if len(sheets_by_id) > limits.MAX_UNITS:
            raise build_unit_limit_error()
    return Join(sheets_by_id)


def parse_join(context: ParseContext, scanner: Scanner, side: Side) -> Join:
    name_token, copies = split_copy_count(scanner.require_token(tr("a name"), f"{side} Aki 20"))
    if name_token.split_field():
        raise name_token.create_missing_error(tr("a name"), format_example_hint(f"{side} Aki 20"))
    sheet = parse_sheet_arguments(context, Sheet(literals.parse_unit_name(name_token), side, {}), scanner)
    if "hp" not in sheet.values and "max-hp" not in sheet.values:
        raise name_token.create_error(
            tr("{name} needs HP.", name=sheet.name), format_example_hint(f"{side} {name_token.text} 20")
        )
    return build_join(context, [(sheet, copies)])


def get_inherited_ids(new: Iterable[Command], old: Iterable[Command]) -> dict[str, str]:
    """Map the units of an amended join to the old ids, by name and then in order within a side."""
    old_sheets = _collect_joined_sheets(old)
    new_sheets = {normalize_name(sheet.name): sheet for sheet in _collect_joined_sheets(new).values()}
    ids = {
        normalize_name(sheet.name): unit_id
        for unit_id, sheet in old_sheets.items()
        if normalize_name(sheet.name) in new_sheets
    }
    for side in SIDES:
        unused = [
            unit_id
            for unit_id, sheet in old_sheets.items()
            if sheet.side == side and normalize_name(sheet.name) not in new_sheets
        ]
        unmatched_names = [name for name, sheet in new_sheets.items() if sheet.side == side and name not in ids]
        ids.update(zip(unmatched_names, unused, strict=False))
    return ids


def _collect_joined_sheets(commands: Iterable[Command]) -> dict[str, Sheet]:
    return {unit_id: sheet for each in commands if isinstance(each, Join) for unit_id, sheet in each.sheets.items()}
