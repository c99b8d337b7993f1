"""Builds the steps that move a branch's head without deciding any command: undo, redo, what-if and keep."""

from typing import Literal

from msgspec.structs import replace

from combatlog.errors import Refused
from combatlog.history import steps as s
from combatlog.history.branch_view import BranchView, filter_new_violations, validate_actions
from combatlog.history.results import HeadMoved
from combatlog.history.state_diff import diff_lines
from combatlog.i18n import tr
from combatlog.words import normalize_name


def undo_steps(view: BranchView, count: int) -> tuple[s.Undone, HeadMoved]:
    """Pop `count` steps off the undo stack. Moving to the parent action instead would be wrong after an amend."""
    top, versions, steps = view.timeline.branches[view.branch].top, list[int](), list[s.UndoableStep]()
    while top and len(steps) < count:
        versions.append(top)
        steps.append(_get_undoable_step(view, top))
        top = steps[-1].below
    if not steps:
        is_what_if = view.branch != s.MAIN
        raise Refused(
            tr("There is nothing to undo."), hint=tr("A what-if goes back only to its fork.") if is_what_if else ""
        )
    if len(steps) < count:
        raise Refused(tr("The most that can be undone is {count}.", count=len(steps)))
    head = s.get_head_before(steps[-1])
    return s.Undone(tuple(versions), head, top, view.branch), _build_head_moved(view, "undo", steps, head)


def redo_steps(view: BranchView, count: int) -> tuple[s.Redone, HeadMoved]:
    versions = view.timeline.branches[view.branch].redo[: -count - 1 : -1]
    if not versions:
        raise Refused(tr("There is nothing to redo."))
    if len(versions) < count:
        raise Refused(tr("The most that can be redone is {count}.", count=len(versions)))
    steps = [_get_undoable_step(view, version) for version in versions]
    head = s.get_head_after(versions[-1], steps[-1])
    return s.Redone(versions, head, view.branch), _build_head_moved(view, "redo", steps, head)


def create_branch(view: BranchView, name: str, after: int) -> s.Branched:
    if normalize_name(name) in map(normalize_name, view.timeline.branches):
        raise Refused(
            tr("There is already a branch called {name}.", name=name), hint=tr("`switch {name}` goes to it.", name=name)
        )
    fork = view.after_reactions_to(after) if after else view
    return s.Branched(name, view.branch, fork.head, fork.last_number)


def keep_branch(view: BranchView, name: str) -> tuple[s.Kept, HeadMoved]:
    source, main = view.with_branch(name), view.with_branch(s.MAIN)
    if source.branch == s.MAIN:
        raise Refused(tr("main is the real fight already."), hint=tr("Name the what-if to keep."))
    kept = s.Kept(source.branch, source.head, main.head, view.timeline.branches[s.MAIN].top)
    fork = view.tree.find_common_ancestor(main.head, source.head)
    retained = {(action.number, action.text) for action in view.tree.get_actions(source.head, fork)}
    discarded = [each for each in view.tree.get_actions(main.head, fork) if (each.number, each.text) not in retained]
    return kept, replace(_build_head_moved(main, "keep", [kept], source.head), discarded=discarded)


def _get_undoable_step(view: BranchView, version: int) -> s.UndoableStep:
    step = view.tree.store.get_record(version).step
    assert isinstance(step, s.UndoableStep)
    return step


def _build_head_moved(
    view: BranchView, verb: Literal["undo", "redo", "keep"], steps: list[s.UndoableStep], head: s.Ref | None
) -> HeadMoved:
    tree, fork = view.tree, view.tree.find_common_ancestor(view.head, head)
    found = validate_actions(view.rules, tree.get_actions(head, fork), tree.get_state(fork)) if head != fork else []
    findings = (
        filter_new_violations(view.rules, found, tree.get_actions(view.head, fork), tree.get_state(fork))
        if found
        else []
    )
    return HeadMoved(verb, steps, diff_lines(tree, view.head, head), findings)
