"""Parses one command: selects its parser by the first token, and finds where free text ends."""

import re
from collections.abc import Callable
from functools import partial

from combatlog.errors import Refused, suggest_close_match
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model.state import Unit
from combatlog.parser import gm_commands, literals
from combatlog.parser.context import ParseContext
from combatlog.parser.gm_commands import take_units
from combatlog.parser.requests import HISTORY_VERBS, QUERIES
from combatlog.parser.scanner import Scanner, Token
from combatlog.parser.shorthand import expand_shorthand
from combatlog.words import contains_secret_word, format_example_hint, normalize_name
lazy from combatlog.parser import assignments, reactions, rolls, settings, sheet_files, unit_commands, unit_setup

QUOTED_TEXT_OR_SEMICOLON = r'["＂“][^"＂“”]*["＂”]|「[^」]*」|([;；])'
DETACHED_OPERATOR = r"[-+*/<>=＋－＊／＜＞＝ー]+\s*\d"
SECRET_DICE_PREFIX = r"[sS](?=[0-9]|[dD][0-9])"  # BCDice's `S1d100`


def _parse_roll_command(context: ParseContext, scanner: Scanner, roller: Unit | None = None) -> c.RollDice:
    token = scanner.require_token(tr("a roll"), "roll 2d6+3")
    if secret := bool(context.match_keyword(token, ("secret",))):
        token = scanner.require_token(tr("a roll"), "roll secret 2d6+3")
    elif secret := bool(re.match(SECRET_DICE_PREFIX, token.text)):
        token = token.get_slice(1)
    if not roller and any(
        context.rules.words.find_keyword(p.text, context.rules.numbers) for p in token.split_at("+-*/")
    ):
        raise token.create_missing_error(tr("a unit"), format_example_hint(f"1 roll {token.text}"))
    formula = roller and rolls.parse_sheet_formula(context.rules, roller, token, with_target=True)
    roll = c.Roll(formula=formula) if formula else literals.parse_roll(context.rules, token, with_target=True)
    label = _take_free_text(context, scanner)
    if re.match(DETACHED_OPERATOR, label):
        hint = format_example_hint(f"roll {token.text}{''.join(label.split()[:2])}")
        raise token.create_error(tr("A roll is written without spaces."), hint)
    return c.RollDice(roll, label, secret or contains_secret_word(label), roller.id if roller else "")


def _require_free_text(context: ParseContext, scanner: Scanner) -> str:
    if not (text := _take_free_text(context, scanner)):
        raise Refused(tr("The line needs {what}.", what=tr("some text")), column=scanner.position)
    return text


def _take_free_text(context: ParseContext, scanner: Scanner) -> str:
    """Return the text up to the end of the line, or up to an unquoted `;` that a command follows."""
    scanner.discard_lookahead()
    end = scanner.find_text_end()
    for match in re.compile(QUOTED_TEXT_OR_SEMICOLON).finditer(scanner.line, scanner.position, end):
        if match[1] and _starts_command(context, re.split("[;；]", scanner.line[match.end() : end])[0], match.end()):
            return scanner.take_text(match.start())
    return scanner.take_text()


def _starts_command(context: ParseContext, text: str, column: int) -> bool:
    """Refuse a `text` that resembles a command but does not parse, so that a typo is not shown to players as text."""
    try:
        return bool((scanner := Scanner(text)).peek_token() and parse_command(context, scanner))
    except Refused as error:
        first, *rest = (Token(word, 0) for word in normalize_name(text).split() or [""])
        names_unit = any(context.find_units(token.unquoted, exact=True) for token in rest)
        has_verb = context.match_keyword(first, GM_COMMAND_PARSERS) or (
            rest and context.find_units(first.unquoted) and context.match_keyword(rest[0], context.unit_verbs)
        )
        if not (has_verb and (names_unit or re.search(r"\d", text))):
            return False
        error.column = column + (error.column or 0)
        error.hint = f"{error.hint} {tr('If it is part of the text, put the text in quotes.')}".strip()
        raise


