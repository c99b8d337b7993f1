"""Compile the fate that a target may pay to avoid an effect."""

from combatlog.exchange.sheets.loghorizon.compiler.draft import TARGET, SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.predicates import build_comparison
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, UnsupportedTextError
from combatlog.model.modifiers import Option, Predicate
from combatlog.model.sheets import Effect

OPTION_NAME = "resist"


def add_resistance(draft: SkillDraft, price: int) -> Predicate:
    """Add the option with which the one target pays `price`. Return the test that it was bought."""
    if (draft.skill.area, draft.skill.size) != ("targets", 1) or draft.scope.event:
        raise UnsupportedTextError("only a single target can pay to avoid an effect")
    test = draft.add_option(Option(OPTION_NAME, requires=build_comparison("{target.fate}", ">=", price)))
    draft.add_entry(Effect("pool", str(-price), names=("fate",)), TARGET, when=(*draft.scope.when, test))
    return test


def read_payment(draft: SkillDraft, clause: Clause) -> Predicate:
    """Read 対象は【因果力】を支払う. With no object, it is the payment of an earlier sentence."""
    if not clause.phrases and any(option.name == OPTION_NAME for option in draft.skill.options):
        return Predicate("option", (OPTION_NAME,))
    if not (clause.take_atom("unit", "target") and clause.take_atom("stat", "因果力")):
        raise UnsupportedTextError("unknown payment")
    draft.topic = TARGET
    return add_resistance(draft, draft.evaluate_integer(clause.take_atom("amount")))
