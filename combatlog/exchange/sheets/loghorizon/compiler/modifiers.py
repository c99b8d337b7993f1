"""Compile clauses that change a number: Xに+nする, Xは-nされる, Xをnにする."""

from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.compiler.draft import (
    GRANT_DURATION,
    SCENE_DURATION,
    SELF,
    TARGET,
    UNSPECIFIED_DURATION,
    Recipient,
    SkillDraft,
)
from combatlog.exchange.sheets.loghorizon.compiler.names import find_status_name
from combatlog.exchange.sheets.loghorizon.compiler.predicates import combine_all, is_outcome_test
from combatlog.exchange.sheets.loghorizon.compiler.quantities import (
    DEFENCE_KINDS,
    SHEET_NUMBERS,
    UNMODELLED,
    Quantity,
    is_included,
    is_quantity_phrase,
    limit_to_attack,
    read_quantities,
    take_own_roll,
)
from combatlog.exchange.sheets.loghorizon.compiler.revisions import find_by_amount, repeat_entry, revise_entries
from combatlog.exchange.sheets.loghorizon.compiler.statuses import add_lasting_modifier, set_strength
from combatlog.exchange.sheets.loghorizon.compiler.units import take_recipient
from combatlog.exchange.sheets.loghorizon.syntax.amounts import negate_amount
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, Phrase, UnsupportedTextError
from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.sheets import Effect, Status

POOLS = ("hate", "fate")
ATTACK_NUMBERS = ("attack", "magic", *DEFENCE_KINDS)
ROLL_SELECTORS = ("hit", "damage")
NUMBER_KINDS = ("amount", "squares", "count")
# The operation that a modifier of this use needs.
REQUIRED_OPERATIONS = {"damage": ("damage", "lose"), "heal": ("heal", "revive"), "move": ("move",)}
# Events during which a passive modifier applies, as in ダメージを受ける時、防御力を0とする.
ONGOING_EVENTS = ("hit", "targeted", "damaged", "declared", "status-gained")


def compile_number_change(draft: SkillDraft, clause: Clause) -> bool:
    """Compile a clause that changes a number. Return False if it has no number."""
    old = next((phrase for phrase in clause.phrases if phrase.particle == "instead"), None)
    old_text = _take_number(old)[1] if old else ""
    phrase, kind, text = _take_new_number(clause)
    if not phrase:
        if old_text:
            raise UnsupportedTextError("the new number is omitted")
        return False
    is_this_use = take_own_roll(clause)
    subjects = [each for each in clause.phrases if is_quantity_phrase(each)]
    quantities = [quantity for each in subjects for quantity in read_quantities(draft, each)]
    if not quantities and draft.check and clause.verb.lemma in ("gain", "receive"):
        quantities = [Quantity(selector) for selector in draft.check.split()]
    if clause.take_atom("word", "this") or is_this_use:
        quantities = [replace(quantity, is_this_use=True) for quantity in quantities]
    for each in clause.iter_phrases():
        if each.particle == "で":
            each.take_atom("word", "effect")
    if kind == "count" and not subjects and clause.take_atom("unit", "target"):  # 対象をn体に変更する
        add_modifier(draft, Modifier("area", f"targets:{draft.evaluate_integer(text)}", "replace"), None, True)
        return True
    recipient = take_recipient(draft, clause, ("は", "が", "target"))
    if quantities and all(is_included(draft, quantity, recipient) for quantity in quantities):
        draft.has_included_value = True
        return True
    if (draft.skill.versus or draft.is_reaction) and not draft.scope.duration:
        quantities = [limit_to_attack(draft, quantity, clause, recipient) for quantity in quantities]
        recipient = None if any(quantity.selector.startswith("their-") for quantity in quantities) else recipient
    if not recipient and (previous := find_previous_modifier(draft)) and (when := previous.when):
        tests = when.parts if when.test == "all" else (when,)
        quantities = [
            replace(each, tests=tests) if each.selector in ROLL_SELECTORS and not each.tests else each
            for each in quantities
        ]
    is_signed = text[0] in "+-"
    is_assignment = not is_signed or (clause.verb.lemma in ("become", "change") and phrase.particle in ("に", "と"))
    amount = draft.evaluate_amount(text.lstrip("×÷"))
    if kind == "count":
        _change_copies(draft, clause, draft.evaluate_integer(text), is_signed)
    elif old_text:
        old_amount = draft.evaluate_amount(old_text)
        if draft.find_effects("reduce") and amount.startswith("-"):
            old_amount, amount = negate_amount(old_amount), negate_amount(amount)
        revise_entries(draft, find_by_amount(draft, old_amount), amount=amount)
    elif not quantities:
        _continue_previous(draft, amount, is_addition="more" in clause.adverbs)
    else:
        for quantity in quantities:
            if text[0] in "×÷" and quantity.selector != "multiplier":
                _add_scaling(
                    draft,
                    quantity,
                    recipient,
                    Modifier(quantity.selector, amount, "multiply" if text[0] == "×" else "divide"),
                )
            elif not (is_assignment and _assign_own_number(draft, quantity, amount, is_signed)):
                is_optional = clause.verb.mood in ("may", "can")
                _add_change(draft, quantity, recipient, amount, is_assignment and not is_signed, is_optional)
    return True


