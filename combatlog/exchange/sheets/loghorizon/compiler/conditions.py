"""Compile the clause before 時, 場合 or なら: a state that holds, or an event that happens."""

from msgspec import Struct
from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.compiler.actions import read_action, read_actions
from combatlog.exchange.sheets.loghorizon.compiler.draft import SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.names import CHECKS, find_status_name, take_state
from combatlog.exchange.sheets.loghorizon.compiler.payments import read_payment
from combatlog.exchange.sheets.loghorizon.compiler.predicates import (
    IS_DAMAGED,
    IS_TARGETED,
    build_action_test,
    build_comparison,
    build_exclusion_test,
    combine_any,
    negate_all,
)
from combatlog.exchange.sheets.loghorizon.compiler.units import (
    UnitReference,
    apply_place,
    find_possessor_phrase,
    find_unit_phrase,
    read_unit,
    to_recipient,
)
from combatlog.exchange.sheets.loghorizon.syntax.amounts import LIVE_STATS
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, Phrase, UnsupportedTextError
from combatlog.model.modifiers import Predicate
from combatlog.model.sheets import TriggerEvent

# By event: the `result` of the action for the event's subject, if it defends, or for any target, if it attacks.
DEFENDER_RESULTS = {"targeted": "targeted", "was-hit": "hit", "evaded": "miss", "damaged": "damaged"}
ATTACKER_RESULTS = {"declared": "", "moved": "", "hit": "hit", "missed": "miss", "dealt": "damaged"}
CHECK_EVENTS: dict[tuple[str, str], TriggerEvent] = {
    ("hit", "succeed"): "hit", ("hit", "fail"): "missed", ("hit", "perform"): "declared",
    ("evade", "succeed"): "evaded", ("evade", "fail"): "was-hit", ("evade", "perform"): "targeted",
}  # fmt: skip
MOVEMENT = build_action_test("movement", "run", "dash", "shift")
TARGET_HAS_FALLEN = Predicate("after", parts=(Predicate("has", ("down", "out"), "target"),))
HANDS_IN_USE = "{equipped.片手}+2*{equipped.両手}"


class Situation(Struct, frozen=True):
    """A condition. With an `event`, `tests` describe the action or status that the event is about."""

    tests: tuple[Predicate, ...]
    event: TriggerEvent | None = None
    subject: UnitReference = UnitReference("self")
    is_threshold: bool = False  # HP has just fallen to the limit in `tests`

    def to_predicates(self) -> tuple[Predicate, ...]:
        """Return the tests that the situation holds now, or happens in the action that is being resolved."""
        if self.event in DEFENDER_RESULTS:
            result = Predicate("result", (DEFENDER_RESULTS[self.event],), "candidate")
            return (*self.subject.build_tests(result), *self.tests)
        if self.event in ATTACKER_RESULTS:
            name = ATTACKER_RESULTS[self.event]
            results = (Predicate("result", (name,), "attacker"),) if name else ()
            return (*self.subject.build_tests(Predicate("is", ("attacker",), "candidate")), *results, *self.tests)
        if self.event in ("down", "status-gained") and (self.subject.role or self.event != "down"):
            names = self.tests[0].names if self.tests else ("down",)
            return self.subject.build_tests(Predicate("has", names, "candidate"))
        if self.event == "turn-start":
            return self.subject.build_tests(Predicate("has", ("active",), "candidate"))
        if self.event:
            raise UnsupportedTextError(f"{self.event} cannot be tested")
        return self.tests


