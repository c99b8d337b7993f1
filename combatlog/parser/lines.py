"""Parses a whole line: a history request, a query, or the commands of an action."""

from collections.abc import Callable
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model.commands import Command, React
from combatlog.parser import literals
from combatlog.parser import requests as r
from combatlog.parser.commands import parse_command
from combatlog.parser.context import ParseContext
from combatlog.parser.scanner import Scanner
from combatlog.parser.shorthand import expand_shorthand
from combatlog.words import format_example_hint

type AdvanceContext = Callable[[ParseContext, Command], ParseContext]  # returns the context after the command


class ActionSpan(Struct, frozen=True):
    """The part of a line that holds commands. It is parsed against the state at its position in the history."""

    verb: str = "record"  # or amend, insert or accept
    number: int = 0  # of the action or declaration
    column: int = 0


def parse_line(context: ParseContext, line: str) -> r.Request | ActionSpan:
    """Return the request of `line`, or the span of its commands if it has any."""
    scanner = Scanner(line)
    expand_shorthand(context, scanner)
    token = scanner.take_token()
    if not token or not (verb := context.match_verb(token, scanner, r.HISTORY_VERBS + r.QUERIES)):
        return ActionSpan()
    request = _parse_query(verb, scanner) if verb in r.QUERIES else _parse_history_request(context, verb, scanner)
    if isinstance(request, ActionSpan):
        return request
    scanner.require_end()
    if scanner.skip_separator(";；"):
        raise token.create_error(tr("{word} takes a line of its own.", word=token.text))
    if scanner.skip_separator("!！"):
        message = tr("{word} takes no waiver.", word=token.text)
        raise Refused(message, hint=format_example_hint("waive #9 Spear"), column=scanner.position - 1)
    return replace(request, text=line.strip())


def parse_record(context: ParseContext, line: str, column: int, advance: AdvanceContext) -> r.RecordAction:
    """Parse the commands and the waiver that start at `column`. Each command is parsed in its own context."""
    scanner, commands = Scanner(line, column), list[Command]()
    while True:
        commands += (parsed := parse_command(context, scanner))
        end = scanner.position
        has_more = scanner.skip_separator(";；") and scanner.peek_token()
        if isinstance(commands[-1], React) and (has_more or len(commands) > 1):
            raise Refused(tr("A reaction takes a line of its own."), column=end)
        if not has_more:
            break
        context = reduce(advance, parsed, context)
    if scanner.skip_separator(";；"):
        raise Refused(tr("The line needs {what}.", what=tr("a command")), column=scanner.position - 1)
    return r.RecordAction(tuple(commands), take_waiver(scanner), text=line[column:].strip())


def take_waiver(scanner: Scanner) -> str | None:
    return scanner.take_text() if scanner.skip_separator("!！") else None


def _parse_query(verb: str, scanner: Scanner) -> r.Query:
    return r.Query(verb, (scanner.take_text(),) if verb == "odds" else tuple(token.unquoted for token in scanner))


def _parse_history_request(context: ParseContext, verb: str, scanner: Scanner) -> r.Request | ActionSpan:
    def take_action_number(example: str) -> int:
        return context.parse_action_number(scanner.require_token(tr("an action's number"), example))

    match verb:
        case "undo" | "redo":
            if (token := scanner.take_token()) and context.is_action_reference(token):
                message = tr("{word} takes a count of steps, not an action's number.", word=verb)
                raise token.create_error(message, format_example_hint(f"drop {token.text}"))
            return (r.Undo if verb == "undo" else r.Redo)(literals.parse_integer(token, 1) if token else 1)
        case "whatif" | "switch" | "keep":
            return _parse_branch_request(context, verb, scanner)
        case "accept" | "decline" | "revoke":
            return _parse_seat_ruling(context, verb, scanner)
        case "settle":
            return _parse_settlement(context, scanner)
        case "amend" | "insert":
            number = take_action_number(f"{verb} #9 heal Aki 5")
            return ActionSpan(verb, number, scanner.require_token(tr("a command"), f"{verb} #9 heal Aki 5").column)
        case "drop":
            return r.Drop(take_action_number("drop #9"))
        case "reorder":
            return r.Reorder(take_action_number("reorder #9 #5"), take_action_number("reorder #9 #5"))
    return (r.Waive if verb == "waive" else r.OpenDispute)(take_action_number(f"{verb} #9"), scanner.take_text())


def _parse_seat_ruling(context: ParseContext, verb: str, scanner: Scanner) -> r.Request | ActionSpan:
    token = scanner.require_token(tr("a unit"), f"{verb} Aki")
    if verb == "revoke" and context.match_keyword(token, ("spectators",)):
        return r.RevokeLink()
    unit = replace(
        context, battle=replace(context.battle, units=context.battle.units | context.battle.bench)
    ).resolve_unit(token)
    if verb == "revoke":
        if unit.side != "pc":
            raise token.create_error(tr("{name} is not a PC, and has no link.", name=unit.name))
        return r.RevokeLink(unit.id)
    if not (declaration := context.declarations.get(unit.id)) or declaration.status != "pending":
        raise token.create_error(tr("{name} has no pending declaration.", name=unit.name))
    if verb == "accept":
        return ActionSpan(verb, declaration.declaration, scanner.position)
    return r.DeclineDeclaration(declaration.declaration, scanner.take_text())


def _parse_branch_request(context: ParseContext, verb: str, scanner: Scanner) -> r.BranchRequest:
    token = scanner.require_token(tr("a name"), f"{verb} flee")
    if token.text.startswith("#"):
        raise token.create_missing_error(tr("a name"), format_example_hint("whatif flee #9"))
    name = literals.parse_name(token)
    if verb == "whatif":
        return r.CreateBranch(name, context.parse_action_number(fork) if (fork := scanner.take_token()) else 0)
    return r.SwitchBranch(name) if verb == "switch" else r.KeepBranch(name)


def _parse_settlement(context: ParseContext, scanner: Scanner) -> r.SettleDispute:
    example = f"settle 1 rejected {tr('it is a long spear')}"
    number = literals.parse_action_number(scanner.require_token(tr("a dispute's number"), example))
    token = scanner.require_token(tr("a ruling"), example)
    return r.SettleDispute(number, literals.parse_keyword(context.rules, token, r.RULINGS), scanner.take_text())
