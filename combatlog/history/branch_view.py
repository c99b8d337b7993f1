"""A read-only view of one branch at one head."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.hearing import Finding
from combatlog.engine.ruleset import RuleSet
from combatlog.engine.validator import collect_findings, validate_action
from combatlog.errors import Refused
from combatlog.history.action_tree import ActionTree
from combatlog.history.results import filter_violations
from combatlog.history.steps import MAIN, Record, Ref
from combatlog.history.timeline import Timeline
from combatlog.i18n import N_, tr
from combatlog.model.actions import Action
from combatlog.model.reducer import apply_events
from combatlog.model.state import Battle
from combatlog.progress import track_progress


class BranchView(Struct, frozen=True):
    rules: RuleSet
    timeline: Timeline
    tree: ActionTree
    branch: str
    head: Ref | None

    @property
    def battle(self) -> Battle:
        return self.tree.get_state(self.head)

    @property
    def last_number(self) -> int:
        """The number of the action at the head, or 0."""
        return self.tree.get_action(self.head).number if self.head else 0

    @property
    def dice_key(self) -> Literal["main", "whatif"]:
        """A what-if has dice of its own, so that it does not reveal the future rolls of main."""
        return "main" if self.branch == MAIN else "whatif"

    def get_actions(self) -> list[Action]:
        return self.tree.get_actions(self.head)

    def with_branch(self, branch: str) -> Self:
        name = self.timeline.resolve_branch_name(branch)
        return replace(self, branch=name, head=self.timeline.branches[name].head)

    def at_action(self, number: int) -> Self:
        """Return the view whose head is action `number`."""
        return replace(self, head=self.find_action(number)[0])

    def before_action(self, number: int) -> Self:
        return replace(self, head=self.tree.get_parent(self.find_action(number)[0]))

    def after_reactions_to(self, number: int) -> Self:
        """Return the view whose head is action `number` or, if it has reactions, the last of them."""
        last = None
        for ref, action in self.find_suffix(number):
            last = (last or ref) if action.reaction or action.number == number else None
        return replace(self, head=last)

    def find_action(self, number: int) -> tuple[Ref, Action]:
        return self.find_suffix(number)[-1]

    def find_suffix(self, number: int) -> Sequence[tuple[Ref, Action]]:
        """Return the entries from the head back to action `number`."""
        if not 1 <= number <= self.timeline.actions:
            raise Refused(tr("There is no action #{number}.", number=number), hint=tr("`log` shows the numbers."))
        if entries := self.tree.find_suffix(self.head, number):
            return entries
        hint = tr("It was undone or dropped, or is on another branch: see `history`.")
        raise Refused(tr("Action #{number} is not in this line of play.", number=number), hint=hint)

    def get_latest_actions(self, count: int) -> tuple[Battle, list[Action]]:
        """Return the state before the last `count` actions, and those actions."""
        recent = list(islice(self.tree.iter_ancestors(self.head), count))[::-1]
        before = self.tree.get_state(self.tree.get_parent(recent[0][0]) if recent else None)
        return before, [action for _, action in recent]

    def iter_records(self) -> Iterator[Record]:
        """Yield every record of the log, on any branch, undone or not."""
        return map(self.tree.store.get_record, range(1, self.timeline.version + 1))


def iter_transitions(
    actions: Sequence[Action], battle: Battle | None = None
) -> Iterator[tuple[Battle, Action, Battle]]:
    """Yield each action between the states before and after it, starting from `battle`."""
    before = battle or Battle()
    for action in actions:
        after = apply_events(before.copy(), action.events)
        yield before, action, after
        before = after


def validate_actions(rules: RuleSet, actions: Sequence[Action], battle: Battle | None = None) -> list[Finding]:
    """Return the findings of consecutive `actions`, validated from their events, starting from `battle`."""
    return [*findings for _, _, findings in iter_validations(rules, actions, battle or Battle())]


def iter_validations(
    rules: RuleSet, actions: Sequence[Action], battle: Battle
) -> Iterator[tuple[Battle, Action, list[Finding]]]:
    """Yield each of `actions` between the state before it and its findings."""
    waivers = _collect_reaction_waivers(actions)
    for action in track_progress(actions, N_("Checking the rules")):
        findings, after = validate_action(rules, battle, action, waivers)
        yield battle, action, findings
        battle = after


def filter_new_violations(
    rules: RuleSet, findings: list[Finding], old_actions: Sequence[Action], start: Battle
) -> list[Finding]:
    """Return the violations in `findings` that `old_actions`, which follow the state `start`, did not have."""
    if not (findings := filter_violations(findings)):
        return []
    numbers = {finding.action for finding in findings}
    numbers.update([action.outcome_number for action in old_actions if action.number in numbers])
    waivers, battle, known = _collect_reaction_waivers(old_actions), start.copy(), set[tuple[int, str, str]]()
    for action in old_actions:
        if action.number in numbers:
            records, battle = collect_findings(rules, battle, action, waivers)
            known.update((record.action, record.rule, record.verdict) for record in records)
        else:
            apply_events(battle, action.events)
    return [finding for finding in findings if (finding.action, finding.rule, finding.verdict) not in known]


def _collect_reaction_waivers(actions: Sequence[Action]) -> dict[int, str | None]:
    return {action.number: action.waiver for action in actions if action.waiver is not None and action.reaction}


def enforce_strict_play(view: BranchView, number: int, findings: list[Finding]) -> None:
    """Under `option strict=on`, raise `Refused` if `findings` has a breach by action `number`."""
    for finding in findings if view.battle.options.get("strict") == "on" else ():
        if finding.action == number and finding.verdict == "breach":
            message = tr("Play is strict, and this breaks {rule}: {text}", rule=finding.rule, text=finding.text)
            raise Refused(message, hint=tr("End the line with `! REASON` to allow it."))
