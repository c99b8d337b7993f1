"""Compile when, and on whom, a skill can be used or has its effect."""

from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.compiler.conditions import Situation
from combatlog.exchange.sheets.loghorizon.compiler.draft import IGNORE_BLOCKING, SELF, SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.predicates import (
    bind_candidate,
    combine_all,
    combine_any,
    negate_all,
)
from combatlog.exchange.sheets.loghorizon.compiler.statuses import add_lasting_modifier
from combatlog.exchange.sheets.loghorizon.compiler.units import read_unit, take_recipient
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, UnsupportedTextError
from combatlog.model.modifiers import Predicate

# The reaction window in which each event can be answered, for a skill whose timing is "see the text".
WINDOWS_BY_EVENT = {
    "declared": "before-check", "moved": "before-check", "evaded": "after-check", "missed": "after-check",
    "was-hit": "after-check", "hit": "after-check", "targeted": "after-damage", "damaged": "after-damage",
    "dealt": "after-damage",
}  # fmt: skip


def add_use_requirement(draft: SkillDraft, situations: list[Situation], is_negative: bool) -> None:
    """Compile the conditions before 使用する or 使用できない."""
    if draft.is_passive or draft.section_conditions:
        raise UnsupportedTextError("a requirement cannot be passive or conditional")
    tests = list(draft.scope.when)
    for situation in situations:
        draft.event = situation.event or draft.event
        if draft.skill.timing == "text" and situation.event in WINDOWS_BY_EVENT:
            window = (
                "before-check" if situation.event == "targeted" and draft.check else WINDOWS_BY_EVENT[situation.event]
            )
            draft.update_skill(timing="damage-roll" if draft.check == "damage" else window)
        if draft.skill.timing == "before-damage" and situation.event == "damaged":
            situation = replace(situation, event="was-hit")
        if situation.is_threshold and situation.subject.role == "self" and draft.skill.limit is None:
            draft.update_skill(limit=1, per="scene")  # or it could be used for as long as HP stays below the limit
        tests += situation.to_predicates()
    if not tests or draft.scope.event or draft.scope.duration:
        raise UnsupportedTextError("the requirement is unknown")
    if not is_negative and Predicate("has", ("down",)) in tests:
        draft.update_skill(while_down=True)
    draft.add_requirement(*([negate_all(*tests)] if is_negative else tests))
    draft.scope = replace(draft.scope, when=())


def add_alternative_use(draft: SkillDraft, situation: Situation) -> None:
    """Compile [抵抗判定]する時にも使用できる: under the current conditions, the skill also answers that check."""
    requires = draft.skill.requires
    parts = requires.parts if requires and requires.test == "all" else ()
    check = next((part for part in parts if part.test == "action" and part.names[0].startswith("versus:")), None)
    if not check or not (other := combine_all((*draft.scope.when, *situation.to_predicates()))):
        raise UnsupportedTextError("the alternative use is unknown")
    draft.update_skill(requires=combine_all(combine_any((part, other)) if part is check else part for part in parts))


def compile_target_restriction(draft: SkillDraft, clause: Clause) -> None:
    """Compile Xのみ対象にできる, Xを対象とする and Xは選択できない."""
    clause.take_nested_atom("word", "this")
    if clause.take_nested_atom("word", "blocking"):
        is_this_move = bool(clause.take_atom("word", "move"))
        recipient = take_recipient(draft, clause, ("は",)) or draft.topic or SELF
        if not clause.verb.is_negative:
            raise UnsupportedTextError("additional blocking is not supported")
        if clause.take_adverb("during-move") or is_this_move:
            draft.add_entry(IGNORE_BLOCKING, recipient)
        else:
            add_lasting_modifier(draft, IGNORE_BLOCKING, recipient)
        return
    clause.take_atom("unit", "self", particles=("から",))
    phrases = [phrase for phrase in clause.phrases if any(kind != "suffix" for kind, _ in phrase.atoms)]
    if len(phrases) != 1 or draft.scope.when:
        raise UnsupportedTextError("the restricted target is unclear")
    unit = read_unit(draft, phrases[0])
    if draft.is_passive and unit.filters and not clause.verb.is_negative:
        draft.aura_filters += unit.filters
        return
    tests = [bind_candidate(test, "target") for test in unit.list_filters()]
    if unit.role in ("self", "attacker"):
        tests.append(Predicate("is", (unit.role,), "target"))
    if (not tests and not any(each.link == "consent" for each in phrases[0].qualifiers)) or draft.is_passive:
        raise UnsupportedTextError("the restriction is unknown")
    is_exclusion = clause.verb.is_negative and phrases[0].particle != "only-negated"
    draft.add_target_filter(*([negate_all(*tests)] if is_exclusion else tests))


def add_skill_conditions(draft: SkillDraft, is_negative: bool) -> None:
    """Compile 効果を発揮する or 効果を発揮しない, whose conditions govern the whole skill."""
    if draft.scope.event:
        raise UnsupportedTextError("an event cannot govern the whole skill")
    if draft.scope.when:
        draft.skill_conditions += (negate_all(*draft.scope.when),) if is_negative else draft.scope.when
    elif is_negative:
        draft.keep_entries(())
    draft.scope = replace(draft.scope, when=draft.section_conditions)
