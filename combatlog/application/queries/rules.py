"""`rules [ID]`"""

from collections.abc import Sequence

from msgspec import Struct

from combatlog.application.queries.arguments import limit_arguments
from combatlog.engine.registry import find_rule
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused, suggest_close_match
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.words import normalize_name


class RuleEntry(Struct):
    id: str
    origin: str
    text: str


def query_rules(view: BranchView, arguments: Sequence[str]) -> dict[str, list[RuleEntry]]:
    limit_arguments(1, arguments)
    return find_rules([view.rules], "".join(arguments))


def find_rules(rulesets: Sequence[RuleSet], name: str) -> dict[str, list[RuleEntry]]:
    """Return the rule with the id `name`, the rules of the game `name`, or all rules if `name` is empty."""
    rules = {rule.id: rule for ruleset in rulesets for rule in ruleset.book.values()}
    exact_ids = {rule.id for ruleset in rulesets if (rule := find_rule(ruleset, name))}
    prefix = name and f"{normalize_name(name)}."
    matches = [rule for rule in rules.values() if rule.id in exact_ids or rule.id.startswith(prefix)]
    if not matches:
        hint = suggest_close_match(name, (*rules, *(rule_id.partition(".")[2] for rule_id in rules)))
        raise Refused(tr("There is no rule {name}.", name=name), hint=hint)
    return {"rules": [RuleEntry(rule.id, rule.origin, tr(rule.text)) for rule in matches]}
