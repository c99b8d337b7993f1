"""Read success, critical and fumble from the words that the dice bot prints, in four languages."""

import re
from collections.abc import Container, Sequence

from msgspec import Struct

DECISIVE = "(?:致命|決定|决定|自動|自动|絶対|绝对)[的性]{0,2}|大|대|(?:치명적|결정적|자동적?|절대) ?"
FUMBLE = re.compile(f"ファンブル|펌블|fumble|(?:{DECISIVE})(?:失[敗败]|실패)|(?:critical|total) failure", re.I)
CRITICAL = re.compile(
    f"クリティカル(?!グリッチ)|크리티컬|critical|(?:{DECISIVE})(?:成功|성공)"
    "|^[0-9]+ ?(?:回転|暴击|暴擊|회전)$",  # Sword World counts the repeated throws
    re.I | re.M,
)
SPECIAL = re.compile("スペシャル|스페셜|special", re.I)  # a critical, except in percentile games
FAILURE = re.compile("失[敗败]|不成功|故障|실패|고장|failure|unsuccess", re.I)
SUCCESS = re.compile(rf"(?<!不)成功|성공|(?<!un)success|{SPECIAL.pattern}", re.I)
DEGREE = (
    f"{DECISIVE}|レギュラー|ハード|イクストリーム|効果的|判定|超|一般|普通|困[難难]|極限|极难"
    "|보통|어려운|대단한|극단적|판정|regular|hard|extreme|critical"
)
OUTCOME = re.compile(
    rf"[-:：0-9, ]*(?:{DEGREE})? ?(?:(?P<success>成功|성공|success|{SPECIAL.pattern})|{FAILURE.pattern}|unsuccessful)"
    r"[!！]?(?:[/(（].*)?",
    re.I,
)
# A count or a threshold, such as 成功数0 or クリティカル値10, is no verdict.
COUNT = re.compile(
    r"(?:成功|失[敗败]|クリティカル|ファンブル|성공|실패|크리티컬|펌블|success(?:es)?|criticals?|fumbles?)"
    r"(?: ?(?:[数數度率値值表]|レベル|段階|要素|[수도률값치표]|레벨|level|rate)|[:：=＝ ]*-?[0-9])",
    re.I,
)
EXPLANATION = re.compile(r"[(（](?![^\s()（）。、,]{1,6}[)）])[^()（）]*[)）]")  # a parenthesis of more than a word


class Verdict(Struct, frozen=True, gc=False):
    success: bool | None = None
    critical: bool = False
    fumble: bool = False


def convert_flags(flags: Container[str]) -> Verdict | None:
    """Return the verdict that an export's flags state, or None if none is set, as in games that set none."""
    success = True if "success" in flags else False if "failure" in flags else None
    verdict = Verdict(success, "critical" in flags, "fumble" in flags)
    return None if verdict == Verdict() else verdict


def parse_verdict(steps: Sequence[str], total_index: int, formula_text: str, later_lines: str) -> Verdict:
    """Success is known only if a step after `total_index` is exactly a verdict, and no other words contradict it."""
    *texts, later_lines = (COUNT.sub("", EXPLANATION.sub("", each)) for each in (*steps, later_lines))
    text = "\n".join(texts)
    fumble = bool(FUMBLE.search(text))
    is_special = bool(SPECIAL.search(text)) and "D100" not in formula_text.upper()
    critical = is_special or bool(CRITICAL.search(FUMBLE.sub("", text)))
    final_texts = texts[total_index + 1 :] or texts[total_index:]
    outcomes = {bool(found["success"]) for each in final_texts if (found := OUTCOME.fullmatch(each))}
    if not outcomes and critical != fumble and re.search("[<>]", formula_text):
        outcomes = {critical}
    final_text = "\n".join([*final_texts, later_lines])
    is_certain = len(outcomes) == 1 and not (FAILURE if True in outcomes else SUCCESS).search(final_text)
    return Verdict(outcomes.pop() if is_certain else None, critical, fumble)
