"""Build an action for each message of an export that is new to the log.

A counter's first value and each unposted edit get separate actions, so that the GM can amend or drop the next
change and keep the unit and its starting value. So do the start of a session and the boundaries of a fight.
"""

import re
from collections.abc import Sequence
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.chat_commands import CHAT_FIGHT, get_counter_value
from combatlog.engine.decide import decide_commands
from combatlog.engine.dice import Dice
from combatlog.engine.draft import Draft
from combatlog.exchange.ccfolia.action_text import format_action_text
from combatlog.exchange.ccfolia.classification import ImportOptions
from combatlog.exchange.ccfolia.counters import resolve_counters
from combatlog.exchange.ccfolia.fights import find_fights
from combatlog.exchange.ccfolia.import_history import get_imported_chats
from combatlog.exchange.ccfolia.matching import match_export
from combatlog.exchange.ccfolia.unit_mapping import UnitMapper
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import Rewritten
from combatlog.i18n import N_
from combatlog.model.actions import Action
from combatlog.model.commands import Command, ImportedCommand, MarkFight, MoveCounter, OpenSession, Post, Reveal
from combatlog.model.state import ENDED, Unit
from combatlog.progress import track_progress
from combatlog.words import get_name_key

type CounterId = tuple[str, str]


class ImportPlan(Struct):
    step: Rewritten | None  # None when nothing is new
    actions: tuple[Action, ...]
    action_numbers: dict[int, int]  # by the index of each new message
    counted: int  # changes among them that the log had already


def plan_import(
    view: BranchView, export: Sequence[ImportedCommand], file_name: str, options: ImportOptions
) -> ImportPlan:
    chats = get_imported_chats(view)
    chat, shared = match_export(chats, export)
    known = chats[chat] if chat else []
    earlier_hp = [each for other in chats.values() for each in other if type(each) is MoveCounter and each.key == "hp"]
    export = resolve_counters(view.rules, export, [*earlier_hp, *known], options.hp_labels)
    mapper = UnitMapper(view.battle, known, export, options.pcs)
    if len(shared) == len(export):
        return ImportPlan(None, (), {}, 0)
    builder, numbers = _ActionBuilder(view, chat or view.timeline.actions + 1, known, mapper), {}
    if not chat:
        builder.open_session(re.sub(r"\s*\[[^\[\]]*\]$", "", PurePath(file_name).stem))
    # A battle that the GM has started needs no guess.
    fights = [] if view.battle.is_running else find_fights(export)
    fight_starts = {index: fight.start for fight in fights for index in fight}
    last_shared = max(shared, default=-1)
    open_fight = fight_starts.get(last_shared)
    last_changes = {_get_counter_id(each): index for index, each in enumerate(export) if type(each) is MoveCounter}
    # A tab that an earlier export omitted may hold changes that a later, imported change supersedes.
    imported = {_get_counter_id(each): index for index in sorted(shared) if type(each := export[index]) is MoveCounter}
    for index in track_progress([index for index in range(len(export)) if index not in shared], N_("Importing")):
        message = export[index]
        if index > last_shared and not message.secret:
            if fight_starts.get(index) != open_fight or index not in fight_starts:
                builder.end_fight()
            if (open_fight := fight_starts.get(index)) is not None:
                builder.start_fight(last_changes, index)
        if isinstance(message, Post):
            builder.add_post(message)
        else:
            builder.add_change(message, is_late=index < imported.get(_get_counter_id(message), 0))
        numbers[index] = builder.actions[-1].number
    actions, top = tuple(builder.actions), view.timeline.branches[view.branch].top
    step = Rewritten(
        "import", actions[0].number, f"import {file_name}", actions, view.head, view.head, top, view.branch
    )
    return ImportPlan(step, actions, numbers, builder.counted)


def _get_counter_id(change: MoveCounter) -> CounterId:
    return get_name_key(change.name), change.key


