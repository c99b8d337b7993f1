"""Parses the GM's commands that start a battle or change units, such as `start`, `damage` and `status`."""

from typing import Literal

from combatlog.engine.damage import DIRECT
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model.sheets import SIDES
from combatlog.model.state import Battle
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.scanner import Scanner
from combatlog.words import format_example_hint
lazy from combatlog.parser import rolls


def take_units(context: ParseContext, scanner: Scanner, example: str, with_defeated: bool = True) -> tuple[str, ...]:
    return context.resolve_unit_ids(scanner.require_token(tr("a unit"), example), with_defeated=with_defeated)


def parse_start(context: ParseContext, scanner: Scanner) -> c.Start:
    rules, start_rolls, first = context.rules, dict[str, c.Roll](), None
    for token in scanner:
        if not (field := token.split_field()) or not rules.rolls_to_start:
            raise token.create_unexpected_error()
        if not context.match_keyword(field[0], ("first",)):
            unit = context.resolve_unit(field[0])
            literals.add_unique(start_rolls, unit.id, literals.parse_unsigned_roll(rules, field[1]), field[0])
        elif first or rules.rolled_numbers:
            raise token.create_unexpected_error()
        else:
            first = literals.parse_keyword(rules, field[1], SIDES)
        if first and start_rolls:
            hint = literals.format_choice_hint(*map(rules.words.translate_line, ("start first=pc", "start 1=9 11=7")))
            raise token.create_error(tr("The rolls would have no effect, because the first team is given."), hint)
    return c.Start(first, start_rolls)


def parse_hp_change(does: Literal["damage", "lose", "heal"], context: ParseContext, scanner: Scanner) -> c.ChangeHp:
    rules, example = context.rules, f"{does} Aki 7"
    targets = take_units(context, scanner, example, with_defeated=False)
    token = scanner.require_token(tr("an amount"), example)
    amount, amounts, kind = c.Roll(), {}, ""
    if token.find_separators(literals.COMMAS):
        amounts = rolls.parse_rolls_by_target(does, token, targets, lambda _, part: literals.parse_amount(rules, part))
        if len(amounts) < len(targets):
            raise token.create_missing_error(tr("an amount"))
    else:
        amount = literals.parse_amount(rules, token)
    if does == "damage" and (following := scanner.peek_token()) and not following.split_field():
        kinds = (*rules.kinds, DIRECT)
        if not (kind := context.match_keyword(scanner.take_token(), kinds) or ""):
            hint = tr("It can be: {choices}.", choices=rules.words.translate_line(", ".join(dict.fromkeys(kinds))))
            raise following.create_unexpected_error(f"{hint} {literals.format_field_hint('tags', following.text)}")
    fields = context.parse_fields(scanner, ("tags",) if does == "damage" else ())
    tags = literals.parse_tags(rules, fields["tags"]) if fields else ()
    return c.ChangeHp(does, targets, amount, kind, tags, amounts)


def parse_status_change(context: ParseContext, scanner: Scanner) -> c.ChangeStatuses:
    example, statuses = "status Aki +poison:3 -bless", literals.StatusArguments(context.rules, context.resolve_unit)
    targets = take_units(context, scanner, example, with_defeated=False)
    for token in scanner.require_tokens(tr("a status"), example):
        if not statuses.accept_token(token):
            raise token.create_error(tr("A status starts with + or -."), format_example_hint(example))
        if not token.text.startswith("+"):
            context.require_status(targets, statuses.cures[-1], token)
    return c.ChangeStatuses(targets, statuses.gains, statuses.cures)


def parse_place(context: ParseContext, scanner: Scanner) -> c.SetValues:
    example = "place Aki back" if context.rules.rows else "place Aki c4"
    targets = take_units(context, scanner, example)
    position = literals.parse_position(context.rules, scanner.require_token(tr("a position"), example))
    return c.SetValues(targets, position=position)


def parse_rename(context: ParseContext, scanner: Scanner) -> c.Rename:
    unit = context.resolve_unit(scanner.require_token(tr("a unit"), "rename Aki Akira"))
    return c.Rename((unit.id,), literals.parse_unit_name(scanner.require_token(tr("a name"), "rename Aki Akira")))


def parse_reveal(context: ParseContext, scanner: Scanner) -> c.Reveal:
    token = scanner.require_token(tr("a unit"), "reveal Lurker")
    targets = context.resolve_unit_ids(token, with_defeated=True)
    if not any(context.battle.units[target].secret for target in targets):
        raise token.create_error(tr("{name} is not secret.", name=token.unquoted))
    return c.Reveal(targets)


def parse_unbench(context: ParseContext, scanner: Scanner) -> c.Unbench:
    token = scanner.require_token(tr("a unit"), "unbench Aki")
    if not context.battle.bench:
        raise token.create_error(tr("No unit is on the bench."))
    bench = ParseContext(context.rules, Battle(units=context.battle.bench))
    return c.Unbench(bench.resolve_unit_ids(token, with_defeated=True))
