"""Resolve noun phrases that denote actions or damage, such as [火炎]タグを持つ[魔法攻撃], to predicates."""

from combatlog.exchange.sheets.loghorizon import fields
from combatlog.exchange.sheets.loghorizon.compiler.draft import SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.names import (
    CHECKS,
    UNIT_STATES,
    build_skill_test,
    find_status_name,
    parse_spec,
    take_state,
)
from combatlog.exchange.sheets.loghorizon.compiler.predicates import (
    IS_TARGETED,
    bind_candidate,
    build_action_test,
    combine_any,
    negate_all,
)
from combatlog.exchange.sheets.loghorizon.compiler.units import ATTACK_TAGS, read_unit
from combatlog.exchange.sheets.loghorizon.syntax.tree import Phrase, UnsupportedTextError
from combatlog.model.modifiers import Predicate

AREAS = {
    "単体": "area:single",
    "n体": "area:targets",
    "範囲": "area:square",
    "広範囲": "area:wide",
    "直線": "area:line",
}
RANGES = {"from": "close-range", "from-except": "long-range"}
DESCRIPTIVE_LINKS = ("of", "have", "by", "against", "perform", "do", "give", "receive")
# Tags of actions that combat does not model. A clause about one would never take effect.
UNMODELLED_TAGS = ("偵察", "食料", "奇襲", "部隊", "情報収集")


def read_action(draft: SkillDraft, phrase: Phrase, *, is_defence: bool = False) -> tuple[Predicate, ...]:
    """Return the tests of an action that `phrase` and its qualifiers state. Its possessor is left to the caller."""
    tests = _read_head(draft, phrase)
    for qualifier in phrase.qualifiers:
        is_directed = qualifier.link in ("to", "against") or (qualifier.link, qualifier.particle) == ("perform", "に")
        if qualifier.link in RANGES and qualifier.take_atom("place", "close"):
            tests.append(build_action_test(RANGES[qualifier.link]))
        elif qualifier.link == "from" and qualifier.has_atom("unit"):
            tests += _read_attacker(draft, qualifier)
        elif qualifier.link == "from" and (state := take_state(draft, qualifier)):
            tests.append(bind_candidate(state, "attacker"))
        elif is_directed and not is_defence and _denotes_defender(qualifier):
            unit = read_unit(draft, qualifier)
            if unit.role == "target" and not (unit.filters or draft.is_passive or draft.is_reaction):
                raise UnsupportedTextError("a lasting effect cannot remember the target of the skill")
            tests += (bind_candidate(test, "target") for test in unit.list_filters())
        elif qualifier.link == "target" and qualifier.has_atom("unit"):
            tests += read_unit(draft, qualifier).build_tests(IS_TARGETED)
        elif qualifier.link == "except" and qualifier.take_atom("unit", "self"):
            tests.append(negate_all(Predicate("is", ("self",), "attacker")))
        elif (
            qualifier.particle == "で"
            and qualifier.has_atom("suffix", "state")
            and (state := take_state(draft, qualifier))
        ):
            tests.append(bind_candidate(state, "self"))
        elif qualifier.link in (*DESCRIPTIVE_LINKS, "except") and not qualifier.has_atom("unit"):
            qualifier.take_atom("verb")
            is_negative = qualifier.is_negative or qualifier.link == "except"
            found = _read_head(draft, qualifier)
            tests += [negate_all(*found)] if is_negative and found else found
    return tuple(tests)


def read_actions(draft: SkillDraft, phrases: list[Phrase]) -> tuple[Predicate, ...]:
    return tuple(test for phrase in phrases for test in read_action(draft, phrase))


def _denotes_defender(qualifier: Phrase) -> bool:
    """Whether Xに対する names whom an attack is made on, rather than the attack that a defence is made against."""
    if qualifier.has_atom("unit"):
        return not qualifier.has_atom("unit", "self")
    names = qualifier.peek_atoms("name")
    return bool(names) and not set(names) & set(ATTACK_TAGS)


def _read_attacker(draft: SkillDraft, phrase: Phrase) -> list[Predicate]:
    unit = read_unit(draft, phrase)
    tests = [bind_candidate(test, "attacker") for test in unit.list_filters()]
    if unit.role == "target" and draft.is_reaction and draft.skill.area != "self":
        tests.append(Predicate("is", ("attacker",), "target"))
    return tests


def _read_head(draft: SkillDraft, phrase: Phrase) -> list[Predicate]:
    tests, alternatives = [], []
    tags = [name for name in phrase.peek_atoms("name") if name not in CHECKS]
    for tag in tags:
        if phrase.take_atom("name", tag).startswith(UNMODELLED_TAGS) or tag.endswith("判定"):
            raise UnsupportedTextError(f"actions tagged {tag} are not modelled")
        if tag in UNIT_STATES or find_status_name(draft, tag):
            raise UnsupportedTextError(f"{tag} is a state of a unit, not a tag of an action")
    if tags:
        alternatives.append(build_action_test(*map(draft.parse_tag, tags)))
        phrase.take_atom("joiner", "or")
    if skills := phrase.take_atoms("skill"):
        if any(name.startswith("プロップ") for name in skills):
            raise UnsupportedTextError("props are not modelled")
        alternatives.append(build_skill_test(draft, skills))
    if alternatives:
        tests.append(combine_any(alternatives))
    if name := phrase.take_atom("kind") or phrase.take_atom("slot"):
        tests.append(build_action_test(name))
    if phrase.particle == "に" and phrase.take_atom("place", "close"):
        tests.append(build_action_test("close-range"))
    if phrase.link == "give":  # 物理ダメージを与える攻撃
        phrase.take_atom("value", "damage")
    if phrase.take_atom("word", "this-weapon"):
        tests.append(build_action_test(draft.parse_tag("武器攻撃")))
    for spec in phrase.take_atoms("spec"):
        tests += [_read_spec_field(draft, label, value) for label, value in parse_spec(spec).items()]
    if phrase.take_atom("word", "attack", "action") == "attack":
        tests.append(build_action_test("attack"))
    return tests


def _read_spec_field(draft: SkillDraft, label: str, text: str) -> Predicate:
    values = text.replace("(選択)", "").replace("直前、直後", "直前、ダメージ適用直後").split("、")
    if label == "対象" and all(value in AREAS for value in values):
        return build_action_test(*(AREAS[value] for value in values))
    timings = [fields.parse_timing(draft.owner.constants, value).get("timing", "") for value in values]
    if label == "タイミング" and all(timings):
        return build_action_test(*timings)
    raise UnsupportedTextError(f"unsupported action filter {label}:{text}")
