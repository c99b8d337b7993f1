"""Compile clauses that change a property of an action, or switch a rule off."""

from msgspec.structs import replace

from combatlog.engine.reactions import WINDOWS
from combatlog.exchange.sheets.loghorizon import fields
from combatlog.exchange.sheets.loghorizon.compiler.actions import read_action, read_actions
from combatlog.exchange.sheets.loghorizon.compiler.draft import SELF, SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.modifiers import add_modifier, find_previous_modifier
from combatlog.exchange.sheets.loghorizon.compiler.names import build_has_test, find_status_name, parse_spec
from combatlog.exchange.sheets.loghorizon.compiler.predicates import combine_all, combine_any
from combatlog.exchange.sheets.loghorizon.compiler.statuses import add_lasting_modifier
from combatlog.exchange.sheets.loghorizon.compiler.units import require_subject, take_recipient
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, Phrase, UnsupportedTextError
from combatlog.model.modifiers import Modifier, Option

RESULT_PARTICLES = ("に", "と", "として", "で")


def compile_property_change(draft: SkillDraft, clause: Clause) -> bool:
    """Compile a new target, range, timing or damage kind. Return False if the clause gives none."""
    if phrase := clause.find_phrase("spec", particles=RESULT_PARTICLES):
        spec = parse_spec(phrase.take_atom("spec"))
        modifiers = [_read_property(draft, label, text) for label, text in spec.items()]
        if "対象" in spec and draft.skill.area == "self" and clause.find_phrase("word", "this"):
            raise UnsupportedTextError("a skill for its user cannot get other targets")
        clause.take_atom("value", "reach")
        if clause.verb.mood in ("may", "can") and not any(test.test == "option" for test in draft.scope.when):
            if draft.is_passive:
                raise UnsupportedTextError("a passive skill cannot offer a choice")
            draft.add_conditions(
                draft.add_option(Option(modifiers[0].amount if "タイミング" in spec else modifiers[0].selector))
            )
        if "対象" in spec:
            clause.take_atom("unit", "target", particles=("を", "は"))
    elif phrase := clause.find_phrase("kind", particles=RESULT_PARTICLES):
        modifiers = [Modifier("kind", phrase.take_atom("kind"), "replace")]
        while clause.take_atom("value", "damage"):
            pass
    else:
        return False
    _add_action_modifiers(draft, clause, modifiers)
    return True


def compile_tag_addition(draft: SkillDraft, clause: Clause) -> None:
    """Compile ダメージに[光輝]タグを加える."""
    phrase = clause.find_phrase("name", particles=("を",))
    if not phrase or not phrase.has_atom("suffix", "tag"):
        raise UnsupportedTextError("no tag is added")
    tags = tuple(map(draft.parse_tag, phrase.take_atoms("name")))
    if len(clause.phrases) == 1 and (previous := find_previous_modifier(draft)):  # the same attacks, of the same unit
        add_modifier(draft, Modifier("action-tag", when=previous.when, names=tags), draft.entries[-1].recipient, False)
        return
    clause.take_atom("value", "damage")
    _add_action_modifiers(draft, clause, [Modifier("action-tag", names=tags)])


def compile_prohibition(draft: SkillDraft, clause: Clause) -> None:
    """Compile Xを行うことができない."""
    is_response = any(each.link == "against" for each in clause.iter_qualifiers())
    if is_response or clause.find_phrase("word", "this", particles=("に",)):
        # この攻撃に対して「タイミング:…」の行動は行えない
        timings = read_actions(draft, clause.phrases)
        if (
            not clause.take_nested_atom("word", "this")
            or len(timings) != 1
            or not set(timings[0].names) <= set(WINDOWS)
        ):
            raise UnsupportedTextError("unknown prohibited reaction")
        draft.add_entry(Modifier("their-ignore", names=timings[0].names), SELF)
        return
    recipient = require_subject(draft, clause)
    alternatives = [test for phrase in clause.phrases if (test := combine_all(read_action(draft, phrase)))]
    if len({phrase.particle for phrase in clause.phrases} - {"は", "or"}) > 1:
        alternatives = list(filter(None, [combine_all(alternatives)]))
    if not alternatives:
        raise UnsupportedTextError("the prohibited action is omitted")
    add_lasting_modifier(draft, Modifier("forbid", when=combine_any(alternatives)), recipient)


