"""Parses the literals of a line: numbers, names, keywords, rolls and statuses."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from combatlog import limits
from combatlog.engine.ruleset import Choices, RuleSet
from combatlog.errors import Refused, suggest_close_match
from combatlog.i18n import tr
from combatlog.model.commands import Roll
from combatlog.model.formula import check_number_limit
from combatlog.model.formula_parser import expand_d66, normalize_operators, parse_formula
from combatlog.model.sheets import Status, Until
from combatlog.model.state import Setting, Unit
from combatlog.parser.scanner import Token
from combatlog.words import COMMON_WORDS, Sense, format_example_hint, normalize_name

COMMAS = ",、"
DASHES = "-ー−‐–—"
INTEGER = re.compile(r"[+-]?[0-9]+")
FACES = r"\[([0-9]+(?:\s*[,\s]\s*[0-9]+)*)\]([+-].*)?"
TILDES = "~〜"
PLAYER_NUMBER = re.compile(r"[Pp]([0-9]{1,10})")
DURATIONS: tuple[Until, ...] = ("start", "end", "use", "turn", "scene")
SIGNED_DICE = r".[dD][0-9]+([-+*/].*)?"
STATUS = r"(\"[^\"]*\"|[^(:~〜]+)(?:\(([^)]*)\))?(?::([^~〜]*))?(?:[~〜](.*))?"


@contextmanager
def locate_errors(token: Token) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        error.column = token.column
        raise


def add_unique[V](values: dict[str, V], key: str, value: V, token: Token) -> None:
    """Refuse a second value for `key`, which would silently replace the first."""
    if key in values:
        raise token.create_error(tr("{name} is named twice.", name=token.unquoted))
    values[key] = value


def format_choice_hint(first: str, second: str) -> str:
    return tr("Write `{first}` or `{second}`.", first=first, second=second)


def format_field_hint(key: str, value: str) -> str:
    return tr("For example: {example}", example=f"{COMMON_WORDS.get_typed_form(key)}={value}")


def has_sign(token: Token) -> bool:
    return normalize_operators(token.text[:1]) in ("+", "-")


def is_integer(token: Token) -> bool:
    return bool(INTEGER.fullmatch(normalize_operators(token.text)))


def parse_integer(token: Token, minimum: int = -limits.MAX_NUMBER) -> int:
    if not is_integer(token):
        raise token.create_error(tr("{word} is not a whole number.", word=token.text or '""'))
    with locate_errors(token):
        value = check_number_limit(
            int(normalize_operators(token.text)) if len(token.text) < 40 else limits.MAX_NUMBER + 1
        )
    if value < minimum:
        raise token.create_error(tr("{word} is too low: the least is {least}.", word=token.text, least=minimum))
    return value


def is_action_alias(rules: RuleSet, text: str) -> bool:
    """Return whether `text` is `last`, or a players' number such as `P5`."""
    return bool(PLAYER_NUMBER.fullmatch(normalize_name(text)) or rules.words.find_keyword(text, ("last",)))


def is_action_reference(rules: RuleSet, text: str) -> bool:
    return text.startswith(("#", "＃")) or is_action_alias(rules, text)


def parse_action_number(token: Token) -> int:
    """Parse `#9`, or a bare 9."""
    return parse_integer(token.get_slice(1) if token.text.startswith("#") else token, 1)


def parse_name(token: Token) -> str:
    text = " ".join(token.unquoted.split())
    if not text or len(text) > limits.MAX_NAME_LENGTH:
        raise token.create_error(tr("A name has 1 to {limit} characters.", limit=limits.MAX_NAME_LENGTH))
    return text


def parse_unit_name(token: Token) -> str:
    if (text := parse_name(token)).isdecimal():
        raise token.create_error(
            tr("{name} would be taken for a unit's number.", name=text), tr("Put a letter in the name.")
        )
    return text


def parse_keyword[K: str](rules: RuleSet, token: Token, among: Collection[K], sense: Sense = "") -> K:
    if found := rules.words.find_keyword(token.unquoted, among):
        return found
    choices = [rules.words.translate_keyword(choice, sense) if not token.text.isascii() else choice for choice in among]
    hint = suggest_close_match(token.unquoted, choices) or tr("It can be: {choices}.", choices=", ".join(choices))
    raise token.create_error(tr("{word} is not known here.", word=token.unquoted or '""'), hint)


def parse_boolean(rules: RuleSet, token: Token) -> bool:
    return parse_keyword(rules, token, ("on", "off", "true", "false")) in ("on", "true")


def parse_setting(rules: RuleSet, token: Token, choices: Choices) -> Setting:
    if choices is None:
        return parse_boolean(rules, token)
    if isinstance(choices, tuple):
        return parse_keyword(rules, token, choices)
    if isinstance(choices, range):
        if (value := parse_integer(token)) not in choices:
            raise token.create_error(
                tr("{word} is not from {least} to {most}.", word=token.text, least=choices[0], most=choices[-1])
            )
        return value
    if not re.fullmatch(choices, text := normalize_name(token.unquoted).replace("×", "x")):
        raise token.create_error(tr("{word} is not known here.", word=token.unquoted), format_example_hint("10x12"))
    return text


def parse_position(rules: RuleSet, token: Token) -> str:
    if rules.rows:
        return parse_keyword(rules, token, rules.rows)
    if found := rules.parse_position(parse_name(token)):
        return found
    raise token.create_error(tr("{word} is not a position.", word=token.unquoted), format_example_hint("c4"))


def parse_tags(rules: RuleSet, token: Token) -> tuple[str, ...]:
    return tuple(rules.parse_tag_name(parse_name(tag)) for tag in token.split_at(COMMAS) if token.text)


