"""Compile the statuses, states and tags that a unit gains or loses."""

import re

from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.compiler.actions import read_action
from combatlog.exchange.sheets.loghorizon.compiler.draft import (
    SCENE_DURATION,
    SUSTAINED_TAGS,
    UNSPECIFIED_DURATION,
    Recipient,
    SkillDraft,
)
from combatlog.exchange.sheets.loghorizon.compiler.names import STATUS_TEXT, UNIT_STATES, find_status_name
from combatlog.exchange.sheets.loghorizon.compiler.predicates import (
    build_action_test,
    combine_all,
    combine_any,
    negate_all,
)
from combatlog.exchange.sheets.loghorizon.syntax.parser import parse_nominal
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, Phrase, UnsupportedTextError
from combatlog.model.modifiers import Modifier, Option, Predicate
from combatlog.model.sheets import Effect, Status

WITH_STRENGTH = ("decay", "pursuit", "regen", "cancel", "barrier", "fatigue", "weakness")
STATE_EFFECTS = {
    "acted": Effect("acted"),
    "unacted": Effect("unacted"),
    "down": Effect("defeat"),
    "out": Effect("defeat", kind="out"),
}
MAX_COPIES = 20
PLAIN_CONDITION = re.compile(r"(?!.*(?:以外|以上|以下|ヘイト|至近))\[?([ァ-ヺー一-龠]{1,10}?)\]?(?:ダメージ)?")
# States that have no rule of their own, so that a tag can stand for them.
MARKER_STATES = ("騎乗", "二刀流")


def take_count(draft: SkillDraft, clause: Clause, phrase: Phrase) -> int | None:
    """Return the count of `phrase`, which may precede it or float after it. すべて is None."""
    index = next(index for index, each in enumerate(clause.phrases) if each is phrase)
    floating = [each for each in clause.phrases[index + 1 : index + 2] if [kind for kind, _ in each.atoms] == ["count"]]
    text = next(filter(None, (each.take_atom("count") for each in (*phrase.iter_phrases(), *floating))), "1")
    if text == "all":
        return None
    if not 0 < (count := draft.evaluate_integer(text)) <= MAX_COPIES:
        raise UnsupportedTextError(f"count {count} is out of range")
    return count


def add_gains(draft: SkillDraft, clause: Clause, phrase: Phrase, recipient: Recipient) -> None:
    """Add an entry for each name in the head of `phrase`."""
    is_counted = bool(clause.find_phrase("count")) or any(each.has_atom("count") for each in phrase.qualifiers)
    is_tag = phrase.has_atom("suffix", "tag")
    count = take_count(draft, clause, phrase) or 1
    texts = phrase.take_atoms("name")
    if is_counted and count > 1 and len(texts) > 1:
        raise UnsupportedTextError("it is unclear which name the count belongs to")
    for text in texts:
        if UNIT_STATES.get(text) in STATE_EFFECTS:
            draft.add_entry(STATE_EFFECTS[UNIT_STATES[text]], recipient)
        elif name := find_status_name(draft, text):
            _add_status(draft, name, text, count, recipient)
        elif is_tag or text.startswith(MARKER_STATES):
            tags = tuple(dict.fromkeys(map(draft.parse_tag, (text, text.partition(":")[0]))))
            if is_counted:
                draft.add_entry(Effect("tag", names=tags, count=count), recipient)
            else:
                add_lasting_modifier(draft, Modifier("tag", names=tags), recipient, SCENE_DURATION)
        else:
            raise UnsupportedTextError(f"unknown status {text}")


def add_chosen_gain(draft: SkillDraft, phrase: Phrase, recipient: Recipient) -> None:
    """Add each name in the head of `phrase` as one option of a choice."""
    scope = draft.scope
    phrase.take_atoms("joiner")
    for text in phrase.take_atoms("name"):
        if not (name := find_status_name(draft, text)) or scope.event:
            raise UnsupportedTextError(f"{text} cannot be chosen")
        draft.add_conditions(draft.add_option(Option(name, choice=f"choice{draft.sentence_index}")))
        _add_status(draft, name, text, 1, recipient)
        draft.scope = scope


def add_lasting_modifier(
    draft: SkillDraft, modifier: Modifier, recipient: Recipient, default: Status = UNSPECIFIED_DURATION
) -> None:
    """Add a modifier that outlasts this use. `default` is its duration, unless the text gives one."""
    scope = draft.scope
    is_permanent = draft.is_passive and not scope.event
    conditions = tuple(test for test in scope.when if test not in draft.section_conditions and test.test != "option")
    if conditions and not (draft.is_passive or draft.skill.versus or scope.event):
        # The condition of a buff is tested whenever it would apply, and not only when the skill is used.
        if draft.skill.area != "self":
            raise UnsupportedTextError("it is unclear when, and of which target, the condition is tested")
        modifier = replace(modifier, when=combine_all((*conditions, modifier.when)))
        scope = replace(scope, when=tuple(test for test in scope.when if test not in conditions))
    draft.add_entry(
        modifier, recipient, when=scope.when, duration=scope.duration or (None if is_permanent else default)
    )