class _ActionBuilder:
    def __init__(self, view: BranchView, chat: int, known: Sequence[ImportedCommand], mapper: UnitMapper) -> None:
        self._rules, self._battle, self._chat, self._mapper = view.rules, view.battle, chat, mapper
        self._dice, self._first_number = Dice(view.timeline.secret), view.timeline.actions + 1
        changes = [each for each in known if isinstance(each, MoveCounter) and each.counted != "late"]
        self._chat_values = {_get_counter_id(change): change.after for change in changes}
        self._hidden_unit_ids = {change.unit for change in changes if change.secret and change.seen == "opening"}
        self.actions: list[Action] = []
        self.counted = 0

    def open_session(self, title: str) -> None:
        self.end_fight()
        self._add_action(OpenSession(title))

    def start_fight(self, last_changes: dict[CounterId, int], index: int) -> None:
        """The fallen foes leave, except those with a change at or after `index`."""
        if self._battle.phase != CHAT_FIGHT:
            names = {name for (name, _), last_index in last_changes.items() if last_index >= index}
            staying = {unit.id for name in names if (unit := self._mapper.find_unit(self._battle, name))}
            foes = self._battle.get_team("foe")
            self._add_action(
                MarkFight(CHAT_FIGHT, tuple(foe.id for foe in foes if not foe.able and foe.id not in staying))
            )

    def end_fight(self) -> None:
        if self._battle.phase == CHAT_FIGHT:
            self._add_action(MarkFight(ENDED))

    def add_post(self, post: Post) -> None:
        unit = self._mapper.find_unit(self._battle, post.speaker) if post.rolls else None
        rolls = tuple(replace(rolled, unit=unit.id) for rolled in post.rolls) if unit else post.rolls
        self._add_action(replace(post, chat=self._chat, rolls=rolls))

    def add_change(self, change: MoveCounter, is_late: bool) -> None:
        unit, last = self._mapper.find_unit(self._battle, change.name), self._chat_values.get(_get_counter_id(change))
        change = replace(change, chat=self._chat, unit=unit.id if unit else "")
        if is_late or change.counted:
            self.counted += 1
            self._add_action(replace(change, counted="late" if is_late else change.counted))
            return
        opening: tuple[Command, ...] = ()
        if not unit:
            join = self._mapper.build_join(self._battle, change)
            change = replace(change, unit=next(iter(join.sheets)))
            self._hidden_unit_ids.add(change.unit)
            # A join after the end of a battle would remove all of its foes, whose counters may still change.
            opening = (MarkFight(self._rules.first_phase),) if self._battle.phase == ENDED else ()
            opening += (join, replace(change, after=change.before, seen="opening"))
        elif last is None and (value := get_counter_value(unit, change.key, change.is_status)) != change.before:
            before = change.before if value is None else value
            opening = (replace(change, before=before, after=change.before, seen="opening"),)
        elif last is not None and last != change.before:
            self._move_counter(unit, replace(change, before=last, after=change.before, seen="gap"))
        if opening and change.before == change.after:  # the message gives only a first value
            self._add_action(*opening, change)
        else:
            if opening:
                self._add_action(*opening)
            self._move_counter(self._battle.units[change.unit], change)
        self._chat_values[_get_counter_id(change)] = change.after

    def _move_counter(self, unit: Unit, change: MoveCounter) -> None:
        """A change to the value that the log already has mirrors a correction, and must not be applied twice."""
        counted = change.before != change.after == get_counter_value(unit, change.key, change.is_status)
        self.counted += counted
        reveal = (Reveal((unit.id,)),) if unit.secret and unit.id in self._hidden_unit_ids and not change.secret else ()
        self._add_action(*reveal, replace(change, counted="fix" if counted else ""))

    def _add_action(self, *commands: Command) -> None:
        draft = Draft(self._rules, self._battle, self._dice)
        is_valid, self._battle = decide_commands(draft, commands), draft.battle
        number = self._first_number + len(self.actions)
        text = format_action_text(self._rules.words, commands, draft.battle)
        self.actions.append(Action(number, text, commands, tuple(draft.events), void=not is_valid))
