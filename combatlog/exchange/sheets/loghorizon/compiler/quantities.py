"""Resolve the noun phrase that names a number, such as [白兵攻撃]のダメージロール, to a modifier's selector."""

from msgspec import Struct
from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.compiler.actions import read_action
from combatlog.exchange.sheets.loghorizon.compiler.draft import SELF, TARGET, Recipient, SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.names import CHECKS, find_status_name
from combatlog.exchange.sheets.loghorizon.compiler.predicates import build_action_test, is_equipment_test
from combatlog.exchange.sheets.loghorizon.syntax.amounts import LIVE_STATS
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, Phrase, UnsupportedTextError
from combatlog.model.modifiers import Predicate

SHEET_NUMBERS = ("attack", "magic", "recovery", "pdef", "mdef", "initiative", "speed", "multiplier")
DEFENCE_KINDS = {"pdef": "physical", "mdef": "magic"}
UNMODELLED = "unmodelled"  # a sheet value or check that combat does not use


class Quantity(Struct, frozen=True):
    """The number that a clause changes."""

    selector: str
    tests: tuple[Predicate, ...] = ()
    names: tuple[str, ...] = ()
    is_this_use: bool = False
    is_held: bool = False  # the strength of a status that a unit has now


def take_own_roll(clause: Clause) -> bool:
    """Consume この攻撃のダメージロールでは, which says when another number changes."""
    phrase = clause.find_phrase("value", "damage", particles=("で",))
    if not phrase or not any(is_quantity_phrase(each) for each in clause.phrases if each is not phrase):
        return False
    return any(each.take_atom("word", "this") for each in phrase.qualifiers) and bool(phrase.take_atom("value"))


def limit_to_attack(draft: SkillDraft, quantity: Quantity, clause: Clause, recipient: Recipient | None) -> Quantity:
    """Return the selector for this attack alone. Of the sheet numbers, only a defence can change for one attack."""
    if quantity.selector == "evade" and quantity.is_this_use and not draft.is_reaction:
        return replace(quantity, selector="their-evade")
    if quantity.selector not in SHEET_NUMBERS or not (quantity.is_this_use or clause.verb.lemma == "treat"):
        return quantity
    is_own_defence = draft.is_reaction and draft.skill.area == "self" and recipient == SELF
    is_opposing = recipient == TARGET and not draft.is_reaction
    if quantity.selector not in DEFENCE_KINDS or not (quantity.is_this_use and (is_own_defence or is_opposing)):
        raise UnsupportedTextError(f"it is unclear how long {quantity.selector} changes")
    tests = (build_action_test(DEFENCE_KINDS[quantity.selector]),)
    return Quantity("their-defence" if is_opposing else "defence", tests, is_this_use=True)


def _is_check_name(name: str) -> bool:
    return name in CHECKS or name.endswith("判定") or name == "所持品スロット"


def is_quantity_phrase(phrase: Phrase) -> bool:
    return phrase.has_atom("value") or phrase.has_atom("stat") or any(map(_is_check_name, phrase.peek_atoms("name")))


def read_quantities(draft: SkillDraft, phrase: Phrase) -> list[Quantity]:
    parts = list(phrase.iter_phrases())
    is_this_use = bool([part for part in parts if not part.has_atom("unit") and part.take_atom("word", "this")])
    links = {part.link for part in phrase.qualifiers}
    value, names_skill = phrase.take_atom("value"), any(part.has_atom("skill") for part in parts)
    if value == "strength":
        names = [
            part.take_atom("name", name)
            for part in parts
            for name in part.peek_atoms("name")
            if find_status_name(draft, name)
        ]
        statuses = tuple(find_status_name(draft, name) or "" for name in names) or draft.statuses
        is_taken = draft.scope.event == "status-gained" or "receive" in links
        is_held = len(names) == 1 and not (is_this_use or draft.is_passive or "give" in links)
        selector = "status-taken" if is_taken else "status-given"
        return [Quantity(selector, read_action(draft, phrase), statuses, is_this_use, is_held)]
    labels = phrase.take_atoms("stat")
    for part in parts if value in ("", "check") else ():
        labels += [part.take_atom("name", name) for name in part.peek_atoms("name") if _is_check_name(name)]
        labels += part.take_atoms("stat") if value and not part.has_atom("unit") else []
    selectors = [
        CHECKS.get(label) or LIVE_STATS.get(label) or ("defence" if label == "防御力" else UNMODELLED)
        for label in labels
    ]
    if value == "damage-bonus":
        if names_skill:
            raise UnsupportedTextError("another skill's modifier cannot be changed")
        value = "damage"
    if value == "result":
        value = "damage" if draft.check == "damage" else "check"
    has_possessor = any(part.has_atom("unit") or part.has_atom("verb") for part in parts)
    if value == "any-check":
        selectors = ["hit", "evade", "check"]
    elif value == "check" and not selectors:
        if draft.check or not has_possessor or phrase.qualifiers[1:] or not draft.skill.versus:
            selectors = draft.check.split() or ["hit" if draft.skill.versus else UNMODELLED]
        if not selectors or (selectors == [UNMODELLED] and len(parts) <= 2 and has_possessor):
            selectors = ["hit", "evade", "check"]
    elif value == "damage" and ("receive" in links or (draft.skill.timing == "before-damage" and not has_possessor)):
        selectors = ["taken"]
    elif value == "heal" and "receive" in links:
        selectors = ["healed"]
    elif value == "damage" and phrase.take_atom("kind", "direct"):
        selectors = ["lose"]
    elif value not in ("", "check"):
        selectors = [value]
    tests = read_action(draft, phrase, is_defence=bool({"evade", "evasion", "resistance"} & set(selectors)))
    # 攻撃に対する[防御判定] is the opponent's check, if the attack is the bearer's own.
    is_opposing = "against" in links and (is_this_use or "perform" in links)
    if selectors == ["damage"] and names_skill:
        selectors.append("lose")  # that skill may deal direct damage
    if tests and "equip" in links and set(selectors) & set(SHEET_NUMBERS):
        raise UnsupportedTextError("a value of a piece of equipment cannot be changed")
    if Predicate("result", ("targeted",), "self") in tests and not draft.is_reaction:  # あなたを対象とする攻撃の
        selectors = [
            {"hit": "their-hit", "evade": "evade", "taken": "taken"}.get(each, UNMODELLED) for each in selectors
        ]
    quantities = []
    for selector in selectors:
        versus = (build_action_test(f"versus:{selector}"),) if selector in ("evasion", "resistance") else ()
        selector = "evade" if versus else selector
        selector = f"their-{selector}" if is_opposing and selector == "evade" else selector
        quantities.append(Quantity(selector, tests + versus, is_this_use=is_this_use))
    return quantities


def is_included(draft: SkillDraft, quantity: Quantity, recipient: Recipient | None) -> bool:
    """The site adds a PC's constant changes to sheet values and checks into the numbers that it exports."""
    return (
        draft.owner.is_pc
        and draft.is_passive
        and recipient in (None, SELF)
        and quantity.selector in (*SHEET_NUMBERS, "max-hp", "hit", "evade", UNMODELLED)
        and all(test.names[:1] in (("versus:evasion",), ("versus:resistance",)) for test in quantity.tests)
        and all(map(is_equipment_test, draft.skill_conditions + draft.scope.when))
        and not (draft.scope.event or draft.scope.duration)
    )
