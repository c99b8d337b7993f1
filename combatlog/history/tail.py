"""The part of a branch that a correction replaces, and the step that stores its replacement."""

from collections.abc import Sequence
from itertools import chain

from combatlog.errors import MissingRoll
from combatlog.history.branch_view import BranchView, enforce_strict_play
from combatlog.history.correction_report import build_report
from combatlog.history.intents import add_format_1_intents
from combatlog.history.replay import Replay, SuppliedRolls
from combatlog.history.results import CorrectionReport
from combatlog.history.steps import CorrectionVerb, Ref, Rewritten
from combatlog.model.actions import Action

type CorrectionResult = tuple[Rewritten, CorrectionReport]


class Tail:
    """The end of a line of play, from the earliest of the actions `numbers` or of the actions that they answer."""

    def __init__(self, view: BranchView, *numbers: int) -> None:
        longest = max(map(view.find_suffix, numbers), key=len)
        entries = list(longest)
        for entry in view.tree.iter_ancestors(view.tree.get_parent(entries[-1][0])):
            if not entries[-1][1].reaction:
                break
            entries.append(entry)
        entries.reverse()
        self.view = view
        self.parent = view.tree.get_parent(entries[0][0])
        self.actions = add_format_1_intents(view, self.parent, [action for _, action in entries])
        self._stored = {action.number: (ref, action) for ref, action in entries}

    def get_action(self, number: int) -> Action:
        return next(action for action in self.actions if action.number == number)

    def replace_action(self, number: int, *replacements: Action) -> list[Action]:
        return [*(replacements if action.number == number else (action,)) for action in self.actions]

    def commit_edit(
        self, verb: CorrectionVerb, subject: Action, edited: Sequence[Action], text: str, rolls: SuppliedRolls
    ) -> CorrectionResult:
        """Decide `edited` in place of the tail, and return the step that stores the result, with its report."""
        view, edited = self.view, _sort_reactions(edited)
        start = view.tree.get_state(self.parent)
        replay = Replay(view, start, self.actions, edited, rolls)
        try:
            if verb == "waive":
                replay.keep_events()
            else:
                replay.decide_actions()
        except MissingRoll as missing:
            if missing.action == subject.number and verb in ("amend", "insert"):
                missing.action = 0  # the roll belongs in the request's own line
            raise
        report = build_report(view, verb, subject, replay)
        enforce_strict_play(view, subject.number, report.findings)
        decided = chain(replay.decided, edited[len(replay.decided) :])
        entries, top = tuple(map(self._build_entry, decided)), view.timeline.branches[view.branch].top
        step = Rewritten(verb, subject.number, text, entries, self.parent, view.head, top, view.branch)
        if len(replay.decided) == len(edited):
            view.tree.cache_decided_states(step, replay.checkpoint_states)
        return step, report

    def _build_entry(self, action: Action) -> Action | Ref:
        ref, old = self._stored.get(action.number, (None, None))
        return self.view.tree.get_origin(ref) if ref and (old is action or old == action) else action


def _sort_reactions(actions: Sequence[Action]) -> list[Action]:
    """Return `actions` with each reaction directly after the action that it answers, in the order of their numbers."""
    numbers = {action.number for action in actions if not action.reaction}
    reactions: dict[int, list[Action]] = {}
    others: list[Action] = []
    for action in actions:
        if (reaction := action.reaction) and reaction.answers in numbers:
            reactions.setdefault(reaction.answers, []).append(action)
        else:
            others.append(action)
    for group in reactions.values():
        group.sort(key=lambda reaction: reaction.number)
    return [*(action, *reactions.get(action.number, ())) for action in others] if reactions else others
