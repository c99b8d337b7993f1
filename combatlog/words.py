"""The words of the line language in Japanese and Korean. One table serves input and output."""

import re
from collections.abc import Container, Mapping
from functools import cached_property, lru_cache
from typing import Literal, cast
from unicodedata import normalize

from combatlog.i18n import language, tr

# English word: (Japanese, Korean). Of several spellings, separated by spaces, the first is the one shown.
# Where one English word has two translations, `WORD/SENSE` holds the second: see `Vocabulary.translate_keyword`.
Words = Mapping[str, tuple[str, str]]
Sense = Literal["", "sheet", "verb", "time", "origin", "target"]

COMMON: Words = {
    "pc": ("味方", "아군"),
    "foe": ("敵 エネミー", "적 에너미"),
    "load": ("読込 読み込み", "불러오기"),
    "field": ("戦場", "전장"),
    "option": ("設定", "설정"),
    "effect": ("効果", "효과"),
    "prepare": ("準備", "준비"),
    "start": ("開始", "시작"),
    "next": ("次 次へ", "다음"),
    "end": ("終了", "종료"),
    "scenario": ("シナリオ", "시나리오"),
    "damage": ("ダメージ", "피해 대미지 데미지"),
    "lose": ("減少 喪失", "감소 상실"),
    "heal": ("回復", "회복"),
    "set": ("変更", "변경"),
    "status": ("状態 ステータス", "상태 스테이터스"),
    "place": ("配置", "배치"),
    "remove": ("除外 退場", "제거 퇴장"),
    "rename": ("改名", "개명"),
    "reveal": ("公開", "공개"),
    "roll": ("ロール ダイス", "굴림 주사위"),
    "reroll": ("振り直し", "재굴림"),
    "note": ("メモ", "메모"),
    "say": ("発言", "발언"),
    "session": ("セッション", "세션"),
    "title": ("題名 タイトル", "제목 타이틀"),
    "update": ("更新", "갱신 업데이트"),
    "rest": ("休息 休憩", "휴식"),
    "bench": ("ベンチ", "벤치"),
    "unbench": ("復帰", "복귀"),
    "kill": ("撃破", "처치"),
    "cast": ("詠唱", "시전"),
    "pass": ("パス", "패스"),
    "attack": ("攻撃", "공격"),
    "use": ("使用", "사용"),
    "move": ("移動", "이동"),
    "block": ("阻止", "저지"),
    "direct": ("直接", "직접"),
    "rescue": ("救助", "구조"),
    "wait": ("待機", "대기"),
    "clear": ("解除", "해제"),
    "done": ("完了", "완료"),
    "cover": ("かばう", "감싸기"),
    "react": ("反応 リアクション", "반응 리액션"),
    "undo": ("戻す 取り消し 取消", "취소 되돌리기"),
    "redo": ("やり直し やり直す", "재실행"),
    "amend": ("訂正 修正", "정정 수정"),
    "drop": ("撤回 削除", "철회 삭제"),
    "insert": ("挿入", "삽입"),
    "reorder": ("並べ替え", "순서변경"),
    "last": ("直前 最新", "직전 최신"),
    "waive": ("容認", "용인"),
    "whatif": ("もしも", "만약"),
    "switch": ("切替 切り替え", "전환"),
    "keep": ("採用", "채택"),
    "dispute": ("異議", "이의"),
    "settle": ("裁定", "판결 재정"),
    "open": ("未決", "미결"),
    "upheld": ("承認 認容 認める", "인정 인용"),
    "rejected": ("却下", "기각"),
    "withdrawn": ("取り下げ", "취하"),
    "accept": ("受理", "수락"),
    "decline": ("辞退 不受理", "거절"),
    "revoke": ("リンク失効", "링크폐기"),
    "spectators": ("観戦者", "관전자"),
    "declarations": ("宣言", "선언"),
    "ask": ("確認", "확인"),
    "auto": ("自動", "자동"),
    "sheet": ("シート", "시트"),
    "recap": ("あらすじ 要約", "요약"),
    "simulate": ("シミュレート シミュレーション", "시뮬레이션"),
    "review": ("検討", "복기"),
    "seed": ("シード", "시드"),
    "playouts": ("試行回数", "시행횟수"),
    "gm": ("GM", "GM"),
    "unit": ("ユニット", "유닛"),
    "chat": ("チャットの戦闘", "채팅전투"),
    "state": ("状況", "상황"),
    "order": ("行動順 順番", "순서 행동순서"),
    "log": ("ログ", "로그"),
    "audit": ("監査", "감사"),
    "stats": ("統計", "통계"),
    "branches": ("分岐", "분기"),
    "history": ("履歴", "이력"),
    "why": ("なぜ", "왜"),
    "diff": ("差分", "차이"),
    "odds": ("確率", "확률"),
    "evidence": ("証拠", "증거"),
    "receipt": ("控え", "영수증"),
    "rules": ("ルール", "규칙"),
    "help": ("ヘルプ", "도움말"),
    "hp": ("HP ヒットポイント", "HP 히트포인트"),
    "mp": ("MP", "MP 마나"),
    "max": ("最大", "최대"),
    "armor": ("防護点 装甲", "방호점 장갑"),
    "initiative": ("行動力 イニシアチブ", "행동력 이니셔티브"),
    "power": ("威力", "위력"),
    "accuracy": ("命中", "명중"),
    "evasion": ("回避", "회피"),
    "at": ("位置", "위치"),
    "at/time": ("時点", "시점"),
    "position": ("位置", "위치"),
    "statuses": ("状態", "상태"),
    "effects": ("効果", "효과"),
    "battle": ("戦闘", "전투"),
    "secret": ("秘密", "비밀"),
    "tags": ("タグ", "태그"),
    "timing": ("タイミング", "타이밍"),
    "cost": ("コスト", "코스트"),
    "fate": ("因果力", "인과력"),
    "boost": ("ダイス追加", "주사위추가"),
    "hit": ("命中", "명중"),
    "evade": ("回避", "회피"),
    "target": ("対象", "대상"),
    "skill": ("特技 スキル", "특기 스킬"),
    "pcs": ("味方全員", "아군전체"),
    "foes": ("敵全員", "적전체"),
    "none": ("なし 対象なし", "없음 대상없음"),
    "miss": ("ミス 外れ", "빗나감 미스"),
    "on/target": ("に", "에게"),
    "with": ("追加効果", "추가효과"),
    "also": ("副対象", "부대상"),
    "to": ("移動先", "목적지"),
    "push": ("強制移動先", "강제이동"),
    "save": ("セーヴ セーブ", "내성"),
    "overrides": ("差し替え", "재정의"),
    "taken": ("被ダメージ", "받는피해"),
    "advantage": ("有利", "유리"),
    "disadvantage": ("不利", "불리"),
    "turn": ("ターン", "턴"),
    "turn-start": ("ターン開始", "턴시작"),
    "reduce": ("軽減", "경감"),
    "redirect": ("対象変更", "대상변경"),
    "cancel": ("無効", "무효"),
    "first": ("先攻", "선공"),
    "first-strike": ("先攻判定", "선공판정"),
    "crit": ("クリティカル", "크리티컬"),
    "fumble": ("ファンブル", "펌블"),
    "acted": ("行動済 行動済み", "행동완료"),
    "waiting": ("待機", "대기"),
    "able": ("行動可能", "행동가능"),
    "down": ("ダウン", "다운"),
    "out": ("再起不能", "재기불능"),
    "ended": ("終了", "종료"),
    "phase": ("フェイズ", "단계"),
    "round": ("ラウンド", "라운드"),
    "scene": ("シーン", "장면"),
    "turn-end": ("ターン終了", "턴종료"),
    "round-end": ("ラウンド終了", "라운드종료"),
    "stack": ("重複", "중첩"),
    "add": ("合算", "합산"),
    "highest": ("最大値", "최댓값"),
    "replace": ("上書き", "덮어쓰기"),
    "apart": ("個別", "개별"),
    "strict": ("厳格", "엄격"),
    "on": ("オン", "켜기"),
    "off": ("オフ", "끄기"),
    "true": ("はい", "예"),
    "false": ("いいえ", "아니요 아니오"),
    "ties": ("同値", "동점"),
    "attacker": ("攻撃側", "공격측"),
    "defender": ("防御側", "방어측"),
    "before-check": ("判定直前", "판정직전"),
    "after-check": ("判定直後", "판정직후"),
    "damage-roll": ("ダメージロール", "대미지굴림"),
    "before-damage": ("ダメージ適用直前", "대미지적용직전"),
    "after-damage": ("ダメージ適用直後", "대미지적용직후"),
    "temporary": ("一時修正", "임시수정"),
    "adjustment": ("調整", "조정"),
    "amount": ("量", "수치"),
    "check": ("判定", "판정"),
    "healed": ("被回復", "받는회복"),
    "dice": ("ダイス", "주사위"),
    "modifier": ("修正値", "수정치"),
    "typed": ("入力", "입력"),
    "rolled": ("自動ロール", "자동굴림"),
    "rerolled": ("振り直し", "재굴림"),
    "imported": ("取込", "가져옴"),
    "fixed": ("固定", "고정"),
    "floor": ("下限", "하한"),
    "breach": ("違反", "위반"),
    "waived": ("容認済", "용인됨"),
    "unchecked": ("未確認", "미확인"),
    "house": ("ハウスルール", "하우스룰"),
    "text": ("本文", "본문"),
    "text/origin": ("ルール原文", "규칙원문"),
    "supplement": ("補足資料", "보충자료"),
    "default": ("独自解釈", "자체해석"),
}
ENGLISH_DISPLAY_NAMES = {"armor": "armour", "hp": "HP", "mp": "MP", "lp": "LP", "chat": "fight in chat"}
ENGLISH_ALIASES = {
    "armour": ("armor",),
    "critical": ("crit",),
    "dmg": ("damage",),
    "init": ("initiative",),
    "attacks": ("attack",),
    "uses": ("use",),
    "casts": ("cast",),
    "misses": ("miss",),
}
SECRET_WORDS = ("secret", "秘密", "ひみつ", "シークレット", "非公開", "비밀", "시크릿", "비공개")
# A lower-case word that is no part of a name, a formula or a path, with any `=` before it and `=value` after it.
KEYWORD_PATTERN = r"(?:(?<=(=))|(?<![\w./]))([a-z]+(?:-[a-z]+)*)(?![\w./])(?=(=\S*)|)"


