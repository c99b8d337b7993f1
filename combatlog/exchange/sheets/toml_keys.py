"""The keys of a TOML sheet, in three languages."""

from collections.abc import Callable, Collection, Iterator
from typing import Any

from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused, suggest_close_match
from combatlog.exchange.sheets import field_values
from combatlog.exchange.sheets.document import locate_errors
from combatlog.i18n import tr
from combatlog.parser import literals
from combatlog.parser.scanner import Token
from combatlog.words import COMMON, Vocabulary, Words, normalize_name

# Keys that the line language does not define.
WORDS: Words = {
    "name": ("名前", "이름"),
    "skill": ("特技 スキル", "특기 스킬"),
    "include": ("参照", "참조"),
    "pools": ("リソース", "자원"),
    "kind": ("種別", "종류"),
    "range": ("射程", "사정거리 사거리"),
    "weapon": ("武器", "무기"),
    "target": ("対象", "대상"),
    "self": ("自身", "자신"),
    "single": ("単体", "단일"),
    "square": ("範囲", "범위"),
    "wide": ("広範囲", "광범위"),
    "line": ("直線", "직선"),
    "check": ("判定", "판정"),
    "check-dice": ("判定ダイス", "판정주사위"),
    "check-bonus": ("判定修正", "판정수정"),
    "versus": ("対抗", "대항"),
    "limit": ("制限", "제한"),
    "extra-turn": ("再行動", "재행동"),
    "manual": ("手動", "수동"),
    "when": ("条件", "조건"),
    "miss": ("失敗", "실패"),
    "effects": ("効果", "효과"),
    "modifiers": ("修正", "수정"),
    "triggers": ("トリガー", "트리거"),
    "options": ("オプション", "옵션"),
    "passive": ("常時効果", "상시효과"),
    "requires": ("使用条件", "사용조건"),
    "duration": ("持続", "지속"),
    "stock": ("個数", "개수"),
    "always": ("常に", "항상"),
}
KEYS = Vocabulary(WORDS)
KEY_ALIASES = frozendict(
    {
        **{f"{key}s": key for key in ("pc", "foe", "skill", "target", "note")},
        "statuses": "status",
        "tag": "tags",
        "position": "at",
        "area": "square",
    }
)
# English key -> (the key as written, its value).
Fields = dict[str, tuple[str, Any]]


def find_key(rules: RuleSet, token: Token, choices: Collection[str]) -> str | None:
    text = "-".join(normalize_name(token.unquoted).replace("_", " ").split())
    keys = (text, KEY_ALIASES.get(text, text), f"{text}s")
    return next(filter(None, (KEYS.find_keyword(key, choices) for key in keys)), None) or rules.words.find_keyword(
        text, choices
    )


def parse_key(rules: RuleSet, token: Token, choices: Collection[str]) -> str:
    if found := find_key(rules, token, choices):
        return found
    spellings = [each for key in choices for each in " ".join((WORDS.get(key) or COMMON.get(key)) or ()).split()]
    if not token.text.isascii() and (hint := suggest_close_match(token.unquoted, spellings)):
        raise Refused(tr("{word} is not known here.", word=token.unquoted), hint=hint)
    return literals.parse_keyword(rules, token, choices)


def normalize_keys(table: object, parse_table_key: Callable[[Token], str]) -> Fields:
    found: Fields = {}
    for raw_key, value in field_values.to_table(table).items():
        with locate_errors(raw_key):
            if (key := parse_table_key(field_values.to_token(raw_key))) in found:
                raise Refused(tr("{name} is named twice.", name=key))
        found[key] = (raw_key, value)
    return found


def iter_entries(rules: RuleSet, value: object) -> Iterator[tuple[str | int, str, object]]:
    """Yield the path step, label and table of each `[[pc]]`, or of each `[pc.Aki]`, whose key is its name."""
    if isinstance(value, dict) and all(isinstance(each, dict) for each in value.values()):
        for name, table in value.items():
            yield name, name, table if _get_table_name(rules, table) else {"name": name, **table}
    elif isinstance(value, dict):
        yield 0, _get_table_name(rules, value), value
    else:
        for index, each in enumerate(
            value if isinstance(value, list) else [part.text for part in field_values.to_tokens(value)]
        ):
            yield index, _get_table_name(rules, each) if isinstance(each, dict) else field_values.get_label(each), each


def _get_table_name(rules: RuleSet, table: dict[str, Any]) -> str:
    return next(
        (field_values.get_label(value) for key, value in table.items() if find_key(rules, Token(key, 0), ("name",))), ""
    )
