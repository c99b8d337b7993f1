"""Read totals and faces from the output of the BCDice dice bot: `(2D6+1>=7) ＞ 7[1,6]+1 ＞ 8 ＞ 成功`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from combatlog.errors import Refused
from combatlog.exchange.ccfolia.results import FORMULA, get_typed_command, split_repeats, split_steps
from combatlog.exchange.ccfolia.verdicts import Verdict, parse_verdict
from combatlog.model.events import Rolled, Term
from combatlog.model.formula import DiceGroup, Formula
from combatlog.model.formula_parser import parse_formula
from combatlog.words import normalize_name

FACE_LIST = r"[0-9]{1,7}(?:(?:, ?| )[0-9]{1,7})*"
FACES = re.compile(rf"\[({FACE_LIST})\]")
POOL_FACES = re.compile(rf"{FACE_LIST}(?: \+ {FACE_LIST})*")  # 4B6 prints bare faces, and 4R6 its rerolls after a plus
TABLE = re.compile(r"[^!-~\s].*[)\]]$")
# In order of preference: a bare or graded number, a count of successes, and a sum beside its faces.
TOTALS = (
    re.compile(r"^([+-]?[0-9]{1,9})(?: \([^()0-9]{1,20}\))?$"),
    re.compile(r"(?:成功[数數度]|達成[値数]|성공 ?[수도]|달성치|success(?:es)?)[:=\[ ]{0,2}(-?[0-9]{1,9})", re.I),
    re.compile(r"^([0-9]{1,9})\[[^\[\]]*\]$"),
    re.compile(r"^\*\*()$"),  # Sword World's automatic failure
)
POOL = re.compile(r"([0-9]{1,3})[BR]([0-9]{1,4})")
# Notations whose faces are all fair dice of one size. Sword World's gf, tf and sf fix a face.
GAME_DICE = (
    (re.compile(r"KeyNo\.(?!.*[gts]f)|[0-9]*SG(?![A-Z])|Dru\[|Bib\[|[0-9]+D6(?![0-9])[^D]*$"), 6),
    (re.compile(r"[0-9]+(?:DX|DM|N[AC])(?![A-Z])"), 10),
)


def read_rolls(typed: str, result: str, flags: Verdict | None = None) -> tuple[Rolled, ...]:
    """Return a roll for each repeat, or none unless each has a total. `flags` is the export's own verdict."""
    label, parts = _get_label(typed), split_repeats(result)
    rolls = [_read_roll(part, label) for part in parts]
    if flags and len(rolls) == 1 and (rolled := rolls[0]):
        success = None if _has_placeholder_target(rolled.formula) else flags.success
        return (replace(rolled, success=success, critical=flags.critical, fumble=flags.fumble),)
    return tuple(filter(None, rolls)) if all(rolls) else ()


@lru_cache(maxsize=1024)
def parse_known_formula(text: str) -> Formula | None:
    """Return None for game-specific notation, and for D66."""
    try:
        return None if re.search(r"(?i)(?<![0-9])d66(?![0-9])", text) else parse_formula(text)
    except Refused:
        return None


def compute_total(formula: Formula, faces: Sequence[int]) -> int | None:
    try:
        return formula.compute_total(faces)
    except Refused:  # past the limit on numbers, or a division by zero
        return None


def _get_label(typed: str) -> str:
    """Return the text after the command, or all of `typed` if it has no command."""
    words = typed.split()
    has_repeat = bool(words and re.fullmatch("s?(x|rep|repeat)[0-9]+", normalize_name(words[0])))
    return " ".join(words[2 if has_repeat else bool(get_typed_command(typed)) :])