def read_situation(draft: SkillDraft, clause: Clause, default_subject: UnitReference | None) -> Situation:
    lemma = clause.verb.lemma
    is_this_use = bool(clause.take_nested_atom("word", "this"))
    if is_this_use and not default_subject:
        default_subject = UnitReference("self")
    if grade := clause.take_atom("word", "critical", "fumble"):
        situation = _read_grade(draft, clause, grade)
    elif clause.take_atom("value", "distance") and clause.take_nested_atom("unit", "target"):
        limit = draft.evaluate_amount(clause.take_atom("squares"))
        situation = Situation((build_comparison("{target.distance}", clause.take_atom("bound") or "=", limit),))
    elif lemma == "pay":
        situation = Situation((read_payment(draft, clause),))
    elif clause.take_atom("word", "multiple"):
        factor = draft.evaluate_integer(clause.take_atom("amount"))
        situation = Situation((build_comparison(f"{{round}}/{max(factor, 1)}*{factor}", "=", "{round}"),))
    elif lemma == "give" and (count := clause.take_atom("count")) and clause.take_atom("value", "damage"):
        situation = Situation((Predicate("count", parts=(IS_DAMAGED,), minimum=draft.evaluate_integer(count)),))
    elif lemma == "exist":
        situation = Situation(_read_presence(draft, clause))
    elif clause.find_phrase("word", "hand") and lemma == "be-empty":
        situation = Situation(_read_free_hands(draft, clause))
    elif (
        lemma == "be"
        and clause.find_phrase("count")
        and clause.find_phrase("unit", "foe", "pc", "any", "ally", "enemy")
    ):
        situation = Situation(_read_presence(draft, clause))
    elif lemma == "apply" and clause.take_atom("value", "damage"):
        tests = read_actions(draft, clause.phrases)
        situation = Situation((Predicate("result", ("hit",), "attacker"), *tests))
    elif lemma == "be" and (size := _read_target_count(draft, clause)):
        situation = Situation((size,))
    else:
        phrase = find_unit_phrase(clause, ("が", "は")) or find_possessor_phrase(clause)
        subject = read_unit(draft, phrase) if phrase else default_subject or UnitReference("self")
        if phrase and phrase.particle == "は" and subject.role:
            draft.topic = to_recipient(draft, subject)
        event = _read_event(draft, clause, subject)
        if event and event.event and clause.verb.is_progressive and lemma in ("give", "attack", "move", "hit"):
            raise UnsupportedTextError("an earlier action cannot be tested")
        if not (event or phrase or default_subject or lemma == "equip"):
            raise UnsupportedTextError("the subject of the condition is omitted")
        is_threshold = lemma == "become" and not clause.verb.is_progressive and bool(clause.find_phrase("stat", "HP"))
        situation = event or Situation(
            subject.build_tests(*_read_state(draft, clause)), None, replace(subject, filters=()), is_threshold
        )
    if not clause.verb.is_negative:
        return situation
    return Situation((negate_all(*situation.to_predicates()),), subject=situation.subject)


def _read_event(draft: SkillDraft, clause: Clause, subject: UnitReference) -> Situation | None:
    lemma = clause.verb.lemma
    if check := clause.find_phrase("name", *CHECKS):
        return _read_check_event(draft, clause, check, subject)
    if lemma == "perform" and (noun := clause.take_atom("value", "check", "damage")):
        draft.check = "damage" if noun == "damage" else "hit evade"
        tests = read_actions(draft, clause.phrases)
        if noun == "damage":
            return Situation(tests, "hit", subject)
        roles = (Predicate("is", ("attacker",), "candidate"), IS_TARGETED)
        return Situation((*subject.build_tests(combine_any(roles)), *tests))
    if lemma == "start" and clause.take_atom("word", "turn"):
        return Situation((), "turn-start", subject)
    if lemma == "declare" and clause.take_atom("name", "待機"):
        return Situation(subject.build_tests(Predicate("has", ("waiting",), "candidate")))
    if not draft.skill.versus and (lemma == "finish" or (lemma == "do" and clause.take_atom("name", "戦闘不能"))):
        return Situation(_read_felling(draft, clause), "dealt", subject)
    if (
        lemma == "do"
        and draft.skill.versus
        and clause.take_atom("name", "戦闘不能")
        and clause.take_atom("unit", "target")
    ):
        return Situation((TARGET_HAS_FALLEN,))
    objects = [phrase for phrase in clause.phrases if phrase.atoms and phrase.particle in ("を", "で", "に", "と")]
    statuses = [
        status for phrase in objects for name in phrase.peek_atoms("name") if (status := find_status_name(draft, name))
    ]
    if lemma == "receive" and clause.take_atom("unit", "target", particles=("から",)):
        situation = _read_event(draft, clause, subject)
        return situation and replace(situation, tests=(*situation.tests, Predicate("is", ("attacker",), "target")))
    event: TriggerEvent
    if lemma in ("receive", "gain", "become") and statuses and not clause.verb.is_progressive:
        for phrase in objects:
            phrase.take_atoms("name")
        draft.statuses = tuple(statuses)
        return Situation((build_action_test(*statuses),), "status-gained", subject)
    if lemma == "become" and clause.take_atom("name", "戦闘不能"):
        return Situation((), "down", subject)
    if lemma == "move" or (
        lemma == "perform" and (clause.take_atom("word", "move") or clause.take_nested_atom("name", "移動"))
    ):
        clause.take_atom("word", "action")
        return Situation((MOVEMENT,), "moved", subject)
    if lemma == "attack" and (victim := find_unit_phrase(clause, ("を",))):
        tests = read_unit(draft, victim).build_tests(IS_TARGETED)
        return Situation((build_action_test("attack"), *tests), "declared", subject)
    if lemma in ("receive", "give") and clause.take_atom("value", "damage"):
        actor = clause.find_phrase("unit", "self", particles=("が",)) or find_possessor_phrase(clause)
        if actor and actor.take_atom("unit", "self"):  # あなたが行う攻撃で
            by_user = Predicate("is", ("source",), "attacker")
            return Situation((by_user, *read_actions(draft, objects)), "damaged", subject)
        event = "damaged" if lemma == "receive" else "dealt"
        if event == "dealt" and (victim := find_unit_phrase(clause, ("に",))):
            tests = read_unit(draft, victim).build_tests(IS_DAMAGED)
            return Situation((*tests, *read_actions(draft, objects)), event, subject)
    elif lemma == "receive" and objects and not clause.verb.is_progressive:
        event = "targeted"
    elif lemma in ("perform", "do", "attack", "declare") and (
        objects or clause.find_phrase("skill") or lemma == "attack"
    ):
        event, objects = "declared", objects or clause.find_phrases("skill")
    elif lemma == "hit":
        event, objects = "hit", clause.phrases
    else:
        return None
    return Situation(read_actions(draft, objects), event, subject)


