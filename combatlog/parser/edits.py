"""Changes some fields of a command and keeps the rest, as `amend #7 damage=9` does."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from combatlog.engine.attack_rules import AMOUNT_PURPOSES
from combatlog.engine.damage import DIRECT
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.parser import literals
from combatlog.parser.attacks import get_roll_targets
from combatlog.parser.commands import parse_command
from combatlog.parser.context import ParseContext
from combatlog.parser.formatter import format_command
from combatlog.parser.scanner import Scanner, Token
from combatlog.parser.skills import take_skill

EditableCommand = (
    c.Act | c.React | c.ChangeHp | c.SetValues | c.ChangeStatuses | c.Start | c.Join | c.SetField | c.SetOptions
)


def edit_command(context: ParseContext, command: c.Command, edits: Sequence[Token]) -> c.Command:
    """Merge `edits` into the formatted command, and parse the result. `key=` with no value removes that field."""
    if isinstance(command, c.Join) and len(command.sheets) > 1:
        joins = [edit_command(context, c.Join({key: sheet}), edits) for key, sheet in command.sheets.items()]
        return c.Join({**join.sheets for join in joins if isinstance(join, c.Join)})
    remaining = []
    for edit in edits:
        if edited := _edit_positional_argument(context, command, edit):
            command = edited
        else:
            command = _clear_conflicting_fields(context, command, edit)
            remaining.append(edit)
    tokens, added = list(Scanner(format_command(context, command))), list[str]()
    for edit in remaining:
        replaced = [token for token in tokens if _is_same_argument(context, token, edit)]
        tokens = [token for token in tokens if token not in replaced]
        added.append(_merge_argument(command, replaced[0] if replaced else None, edit))
    with literals.locate_errors(edits[0]):
        return parse_command(context, Scanner(" ".join([*(token.text for token in tokens), *added])))[0]


def _edit_positional_argument(context: ParseContext, command: c.Command, edit: Token) -> c.Command | None:
    """Apply an edit of an argument that a line gives without a key. Return None for any other edit."""
    key, value = edit.split_field() or (None, edit)
    match context.match_keyword(key, ("target", "unit", "skill", *AMOUNT_PURPOSES)), command:
        case "target", c.Act() if square := context.find_square(value):
            return replace(command, targets=(), square=square, no_target=False, evade={}, amounts={})
        case "target", c.Act():
            old, new = get_roll_targets(context, command), context.resolve_unit_ids(value)
            amounts = {purpose: _move_rolls(rolls, old, new) for purpose, rolls in command.amounts.items()}
            evade = _move_rolls(command.evade, old, new)
            return replace(command, targets=new, square="", no_target=False, evade=evade, amounts=amounts)
        case "target", c.ChangeHp():
            new = context.resolve_unit_ids(value)
            return replace(command, targets=new, amounts=_move_rolls(command.amounts, command.targets, new))
        case "target", c.SetValues() | c.ChangeStatuses():
            return replace(command, targets=context.resolve_unit_ids(value))
        case "target", c.React():
            target, *more_targets = context.resolve_unit_ids(value)
            return replace(command, target=target, more_targets=tuple(more_targets))
        case "unit", c.Act() | c.React():
            unit_id = context.resolve_unit(value).id
            is_cover = isinstance(command, c.React) and command.taker == command.unit
            return replace(command, unit=unit_id, **{"taker": unit_id} if is_cover else {})
        case "skill", c.Act(verb="attack" | "use") | c.React(verb="react"):
            with literals.locate_errors(value):
                name, _ = take_skill(context, context.battle.units[command.unit], Scanner(value.text), "skill=Spark")
            return replace(command, skill=name, verb="react" if isinstance(command, c.React) else "use")
        case str(purpose), c.ChangeHp() if purpose in AMOUNT_PURPOSES:
            _reject_relative_edit(edit, value)
            tokens = [token.text for token in Scanner(format_command(context, command))]
            line = " ".join((purpose, tokens[1], value.text, *(tokens[3:] if purpose == "damage" else ())))
            with literals.locate_errors(value):
                return parse_command(context, Scanner(line))[0]
    return None


def _move_rolls(rolls: Mapping[str, c.Roll], old: Sequence[str], new: Sequence[str]) -> dict[str, c.Roll]:
    """A target that stays keeps its roll. Each new target takes the roll of a removed one, in order."""
    added, removed = [unit for unit in new if unit not in old], [unit for unit in old if unit not in new]
    sources = dict(zip(added, removed, strict=False))
    return {unit: rolls[source] for unit in new if (source := sources.get(unit, unit)) in rolls}


def _clear_conflicting_fields(context: ParseContext, command: c.Command, edit: Token) -> c.Command:
    key, _ = edit.split_field() or (edit, None)
    match context.match_keyword(key, ("miss", "hit", "evade", "first", *context.rules.kinds, DIRECT)), command:
        case "miss", c.Act():
            return replace(command, rolls={k: roll for k, roll in command.rolls.items() if k != "hit"}, evade={})
        case "hit" | "evade", c.Act():
            return replace(command, miss=False)
        case str(), c.Act() | c.ChangeHp() if key is edit:
            return replace(command, kind="")
        case keyword, c.Start():
            return replace(command, first=None, rolls={} if keyword == "first" else command.rolls)
    return command


def _is_same_argument(context: ParseContext, token: Token, edit: Token) -> bool:
    if literals.is_status(token) and literals.is_status(edit):
        old, new = (literals.parse_status(context.rules, t.get_slice(1), context.resolve_unit) for t in (token, edit))
        return (old.name, old.condition) == (new.name, new.condition)
    if not ((old_field := token.split_field()) and (new_field := edit.split_field())):
        return False
    keys = [field[0].unquoted.rstrip("+-") for field in (old_field, new_field)]
    old_meanings, new_meanings = (
        context.rules.words.get_meanings(key) | {unit.id for unit in context.find_units(key, exact=True)}
        for key in keys
    )
    return not old_meanings.isdisjoint(new_meanings)


def _merge_argument(command: c.Command, old: Token | None, edit: Token) -> str:
    """Return the text that replaces `old`. An empty item of a list keeps the old item."""
    if not (field := edit.split_field()):
        return "" if old and old.text.startswith("+") and not edit.text.startswith("+") else edit.text
    if not old or not (old_field := old.split_field()):
        return edit.text
    (key, value), old_value = field, old_field[1]
    if isinstance(command, c.Act) and not literals.has_sign(old_value):
        _reject_relative_edit(edit, value)
    items, old_items = value.split_at(literals.COMMAS), old_value.split_at(literals.COMMAS)
    if len(items) == len(old_items) > 1:
        return f"{key.text}=" + ",".join(new.text or old.text for new, old in zip(items, old_items, strict=True))
    return edit.text if value.text else ""


def _reject_relative_edit(edit: Token, value: Token) -> None:
    if literals.has_sign(value):
        message = tr("{word} could be added to the typed roll, or to the sheet's.", word=edit.text)
        raise edit.create_error(message, tr("Give the new value, or retype the whole line."))
