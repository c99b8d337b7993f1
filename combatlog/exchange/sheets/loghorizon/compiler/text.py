"""Compile a skill's text, sentence by sentence. What is not understood stays as text for the GM."""

import re
from contextlib import suppress
from copy import copy

from msgspec.structs import replace

from combatlog.engine.effects.model_errors import find_model_error
from combatlog.exchange.sheets.loghorizon.compiler.assembly import assemble_skill, is_incomplete
from combatlog.exchange.sheets.loghorizon.compiler.clauses import compile_sentence
from combatlog.exchange.sheets.loghorizon.compiler.draft import Owner, SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.headers import open_section
from combatlog.exchange.sheets.loghorizon.compiler.idioms import BOILERPLATE, compile_idiom
from combatlog.exchange.sheets.loghorizon.compiler.names import find_status_name
from combatlog.exchange.sheets.loghorizon.syntax.lexer import BRACKETED, respell_text
from combatlog.exchange.sheets.loghorizon.syntax.parser import parse_sentence
from combatlog.exchange.sheets.loghorizon.syntax.tree import UnsupportedTextError
from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.sheets import Skill

MAX_TEXT_LENGTH = 1_000  # official texts are under half of this
SECTION = re.compile(r"(?:〔(?P<header>[^〔〕]*)〕|^|(?=〔))(?P<body>〔?[^〔]*)")
SENTENCE = re.compile(r"(?:「[^「」]*」|\([^()]*\)|[^。])+")
FULL_STOP = re.compile(r"(?<=[るい])\.|(?<=[。る])<br/?>")
# A parenthesis that is a sentence of its own.
ASIDE = re.compile(r"\(((?:この|ただし)[^()]*?)。?\)(?=。|$)")
# A clause about terrain is never automatic. It is cut from its sentence, so that the other clauses can be.
TERRAIN_JOINT = re.compile(
    r"(?:(?<=影響を受けず)|(?<=受けなくても[よ良]く))、|(?<=になり)、(?=(?:\[[^\]]+\])+プロップ)"
)
CHOSEN_NAME = re.compile(r"(?:選択した|選んだ)(?P<noun>タグ|種別|状態|BS)(?P<closing>\))?")
# An unknown sentence of these forms qualifies the previous one, or governs those that follow.
QUALIFIES_PREVIOUS = re.compile(
    r"^(?:ただし|但し|もしくは|または|あるいは)|のみ(?:効果を)?(?:発揮|有効|適用)|その数|個数|^その強度|^この(?:効果|ダメージ)は[^。]*に(?:与え|適用|発生)"
)
ABOUT_ENDING = re.compile(r"解除|持続|として扱|起動|受けている間|移動|回のみ")
GOVERNS_FOLLOWING = re.compile(
    r"(?:以下|次)の(?:効果|能力)|以下から|効果を発揮する$|宣言する$|[選振](?:ぶ|る)$|選択する$|支払|同時に使用する$|ロールする"
)
# A sentence that shares the conditions and the duration of the previous one.
CONTINUATION = re.compile("その後|さらに、?その|さらに、?(?:対象|\\[)")
# Whatever follows plain damage in its sentence, the damage is dealt, unless the two are alternatives.
LEADING_DAMAGE = re.compile(
    r"(.+?の(?:物理|魔法|貫通|直接)ダメージ)(?:を与え(?:て|た後に?)?、|と、?(?!.*(?:どちら|いずれ|うち|選|から1つ)))(.+)"
)
USE_REQUIREMENT = re.compile(r"使用(?:する|できる|可能)$|対象と(?:する|ならない)$")


def compile_skill_text(owner: Owner, skill: Skill, text: str) -> Skill:
    """Return `skill` with the effects of `text`, which is compact. The rest is appended to its `manual`."""
    unread = replace(skill, manual=f"{skill.manual} {text}".strip())
    if len(text) > MAX_TEXT_LENGTH:
        return unread
    compiler = _TextCompiler(SkillDraft(owner, skill))
    for section in SECTION.finditer(ASIDE.sub(r"。\1", FULL_STOP.sub("。", TERRAIN_JOINT.sub("。", text)))):
        if section[0]:
            compiler.compile_section(section["header"], section["body"])
    compiled = compiler.build_skill()
    if not owner.constants.is_generic and find_model_error(owner.constants.rules, compiled):
        return unread
    return compiled


def evaluate_formulas(owner: Owner, text: str) -> str:
    """Return `text` with each formula of constants, such as [SR×5], replaced by its value."""

    def evaluate_match(match: re.Match[str]) -> str:
        prefix, formula = (match[0][1:-1].partition(":")[::2]) if ":" in match[0] else ("", match[0])
        with suppress(UnsupportedTextError):
            if re.search("[SC]R|【", formula) and "{" not in (
                amount := owner.constants.evaluate_amount(respell_text(formula))
            ):
                return f"[{prefix}:{amount}]" if prefix else amount
        return match[0]

    return re.sub(BRACKETED, evaluate_match, text)


