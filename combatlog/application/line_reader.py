"""Converts between lines and requests, giving the parser the state at the request's position in the history."""

from contextlib import suppress
from functools import partial
from unicodedata import normalize

from msgspec.structs import replace

from combatlog.engine.decide import decide_commands
from combatlog.engine.dice import Dice
from combatlog.engine.draft import Draft
from combatlog.errors import MissingRoll, Refused
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.model.commands import Command, Join, React
from combatlog.parser import literals
from combatlog.parser import requests as r
from combatlog.parser.context import ParseContext, SheetLoader, get_pending_declaration
from combatlog.parser.lines import ActionSpan, parse_line, parse_record, take_waiver
from combatlog.parser.scanner import Scanner, Token
lazy from combatlog.parser.edits import EditableCommand, edit_command
lazy from combatlog.parser.formatter import format_request
lazy from combatlog.parser.unit_setup import get_inherited_ids
lazy from projections.players.projection import get_player_numbers


class CommandScope:
    """The parse context and the dice of the commands of a request. `verb` and `number` are those of its span."""

    def __init__(self, view: BranchView, verb: str, number: int = 0, load_sheets: SheetLoader | None = None) -> None:
        self._view, self.context = view, create_context(view, load_sheets)
        self._replaced = view.find_action(number)[1] if verb == "amend" else None
        self._original: r.RecordAction | None = None  # what a line of fields edits
        if verb in ("amend", "insert"):
            past = view.before_action(number) if self._replaced else view.after_reactions_to(number)
            self.context = replace(self.context, battle=past.battle, current_battle=view.battle)
        if old := self._replaced:
            self._original = r.RecordAction(old.commands, old.waiver, text=old.text)
            self.context = replace(self.context, inherited_ids=get_inherited_ids(old.commands, old.commands))
        elif verb == "accept":
            self._original = r.RecordAction((get_pending_declaration(view.timeline.declarations, number).command,))

    @classmethod
    def from_request(cls, view: BranchView, request: r.Request) -> CommandScope:
        return (
            cls(view, request.verb, request.action) if isinstance(request, r.Amend | r.Insert) else cls(view, "record")
        )

    def read_record(self, line: str, column: int = 0) -> r.RecordAction:
        if original := self._original:
            scanner = Scanner(line, column)
            if not original.text and not scanner.peek_token():
                return self.read_record(self.format_record(replace(original, waiver=take_waiver(scanner))))
            if line[column:].strip() == original.text:  # its names and files may have changed since it was typed
                return original
            if self._is_edit(scanner.peek_token()):
                return self._edit_record(original, scanner)
        record = parse_record(self.context, line, column, self.advance_context)
        if self._replaced and (ids := get_inherited_ids(record.commands, self._replaced.commands)):
            return parse_record(replace(self.context, inherited_ids=ids), line, column, self.advance_context)
        return record

    def format_record(self, record: r.RecordAction) -> str:
        return format_request(self.context, record, self.advance_context)

    def replace_command(self, record: r.RecordAction, index: int, command: Command, edit: str) -> r.RecordAction:
        """Return `record` with a new command and its new line. A line that loads a file gets `edit` as a comment."""
        record = replace(record, commands=(*record.commands[:index], command, *record.commands[index + 1 :]))
        try:
            return replace(record, text=self.format_record(record))
        except Refused:
            return replace(record, text=f"{record.text} // {edit}")

    def apply_command(self, context: ParseContext, command: Command) -> ParseContext:
        kept = self._replaced.roll_keys if self._replaced else ()
        draft = Draft(context.rules, context.battle, Dice(self._view.timeline.secret, self._view.dice_key, kept))
        decide_commands(draft, (command,))
        return replace(context, battle=draft.battle)

    def advance_context(self, context: ParseContext, command: Command) -> ParseContext:
        """A missing roll is reported when the request is executed, so that the caller has a request to add it to."""
        with suppress(MissingRoll):
            return self.apply_command(context, command)
        return context

    def _is_edit(self, token: Token | None) -> bool:
        if not token or self.context.find_units(token.unquoted, exact=True):
            return False
        keyword = self.context.match_keyword(token, ("miss", "secret", *self.context.rules.kinds))
        return bool(keyword or token.split_field() or literals.is_status(token))

    def _edit_record(self, original: r.RecordAction, scanner: Scanner) -> r.RecordAction:
        """Apply the edits to the only command of `original` that accepts them."""
        edits, waiver, context = list(scanner), take_waiver(scanner), self.context
        retype_hint = tr("Retype the whole line after the action's number.")
        if scanner.skip_separator(";；"):
            raise Refused(tr("A change of fields takes a line of its own."), hint=retype_hint, column=scanner.position)
        edited, errors = dict[int, Command](), list[Refused]()
        for index, command in enumerate(original.commands):
            context = self.advance_context(context, original.commands[index - 1]) if index else context
            try:
                if isinstance(command, EditableCommand):
                    edited[index] = edit_command(context, command, edits)
            except Refused as error:
                errors.append(error)
        if len(edited) > 1:
            raise edits[0].create_error(tr("The change fits more than one command of that action."), retype_hint)
        if not edited:
            raise errors[0] if errors else edits[0].create_error(tr("That action has no fields."), retype_hint)
        record = original if waiver is None else replace(original, waiver=waiver)
        return self.replace_command(record, *edited.popitem(), " ".join(edit.text for edit in edits))


