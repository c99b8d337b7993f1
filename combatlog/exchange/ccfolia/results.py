"""Separate the typed text of a message from the output of the BCDice dice bot, and detect secret dice."""

import re
from typing import Literal

from combatlog.model.formula_parser import normalize_operators
from combatlog.words import normalize_name

type Secrecy = Literal["open", "secret", "doubtful"]

ARROW = re.compile(r"(?<=\s)[＞→>](?=\s)")
# The formula as the bot normalized it. Some games add a few words before the first arrow.
FORMULA = re.compile(
    r"(?<!\S)\((?=[!-~]{0,60}?(?:[0-9][A-Za-z]|[A-Za-z][0-9@])|[A-Z][A-Za-z]{1,4}[-+<>=\[])"
    r"([!-~]{1,200})\)(?:[^\n＞→(]{0,60})? [＞→>] "
)
FIRST_REPEAT = re.compile(r"(?<!\S)#1\s(?=.{0,300}\s[＞→>]\s)|(?<!\S)#1\n")
REPEAT = re.compile(r"^[ \t]*#[0-9]+\s", re.M)
GAME_ID = re.compile(r"(?:^|\n)[ \t]*[A-Za-z][\w.:]{0,60} :$")
COMMAND = re.compile(r"(?:(s?)(?:x|rep|repeat)[0-9]+\s+)?([!-~]*)")
# A table, a choice or a game's own form: a name or a bracket, and then the arrow.
GAME_SPECIFIC_RESULT = re.compile(
    r"(?<!\S)(?:\(choice.{0,500}?\)|計算結果|(?=KeyNo\.|\S{0,100}[0-9][)\]])\S{1,200}+) [＞→] ", re.I
)
# A first word with a digit, or in capitals, and a number after one of the bot's arrows.
UNKNOWN_RESULT = re.compile(r"(?=\S{0,60}?(?:[0-9]|[A-Z]{2}))[!-~]{2,200}\s+(?=(?s:.){0,300}?\s＞ \W{0,2}[0-9])")
PLAIN_WORD = re.compile(r"[Ss][a-z'-]*[.,:;!?]*|SAN|STR|SIZ")  # the last three are Call of Cthulhu's statistics
DICE_TRACE = re.compile(r"＞|[-=]>|[(\[（]-?[0-9][0-9, ]*[)\]）]|[表표]\S{0,20}[0-9]")
EAST_ASIAN_LETTER = re.compile("[ぁ-ヿ一-鿿가-힣]")


def split_result(body: str) -> tuple[str, str]:
    """Split `body` into typed text and the bot's result. Of several results on one line, the earlier are typed."""
    if not ARROW.search(body):
        return body, ""
    starts = [found.start() for found in FORMULA.finditer(body)]
    starts = [start for start in starts if not body.endswith(("＞ ", "\n"), 0, start)] or starts[:1]
    is_command = bool(re.match(r"[a-z0-9(]", get_typed_command(body)))
    if starts:
        start = starts[-1]
    elif is_command and (found := GAME_SPECIFIC_RESULT.search(body, 1)):
        start = found.start()
    elif found := UNKNOWN_RESULT.match(body):
        start = found.end()
    else:
        return body, ""
    if body.endswith("＞ ", 0, start) and (found := re.match(r"\S+\s+(?=\S.*＞ $)", body[:start])):
        start = found.end()  # the formula is a later step of the result
    repeats = [found.start() for found in FIRST_REPEAT.finditer(body) if found.start() < start]
    if repeats and (REPEAT.search(body, repeats[-1] + 1) or not body[repeats[-1] + 2 : start].strip()):
        start = repeats[-1]
    before, result = body[:start].rstrip(), body[start:]
    typed = GAME_ID.sub("", before).strip()
    has_formula = re.search("[0-9].*[a-z]|[a-z].*[0-9]", get_typed_command(typed))
    if "＞" not in result and not GAME_ID.search(before) and not has_formula:
        return body, ""  # people type the other arrows too: `goblin HP(20) → 15`
    # The typed text can be edited afterwards, so a complete result counts without its command.
    return (typed, result) if is_command or re.search(r"[＞→>] [+-]?[0-9]+(?: [＞→>] |\n|$)", result) else (body, "")


def get_typed_command(typed: str) -> str:
    """Return the command at the start of `typed`, in lower case and without a repeat prefix such as `x5`."""
    found = COMMAND.match(normalize_name(normalize_operators(typed[:300])))
    return (found[1] or "") + found[2] if found else ""


def detect_secrecy(typed: str, result: str) -> Secrecy:
    """An S before any command makes it secret, with the same output. Some open commands also start with S."""
    command, printed = get_typed_command(typed), FORMULA.search(result)
    if not command.startswith("s") or (command == "st" and re.search("[表표]|table", result, re.I)):
        return "open"
    if not printed:
        return "secret" if result.startswith("KeyNo") else "doubtful"
    return "open" if not command.startswith("ss") and printed[1][:2].lower() == command[:2] else "secret"


def may_hide_result(body: str) -> bool:
    """Return whether `body`, in which no result was found, could be a secret command and an output of unknown form."""
    word, *rest = normalize_operators(body[:2_000]).split(maxsplit=1) or [""]
    if not rest or not get_typed_command(body).startswith("s"):
        return False
    if DICE_TRACE.search(rest[0]) or "＞" in body:
        return True
    if not word.isascii():
        return False
    return not PLAIN_WORD.fullmatch(word) or (not word.isupper() and bool(EAST_ASIAN_LETTER.search(rest[0])))


def split_repeats(result: str) -> list[str]:
    return [part.strip() for part in REPEAT.split(result) if part.strip()]


def split_steps(result: str) -> list[str]:
    """Split `result` at its arrows."""
    return [step.strip() for step in ARROW.split(result)]
