"""Dispatch each clause of a sentence to its compiler."""

from copy import copy

from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.compiler import operations, properties, restrictions
from combatlog.exchange.sheets.loghorizon.compiler.conditions import ATTACKER_RESULTS, Situation, read_situation
from combatlog.exchange.sheets.loghorizon.compiler.draft import GRANT_DURATION, SELF, Recipient, SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.durations import compile_follow_up, take_time_adverbs
from combatlog.exchange.sheets.loghorizon.compiler.modifiers import add_modifier, compile_number_change
from combatlog.exchange.sheets.loghorizon.compiler.movement import compile_move, compile_swap
from combatlog.exchange.sheets.loghorizon.compiler.names import CHECKS, find_status_name
from combatlog.exchange.sheets.loghorizon.compiler.payments import read_payment
from combatlog.exchange.sheets.loghorizon.compiler.predicates import combine_all, combine_any, negate_all
from combatlog.exchange.sheets.loghorizon.compiler.statuses import add_lasting_modifier, compile_removal
from combatlog.exchange.sheets.loghorizon.compiler.units import UnitReference, require_subject, take_recipient
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, UnsupportedTextError
from combatlog.model.modifiers import Modifier, Option, Predicate
from combatlog.model.sheets import Effect

CHANGE_VERBS = ("", "do", "become", "change", "treat", "equal")


def compile_sentence(draft: SkillDraft, clauses: list[Clause]) -> None:
    """Compile `clauses`. A condition governs the rest of the sentence."""
    situations: list[Situation] = []
    is_disjunction = False
    # In a requirement or a passive skill, an omitted subject is the user. Elsewhere it could be the target.
    is_about_user = draft.is_passive or draft.skill.area == "self" or any(map(_is_use_clause, clauses))
    alternatives: list[int] = []  # the entry count at the start of each alternative
    for clause in clauses:
        if "cost" in clause.adverbs:
            draft.scope = replace(draft.scope, on="always")
        if clause.verb.conjunction in ("when", "before", "or-when"):
            take_time_adverbs(draft, clause)
            if topic := clause.find_phrase("word", "effect", particles=("は",)):
                topic.take_atom("word")
            if clauses[-1].verb.is_negative:
                clause.take_adverb("except")
            situation = read_situation(
                draft,
                clause,
                situations[-1].subject if situations else UnitReference("self") if is_about_user else None,
            )
            if is_disjunction:
                situation = _build_disjunction([*situations[-1:], situation])
                situations.pop()
            situations.append(situation)
            is_disjunction = clause.verb.conjunction == "or-when"
            if clause.verb.conjunction == "before" and situations[-1].event == "down":
                raise UnsupportedTextError("nothing can happen just before a unit falls")
        elif clause.verb.conjunction == "by":
            _compile_price(draft, clause)
        elif clause.verb.conjunction == "instead":
            for situation in situations:
                _enter_situation(draft, situation)
            situations = []
            _compile_replaced_clause(draft, clause)
        elif clause.verb.lemma == "also-use" and situations:
            restrictions.add_alternative_use(draft, situations.pop())
        elif _is_use_clause(clause) and not situations and clause is not clauses[0]:
            pass  # …に変更して使用する
        elif _is_use_clause(clause):
            take_time_adverbs(draft, clause)
            clause.take_atom("word", "this")
            clause.take_adverb("except")
            restrictions.add_use_requirement(draft, situations, clause.verb.is_negative)
            situations = []
        else:
            for situation in situations:
                _enter_situation(draft, situation)
            situations = []
            if clause.verb.conjunction == "or" or alternatives:
                alternatives.append(len(draft.entries))
            if (
                clause.verb.lemma in ("give", "gain", "receive")
                and clause is not clauses[0]
                and clause.find_phrase("name")
            ):
                draft.scope = replace(draft.scope, duration=draft.scope.duration if draft.scope.is_recurring else None)
            if not compile_follow_up(draft, clause):
                take_time_adverbs(draft, clause)
                _compile_clause(draft, clause)
        clause.require_consumed()
    if situations:
        raise UnsupportedTextError("a condition has no consequence")
    if alternatives:
        _add_choice(draft, alternatives)


def _build_disjunction(situations: list[Situation]) -> Situation:
    tests = [test for each in situations if (test := combine_all(each.to_predicates()))]
    if len(tests) < 2:
        raise UnsupportedTextError("a disjunction needs two conditions")
    return Situation((combine_any(tests),))


def _is_use_clause(clause: Clause) -> bool:
    return clause.verb.lemma == "perform" and all(phrase.atoms == [("word", "this")] for phrase in clause.phrases)


