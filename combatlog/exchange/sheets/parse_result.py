"""The result of parsing a sheet file."""

from msgspec import Struct, json

from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model.commands import Command
from combatlog.model.sheets import Sheet, Skill

# A sheet is copied into the log, and a shared skill is copied once for each unit that has it.
MAX_SHEET_BYTES = 300_000
MAX_TOTAL_BYTES = 10_000_000


class ParseResult(Struct):
    rules: RuleSet
    sheets: list[Sheet] = []
    skills: list[Skill] = []  # top-level skills, which belong to no unit
    commands: list[Command] = []  # the options and status definitions of a table file
    unread: dict[str, list[str]] = {}  # by unit name: entries that no sheet field stores
    rank: int | None = None  # the skill rank assumed for a skill list
    size: int = 0

    def add_sheet(self, sheet: Sheet) -> None:
        self.size += (size := len(json.encode(sheet)))
        if size > MAX_SHEET_BYTES or self.size > MAX_TOTAL_BYTES:
            message = tr(
                "With its skills, a sheet can take {one} kB, and those of a file {all} MB. {name} goes past that.",
                one=MAX_SHEET_BYTES // 1_000,
                all=MAX_TOTAL_BYTES // 1_000_000,
                name=sheet.name,
            )
            raise Refused(message)
        self.sheets.append(sheet)
