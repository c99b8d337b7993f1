"""Name resolution against the rule set and the units of one state."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Conflict, suggest_close_match
from combatlog.history.timeline import Declaration
from combatlog.i18n import tr
from combatlog.model.commands import Command
from combatlog.model.sheets import Sheet, Side, Status
from combatlog.model.state import Battle, Unit
from combatlog.parser import literals
from combatlog.parser.scanner import Scanner, Token
from combatlog.words import format_example_hint, get_name_key, normalize_name

SIDE_GROUPS: frozendict[str, Side] = frozendict(pcs="pc", foes="foe")
SQUARE = re.compile(r"[A-Za-z][0-9]+")


class SheetFile(Protocol):
    @property
    def sheets(self) -> Sequence[Sheet]: ...

    @property
    def commands(self) -> Sequence[Command]:
        """The options and status definitions of a table file."""


# Takes a path, the path of the overrides, and parts of the names of the units to read (all units if there is none).
type SheetLoader = Callable[[str, str | None, Sequence[str]], SheetFile]


class ParseContext(Struct, frozen=True):
    rules: RuleSet
    battle: Battle
    load_sheets: SheetLoader | None = None  # None where a line may read no file
    current_battle: Battle | None = None  # for a line in the past: the latest state, whose names the GM sees
    inherited_ids: dict[str, str] = {}  # for an amended join: the ids that its units keep, by normalized name
    resolve_reference: Callable[[str], int] | None = None  # maps `last` or `P5` to an action number
    declarations: dict[str, Declaration] = {}  # the latest of each seat, by unit id

    def find_units(self, text: str, *, exact: bool = False) -> list[Unit]:
        """Match `text` by number, then by name, then, unless `exact`, by name prefix."""
        units, key = self.battle.units.values(), get_name_key(text)
        if key.isdecimal() and (numbered := [unit for unit in units if str(unit.number) == key.lstrip("0")]):
            return numbered
        named = [unit for unit in units if normalize_name(unit.name) == key]
        if not named and self.current_battle:
            renamed = [unit.id for unit in self.current_battle.units.values() if normalize_name(unit.name) == key]
            named = [unit for unit in units if unit.id in renamed]
        if named or exact or not key or key.isdecimal():
            return named
        return [unit for unit in units if normalize_name(unit.name).startswith(key)]

    def find_group(self, token: Token) -> list[Unit] | None:
        """Return the units of `pcs`, `foes` or `NAME*`, or None if `token` is not a group."""
        side = self.match_keyword(token, SIDE_GROUPS)
        if not (side or token.text.endswith("*")) or self.find_units(token.unquoted, exact=True):
            return None
        if side:
            return self.battle.get_team(SIDE_GROUPS[side])
        prefix = normalize_name(token.get_slice(0, -1).unquoted)
        copies: dict[str, list[Unit]] = {}
        for unit in self.battle.units.values():
            if prefix and (name := strip_copy_number(unit.name)).startswith(prefix):
                copies.setdefault(name, []).append(unit)
        if len(copies) > 1 and prefix not in copies:
            raise token.create_ambiguity_error(f"{units[0].name.rstrip('0123456789')}*" for units in copies.values())
        return copies.get(prefix) or next(iter(copies.values()), [])

    def resolve_unit(self, token: Token) -> Unit:
        found = self.find_units(token.unquoted)
        if len(found) > 1:
            raise token.create_ambiguity_error(f"{unit.name} ({unit.number})" for unit in found)
        if not token.text:
            raise token.create_missing_error(tr("a unit"), _format_list_hint())
        if not found:
            hint = suggest_close_match(token.unquoted, (unit.name for unit in self.battle.units.values()))
            raise token.create_error(tr("There is no unit {name}.", name=token.unquoted or '""'), hint)
        return found[0]

    def resolve_unit_ids(self, token: Token, *, with_defeated: bool = False) -> tuple[str, ...]:
        """Unless `with_defeated`, a group leaves out the foes that are down, and every unit that is out."""
        ids: dict[str, None] = {}
        for part in token.split_at(literals.COMMAS):
            group = self.find_group(part)
            units = (
                [self.resolve_unit(part)] if group is None else [u for u in group if with_defeated or _is_in_play(u)]
            )
            if not units:
                raise part.create_error(tr("No unit in the battle matches {word}.", word=part.unquoted))
            for unit in units:
                if unit.id in ids:
                    raise part.create_error(tr("{name} is named twice.", name=unit.name))
                ids[unit.id] = None
        return tuple(ids)

    def find_square(self, token: Token) -> str | None:
        """Return the square that `token` names, in a game with a grid. A unit of that name takes precedence."""
        is_square = self.rules.movement_modes and SQUARE.fullmatch(token.text)
        return self.rules.parse_position(token.text) if is_square and not self.find_units(token.text) else None

    def is_action_reference(self, token: Token) -> bool:
        """Return whether `token` is `#9`, `last` or `P5`, at a position that could also hold a unit."""
        return literals.is_action_reference(self.rules, token.text) and not self.find_units(token.text, exact=True)

    def parse_action_number(self, token: Token) -> int:
        text = token.text.removeprefix("#")
        if not (self.resolve_reference and literals.is_action_alias(self.rules, text)):
            return literals.parse_action_number(token)
        with literals.locate_errors(token):
            return self.resolve_reference(text)

    def require_status(self, unit_ids: Sequence[str], cure: Status, token: Token) -> None:
        """Refuse the removal of a status that none of the units has, which is usually a typo."""
        rules, units = self.rules, [self.battle.units[unit_id] for unit_id in unit_ids]
        names = dict.fromkeys(status.name for unit in units for status in (*unit.statuses, *unit.active_effects))
        is_revival = cure.name in rules.statuses and not all(unit.able for unit in units)  # as in `-incapacitated`
        if is_revival or any(cure.name == rules.parse_status_name(name) for name in names):
            return
        translate, owners = rules.words.translate_keyword, ", ".join(unit.name for unit in units[:5])
        hint = tr("It can be: {choices}.", choices=", ".join(map(translate, names))) if names else ""
        raise token.create_error(tr("{name} has no status {status}.", name=owners, status=translate(cure.name)), hint)

    def match_keyword[K: str](self, token: Token | None, among: Collection[K]) -> K | None:
        """Return the keyword in `among` that `token` spells. A quoted token is always a name."""
        return self.rules.words.find_keyword(token.text, among) if token else None

    def match_bare_keyword(self, token: Token, among: Collection[str]) -> str | None:
        """Like `match_keyword`, at a position where a unit of the same name takes precedence."""
        keyword = self.match_keyword(token, among)
        return None if keyword and self.find_units(token.unquoted, exact=True) else keyword

    def match_verb(self, token: Token, scanner: Scanner, among: Collection[str]) -> str | None:
        """Return the verb that starts a line. A unit of the same name takes precedence if a unit's verb follows."""
        verb = self.match_keyword(token, among)
        is_unit = verb and self.find_units(token.unquoted, exact=True)
        return None if is_unit and self.match_keyword(scanner.try_peek_token(), self.unit_verbs) else verb

    @property
    def unit_verbs(self) -> tuple[str, ...]:
        return (*self.rules.deeds, *self.rules.reactions)

    def parse_fields(self, tokens: Iterable[Token], keys: Collection[str], example: str = "") -> dict[str, Token]:
        """Return the value of each `key=value` token, by its English key. `example` is the hint for any other token."""
        fields: dict[str, Token] = {}
        for token in tokens:
            if not keys or not (field := token.split_field()):
                choices = (*self.rules.kinds * ("hit" in keys), *(f"{key}=" for key in keys))
                hint = suggest_close_match(token.unquoted, choices) or (example and format_example_hint(example))
                is_unit = self.find_units(token.unquoted, exact=True) and not token.text.isdecimal()
                raise token.create_unexpected_error(_format_list_hint() if is_unit else hint)
            literals.add_unique(fields, literals.parse_keyword(self.rules, field[0], keys), field[1], field[0])
        return fields


def get_pending_declaration(declarations: Mapping[str, Declaration], number: int) -> Declaration:
    for declaration in declarations.values():
        if declaration.declaration == number and declaration.status == "pending":
            return declaration
    raise Conflict(tr("That declaration has been replaced, withdrawn or answered."))


def strip_copy_number(name: str) -> str:
    """Return the normalized name that the copies of one sheet share."""
    return normalize_name(name).rstrip("0123456789")


def _is_in_play(unit: Unit) -> bool:
    return unit.able or (unit.side == "pc" and unit.condition == "down")


def _format_list_hint() -> str:
    return tr("Join several units with commas and no spaces: 11,12")