def _read_roll(result: str, label: str) -> Rolled | None:
    # Some games print a table entry or further throws on the lines after the roll.
    first_line, _, later_lines = re.sub(r"\n(?=\s*＞ )", " ", result).partition("\n")
    head, *steps = split_steps(first_line)
    while steps and FORMULA.fullmatch(f"{steps[0]} ＞ "):  # a game's notation, and then the formula that it means
        head = steps.pop(0)
    printed = FORMULA.search(f"{head} ＞ ")
    # The number that a table or a choice gives is an entry, and no total.
    if not steps or (TABLE.match(head[:300]) and not printed) or head.lower().startswith("(choice"):
        return None
    text = printed[1] if printed else head
    formula, faces = parse_known_formula(text), _read_faces(text, steps)
    if not (found := _find_total(steps)) and not (faces and (POOL.match(text) or FACES.fullmatch(steps[0]))):
        return None
    total_index, total = found or (0, sum(faces))
    has_words = re.search(r"[^\x00-\x7f]|success", steps[total_index])
    verdict_text = " ＞ ".join(steps[total_index + (not has_words) :])
    verdict = _apply_game_rules(parse_verdict(steps, total_index, text, later_lines), text, steps[0], total)
    success = verdict.success
    if _has_placeholder_target(text):
        success, verdict_text = None, verdict_text if verdict.critical or verdict.fumble else ""
    terms: tuple[Term, ...] = ()
    if formula and formula.flat_modifier and faces and sum(faces) + formula.flat_modifier == total:
        terms = (Term("dice", sum(faces)), Term("modifier", formula.flat_modifier))
    return Rolled(
        "", "roll", total, "imported", text, faces, _infer_sides(text, faces), terms,
        critical=verdict.critical, fumble=verdict.fumble, success=success, label=label, verdict=verdict_text,
    )  # fmt: skip


def _find_total(steps: list[str]) -> tuple[int, int] | None:
    """Return the index of the step that holds the total, and the total."""
    for pattern in TOTALS:
        for index in reversed(range(len(steps))):
            if found := pattern.search(steps[index]):
                return index, int(found[1] or 0)
    return None


def _read_faces(text: str, steps: list[str]) -> tuple[int, ...]:
    """Return the faces in the first step that has any. A later step repeats them, selected or modified."""
    formula = parse_known_formula(text)
    is_single_die = bool(formula and len(formula.sides) == 1 and isinstance(formula.root, DiceGroup))
    face_lists = next(filter(None, map(FACES.findall, steps)), [])
    if POOL.match(text) and POOL_FACES.fullmatch(steps[0]):
        face_lists = [steps[0]]
    elif not face_lists and (is_single_die or text.lower().startswith("1d100<=")):
        face_lists = re.findall(r"^([0-9]{1,7})(?:\[|$)", steps[0])
    return tuple(map(int, re.findall("[0-9]+", " ".join(face_lists))))


def _infer_sides(text: str, faces: tuple[int, ...]) -> tuple[int, ...]:
    """Return the sides of each of `faces`, or nothing if the notation `text` does not determine them."""
    formula, pools = parse_known_formula(text), POOL.findall(text) if POOL.match(text) else []
    if formula and formula.accepts_faces(faces):
        return formula.sides
    if len({size for _, size in pools}) > 1:
        sides = tuple(int(size) for count, size in pools for _ in range(int(count)))
    elif pools:
        sides = (int(pools[0][1]),) * len(faces)
    elif text.lower().startswith("1d100<="):
        sides = (100,)
    else:
        sides = next(((size,) * len(faces) for notation, size in GAME_DICE if notation.match(text) and not formula), ())
    is_valid = len(sides) == len(faces) and all(1 <= face <= size for face, size in zip(faces, sides, strict=True))
    return sides if is_valid else ()


def _apply_game_rules(verdict: Verdict, text: str, first_step: str, total: int) -> Verdict:
    """Add the criticals that the bot prints no common word for."""
    is_rerolled = bool(re.match("[0-9]+DX", text)) and first_step.count("[") > 1  # Double Cross
    is_double = bool(re.match("[0-9]+DM<=", text)) and total >= 2  # Emoklore
    return replace(verdict, critical=True) if is_rerolled or is_double else verdict


def _has_placeholder_target(text: str) -> bool:
    """Chat palettes add `>=0` where the target is not known yet, which makes success meaningless."""
    formula = parse_known_formula(text)
    return bool(formula and (formula.comparison, formula.target) == (">=", 0))
