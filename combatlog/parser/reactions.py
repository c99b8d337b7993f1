"""Parses the commands that answer an earlier action, such as `react` and `reroll`."""

import re

from msgspec.structs import replace

from combatlog.engine.attack_rules import AMOUNT_PURPOSES
from combatlog.i18n import tr
from combatlog.model.commands import React, RollChange
from combatlog.model.sheets import Skill
from combatlog.model.state import Unit
from combatlog.parser import literals
from combatlog.parser.context import ParseContext
from combatlog.parser.rolls import parse_unit_roll
from combatlog.parser.scanner import Scanner, Token
from combatlog.parser.skill_fields import COST_FIELDS, SKILL_FIELDS, apply_skill_fields
from combatlog.parser.skills import take_skill

ROLLS = ("hit", "evade", *AMOUNT_PURPOSES)
FIELDS = ("reduce", *SKILL_FIELDS, "redirect", *ROLLS)


def parse_reaction(context: ParseContext, unit: Unit, verb: str, scanner: Scanner) -> React:
    reaction, syntax = React(verb, unit=unit.id), context.rules.reactions[verb].syntax
    if syntax == "reroll":
        return parse_reroll(context, scanner, unit)
    if syntax == "skill":
        name, skill = take_skill(context, unit, scanner, "Tor react Guard Mei reduce=5")
        return parse_reaction_arguments(context, replace(reaction, skill=name), scanner, skill)
    return parse_reaction_arguments(context, reaction, scanner)


def parse_reaction_arguments(
    context: ParseContext, reaction: React, scanner: Scanner, skill: Skill | None = None
) -> React:
    rules, unit, verb = context.rules, context.battle.units[reaction.unit], context.rules.reactions[reaction.verb]
    statuses, tokens, targets = literals.StatusArguments(rules, context.resolve_unit), [], tuple[str, ...]()
    is_attack = verb.answers == "attack"
    for token in scanner:
        keyword = context.match_bare_keyword(token, ("cancel", "on"))
        if context.is_action_reference(token) and not reaction.answers:
            reaction = replace(reaction, answers=context.parse_action_number(token))
        elif keyword == "cancel" and is_attack:
            reaction = replace(reaction, cancels=True)
        elif (is_attack and statuses.accept_token(token)) or (keyword == "on" and not targets):
            continue
        elif token.split_field() or targets:
            tokens.append(token)
        else:
            targets = context.resolve_unit_ids(token) if reaction.skill else (context.resolve_unit(token).id,)
    keys = [key for key in FIELDS if key != "redirect" or not verb.takes_attack] if is_attack else COST_FIELDS
    fields = context.parse_fields(tokens, keys)
    if not (targets or reaction.skill):
        scanner.require_token(tr("a target"), f"Tor {reaction.verb} Mei")
    target, *more_targets = targets or (unit.id,)
    taker = context.resolve_unit(fields["redirect"]).id if "redirect" in fields else unit.id * verb.takes_attack
    changes = (_parse_roll_change(context, unit, key, target, fields[key]) for key in ROLLS if key in fields)
    return replace(
        apply_skill_fields(context, reaction, fields, skill),
        target=target,
        more_targets=tuple(more_targets),
        taker=taker,
        reduce=parse_unit_roll(rules, unit, fields["reduce"], is_amount=True) if "reduce" in fields else None,
        changes=tuple(changes),
        gains=statuses.gains,
        cures=statuses.cures,
    )


def _parse_roll_change(context: ParseContext, unit: Unit, purpose: str, target: str, token: Token) -> RollChange:
    """`+2` or `+1d6` shifts the roll, `reroll` rolls it again, and any other roll replaces it."""
    change = RollChange(purpose, target if purpose == "evade" else None)
    if literals.has_sign(token) and literals.is_integer(token):
        if not (shift := literals.parse_integer(token)):
            raise token.create_error(tr("{word} changes nothing.", word=token.text))
        return replace(change, shift=shift)
    if context.match_keyword(token, ("reroll",)):
        return change
    return replace(change, roll=parse_unit_roll(context.rules, unit, token, is_amount=purpose in AMOUNT_PURPOSES))


def parse_reroll(context: ParseContext, scanner: Scanner, roller: Unit | None = None) -> React:
    """`reroll [#9] [UNIT] [hit[=ROLL]] REASON`. A unit's own reroll is paid for, and needs no reason."""
    reaction = React("reroll", unit=roller.id if roller else "", fate=context.rules.reroll_fate if roller else 0)
    change = RollChange("", roller.id if roller else None)
    while token := scanner.try_peek_token():
        key, roll = token.split_field() or (token, None)
        if context.is_action_reference(token) and not reaction.answers:
            reaction = replace(reaction, answers=context.parse_action_number(token))
        elif not change.purpose and (
            purpose := context.match_keyword(key, (*ROLLS, "first-strike", "initiative", "roll"))
        ):
            change = replace(
                change, purpose=purpose, roll=literals.parse_unsigned_roll(context.rules, roll) if roll else None
            )
        elif change.unit is None and not change.purpose and (named := context.find_units(token.unquoted, exact=True)):
            change = replace(change, unit=named[0].id)
        else:
            break
        scanner.take_token()
    waiver = re.compile("[!！]").search(scanner.line, scanner.position, scanner.find_text_end()) if roller else None
    reason = scanner.take_text(waiver.start() if waiver else None)
    if not reason and not roller:
        scanner.require_token(tr("a reason"), f"reroll #9 hit {tr('the die fell off the table')}")
    return replace(reaction, changes=(change,), reason=reason)
