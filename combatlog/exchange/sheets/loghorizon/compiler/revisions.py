"""Compile clauses that change an earlier number of the same skill, such as +5ではなく+10."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.compiler.draft import SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.predicates import negate_all
from combatlog.exchange.sheets.loghorizon.syntax.tree import UnsupportedTextError


def revise_entries(draft: SkillDraft, indexes: Sequence[int], **changes: Any) -> None:
    """Apply `changes` to the entries at `indexes`. Under a condition, each entry is split in two."""
    if not indexes:
        if draft.has_included_value:
            return
        raise UnsupportedTextError("there is no number to revise")
    for index in indexes:
        entry = draft.entries[index]
        revised = replace(entry, content=replace(entry.content, **changes))
        if conditions := tuple(test for test in draft.scope.when if test not in entry.scope.when):
            draft.entries += (replace(revised, scope=replace(entry.scope, when=entry.scope.when + conditions)),)
            revised = replace(entry, scope=replace(entry.scope, when=(*entry.scope.when, negate_all(*conditions))))
        draft.replace_entry(index, revised)
    draft.revised = tuple(indexes)


def repeat_entry(draft: SkillDraft, index: int, **changes: Any) -> None:
    """Add a copy of the entry at `index` with `changes`, under the current conditions."""
    entry = draft.entries[index]
    draft.add_entry(replace(entry.content, **changes), entry.recipient, duration=entry.scope.duration)


def find_by_amount(draft: SkillDraft, amount: str) -> list[int]:
    """Return the indexes of the entries with `amount` in the latest sentence that has one."""
    indexes = [index for index, entry in enumerate(draft.entries) if entry.content.amount == amount]
    return [
        index for index in indexes if draft.entries[index].sentence_index == draft.entries[indexes[-1]].sentence_index
    ]
