"""Resolve noun phrases that denote units."""

from collections.abc import Container

from msgspec import Struct
from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon import fields
from combatlog.exchange.sheets.loghorizon.compiler.draft import ATTACKER_EVENTS, SELF, TARGET, Recipient, SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.names import parse_spec, take_state
from combatlog.exchange.sheets.loghorizon.compiler.predicates import (
    IS_DAMAGED,
    bind_candidate,
    build_comparison,
    build_exclusion_test,
    combine_all,
    negate_all,
)
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, Phrase, UnsupportedTextError
from combatlog.model.modifiers import Predicate, Role, Selection

ROLES: dict[str, Role] = {"self": "self", "target": "target"}
CLASS_TESTS = {
    **{side: Predicate("has", (side,), "candidate") for side in ("pc", "foe")},
    **{relation: Predicate("is", (relation,), "candidate") for relation in ("ally", "enemy")},
}
POSSESSIVE_LINKS = ("of", "perform", "give", "receive", "gain", "have", "do", "equip")
ATTACK_TAGS = ("武器攻撃", "白兵攻撃", "射撃攻撃", "魔法攻撃", "特殊攻撃")
UNIT_KINDS = ("unit", "unit_name")


class UnitReference(Struct, frozen=True):
    """One unit by its role or, if `role` is None, every unit that passes `filters`, which test `candidate`."""

    role: Role | None = None
    filters: tuple[Predicate, ...] = ()
    around: Role = "self"
    within: int | None = None
    count: int | None = None

    def append_filter(self, test: Predicate) -> UnitReference:
        return replace(self, filters=(*self.filters, test))

    def list_filters(self) -> tuple[Predicate, ...]:
        """Return `filters`, with the distance as one more."""
        if self.within is None:
            return self.filters
        if self.around != "self":
            raise UnsupportedTextError("a distance from the target cannot be tested")
        return (*self.filters, build_comparison("{candidate.distance}", "<=", self.within))

    def build_tests(self, *tests: Predicate) -> tuple[Predicate, ...]:
        """Return the predicates that this unit, or one unit of this class, also passes `tests`."""
        parts = (*self.list_filters(), *tests)
        if self.role:
            return tuple(bind_candidate(part, self.role) for part in parts)
        return (Predicate("count", parts=parts, minimum=self.count or 1),)


def find_unit_phrase(clause: Clause, particles: Container[str]) -> Phrase | None:
    phrases = (phrase for kind in UNIT_KINDS for phrase in clause.find_phrases(kind, particles=particles))
    return next((phrase for phrase in phrases if not phrase.has_atom("place")), None)


def find_possessor_phrase(clause: Clause) -> Phrase | None:
    """Return the unit that owns an argument, or is the subject of a relative verb: あなたの, 対象が行う."""
    possessors = (each for each in clause.iter_qualifiers() if each.link in POSSESSIVE_LINKS)
    return next((each for each in possessors if each.has_atom("unit") and not each.has_atom("place")), None)


def read_unit(draft: SkillDraft, phrase: Phrase) -> UnitReference:
    noun = phrase.take_atom("unit")
    is_borne_by_target = draft.scope.bearer.role == "target" and draft.scope.event in ATTACKER_EVENTS
    if noun == "target" and is_borne_by_target and phrase.has_atom("suffix", "that"):
        raise UnsupportedTextError("the target of the target's attack cannot be named")
    unit = UnitReference(ROLES.get(noun))
    filters = [CLASS_TESTS.get(noun), take_state(draft, phrase)]
    if names := phrase.take_atoms("unit_name"):
        filters.append(Predicate("named", tuple(names), "candidate"))
    if (is_other := phrase.take_atom("other")) or (
        noun in ("any", "foe") and any(each.has_atom("place") for each in phrase.qualifiers)
    ):
        filters.append(build_exclusion_test("self"))
    if (count := phrase.take_atom("count")) and count != "all":
        unit = replace(unit, count=draft.evaluate_integer(count))
    unit = replace(unit, filters=tuple(filter(None, filters)))
    if spec := phrase.take_atom("spec"):
        unit = _apply_spec(draft, unit, spec)
    for qualifier in phrase.qualifiers:
        unit = _apply_qualifier(draft, unit, qualifier)
    if is_other and unit.around == "target":
        unit = unit.append_filter(build_exclusion_test("target"))
    return unit