def parse_formula_text(token: Token) -> str:
    with locate_errors(token):
        parsed = parse_formula(expand_d66(token.unquoted))
    if parsed.comparison:
        raise token.create_error(tr("Only `roll` takes a target number."))
    return parsed.text


def parse_roll(rules: RuleSet, token: Token, *, with_target: bool = False) -> Roll:
    if token.text.isascii() and token.text.isdecimal():
        return Roll(parse_integer(token))
    total, *marks = token.split_at(":")
    if marks:
        critical = parse_keyword(rules, token.get_slice(len(total.text) + 1), ("crit", "fumble")) == "crit"
        return Roll(parse_integer(total), "crit" if critical else "fumble")
    with locate_errors(token):
        if (text := normalize_operators(token.text)).startswith("[") and (faces := re.fullmatch(FACES, text)):
            return _parse_faces(token, faces[1], faces[2])
        parsed = parse_formula(expand_d66(token.text) if with_target else parse_formula_text(token))
    return (
        Roll(formula=parsed.text.lstrip("+")) if parsed.sides or parsed.comparison else Roll(parsed.compute_total(()))
    )


def parse_unsigned_roll(rules: RuleSet, token: Token) -> Roll:
    """Parse a roll at a position where a sign cannot mean an addition to the sheet's roll."""
    if has_sign(token) and not token.find_separators(":"):
        message = tr("{word} has a sign, but there is no roll here to add it to.", word=token.text)
        raise token.create_error(message, format_choice_hint(f"2d6{token.text}", f"({token.text})"))
    return parse_roll(rules, token)


def parse_amount(rules: RuleSet, token: Token) -> Roll:
    """Parse a roll that cannot be a negative total, since `damage Aki -7` must not heal."""
    roll = parse_roll(rules, token)
    if (roll.total or 0) < 0:
        raise token.create_error(tr("{word} is too low: the least is {least}.", word=token.text, least=0))
    if roll.mark:
        raise token.create_error(
            tr("Only a check can be a critical or a fumble."), format_field_hint("hit", token.text)
        )
    return roll


def _parse_faces(token: Token, faces: str, modifier: str | None) -> Roll:
    values = tuple(parse_integer(Token(face, token.column), 1) for face in re.findall("[0-9]+", faces))
    if len(values) > limits.MAX_DICE:
        raise Refused(
            tr("A roll can have {dice} dice, of {sides} sides.", dice=limits.MAX_DICE, sides=limits.MAX_SIDES)
        )
    added = parse_formula(modifier) if modifier else None
    if added and (added.sides or added.comparison):
        raise Refused(tr("Only a number can be added to real dice."))
    return Roll(faces=values, modifier=added.compute_total(()) if added else None)


def is_status(token: Token) -> bool:
    """`+2` and `+d6` are signed rolls."""
    has_sign = len(token.text) > 1 and token.text[0] in "+" + DASHES
    return has_sign and not token.text[1].isdecimal() and not re.fullmatch(SIGNED_DICE, token.text)


def parse_status(rules: RuleSet, token: Token, resolve_unit: Callable[[Token], Unit] | None = None) -> Status:
    """Parse `NAME(CONDITION):VALUE~DURATION`, without its sign."""
    if not (match := re.fullmatch(STATUS, token.text)) or token.split_field():
        raise token.create_error(tr("{word} is not a status.", word=token.text), format_example_hint("+poison:3~2"))
    name, condition, value, duration = (
        token.get_slice(*match.span(group)) if match[group] is not None else None for group in range(1, 5)
    )
    if name and name.find_separators(COMMAS):
        raise token.create_error(tr("{word} is not a status.", word=token.text), format_example_hint("+burn +slow"))
    return replace(
        parse_duration(rules, duration, resolve_unit) if duration else Status(""),
        name=rules.parse_status_name(parse_name(name or token)),
        value=parse_integer(value) if value else None,
        condition=",".join(parse_tags(rules, condition)) if condition else "",
    )


def parse_cure(rules: RuleSet, token: Token) -> Status:
    if indexes := token.find_separators(TILDES):
        raise token.get_slice(indexes[0]).create_error(tr("A status that is removed takes no duration."))
    return parse_status(rules, token)


def parse_duration(rules: RuleSet, token: Token, resolve_unit: Callable[[Token], Unit] | None = None) -> Status:
    """Parse what follows `~` into a status with no name. Without `resolve_unit`, an anchor is `self` or `target`."""
    if is_integer(token):
        return Status("", rounds=parse_integer(token, 1))
    keyword, *anchors = token.split_at(":")
    until = rules.words.find_keyword(keyword.text, DURATIONS)
    if not until or len(anchors) > (until in ("start", "end")):
        hint = tr("It can be: {choices}.", choices=rules.words.translate_line("~2, ~start:Bo, ~end:Bo, ~turn, ~use"))
        raise token.create_error(tr("{word} is not a duration.", word=f"~{token.text}"), hint)
    if not anchors:
        return Status("", until=until)
    anchor = resolve_unit(anchors[0]).id if resolve_unit else parse_keyword(rules, anchors[0], ("self", "target"))
    return Status("", until=until, anchor=anchor)


class StatusArguments:
    """Collects the `+status` and `-status` tokens of a command."""

    def __init__(self, rules: RuleSet, resolve_unit: Callable[[Token], Unit] | None = None) -> None:
        self._rules, self._resolve_unit = rules, resolve_unit
        self.gains: tuple[Status, ...] = ()
        self.cures: tuple[Status, ...] = ()

    def accept_token(self, token: Token) -> bool:
        if not is_status(token):
            return False
        if token.text[0] == "+":
            self.gains += (parse_status(self._rules, token.get_slice(1), self._resolve_unit),)
        else:
            self.cures += (parse_cure(self._rules, token.get_slice(1)),)
        return True