def create_context(view: BranchView, load_sheets: SheetLoader | None = None) -> ParseContext:
    resolve = partial(resolve_action_number, view)
    return ParseContext(view.rules, view.battle, load_sheets, None, {}, resolve, view.timeline.declarations)


def read_request(view: BranchView, line: str, load_sheets: SheetLoader | None = None) -> r.Request:
    span = parse_line(create_context(view), line)
    if not isinstance(span, ActionSpan):
        return span
    record = CommandScope(view, span.verb, span.number, load_sheets).read_record(line, span.column)
    if span.verb == "record":
        return record
    request_type = r.Amend if span.verb == "amend" else r.Insert if span.verb == "insert" else r.AcceptDeclaration
    return request_type(span.number, record, text=line.strip())


def read_action(view: BranchView, line: str) -> r.RecordAction:
    """Parse `line` as an action at the head of `view`. A reaction is refused, since it belongs to an earlier one."""
    record = CommandScope(view, "record").read_record(line)
    if isinstance(record.commands[0], React):
        raise Refused(tr("This needs an action, and that line is a reaction."))
    return record


def resolve_action_number(view: BranchView, text: str) -> int:
    """Return the GM's number of the action that `text` names: `#9`, `9`, `last`, or the players' `P5`."""
    text = normalize("NFKC", text)
    if not literals.is_action_alias(view.rules, alias := text.removeprefix("#")):
        return literals.parse_action_number(Token(text, 0))
    if match := literals.PLAYER_NUMBER.fullmatch(alias):
        return resolve_player_number(view, int(match[1]))
    if not view.head:
        raise Refused(tr("There is no action yet."))
    return view.last_number


def resolve_player_number(view: BranchView, player_number: int) -> int:
    if not (number := get_player_numbers(view).find_gm_number(player_number)):
        raise Refused(tr("There is no action P{number}.", number=player_number))
    return number


def format_line(view: BranchView, request: r.Request) -> str:
    scope = CommandScope.from_request(view, request)
    return format_request(scope.context, request, scope.advance_context)


def validate_request(view: BranchView, request: r.Request) -> r.Request:
    """Return `request` as the parser would produce it, so that decoded requests get the same checks as lines."""
    line = format_line(view, request)
    try:
        parsed = read_request(view, line)
    except Refused as error:
        error.column = None
        raise
    is_unedited = isinstance(request, r.AcceptDeclaration) and not request.record
    if not is_unedited and _get_structure(parsed) != _get_structure(request):
        raise Refused(tr("A value in the request would be read as another command: {line}", line=line))
    if isinstance(parsed, r.ReplayingRequest) and isinstance(request, r.ReplayingRequest):
        return replace(parsed, rolls=request.rolls)
    return parsed


def _get_structure(request: r.Request) -> list[object]:
    """Return the types of the request and of its commands. Joins are left out: one is formatted for each unit."""
    record = r.get_record(request)
    types = [type(command) for command in record.commands if not isinstance(command, Join)] if record else []
    return [type(request), types, record and record.waiver is None]