@lru_cache(maxsize=4096)
def normalize_name(text: str) -> str:
    """Return `text` case-folded and in NFKC, which is the form in which names are compared."""
    return text.lower() if text.isascii() else normalize("NFKC", text).casefold()


@lru_cache(maxsize=1024)
def get_name_key(name: str) -> str:
    """Return `name` normalized, with single spaces between its words."""
    return " ".join(normalize_name(name).split())


def contains_secret_word(label: str) -> bool:
    """Return whether `label` contains a word for "secret" anywhere, in any case, width or language."""
    key = normalize_name(label)
    return any(word in key for word in SECRET_WORDS)


class Vocabulary:
    """The common keywords and those of one game. A game's own translation takes precedence in output."""

    def __init__(self, game: Words) -> None:
        self._game = game
        self._translations = {**COMMON, **game}

    @cached_property
    def _meanings(self) -> dict[str, tuple[str, ...]]:
        meanings: dict[str, tuple[str, ...]] = dict(ENGLISH_ALIASES)
        for entry, languages in (*self._game.items(), *COMMON.items()):
            for word in " ".join(languages).lower().split():
                meanings[word] = (*meanings.get(word, ()), entry.partition("/")[0])
        return meanings

    def find_keyword[K: str](self, word: str, among: Container[K]) -> K | None:
        """Return the keyword in `among` that `word` spells. 回避 is `evade` on an attack and `evasion` on a sheet."""
        word = normalize_name(word)
        if word in among:
            return cast(K, word)
        for english in self._meanings.get(word, ()):
            if english in among:
                return cast(K, english)
        return None

    def get_spellings(self, word: str, code: str) -> list[str]:
        """Return every spelling of the keyword `word` in Japanese (`ja`) or Korean (`ko`)."""
        entries = (*self._game.items(), *COMMON.items())
        found = (languages[code == "ko"] for entry, languages in entries if entry.partition("/")[0] == word)
        return list(dict.fromkeys(" ".join(found).split()))

    def translate_keyword(self, word: str, sense: Sense = "") -> str:
        """Return the keyword `word` in the current language. Any other word is returned unchanged.

        In Log Horizon, `initiative` is the process イニシアチブ, but on a sheet it is 行動力.
        """
        code = language.get()
        if code == "en" or word not in self._translations:
            return ENGLISH_DISPLAY_NAMES.get(word, word)
        languages = self._translations.get(f"{word}/{sense}") or self._translations[word]
        return languages[code == "ko"].partition(" ")[0]

    def get_typed_form(self, word: str, sense: Sense = "") -> str:
        """Return `word` as it is typed in the current language."""
        return word if language.get() == "en" or word not in self._translations else self.translate_keyword(word, sense)

    def get_meanings(self, word: str) -> set[str]:
        """Return the normalized `word`, and every English keyword that it can stand for."""
        key = normalize_name(word)
        return {key, *self._meanings.get(key, ())}

    def is_keyword(self, word: str) -> bool:
        return (key := normalize_name(word)) in self._translations or key in self._meanings

    def translate_line(self, example: str) -> str:
        """Return the English line `example` with its keywords in the current language."""
        return example if language.get() == "en" else re.sub(KEYWORD_PATTERN, self._translate_match, example)

    def _translate_match(self, found: re.Match[str]) -> str:
        is_value, word, value = found.groups()
        if value:
            return self.translate_keyword(word, "time" if value.endswith(("-start", "-end")) else "sheet")
        return self.translate_keyword(word, "" if is_value else "verb")


COMMON_WORDS = Vocabulary({})


def format_example_hint(line: str, words: Vocabulary = COMMON_WORDS) -> str:
    """Return a hint that shows the English `line` in the current language."""
    return tr("For example: {example}", example=words.translate_line(line))