def _enter_situation(draft: SkillDraft, situation: Situation) -> None:
    """An event that is not part of this action makes the rest of the sentence a trigger."""
    if draft.skill.versus and situation.event in ("hit", "dealt") and situation.subject == UnitReference("self"):
        result = Predicate("result", (ATTACKER_RESULTS[situation.event],), "target")  # tested for each target
        draft.add_conditions(result, *situation.tests)
        return
    if not situation.event or draft.is_reaction or draft.skill.versus:
        draft.add_conditions(*situation.to_predicates())
        return
    if draft.skill.timing == "cleanup":
        raise UnsupportedTextError("in Cleanup, the event is a past one")
    if draft.scope.when and not draft.is_passive:
        raise UnsupportedTextError("a conditional trigger is not supported")
    role = situation.subject.role
    if draft.companion is not None:
        draft.scope = replace(draft.scope, when=draft.companion, duration=draft.scope.duration or GRANT_DURATION)
    draft.scope = replace(draft.scope, event=situation.event, is_recurring=True, watches_all=role is None)
    if role is None:
        draft.add_conditions(*situation.to_predicates())
    elif role == "self" or (role == "target" and not draft.is_passive and not situation.subject.filters):
        draft.scope = replace(draft.scope, bearer=Recipient(role))
        draft.add_conditions(*situation.subject.build_tests(), *situation.tests)
    else:
        raise UnsupportedTextError("the subject of the trigger is unknown")


def _compile_price(draft: SkillDraft, clause: Clause) -> None:
    """Compile Xを失うことで: the rest of the sentence is an option with that price."""
    if "cost" not in clause.adverbs or clause.verb.lemma != "lose" or draft.is_passive:
        raise UnsupportedTextError("unknown price")
    draft.add_conditions(draft.add_option(Option("pay")))
    operations.compile_loss(draft, clause)
    draft.scope = replace(draft.scope, on="hit")


def _compile_replaced_clause(draft: SkillDraft, clause: Clause) -> None:
    """Compile Xを与えるかわりに: under the current conditions, the earlier X does not happen."""
    trial = copy(draft)
    _compile_clause(trial, clause)
    replaced = [entry.content for entry in trial.entries[len(draft.entries) :]]
    indexes = [index for index, entry in enumerate(draft.entries) if entry.content in replaced]
    contents = [replace(each, amount="", names=()) for each in replaced]  # the text may omit the strength
    indexes = indexes or [
        i
        for i, entry in enumerate(draft.entries)
        if entry.status_name and replace(entry.content, amount="", names=()) in contents
    ]
    if not indexes or not draft.scope.when:
        raise UnsupportedTextError("the replaced effect is unknown")
    draft.restrict_entries(indexes, negate_all(*draft.scope.when))
    draft.topic = draft.last_object = draft.entries[indexes[0]].recipient


def _add_choice(draft: SkillDraft, starts: list[int]) -> None:
    """Make the entries of each alternative depend on one option of a choice."""
    for start, end in zip(starts, [*starts[1:], len(draft.entries)], strict=True):
        content = draft.entries[start].content if start < end else None
        if not isinstance(content, Effect) or draft.scope.event:
            raise UnsupportedTextError("an alternative is not an operation of this use")
        name = f"{content.names[0]}-change" if content.does == "pool" else content.does
        test = draft.add_option(Option(name, choice=f"choice{draft.sentence_index}"))
        draft.restrict_entries(range(start, end), test)


def _compile_clause(draft: SkillDraft, clause: Clause) -> None:
    if clause.verb.is_negative:
        _compile_negative_clause(draft, clause)
        return
    lemma = clause.verb.lemma
    if lemma in (*CHANGE_VERBS, "perform", "also-use") and (
        compile_move(draft, clause) or properties.compile_property_change(draft, clause)
    ):
        return
    has_sign = any(text[0] in "+-" for phrase in clause.phrases for text in phrase.peek_atoms("amount"))
    is_count_change = lemma == "clear" and clause.find_phrase("count", particles=("instead",))
    if lemma in CHANGE_VERBS or (lemma in ("gain", "receive") and has_sign) or is_count_change:
        if is_cost := clause.take_adverb("cost"):
            draft.topic = SELF
        if compile_number_change(draft, clause):
            if is_cost:
                _move_hate_to_cost(draft)
            return
    match lemma:
        case "give":
            operations.compile_giving(draft, clause)
        case "" if clause.find_phrase("kind"):
            operations.compile_giving(draft, clause)
        case "gain" | "receive" | "have":
            operations.compile_receiving(draft, clause)
        case "check" | "perform" if draft.check and (
            lemma == "check" or clause.take_atom("name", *CHECKS) or clause.take_atom("value", "check")
        ):
            pass  # +2を得て判定する
        case "do" | "become" | "enter":
            operations.compile_state_change(draft, clause)
        case "heal":
            operations.compile_healing(draft, clause)
        case "clear" if not clause.find_phrase("unit") and clause.take_adverb("early"):
            start = len(draft.entries)
            compile_removal(draft, clause, SELF)
            draft.revise_content(start, early=True)
        case "clear":
            recipient = take_recipient(draft, clause, ("は", "から")) or draft.last_object
            compile_removal(draft, clause, recipient or require_subject(draft, clause))
        case "lose":
            operations.compile_loss(draft, clause)
        case "perform" if clause.find_phrase("name", particles=("で",)) and clause.take_atom("word", "this"):
            properties.compile_use_despite(draft, clause)
        case "ignore" if draft.companion and clause.take_atom("word", "uses"):
            add_modifier(draft, Modifier("ignore", names=("use-limit",)), None, is_this_use=False)
        case "ignore":
            properties.compile_exemption(draft, clause)
        case "swap":
            compile_swap(draft, clause)
        case "perform" if clause.phrases:
            operations.compile_grant(draft, clause)
        case "pay":
            read_payment(draft, clause)
        case "increase":
            operations.compile_extra_minor(draft, clause)
        case "use-with":
            operations.compile_companion(draft, clause)
        case "set-off":
            operations.compile_set_off(draft, clause)
        case "reroll":
            operations.compile_reroll(draft, clause)
        case "nullify" if clause.find_phrase("name") or clause.find_phrase("word", "forced-move"):
            properties.compile_exemption(draft, clause)
        case "nullify" | "fail":
            operations.compile_negation(draft, clause)
        case "add":
            properties.compile_tag_addition(draft, clause)
        case "act-again":
            draft.add_entry(Effect("extra-turn"), require_subject(draft, clause))
        case "finish":
            operations.compile_finish(draft, clause)
        case "perceive" if clause.take_adverb("as-visible") and clause.take_nested_atom("name", "隠密"):
            clause.take_atom("unit", "any")
            add_lasting_modifier(draft, Modifier("their-ignore", names=("hidden",)), require_subject(draft, clause))
        case "target" if not clause.phrases and draft.entries and draft.entries[-1].content.names == ("hidden",):
            pass  # …認識し、行動の対象にできる
        case "choose" if clause.find_phrase("name", particles=("から",)):
            _compile_name_choice(draft, clause)
        case "target" | "choose":
            restrictions.compile_target_restriction(draft, clause)
        case "show" if clause.take_atom("word", "effect"):
            restrictions.add_skill_conditions(draft, is_negative=False)
        case _:
            raise UnsupportedTextError(f"unknown clause with the verb {lemma!r}")