def parse_command(context: ParseContext, scanner: Scanner) -> tuple[c.Command, ...]:
    """Parse up to the next `;`. Only `load` gives more than one command."""
    expand_shorthand(context, scanner)
    token = scanner.require_token(tr("a command"), "Aki attack Goblin")
    if verb := context.match_verb(token, scanner, GM_COMMAND_PARSERS):
        parsed = GM_COMMAND_PARSERS[verb](context, scanner)
    elif context.match_bare_keyword(token, HISTORY_VERBS + QUERIES):
        raise token.create_error(tr("{word} takes a line of its own.", word=token.text))
    elif not context.find_units(token.unquoted):
        raise _build_unknown_command_error(context, token)
    elif context.match_keyword(scanner.peek_token(), ("roll",)) and scanner.take_token():
        parsed = _parse_roll_command(context, scanner, context.resolve_unit(token))
    else:
        parsed = unit_commands.parse_unit_command(context, context.resolve_unit(token), scanner)
    scanner.require_end()
    return parsed if isinstance(parsed, tuple) else (parsed,)


def _build_unknown_command_error(context: ParseContext, token: Token) -> Refused:
    if context.find_group(token) or len(token.split_at(literals.COMMAS)) > 1:
        return token.create_error(tr("A command has one actor."), format_example_hint("11 attack 1; 12 attack 1"))
    verbs = (*GM_COMMAND_PARSERS, *HISTORY_VERBS, *QUERIES)
    translated = (context.rules.words.translate_keyword(verb, "verb") for verb in verbs)
    choices = (*verbs, *translated, *(unit.name for unit in context.battle.units.values()))
    hint = suggest_close_match(token.unquoted, choices) or tr("`help` shows what can be typed.")
    return token.create_error(tr("There is no unit or command {word}.", word=token.unquoted), hint)


# The lambdas defer each lazy import until its verb is used.
GM_COMMAND_PARSERS: dict[str, Callable[[ParseContext, Scanner], c.Command | tuple[c.Command, ...]]] = {
    "pc": lambda context, scanner: unit_setup.parse_join(context, scanner, "pc"),
    "foe": lambda context, scanner: unit_setup.parse_join(context, scanner, "foe"),
    "load": lambda *arguments: sheet_files.parse_load(*arguments),
    "field": lambda *arguments: settings.parse_field(*arguments),
    "option": lambda *arguments: settings.parse_option(*arguments),
    "effect": lambda *arguments: settings.parse_effect(*arguments),
    "prepare": lambda *_: c.Prepare(),
    "start": gm_commands.parse_start,
    "next": lambda *_: c.Next(),
    "end": lambda *_: c.End(),
    "scenario": lambda *_: c.NewScenario(),
    "damage": partial(gm_commands.parse_hp_change, "damage"),
    "lose": partial(gm_commands.parse_hp_change, "lose"),
    "heal": partial(gm_commands.parse_hp_change, "heal"),
    "kill": lambda context, scanner: c.SetValues(take_units(context, scanner, "kill Orc", False), {"hp": 0}),
    "set": lambda *arguments: assignments.parse_set(*arguments),
    "status": gm_commands.parse_status_change,
    "place": gm_commands.parse_place,
    "remove": lambda context, scanner: c.Remove(take_units(context, scanner, "remove Aki")),
    "reveal": gm_commands.parse_reveal,
    "rename": gm_commands.parse_rename,
    "roll": _parse_roll_command,
    "reroll": lambda *arguments: reactions.parse_reroll(*arguments),
    "note": lambda context, scanner: c.Note(_require_free_text(context, scanner)),
    "say": lambda context, scanner: c.Note(_require_free_text(context, scanner), public=True),
    "session": lambda context, scanner: c.OpenSession(_take_free_text(context, scanner)),
    "title": lambda context, scanner: c.SetTitle(_require_free_text(context, scanner)),
    "update": lambda *arguments: sheet_files.parse_update(*arguments),
    "rest": lambda context, scanner: c.Rest(take_units(context, scanner, "") if scanner.peek_token() else ()),
    "bench": lambda context, scanner: c.Bench(take_units(context, scanner, "bench Aki")),
    "unbench": gm_commands.parse_unbench,
}
