"""Format a modifier in the current language."""

from combatlog.i18n import tr
from combatlog.model.modifiers import Modifier
from combatlog.words import Vocabulary


def format_signed(amount: str) -> str:
    return f"−{amount[1:]}" if amount.startswith("-") else f"+{amount.removeprefix('+')}"


def format_modifier(words: Vocabulary, modifier: Modifier) -> str:
    """Return `armour +2` or `taken ÷2`, with a mark if `modifier` applies only under a condition."""
    translate, amount = words.translate_keyword, modifier.amount.replace("{", "").replace("}", "")
    match modifier.operation:
        case "add":
            change = amount and format_signed(amount)
        case "multiply" | "divide":
            change = f"{'×' if modifier.operation == 'multiply' else '÷'}{amount}"
        case "replace":
            change = f"= {translate(amount)}"
        case _:
            change = translate(modifier.operation)
    text = " ".join(
        filter(None, (translate(modifier.selector, "sheet"), ",".join(map(translate, modifier.names)), change))
    )
    if not (when := modifier.when):
        return text
    condition = ",".join(map(translate, when.names)) if when.test == "action" else tr("conditional")
    return text + " " + tr("({tags})", tags=condition)