def add_modifier(draft: SkillDraft, modifier: Modifier, recipient: Recipient | None, is_this_use: bool) -> None:
    """Add `modifier` for this use, for the action that goes with it, or as a lasting effect."""
    scope = draft.scope
    if modifier.selector == "cost" and any(map(is_outcome_test, scope.when)):
        raise UnsupportedTextError("a cost is paid before the outcome is known")
    if draft.is_passive and scope.event in ONGOING_EVENTS and not scope.duration:
        if modifier.selector in SHEET_NUMBERS:
            raise UnsupportedTextError("a sheet number cannot change for one event")
        when = tuple(test for test in scope.when if scope.event != "status-gained" or test.test != "action")
        draft.add_entry(modifier, recipient or SELF, event=None, when=when)
    elif draft.companion is not None and not scope.duration and (modifier.when or not is_this_use):
        modifier = replace(modifier, when=combine_all((*draft.companion, modifier.when)))
        draft.add_entry(modifier, recipient or draft.topic or SELF, duration=GRANT_DURATION)
    elif draft.is_passive or scope.duration or scope.event:
        add_lasting_modifier(draft, modifier, recipient or draft.topic or SELF)
    elif modifier.selector in SHEET_NUMBERS:
        # With no stated duration, a number that the attack at hand uses may be meant for that attack alone.
        is_ambiguous = modifier.selector in ATTACK_NUMBERS and (
            draft.is_reaction or (draft.skill.versus and recipient != TARGET)
        )
        default = UNSPECIFIED_DURATION if is_ambiguous else SCENE_DURATION
        add_lasting_modifier(draft, modifier, recipient or draft.topic or SELF, default)
    elif draft.is_reaction and not draft.is_sustained:
        if recipient and recipient.role != ("self" if draft.skill.area == "self" else "target"):
            raise UnsupportedTextError("a reaction modifies only its target")
        draft.add_entry(modifier, recipient or SELF)
    elif is_this_use or not (recipient or (modifier.when and modifier.selector not in ("damage", "lose", "hit"))):
        operations = REQUIRED_OPERATIONS.get(modifier.selector)
        if operations and not draft.find_effects(*operations):
            add_lasting_modifier(draft, modifier, SELF)
        else:
            draft.add_entry(modifier, SELF, when=scope.when + (recipient.when if recipient else ()))
    else:
        add_lasting_modifier(draft, modifier, recipient or SELF)


def find_previous_modifier(draft: SkillDraft) -> Modifier | None:
    """Return the modifier of a roll, limited to some actions, that the previous clause of this sentence gave."""
    entry = draft.entries[-1] if draft.entries and draft.entries[-1].sentence_index == draft.sentence_index else None
    content = entry and entry.content
    return content if isinstance(content, Modifier) and content.selector in ROLL_SELECTORS and content.when else None


def _take_number(phrase: Phrase) -> tuple[str, str]:
    kind = next((kind for kind in NUMBER_KINDS if phrase.has_atom(kind) and not phrase.has_atom(kind, "all")), "")
    return kind, phrase.take_atom(kind)


def _take_new_number(clause: Clause) -> tuple[Phrase | None, str, str]:
    for phrase in reversed(clause.phrases):
        if phrase.particle in ("", "を", "に", "と", "として") and not phrase.has_atom("name"):
            if (number := _take_number(phrase))[1]:
                return phrase, *number
            if clause.verb.lemma == "equal" and (stat := phrase.take_atom("stat")):
                return phrase, "amount", f"【{stat}】"
    return None, "", ""


