"""The units that the GM can add: from a form, from the sample files, and from uploaded sheet files."""

from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import replace

from combatlog import limits
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.model.sheets import Sheet
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.quoting import quote_separators
from combatlog.parser.requests import RecordAction
from combatlog.parser.scanner import Scanner, Token
from combatlog.parser.sheet_files import parse_update
from combatlog.parser.sheet_values import parse_sheet_values
from combatlog.parser.unit_setup import build_join
from combatlog.ui.web.live.protocol import JoinForm, SheetsForm, UnitForm
from combatlog.ui.web.live.samples import list_sample_sheet_files
from combatlog.ui.web.widgets import Field
from combatlog.words import normalize_name
from projections.formatting import format_key
lazy from combatlog.exchange.sheets import parse_sheet_file, read_contents
lazy from combatlog.exchange.sheets.parse_result import ParseResult

MAX_SUMMARY_SKILLS = 4


class LibraryEntry(Struct):
    file: int
    index: int
    name: str
    side: str
    summary: str


class LibraryView(Struct):
    entries: list[LibraryEntry]
    fields: list[Field]
    position: Field | None
    file: int = 0  # the one that was just uploaded
    warnings: list[str] = []


class SheetLibrary:
    """Uploaded files are kept in memory until the server stops."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules
        self._files: list[tuple[str, ParseResult]] = []
        self._has_samples = False

    def build_view(self) -> LibraryView:
        if not self._has_samples:
            paths = list_sample_sheet_files(self._rules)
            self._files += [(path.name, read_contents(str(path), self._rules)) for path in paths]
            self._has_samples = True
        entries = [*self._list_entries(file) for file in reversed(range(len(self._files)))]
        latest = {(entry.name, entry.summary): entry for entry in entries}
        return LibraryView(list(latest.values()), self._list_sheet_fields(), self._build_position_field())

    def add_file(self, data: bytes, name: str) -> LibraryView:
        self.build_view()
        result = parse_sheet_file(data, name, self._rules)
        if not (result.sheets or result.commands):
            raise Refused(tr("{path} has skills, but no unit to add.", path=name))
        self._files.append((name, result))
        warnings = [
            tr("Not read for {name}: {keys}", name=unit, keys=", ".join(keys)) for unit, keys in result.unread.items()
        ]
        file = len(self._files) - 1
        return LibraryView(self._list_entries(file), [], self._build_position_field(), file, warnings)

    def _list_entries(self, file: int) -> list[LibraryEntry]:
        sheets = enumerate(self._files[file][1].sheets)
        return [
            LibraryEntry(file, index, sheet.name, sheet.side, self._summarize_sheet(sheet)) for index, sheet in sheets
        ]

    def _summarize_sheet(self, sheet: Sheet) -> str:
        words, hp = self._rules.words, sheet.values.get("max-hp", sheet.values.get("hp"))
        tags, skills = (
            map(words.translate_keyword, sheet.tags),
            [skill.name for skill in sheet.skills[:MAX_SUMMARY_SKILLS]],
        )
        return " · ".join((f"{format_key(words, 'hp')} {hp}", *tags, *skills))

    def _list_sheet_fields(self) -> list[Field]:
        rules = self._rules
        return [
            Field(
                key,
                format_key(rules.words, key),
                "",
                "2d6+3" * (key in rules.formulas),
                is_minor=key not in ("hp", "initiative"),
            )
            for key in rules.sheet_keys
        ]

    def _build_position_field(self) -> Field | None:
        rules = self._rules
        if not rules.rows:
            return None
        rows = [("", "–"), *((row, rules.words.translate_keyword(row)) for row in rules.rows)]
        return Field("position", tr("Row"), values=rows)

    def build_request(self, view: BranchView, form: UnitForm | SheetsForm) -> RecordAction:
        context = ParseContext(self._rules, view.battle)
        if isinstance(form, UnitForm):
            return RecordAction((build_join(context, [self._apply_form(view, form, self._parse_sheet(form))]),))
        try:
            name, result = self._files[form.file]
            sheets = result.sheets if form.indexes is None else [result.sheets[index] for index in form.indexes]
        except IndexError:
            raise Refused(tr("That file is no longer open. Open it again.")) from None
        if form.updates:
            update = parse_update(replace(context, load_sheets=lambda *_: result), Scanner("upload"))
            return RecordAction((update,), text=f"update {quote_separators(name)}")
        join = build_join(context, [self._apply_form(view, form, sheet) for sheet in sheets])
        commands = (*(result.commands if form.indexes is None else ()), *((join,) if sheets else ()))
        names = [] if form.indexes is None else [sheet.name + f"*{form.copies}" * (form.copies > 1) for sheet in sheets]
        return RecordAction(commands, text=" ".join(("load", *map(quote_separators, (name, *names)))))

    def _parse_sheet(self, form: UnitForm) -> Sheet:
        values: dict[str, int | str] = {}
        for field in self._list_sheet_fields():
            if text := normalize("NFKC", form.values.get(field.name, "")).replace(" ", ""):
                try:
                    values |= parse_sheet_values(self._rules, field.name, Token(text, 0))
                except Refused as error:
                    raise Refused(f"{field.label}: {error.message}") from None
        name = literals.parse_unit_name(Token(normalize("NFKC", form.name), 0))
        if "hp" not in values:
            raise Refused(tr("{name} needs HP.", name=name))
        return Sheet(name, form.side, values)

    def _apply_form(self, view: BranchView, form: JoinForm, sheet: Sheet) -> tuple[Sheet, int | None]:
        """Return the sheet with its number of copies. A foe whose name is taken becomes a numbered copy."""
        if not 1 <= form.copies <= limits.MAX_UNITS:
            raise Refused(tr("Copies must be from 1 to {maximum}.", maximum=limits.MAX_UNITS))
        position = literals.parse_position(self._rules, Token(form.position, 0)) if form.position else sheet.position
        names = {normalize_name(unit.name) for unit in view.battle.get_team("foe")}
        is_copy = form.copies > 1 or (sheet.side == "foe" and normalize_name(sheet.name) in names)
        return replace(sheet, position=position, secret=sheet.secret or form.secret), form.copies if is_copy else None