def _read_felling(draft: SkillDraft, clause: Clause) -> tuple[Predicate, ...]:
    """Read エネミーを[戦闘不能]にした. Only a trigger has the fallen unit as its target, and so can test it."""
    clause.take_atom("name", "死亡")
    if victim := find_unit_phrase(clause, ("を",)):
        victim.take_atom("unit", "foe", "target", "enemy")
    filters = read_unit(draft, victim).filters if victim else ()
    tests = read_actions(draft, clause.phrases)
    if draft.is_passive:
        return (TARGET_HAS_FALLEN, *UnitReference("target", filters=filters).build_tests(), *tests)
    if filters:
        raise UnsupportedTextError("a reaction cannot test the unit that fell")
    return (Predicate("result", ("felled",), "attacker"), *tests)


def _read_grade(draft: SkillDraft, clause: Clause, grade: str) -> Situation:
    """Read a critical or fumble of an attack's check: the user's own, or that of an attack on the user."""
    if CHECKS[clause.take_atom("name", *CHECKS) or "命中判定"] != "hit" or not (draft.is_passive or draft.skill.versus):
        raise UnsupportedTextError("only the check of an attack can be graded")
    is_defender = any(each.link == "against" and each.take_atom("unit", "self") for each in clause.iter_qualifiers())
    clause.take_nested_atom("unit", "self")
    tests = (Predicate("result", (grade,)), *read_actions(draft, clause.phrases))
    return Situation(tests, "was-hit" if is_defender else "hit" if draft.is_passive else None)


def _read_check_event(draft: SkillDraft, clause: Clause, phrase: Phrase, subject: UnitReference) -> Situation:
    check = CHECKS[phrase.take_atom("name", *CHECKS)]
    draft.check = "hit" if check == "hit" else "evade"
    lemma = "perform" if clause.verb.lemma == "do" else clause.verb.lemma
    if not (event := CHECK_EVENTS.get((draft.check, lemma))):
        raise UnsupportedTextError(f"unknown check event {lemma}")
    tests = [
        test
        for each in clause.phrases
        if not each.has_atom("unit")
        for test in read_action(draft, each, is_defence=check != "hit")
    ]
    if check != draft.check:
        tests.append(build_action_test(f"versus:{check}"))
    return Situation(tuple(tests), event, subject)


def _read_state(draft: SkillDraft, clause: Clause) -> list[Predicate]:
    """Return the tests of `candidate` that the clause states about its subject."""
    lemma = clause.verb.lemma
    if lemma == "equip":
        return _read_equipment(draft, clause)
    if lemma in ("be", "become") and clause.take_atom("value", "strength"):
        status, limit = find_status_name(draft, clause.take_nested_atom("name")), clause.take_atom("amount")
        if not status:
            raise UnsupportedTextError("the status of the strength is omitted")
        return [
            build_comparison(
                f"{{candidate.status.{status}}}", clause.take_atom("bound") or "=", draft.evaluate_amount(limit)
            )
        ]
    if lemma in ("be", "become", "equal") and (stat := clause.take_atom("stat", *LIVE_STATS)):
        other = clause.take_atom("stat", *LIVE_STATS)
        limit = draft.evaluate_amount(f"【{other}】" if other else clause.take_atom("amount"))
        limit = limit.replace("{max-hp}", "{candidate.max-hp}")
        return [build_comparison(f"{{candidate.{LIVE_STATS[stat]}}}", clause.take_atom("bound") or "=", limit)]
    if lemma == "have" and clause.find_phrase("count") and (tag := clause.take_atom("name")):
        limit = draft.evaluate_amount(clause.take_atom("count"))
        return [
            build_comparison(f"{{candidate.count.{draft.parse_tag(tag)}}}", clause.take_atom("bound") or ">=", limit)
        ]
    if lemma == "become" and clause.take_atom("name", "行動済"):
        # The unit becomes acted when its open main process ends.
        return [Predicate("has", ("acted", "active"), "candidate")]
    tests = []
    if lemma in ("be", "have", "receive"):
        for phrase in clause.phrases:
            if state := take_state(draft, phrase):
                phrase.take_atom("unit", "foe", "any")
                tests.append(state)
    if not tests:
        raise UnsupportedTextError(f"unknown condition {lemma}")
    return [combine_any(tests)] if any(phrase.particle == "or" for phrase in clause.phrases) else tests


