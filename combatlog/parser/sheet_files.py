"""Parses the commands that read a sheet file: `load` and `update`."""

from collections.abc import Sequence

from combatlog.errors import suggest_close_match
from combatlog.i18n import tr
from combatlog.model.commands import Command, UpdateSheets
from combatlog.model.sheets import Sheet
from combatlog.parser import literals
from combatlog.parser.context import ParseContext, SheetFile, strip_copy_number
from combatlog.parser.scanner import Scanner, Token
from combatlog.parser.sheet_values import parse_sheet_arguments
from combatlog.parser.unit_setup import build_join, split_copy_count
from combatlog.words import get_name_key, normalize_name


def parse_load(context: ParseContext, scanner: Scanner) -> tuple[Command, ...]:
    """`load PATH [NAME[*COPIES]]... [overrides=PATH] [at=c4] [secret]`"""
    file, path, names, arguments = _read_file_arguments(context, scanner, "load party.toml")
    selected = [(_select_sheet(file.sheets, name), copies) for name, copies in map(split_copy_count, names)]
    selected = selected or [(sheet, None) for sheet in file.sheets]
    if not selected:
        context.parse_fields(arguments, ())
        if file.commands:
            return tuple(file.commands)
        message = tr("{path} has skills, but no unit to add.", path=path.unquoted)
        raise path.create_error(message, tr("`combatlog sheet PATH` shows them."))
    sheets = [(parse_sheet_arguments(context, sheet, arguments), copies) for sheet, copies in selected]
    return (*file.commands, build_join(context, sheets))


def parse_update(context: ParseContext, scanner: Scanner) -> UpdateSheets:
    """`update PATH [NAME]... [overrides=PATH]`. A sheet updates the unit of its name, or every copy."""
    file, path, names, arguments = _read_file_arguments(context, scanner, "update party.toml")
    context.parse_fields(arguments, ())
    units = [*context.battle.units.values(), *context.battle.bench.values()]
    updates: dict[str, Sheet] = {}
    selected = [(name, _select_sheet(file.sheets, name)) for name in names]
    for token, sheet in selected or [(path, each) for each in file.sheets]:
        key = normalize_name(sheet.name)
        matches = [unit for unit in units if normalize_name(unit.name) == key]
        matches = matches or [unit for unit in units if key in (unit.id, strip_copy_number(unit.name))]
        if not matches:
            hint = tr("Name the units to update, or add this one with `load`.")
            raise token.create_error(tr("There is no unit {name}.", name=sheet.name), hint)
        updates |= {unit.id: sheet for unit in matches}
    if not updates:
        raise path.create_error(tr("{path} has no unit.", path=path.unquoted))
    return UpdateSheets(updates)


def _read_file_arguments(
    context: ParseContext, scanner: Scanner, example: str
) -> tuple[SheetFile, Token, list[Token], list[Token]]:
    """Return the file that the command names, its path, the unit names, and the remaining arguments."""

    def get_raw_path(token: Token) -> str:  # NFKC would change a file's name
        return scanner.line[token.column : scanner.position].strip('"＂“”「」')

    token = scanner.require_token(tr("a file"), example)
    if not context.load_sheets:
        raise token.create_error(tr("Files cannot be loaded from here."), tr("Use `load` in the terminal."))
    path, overrides, names, arguments = get_raw_path(token), None, [], []
    for each in scanner:
        if (field := each.split_field()) and not overrides and context.match_keyword(field[0], ("overrides",)):
            overrides = get_raw_path(field[1])
        elif field or literals.is_status(each) or context.match_keyword(each, ("secret",)):
            arguments.append(each)
        else:
            names += each.split_at(literals.COMMAS)
    selection = [split_copy_count(name)[0].unquoted for name in names]
    with literals.locate_errors(token):
        return context.load_sheets(path, overrides, selection), token, names, arguments


def _select_sheet(sheets: Sequence[Sheet], token: Token) -> Sheet:
    key = get_name_key(token.unquoted)
    found = [sheet for sheet in sheets if normalize_name(sheet.name) == key]
    found = found[:1] or [sheet for sheet in sheets if normalize_name(sheet.name).startswith(key)]
    found = found or [sheet for sheet in sheets if key in normalize_name(sheet.name)]
    if len(found) > 1:
        raise token.create_ambiguity_error(sheet.name for sheet in found[:10])
    if not found:
        raise token.create_error(
            tr("The file has no {name}.", name=token.unquoted),
            suggest_close_match(token.unquoted, (sheet.name for sheet in sheets)),
        )
    return found[0]