def apply_place(draft: SkillDraft, unit: UnitReference, phrase: Phrase) -> UnitReference:
    """Limit `unit` to the location that `phrase` gives: a unit's square, a radius, or the scene."""
    if phrase.has_atom("squares") and phrase.take_atom("bound", "<="):
        return replace(unit, within=draft.evaluate_integer(phrase.take_atom("squares")))
    if phrase.take_atom("place", "scene"):
        return unit
    if not phrase.take_atom("place", "same", "own", "close"):
        raise UnsupportedTextError("unknown location")
    return replace(unit, around=ROLES[phrase.take_atom("unit", *ROLES) or "self"], within=0)


def to_recipient(draft: SkillDraft, unit: UnitReference) -> Recipient:
    if unit.role == "target" and draft.is_passive and draft.skill.area in ("square", "wide"):
        # A constant skill with an area is an aura.
        within = draft.skill.size if draft.skill.area == "wide" else 0
        unit = replace(
            unit, role=None, within=within, filters=(*unit.filters, *draft.aura_filters, CLASS_TESTS["ally"])
        )
    if unit.role is None and unit.within is None and any(test.test == "result" for test in unit.filters):
        if draft.scope.event == "dealt":
            return TARGET
        return Recipient("selection", Selection(where=combine_all(unit.filters), count=unit.count))
    if unit.role == "target" and draft.skill.area == "self" and not (draft.is_passive or draft.scope.event):
        # A skill that targets its user says 対象 for the user or, in a reaction, for whom the user attacks.
        if not draft.is_reaction:
            unit = replace(unit, role="self")
        else:
            is_hit = Predicate("result", ("hit",), "candidate")
            return to_recipient(draft, replace(unit, role=None, filters=(*unit.filters, is_hit)))
    if unit.role in ("self", "target", "attacker") and unit.within is None and unit.count is None:
        return Recipient(unit.role, when=unit.build_tests())
    if unit.within is None:
        raise UnsupportedTextError("a class of units has no location")
    return Recipient("selection", Selection(unit.around, unit.within, combine_all(unit.filters), unit.count))


def take_recipient(draft: SkillDraft, clause: Clause, particles: Container[str]) -> Recipient | None:
    """Return the unit that is an argument with one of `particles`, or else the possessor of an argument."""
    if (path := clause.find_phrase("path", particles=particles)) and path.take_atom("path"):
        # The log keeps no path of a move, so the line names the units that it passed.
        path.take_atom("word", "single")
        if draft.skill.area == "self" or draft.find_effects("damage", "lose"):
            return Recipient("selection", Selection(named=True))
        draft.update_skill(manual=draft.skill.manual.replace("対象:本文", "").replace("射程:本文", "").strip())
        return TARGET
    phrase = find_unit_phrase(clause, particles) or find_possessor_phrase(clause)
    if not phrase:
        # An argument with no noun: 「対象:単体/射程:2Sq」に, [モブ]に.
        specs = [each for each in clause.phrases if each.particle in ("に", "target") and each.particle in particles]
        phrase = next((each for each in specs if any(part.has_atom("spec") for part in each.iter_phrases())), None)
    if not phrase:
        return None
    # `AからBの` and `Aから見て` give the centre of a radius, which is the user unless stated.
    clause.take_atom("unit", "self", particles=("から",))
    recipient = to_recipient(draft, read_unit(draft, phrase))
    if phrase.particle == "は" or phrase.link:
        draft.topic = recipient
    return recipient