def _move_hate_to_cost(draft: SkillDraft) -> None:
    """Make the fixed hate that the latest entry adds the skill's cost, so that a modifier of costs can change it."""
    for entry in draft.entries[-1:]:
        effect = entry.content
        is_hate = isinstance(effect, Effect) and effect.names == ("hate",) and entry.recipient == SELF
        if is_hate and effect.amount.isdecimal() and not entry.scope.when:
            draft.keep_entries(draft.entries[:-1])
            draft.update_skill(cost=draft.skill.cost + int(effect.amount))


def _compile_negative_clause(draft: SkillDraft, clause: Clause) -> None:
    match clause.verb.lemma:
        case "lose" if clause.take_atom("word", "uses"):
            clause.take_nested_atom("word", "this")
            if draft.scope.on == "miss" or any(test.test == "result" for test in draft.scope.when):
                draft.add_entry(Effect("restore"), SELF)
            else:
                add_modifier(draft, Modifier("ignore", names=("use-limit",)), None, is_this_use=True)
        case "move" | "set-off" if draft.scope.when and not any(phrase.has_atom("name") for phrase in clause.phrases):
            # ただし…の時は移動できない
            moves = [index for index in draft.find_effects("move") if index >= draft.section_start]
            conditions = draft.scope.when[len(draft.section_conditions) :]
            if not moves or not conditions:
                raise UnsupportedTextError("the prevented move is unknown")
            draft.restrict_entries(moves, negate_all(*conditions))
        case "target" | "choose":
            restrictions.compile_target_restriction(draft, clause)
        case "perform" if clause.find_phrase("word", "this", particles=("は",)) and clause.find_phrase(
            "unit", particles=("に",)
        ):
            restrictions.compile_target_restriction(draft, clause)
        case "perform" | "do" if clause.verb.mood == "can":
            properties.compile_prohibition(draft, clause)
        case "have" if clause.find_phrase("slot"):
            properties.compile_prohibition(draft, clause)
        case "become" | "do" | "receive":
            properties.compile_immunity(draft, clause)
        case "set-off":
            operations.compile_set_off(draft, clause)
        case "show" if not clause.find_phrase("word", "forced-move") and not any(
            find_status_name(draft, name) for phrase in clause.phrases for name in phrase.peek_atoms("name")
        ):
            clause.take_atom("word", "this")
            clause.take_atom("name", *draft.skill.tags)
            while clause.take_atom("word", "effect"):
                pass
            restrictions.add_skill_conditions(draft, is_negative=True)
        case "show" | "occur" | "gain":
            properties.compile_exemption(draft, clause)
        case _:
            raise UnsupportedTextError(f"unknown negative clause with the verb {clause.verb.lemma!r}")


def _compile_name_choice(draft: SkillDraft, clause: Clause) -> None:
    """Compile [A][B]から1つ選ぶ. text.py compiles each later sentence that refers to the choice once for each name."""
    if draft.choices or draft.is_passive or not clause.take_atom("count", "1"):
        raise UnsupportedTextError("only one choice of one name is supported")
    clause.take_atom("unit", "self")
    draft.choices = tuple(name for phrase in clause.phrases for name in phrase.take_atoms("name"))
    for name in draft.choices:
        draft.add_option(Option(find_status_name(draft, name) or draft.parse_tag(name), choice="choice"))