def _add_status(draft: SkillDraft, name: str, text: str, count: int, recipient: Recipient) -> None:
    match = STATUS_TEXT.fullmatch(text)
    if not match or (match["strength"] and name not in WITH_STRENGTH):
        raise UnsupportedTextError(f"malformed status {text}")
    amount = draft.evaluate_amount(match["strength"]) if match["strength"] else ""
    conditions = [_read_condition(draft, part) for part in re.split("[、・/,]", match["conditions"] or "") if part]
    if conditions and name not in ("cancel", "weakness"):
        raise UnsupportedTextError(f"{name} takes no condition")
    is_innate = draft.is_passive and not draft.scope.event
    is_conditional = is_innate and bool(
        draft.scope.when or draft.skill_conditions or recipient.selection or "{" in amount
    )
    if name in ("cancel", "weakness") and (
        is_conditional or draft.is_sustained or not all(label for label, _ in conditions)
    ):
        when = combine_any(test for _, test in conditions) if conditions else None
        duration = Status("", until="scene", category="combat" if name == "cancel" else "")
        add_lasting_modifier(draft, Modifier(name, amount, when=when), recipient, duration)
        return
    if is_conditional:
        raise UnsupportedTextError(f"{name} cannot depend on a condition")
    for label in [label for label, _ in conditions] or [""]:
        status = Status(name, condition=label, locked=is_innate)
        effect = Effect("status", amount, status=status, count=count if count > 1 else None)
        draft.add_entry(effect, recipient, event="scene-start" if is_innate else draft.scope.event)


def _read_condition(draft: SkillDraft, text: str) -> tuple[str, Predicate]:
    """Return a condition of Cancel or Weakness as a status stores it, or "" if it cannot, and as a predicate."""
    if plain := PLAIN_CONDITION.fullmatch(text):
        tag = draft.parse_tag(plain[1])
        return tag, build_action_test(tag)
    if text.endswith("以外"):
        if text.startswith("至近"):
            return "long-range", build_action_test("long-range")
        return "", negate_all(_read_condition(draft, text.removesuffix("以外"))[1])
    phrase = parse_nominal(re.sub("^(ヘイト(?:トップ|アンダー))", r"[\1]", text).replace("騎乗状態", "[騎乗]"))
    phrase.take_atom("word", "attack")
    test = combine_all(read_action(draft, phrase))
    phrase.require_consumed()
    if not test:
        raise UnsupportedTextError(f"unknown condition {text}")
    return test.names[0] if test.test == "action" and test.names[0].endswith("-range") else "", test


def compile_removal(draft: SkillDraft, clause: Clause, recipient: Recipient) -> None:
    """Compile 解除する or 失う, whose objects are statuses, categories of statuses or tags."""
    objects = [
        phrase for phrase in clause.phrases if phrase.has_atom("name") or phrase.has_atom("category", "bad", "combat")
    ]
    if (effects := clause.find_phrase("word", "effect")) and not objects:
        # [構え]タグを持つ行動の効果: the active effects of that group
        groups = tuple(name for each in effects.iter_phrases() for name in each.take_atoms("name"))
        if (
            groups
            and set(groups) <= set(SUSTAINED_TAGS)
            and effects.take_atom("word")
            and clause.take_nested_atom("word", "action")
        ):
            draft.add_entry(Effect("cure", names=groups), recipient)
            return
    if draft.statuses and clause.take_atom("word", "those"):
        draft.add_entry(Effect("cure", names=draft.statuses), recipient)
        return
    if not objects:
        raise UnsupportedTextError("nothing is removed")
    for phrase in objects:
        for qualifier in phrase.qualifiers:
            qualifier.take_atom("verb", "receive", "gain", "have")
            qualifier.take_atom("unit", "self" if recipient.role == "self" else "target")
        is_counted = bool(phrase.has_atom("count") or clause.find_phrase("count", particles=("", "を", "まで")))
        category, texts = phrase.take_atom("category"), phrase.take_atoms("name")
        count = take_count(draft, clause, phrase) if is_counted else None
        statuses = tuple(filter(None, (category, *(find_status_name(draft, text) for text in texts))))
        if texts == ["戦闘不能"]:
            draft.add_entry(Effect("revive"), recipient)
        elif len(statuses) == len(texts) + bool(category) and not any("(" in text for text in texts):
            if category and not is_counted:
                raise UnsupportedTextError("the number of statuses is omitted")
            draft.add_entry(Effect("cure", names=statuses, count=count), recipient)
        elif not statuses and phrase.has_atom("suffix", "tag"):
            draft.add_entry(Effect("untag", names=tuple(map(draft.parse_tag, texts)), count=count), recipient)
        else:
            raise UnsupportedTextError(f"unknown status among {texts}")


def set_strength(draft: SkillDraft, amount: str) -> bool:
    """Give `amount` to each status that was written without its strength. Return whether there was one."""
    indexes = [index for index, entry in enumerate(draft.entries) if lacks_strength(entry.content)]
    for index in indexes:
        draft.revise_content(index, amount=amount)
    return bool(indexes)


def lacks_strength(content: Effect | Modifier) -> bool:
    if isinstance(content, Modifier):
        return content.selector in WITH_STRENGTH and not content.amount
    return (
        content.does == "status"
        and bool(content.status and content.status.name in WITH_STRENGTH)
        and not content.amount
    )