def compile_use_despite(draft: SkillDraft, clause: Clause) -> None:
    """Compile この特技は[X]状態でも使用できる. Having acted never prevents the use of a skill."""
    name = clause.take_atom("name")
    if name == "戦闘不能":
        draft.update_skill(while_down=True)
    elif name != "行動済":
        raise UnsupportedTextError(f"a use despite {name} is not supported")


def compile_immunity(draft: SkillDraft, clause: Clause) -> None:
    """Compile [硬直]にならない, or [放心]を受けない."""
    recipient = require_subject(draft, clause)
    if clause.take_atom("word", "penalty") and (status := find_status_name(draft, clause.take_nested_atom("name"))):
        add_lasting_modifier(draft, Modifier("ignore", names=(status,)), recipient)
        return
    names = [find_status_name(draft, name) for phrase in clause.phrases for name in phrase.take_atoms("name")]
    names += filter(None, [clause.take_atom("category", "bad")])
    if not names or not all(names):
        raise UnsupportedTextError("unknown immunity")
    add_lasting_modifier(draft, Modifier("immune", names=tuple(filter(None, names))), recipient)


def compile_exemption(draft: SkillDraft, clause: Clause) -> None:
    """Compile Xは無効となる, Xは効果を発揮しない and Xは発生しない, where X is a status or a rule."""
    clause.take_atom("word", "effect")
    is_outgoing = clause.verb.lemma == "ignore" or any(phrase.particle in ("に", "で") for phrase in clause.phrases)
    names = [
        name for phrase in clause.phrases if phrase.particle not in ("に", "で") for name in _take_rules(draft, phrase)
    ]
    if not names:
        raise UnsupportedTextError("unknown exemption")
    if is_outgoing or {"hate-damage", "hate-under"} & set(names):
        clause.take_atom("value", "damage")
        _add_action_modifiers(draft, clause, [Modifier("their-ignore", names=tuple(names))])
        return
    for qualifier in clause.iter_qualifiers():
        if qualifier.link == "against":
            qualifier.take_atom("unit", "self")
    add_lasting_modifier(draft, Modifier("ignore", names=tuple(names)), take_recipient(draft, clause, ()) or SELF)


def _take_rules(draft: SkillDraft, phrase: Phrase) -> list[str]:
    names = [phrase.take_atom("word", "forced-move", "hate-damage", "hate-under")]
    for text in phrase.peek_atoms("name"):
        if find_status_name(draft, text):
            names += build_has_test(draft, phrase.take_atom("name", text)).names
    return list(filter(None, names))


def _add_action_modifiers(draft: SkillDraft, clause: Clause, modifiers: list[Modifier]) -> None:
    """Add `modifiers` for the actions that the rest of the clause describes."""
    is_this_use = bool(clause.take_nested_atom("word", "this"))
    recipient = take_recipient(draft, clause, ("は", "が"))
    tests = read_actions(draft, clause.phrases)
    for modifier in modifiers:
        add_modifier(draft, replace(modifier, when=combine_all(tests)), recipient, is_this_use)


def _read_property(draft: SkillDraft, label: str, text: str) -> Modifier:
    constants = draft.owner.constants
    if label == "対象":
        target = fields.parse_target(constants, text)
        if "size" in target and target.get("indiscriminate", False) == draft.skill.indiscriminate:
            return Modifier(
                "area", "square" if target["area"] == "square" else f"{target['area']}:{target['size']}", "replace"
            )
    elif label == "射程" and isinstance(reach := fields.parse_range(constants, text).get("range"), int):
        return Modifier("reach", str(reach), "replace")
    elif label == "タイミング" and (timing := fields.parse_timing(constants, text).get("timing")):
        return Modifier("timing", timing, "replace")
    raise UnsupportedTextError(f"unsupported property {label}:{text}")