class _TextCompiler:
    def __init__(self, draft: SkillDraft) -> None:
        self.draft = draft
        self.sentences: list[tuple[str, str]] = []  # the header and text of each
        self.manual_indexes: set[int] = set()
        self.compiled_index = -2  # of the latest sentence of this section that was compiled
        self.is_blocked = False  # an unknown condition governs the whole skill

    def compile_section(self, header: str | None, body: str) -> None:
        label = "" if header is None else f"〔{header}〕"
        is_blocked, snapshot = self.is_blocked, copy(self.draft)
        try:
            if header is not None and not open_section(
                self.draft, respell_text(header), evaluate_formulas(self.draft.owner, body)
            ):
                return
        except UnsupportedTextError:
            self.draft, is_blocked = snapshot, True
        self.draft.section_start, self.draft.topic = len(self.draft.entries), None
        self.compiled_index = -2
        for sentence in SENTENCE.findall(body):
            text = respell_text(sentence)
            if BOILERPLATE.fullmatch(text):
                continue
            index = self.draft.sentence_index = len(self.sentences)
            self.sentences.append((label, sentence))
            if not is_blocked and self._try_sentence(text):
                continue
            if not is_blocked and (match := LEADING_DAMAGE.fullmatch(text)) and self._try_sentence(match[1]):
                index, text = index + 1, match[2]
                self.sentences.append((label, text))
            self.manual_indexes.add(index)
            is_blocked = is_blocked or self._retract_qualified_sentence(text, index)
        if header is None and is_blocked and self.draft.is_passive:
            self.is_blocked = True

    def build_skill(self) -> Skill:
        draft = self.draft
        for entry in draft.entries:
            if is_incomplete(draft, entry):
                self._retract_sentence(entry.sentence_index)
        parts, previous_label = [draft.skill.manual + " "], ""
        for index in sorted(self.manual_indexes):
            label, sentence = self.sentences[index]
            parts.append(f"{label if label != previous_label else ''}{evaluate_formulas(draft.owner, sentence)}。")
            previous_label = label
        return replace(assemble_skill(draft), manual="".join(parts).strip())

    def _try_sentence(self, text: str) -> bool:
        """Compile `text` wholly, or leave the draft unchanged and return False."""
        snapshot, index = copy(self.draft), self.draft.sentence_index
        if CONTINUATION.match(text) and self.draft.is_passive and index != self.compiled_index + 1:
            return False
        try:
            for variant, tests in self._expand_choice(text):
                if CONTINUATION.match(text) and index == self.compiled_index + 1:
                    self.draft.scope = replace(
                        self.draft.last_scope, duration=self.draft.last_scope.duration if "その後" not in text else None
                    )
                self.draft.add_conditions(*tests)
                if not compile_idiom(self.draft, variant):
                    compile_sentence(self.draft, parse_sentence(variant))
                self.draft.last_scope = self.draft.scope
                self.draft.scope, self.draft.last_object = snapshot.scope, None
        except UnsupportedTextError:
            self.draft = snapshot
            return False
        self.compiled_index = index
        return True

    def _expand_choice(self, text: str) -> list[tuple[str, tuple[Predicate, ...]]]:
        """Return `text` once for each name that 選択したタグ can stand for, with the test of that option."""
        draft, match = self.draft, CHOSEN_NAME.search(text)
        if not match or not draft.choices:
            return [(text, ())]
        template = "{})" if match["closing"] else "[{}]タグ" if match["noun"] in ("タグ", "種別") else "[{}]"
        return [
            (
                text.replace(match[0], template.format(name)),
                (Predicate("option", (find_status_name(draft, name) or draft.parse_tag(name),)),),
            )
            for name in draft.choices
        ]

    def _retract_qualified_sentence(self, text: str, index: int) -> bool:
        """Retract what the unknown sentence `text` qualifies. Return whether it governs the rest of its section."""
        draft = self.draft
        previous = [entry for entry in draft.entries[draft.section_start :] if entry.sentence_index == index - 1]
        is_follow_up = text.startswith(("この効果", "これ")) and any(
            isinstance(each.content, Modifier) for each in previous
        )
        if previous and (is_follow_up or (QUALIFIES_PREVIOUS.search(text) and not ABOUT_ENDING.search(text))):
            self._retract_sentence(index - 1)
        draft.section_start, draft.topic = len(draft.entries), None
        return bool((draft.is_passive and USE_REQUIREMENT.search(text)) or GOVERNS_FOLLOWING.search(text))

    def _retract_sentence(self, index: int) -> None:
        self.manual_indexes.add(index)
        self.draft.keep_entries(entry for entry in self.draft.entries if entry.sentence_index != index)