def require_subject(draft: SkillDraft, clause: Clause, particles: Container[str] = ("は",)) -> Recipient:
    """Return the clause's subject. An omitted one is the topic of the earlier clauses."""
    if recipient := take_recipient(draft, clause, particles) or draft.topic:
        return recipient
    if draft.skill.area in ("", "self") or draft.is_passive or clause.find_phrase("slot"):
        return SELF
    if clause.verb.lemma == "receive" and draft.entries and draft.entries[-1].recipient == TARGET:
        return TARGET  # a further harm to the unit that was just affected
    raise UnsupportedTextError("the subject is omitted")


def get_default_object(draft: SkillDraft) -> Recipient:
    """Return who is affected by a transitive clause that names nobody."""
    if draft.skill.area == "self" and not (draft.is_reaction or draft.is_passive or draft.scope.event == "dealt"):
        raise UnsupportedTextError("the object is omitted")
    return draft.last_object or to_recipient(draft, UnitReference("target"))


def _apply_spec(draft: SkillDraft, unit: UnitReference, text: str) -> UnitReference:
    """Apply a secondary target's 「対象:…/射程:…」. An area must be centred on the user."""
    spec, constants = parse_spec(text), draft.owner.constants
    target = fields.parse_target(constants, spec.pop("対象", ""))
    reach = fields.parse_range(constants, spec.pop("射程", "")).get("range")
    if not spec and isinstance(reach, int) and not target.get("indiscriminate"):
        if target.get("area") == "targets":
            return replace(unit, role=None, within=reach, count=target["size"])
        if reach == 0 and target.get("area") in ("square", "wide"):
            return replace(unit, role=None, within=target["size"] if target["area"] == "wide" else 0)
    raise UnsupportedTextError(f"unsupported secondary target {text}")


def _apply_qualifier(draft: SkillDraft, unit: UnitReference, qualifier: Phrase) -> UnitReference:
    test: Predicate | None = None
    match qualifier.link:
        case "except" if role := qualifier.take_atom("unit", *ROLES):
            test = build_exclusion_test(role)
        case "except" if qualifier.take_atom("place", "close"):
            test = build_comparison("{candidate.distance}", ">", 0)
        case "except" if qualifier.has_atom("unit_name") or qualifier.has_atom("name"):
            test = negate_all(*read_unit(draft, qualifier).filters)
        case "seen-from":
            qualifier.take_atom("unit", "self")
        case "consent" if qualifier.take_atom("verb"):
            pass  # to name a unit as the target is to say that it agrees
        case "of" if qualifier.has_atom("spec"):
            return _apply_spec(draft, unit, qualifier.take_atom("spec"))
        case "of" if unit.role == "target" and (
            qualifier.take_atom("word", "attack", "this") or qualifier.take_atom("unit", "self")
        ):
            pass
        case "of" | "exist" if qualifier.has_atom("place") or qualifier.has_atom("squares"):
            return apply_place(draft, unit, qualifier)
        case "perform" if qualifier.take_atom("word", "attack") or qualifier.take_atom("name", *ATTACK_TAGS):
            return replace(unit, role="attacker")
        case "give" if qualifier.take_atom("value", "damage") or qualifier.take_atom("word", "attack"):
            if "dealt" not in (draft.event, draft.scope.event):
                if not draft.is_reaction:
                    raise UnsupportedTextError("it is unclear who dealt the damage")
                return replace(unit, role="attacker")
            unit, test = replace(unit, role=None), IS_DAMAGED
        case "attack" if qualifier.take_atom("unit", "self"):
            return replace(unit, role="attacker")
        case "receive" if qualifier.take_atom("value", "damage"):
            test = IS_DAMAGED
        case "of" | "have" | "be" | "receive" if test := take_state(draft, qualifier):
            test = negate_all(test) if qualifier.is_negative else test
    return unit.append_filter(test) if test else unit