def _read_equipment(draft: SkillDraft, clause: Clause) -> list[Predicate]:
    """Read [盾]を装備している, or [軽量]タグを持つ[片手]武器1つだけを装備している."""
    clause.take_atom("word", "hand")
    clause.take_atom("word", "weapon", "item")
    groups = [
        tuple(map(draft.parse_tag, names)) for each in clause.iter_phrases() if (names := each.take_atoms("name"))
    ]
    if not groups:
        raise UnsupportedTextError("the equipment has no tag")
    clause.take_nested_atom("joiner", "or")
    if not (count := clause.take_atom("count")):
        return [Predicate("equipped", tags, "candidate") for tags in groups]
    operator = "=" if clause.take_atom("joiner", "only") else ">="
    # A shield is one-handed too, but is not a weapon.
    shields = "-{equipped.盾}" if operator == ">=" and ("片手",) in groups else ""
    totals = ("+".join(f"{{equipped.{tag}}}" for tag in tags) + shields for tags in groups)
    return [build_comparison(total, operator, draft.evaluate_integer(count)) for total in totals]


def _read_free_hands(draft: SkillDraft, clause: Clause) -> tuple[Predicate, ...]:
    clause.take_atom("word", "hand")
    clause.take_nested_atom("unit", "self")
    clause.take_atom("bound", ">=")
    count = clause.take_atom("count")
    return (build_comparison(HANDS_IN_USE, "<=", 0 if count == "all" else 2 - draft.evaluate_integer(count)),)


def _read_target_count(draft: SkillDraft, clause: Clause) -> Predicate | None:
    """Read 対象が2体以上の場合."""
    if not (clause.find_phrase("count") or clause.find_phrase("word", "single")) or clause.find_phrase(
        "unit", "foe", "pc", "any"
    ):
        return None
    clause.take_atom("unit", "target")
    clause.take_nested_atom("word", "this")
    count = 1 if clause.take_atom("word", "single") else draft.evaluate_integer(clause.take_atom("count"))
    return build_comparison("{targets}", clause.take_atom("bound") or "=", count)


def _read_presence(draft: SkillDraft, clause: Clause) -> tuple[Predicate, ...]:
    """Read `PLACEにUNITがいる`, or `selfはUNITと同じSqにいる`."""
    place = next((phrase for phrase in clause.phrases if phrase.has_atom("place") or phrase.has_atom("squares")), None)
    if place and place.has_atom("place", "same") and not place.has_atom("unit", "self", "target"):
        if subject := find_unit_phrase(clause, ("は", "が")):
            subject.take_atom("unit", "self")
        place.take_atom("place")
        return replace(read_unit(draft, place), within=0).build_tests()
    if not (subject := find_unit_phrase(clause, ("が",))):
        raise UnsupportedTextError("the subject of いる is omitted")
    bound = clause.take_atom("bound", ">=", "<=") if not place or not place.has_atom("squares") else ""
    unit = read_unit(draft, subject)
    if count := clause.take_atom("count"):
        unit = replace(unit, count=draft.evaluate_integer(count))
    elif clause.verb.lemma == "be":
        raise UnsupportedTextError("the number of units is omitted")
    if clause.verb.lemma == "be" and not bound:
        raise UnsupportedTextError("an exact number of units is not supported")
    if origin := clause.find_phrase("unit", "self", particles=("から", "except")):
        origin.take_atom("unit")
        if origin.particle == "except":
            unit = unit.append_filter(build_exclusion_test("self"))
    if clause.take_atom("unit", "target", particles=("except",)):
        unit = unit.append_filter(build_exclusion_test("target"))
    unit = apply_place(draft, unit, place) if place else unit
    if unit.role == "target" and place and not (unit.filters or unit.count or draft.is_passive):
        return unit.build_tests()
    if unit.role == "target":
        is_target = Predicate("is", ("enemy",), "candidate") if draft.is_passive else IS_TARGETED
        unit = replace(unit, role=None, filters=(*unit.filters, is_target))
    if unit.role:
        raise UnsupportedTextError("only a class of units can be counted")
    if bound == "<=":
        return (negate_all(*replace(unit, count=(unit.count or 0) + 1).build_tests()),)
    return unit.build_tests()
