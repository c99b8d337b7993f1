"""Anomalies in an imported chat. None is a breach, since a chat has too little data to validate a rule."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from combatlog.exchange.ccfolia import dice, results
from combatlog.i18n import tr
from combatlog.model.actions import Action
from combatlog.model.commands import MoveCounter, Post
from combatlog.model.events import Rolled
from combatlog.model.formula import COMPARISONS, Formula
from projections.formatting import format_faces

Kind = Literal["gap", "start", "twice", "faces", "text"]
MAX_DUPLICATE_DISTANCE = 3  # actions between a change and its double
SUBTOTAL = re.compile(r"([0-9]{1,9})" + dice.FACES.pattern)
DICE_OR_TARGET = re.compile(r"[0-9]*(?:D[0-9]*(?:[KD][HL][0-9]*)?|LH)|[<>=].*", re.I)
CTHULHU_CHECK = re.compile(r"ccb?(<=.*)")


class ChatAnomaly(Struct, frozen=True):
    action: int
    kind: Kind
    text: str


def find_chat_anomalies(actions: Sequence[Action]) -> list[ChatAnomaly]:
    found: list[ChatAnomaly] = []
    since_dice: dict[tuple[str, str], tuple[int, MoveCounter]] = {}  # the latest change of each counter
    for index, action in enumerate(actions):
        command = action.commands[-1]
        if isinstance(command, Post) and command.result:
            since_dice.clear()
            found += (ChatAnomaly(action.number, *each) for each in _check_dice(command))
        elif isinstance(command, MoveCounter) and not (command.counted or action.void):
            if command.seen != "change":
                found += (ChatAnomaly(action.number, *each) for each in _check_unposted_change(command))
                continue
            earlier_index, earlier = since_dice.get((command.unit, command.key), (0, None))
            since_dice[command.unit, command.key] = index, command
            amount = command.after - command.before
            if (
                earlier
                and amount
                and earlier.after - earlier.before == amount
                and index - earlier_index <= MAX_DUPLICATE_DISTANCE + 1
            ):
                text = tr(
                    "{label} of {name} changes by {amount} again, just after #{number}: applied twice?",
                    label=command.label, name=command.name, amount=f"{amount:+}", number=actions[earlier_index].number,
                )  # fmt: skip
                found.append(ChatAnomaly(action.number, "twice", text))
    return found


def _check_unposted_change(change: MoveCounter) -> Iterator[tuple[Kind, str]]:
    values = {"label": change.label, "name": change.name, "before": change.before, "after": change.after}
    if change.seen == "gap":
        yield "gap", tr("{label} of {name} went from {before} to {after} with no message.", **values)
    elif change.before not in (0, change.after):
        yield "start", tr("{label} of {name} was {before} in the log, and the chat starts from {after}.", **values)


def _check_dice(post: Post) -> Iterator[tuple[Kind, str]]:
    command, repeats = results.get_typed_command(post.text).removeprefix("s"), results.split_repeats(post.result)
    # A game's own command may print a common formula, and still compute it differently.
    is_common_command = not re.search("[a-z]", command) or dice.parse_known_formula(command)
    for printed, rolled in zip(repeats, post.rolls, strict=False) if is_common_command else ():
        formula = dice.parse_known_formula(rolled.formula)
        if formula and rolled.faces and not _is_total_correct(formula, rolled, results.split_steps(printed)[1:]):
            text = tr(
                "{name} rolled {formula}, and the faces {faces} do not make {total}.",
                name=post.speaker, formula=rolled.formula, faces=format_faces(rolled.faces), total=rolled.total,
            )  # fmt: skip
            yield "faces", text
    if post.rolls and (typed := _find_text_mismatch(post, command)):
        text = tr(
            "{name} typed {typed}, but the result is {result}.", name=post.speaker, typed=typed, result=repeats[0]
        )
        yield "text", text


def _is_total_correct(formula: Formula, rolled: Rolled, steps: list[str]) -> bool:
    """Return False only if `steps` have the exact form of the bot's common dice, and their numbers disagree."""
    if steps[0].isdigit():  # a single die
        return formula.accepts_faces(rolled.faces) or 0 in rolled.faces
    groups = SUBTOTAL.findall(steps[0])
    has_common_form = (
        len(groups) == len(formula.dice_groups)
        and len(rolled.faces) == len(formula.sides)
        and SUBTOTAL.sub("", steps[0]) == DICE_OR_TARGET.sub("", rolled.formula)
        and steps[1:2] == [str(rolled.total)]
    )
    # Some games number a die from 0, and some score a check of d10s by sets and runs.
    if not has_common_form or 0 in rolled.faces or (formula.comparison and set(formula.sides) == {10}):
        return True
    subtotals = [
        (int(subtotal), group.compute_total(list(map(int, re.findall("[0-9]+", faces)))))
        for (subtotal, faces), group in zip(groups, formula.dice_groups, strict=True)
    ]
    if not formula.accepts_faces(rolled.faces) or any(printed != computed for printed, computed in subtotals):
        return False
    # The rounding of a division depends on the game, and a critical or a fumble may change the total.
    is_exempt = "/" in formula.text or rolled.critical or rolled.fumble
    return is_exempt or dice.compute_total(formula, rolled.faces) == rolled.total


def _find_text_mismatch(post: Post, command: str) -> str:
    """Return the part of the typed text that contradicts the result, or an empty string."""
    rolled, typed_result = post.rolls[0], results.split_result(post.text)[1]
    if typed_result.startswith(f"({rolled.formula})") and "\n" not in typed_result and not typed_result.endswith("＞"):
        return typed_result
    printed = dice.parse_known_formula(rolled.formula)
    if not printed or "/" in command:
        return ""
    if typed := dice.parse_known_formula(command):
        if not re.match("[0-9]*(?:d|lh)", command) or bool(typed.comparison) != bool(printed.comparison):
            return ""  # a game may rewrite such a command, as GURPS turns 17-3d6 into 3D6<=17
        has_default_sides = re.search(r"d(?![0-9(])", command)  # each game chooses the die of a bare `2d`
        same_dice = len(typed.sides) == len(printed.sides) if has_default_sides else typed.sides == printed.sides
        faces = range(1, len(typed.sides) + 1)
        agrees = same_dice and dice.compute_total(typed, faces) == dice.compute_total(printed, faces)
        agrees &= _get_target(typed) == _get_target(printed)
    else:
        typed = dice.parse_known_formula(f"1d100{check[1]}") if (check := CTHULHU_CHECK.fullmatch(command)) else None
        agrees = not typed or typed.comparison != printed.comparison or typed.target == printed.target
    return "" if agrees else command


def _get_target(formula: Formula) -> tuple[object, int]:
    return COMPARISONS[formula.comparison] if formula.comparison else None, formula.target