def _change_copies(draft: SkillDraft, clause: Clause, count: int, is_addition: bool) -> None:
    name = clause.take_nested_atom("name")
    clause.take_nested_atom("verb", "give")
    indexes = draft.find_effects("status" if name or not clause.take_atom("category") else "cure")
    if not indexes or (name and find_status_name(draft, name) != draft.entries[indexes[0]].status_name):
        raise UnsupportedTextError("there is no count to change")
    if is_addition:
        repeat_entry(draft, indexes[0], count=count)
    else:
        revise_entries(draft, indexes[:1], count=count)


def _continue_previous(draft: SkillDraft, amount: str, is_addition: bool) -> None:
    """A clause with only a number repeats the previous revision, or else the previous modifier."""
    if draft.revised and not is_addition:
        revise_entries(draft, draft.revised, amount=amount)
    elif draft.entries and is_addition and isinstance(draft.entries[-1].content, Modifier):
        repeat_entry(draft, len(draft.entries) - 1, amount=amount)
    elif not draft.has_included_value:
        raise UnsupportedTextError("it is unclear which number changes")


def _assign_own_number(draft: SkillDraft, quantity: Quantity, amount: str, is_signed: bool) -> bool:
    """Assign a number that an earlier clause of this skill gave. Return False if `quantity` is not such a number."""
    contents = [entry.content for entry in draft.entries]
    if is_signed:
        indexes = [
            i for i, each in enumerate(contents) if isinstance(each, Modifier) and each.selector == quantity.selector
        ]
        indexes = indexes[-1:]
    elif quantity.selector == "status-given":
        if set_strength(draft, amount):
            return True
        statuses = {index: draft.entries[index].status_name for index in draft.find_effects("status")}
        indexes = [index for index, name in statuses.items() if name in quantity.names]
        indexes = indexes if quantity.names else list(draft.revised or statuses)
    elif quantity.selector == "hp":
        if not (indexes := draft.find_effects("revive")[-1:]):
            return False
    elif quantity.selector in (*REQUIRED_OPERATIONS, "lose"):
        indexes = draft.find_effects(*REQUIRED_OPERATIONS.get(quantity.selector, ("lose",)))[-1:]
    else:
        return False
    revise_entries(draft, indexes, amount=amount)
    return True


def _add_scaling(draft: SkillDraft, quantity: Quantity, recipient: Recipient | None, modifier: Modifier) -> None:
    if quantity.selector not in (*SHEET_NUMBERS, "damage", "taken", "heal", "their-defence"):
        raise UnsupportedTextError(f"{quantity.selector} cannot be scaled")
    add_modifier(draft, replace(modifier, when=combine_all(quantity.tests)), recipient, quantity.is_this_use)


def _add_change(
    draft: SkillDraft,
    quantity: Quantity,
    recipient: Recipient | None,
    amount: str,
    is_assignment: bool,
    is_optional: bool,
) -> None:
    selector = quantity.selector
    if selector in (UNMODELLED, "max-hp", "copies", "distance") or (
        selector == "hp" and not (is_assignment and amount != "0")
    ):
        raise UnsupportedTextError(f"{selector} cannot be modified")
    if selector in (*POOLS, "hp"):
        effect = Effect("pool", amount, names=(selector, "set") if is_assignment else (selector,), optional=is_optional)
        draft.add_entry(effect, recipient or draft.topic or SELF)
    elif selector == "taken" and draft.is_reaction and amount.startswith("-") and not draft.scope.duration:
        draft.add_conditions(*quantity.tests)
        is_cover = bool(draft.find_effects("redirect"))
        draft.add_entry(Effect("reduce", negate_amount(amount)), TARGET if is_cover else recipient or TARGET)
    elif quantity.is_held and recipient and not (is_assignment or draft.scope.duration or draft.is_sustained):
        if amount.startswith("-"):
            draft.add_entry(Effect("cure", negate_amount(amount), names=quantity.names), recipient)
        else:
            is_held = Predicate("has", quantity.names, "self" if recipient == SELF else "target")
            effect = Effect("status", amount, status=Status(quantity.names[0]), names=("add",))
            draft.add_entry(effect, recipient, when=(*draft.scope.when, is_held))
    else:
        if selector == "damage" and draft.find_effects("lose") and not draft.find_effects("damage") and not recipient:
            selector = "lose"
        names = ("direct",) if selector == "taken" and not quantity.tests else quantity.names
        if selector == "status-given" and not names:
            names = tuple(draft.entries[index].status_name for index in draft.find_effects("status"))
        modifier = Modifier(
            selector, amount, "replace" if is_assignment else "add", combine_all(quantity.tests), names=names
        )
        add_modifier(draft, modifier, recipient, quantity.is_this_use)
