"""Rebuild a damaged log. Each lost record becomes a note with the same version, so later references stay valid."""

import re
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.decide import decide_commands
from combatlog.engine.dice import Dice
from combatlog.engine.draft import Draft
from combatlog.engine.registry import load_ruleset
from combatlog.errors import DamagedLog, Refused
from combatlog.history import steps as s
from combatlog.i18n import N_, tr
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.commands import Command, Join, Note
from combatlog.model.sheets import Sheet
from combatlog.progress import track_progress
from combatlog.storage.checkpoints import CheckpointStore
from combatlog.storage.event_store import EventStore
from combatlog.storage.hash_chain import HashedRecord, encode_record
from combatlog.storage.recovery import RecoveredRecords, recover_records
from combatlog.storage.sqlite import LogFile
from combatlog.storage.verifier import Verifier

LINE_FIELD = re.compile(rb'"text":"((?:[^"\\]|\\.){1,200})"')
CHECKPOINT_DISTANCES = (32, 64, 128, 512)  # records after a unit's first mention


class Gap(Struct):
    record: int
    action: int  # the number of the note that marks it, or 0 if there is none
    line: str  # as far as it can be read; not verified
    units: list[str]  # the names of the units that the note adds, because later records need them


class SalvageResult(Struct):
    records: int
    actions: int
    repaired: list[int]  # versions that were restored exactly
    gaps: list[Gap]
    end_unknown: bool  # the file was corrupt, so records after the last one may be lost


def salvage_records(path: str, new_path: str) -> SalvageResult:
    """Write all that is intact in the log at `path` to a new log. Records before the first gap keep their hashes."""
    with EventStore.create_atomically(new_path) as store:
        recovered = recover_records(path)
        builder = _ChainBuilder(path, recovered)
        while not builder.build_chain():
            pass
        for hashed in builder.records:
            store.stage_record(hashed)
    store.close()
    timeline, gaps = store.timeline, list(builder.gaps.values())
    return SalvageResult(timeline.version, timeline.actions, recovered.repaired, gaps, recovered.is_file_corrupt)


class _ChainBuilder:
    def __init__(self, path: str, recovered: RecoveredRecords) -> None:
        self._path, self._recovered = path, recovered
        self._steps = {version: hashed.record.step for version, hashed in sorted(recovered.intact.items())}
        self._used_numbers = {action.number for step in self._steps.values() for action in _iter_actions(step)}
        # What later records reveal about a lost one, by its version. These persist between attempts.
        self._lost_sheets: dict[int, dict[str, Sheet]] = {}
        self._lost_forks: dict[int, s.Branched] = {}
        self._lost_rewrites: set[int] = set()
        self._branches = {step.below: step.branch for step in self._steps.values() if isinstance(step, s.UndoableStep)}

    def build_chain(self) -> bool:
        """Fill `records` and `gaps`. Return False if a record revealed more about a gap, which needs a new attempt."""
        self.records, self.gaps = list[HashedRecord](), dict[int, Gap]()
        self._verifier = Verifier(lambda version: self.records[version - 1].row)
        self._certain_dispute_count: int | None = None
        for version in track_progress(range(1, max(1, self._recovered.last_version) + 1), N_("Verifying")):
            if step := self._steps.get(version):
                if self.gaps and self._infer_lost_content(version, step):
                    return False
                with suppress(DamagedLog, LookupError):
                    self._append_step(self._adapt_step(step) if self.gaps else step)
            if len(self.records) < version:
                self._fill_gap(version)
        return True

    def _append_step(self, step: s.Step) -> None:
        previous_time = self.records[-1].record.time if self.records else 0
        version, previous_hash = len(self.records) + 1, self.records[-1].hash if self.records else ""
        hashed = self._recovered.intact.get(version)
        if not hashed or hashed.record.step is not step or hashed.record.previous != previous_hash:
            hashed = encode_record(
                s.Record(version, previous_hash, hashed.record.time if hashed else previous_time, step)
            )
        try:
            self._verifier.verify_record(hashed)
        except DamagedLog:
            self._verifier.discard_record(version)
            raise
        self.records.append(hashed)

    def _adapt_step(self, step: s.Step) -> s.Step:
        """Return `step` with its references moved to the rebuilt chain. Raise LookupError if it needs lost data."""
        certain_count = self._certain_dispute_count
        if isinstance(step, s.Settled) and certain_count is not None and step.dispute > certain_count:
            raise LookupError(f"dispute {step.dispute} may have been renumbered")
        if isinstance(step, s.Kept | s.Undone | s.Redone | s.Branched | s.Disputed):
            step = replace(step, head=self._map_ref(step.head))
        if not isinstance(step, s.UndoableStep):
            return step
        branch, head_before = self._verifier.timeline.branches[step.branch], self._map_ref(s.get_head_before(step))
        if (
            branch.head
            and branch.head.version in self.gaps
            and self._verifier.tree.get_parent(branch.head) == head_before
        ):
            head_before = branch.head  # the lost record did not move the head, so its note stays in the branch
        if isinstance(step, s.Recorded):
            if head_before == branch.head:
                return replace(step, parent=head_before, below=branch.top)
            action = step.action  # the lost record was an undo or a redo
            return s.Rewritten(
                "insert", action.number, action.text, (action,), head_before, branch.head, branch.top, step.branch
            )
        if isinstance(step, s.Rewritten):
            step = replace(step, parent=head_before) if step.parent == step.was else step
            refs = [*(entry for entry in step.entries if isinstance(entry, s.Ref)), step.parent]
            if any(ref and ref != head_before and ref.version in self._lost_rewrites for ref in refs):
                raise LookupError("the step references an entry of a lost correction")
        return replace(step, was=branch.head, below=branch.top)

    def _map_ref(self, ref: s.Ref | None) -> s.Ref | None:
        if ref and ref.entry and ref.version in self.gaps:
            self._lost_rewrites.add(ref.version)
            return s.Ref(ref.version)
        return ref

    def _infer_lost_content(self, version: int, step: s.Step) -> bool:
        """Assign the branch or the units that `step` lacks to the latest gap, and return whether that is new."""
        if not isinstance(step, s.UndoableStep) or not (lost := self.gaps.keys() - self._steps.keys() - {1}):
            return False
        gap_version = max(lost)
        if step.branch not in self._verifier.timeline.branches:
            fork = s.Branched(step.branch, s.MAIN, self._map_ref(s.get_head_before(step)), 0)
            return self._lost_forks.setdefault(gap_version, fork) is fork
        sheets = self._lost_sheets.setdefault(gap_version, {})
        try:
            battle = self._verifier.tree.get_state(self._map_ref(getattr(step, "parent", None)))
        except DamagedLog:
            return False
        events = [*action.events for action in _iter_actions(step)]
        known = {"", *battle.units, *sheets, *(event.joiner.id for event in events if type(event) is e.Joined)}
        missing = dict.fromkeys(each for event in events for each in _get_unit_ids(event) if each not in known)
        sheets |= {unit_id: self._find_sheet(unit_id, version) for unit_id in missing}
        return bool(missing)

    def _find_sheet(self, unit_id: str, version: int) -> Sheet:
        """Return the sheet that a checkpoint after `version` has, or else a secret foe with the first known HP."""
        later_steps = (step for step_version, step in self._steps.items() if step_version >= version)
        later_events = [*action.events for step in later_steps for action in _iter_actions(step)]
        with suppress(Refused), closing(LogFile(self._path)) as file:
            for distance in CHECKPOINT_DISTANCES:
                checkpoint = CheckpointStore(file).load_battle(s.Ref(version + distance))
                if checkpoint and (unit := checkpoint[1].units.get(unit_id)):
                    values = {**unit.sheet, **unit.maxima}
                    was_secret = unit.secret or e.Revealed(unit_id) in later_events
                    return Sheet(unit.name, unit.side, values, unit.tags, unit.skills, secret=was_secret)
        hp_events = (event for event in later_events if isinstance(event, e.Damaged | e.Healed))
        hp = next((event.before for event in hp_events if event.unit == unit_id), 1)
        return Sheet(unit_id, "foe", {"hp": max(1, hp)}, secret=True)

    def _fill_gap(self, version: int) -> None:
        row = hashed.row if (hashed := self._recovered.intact.get(version)) else self._recovered.damaged.get(version)
        line = found[1].decode(errors="replace") if (found := LINE_FIELD.search(row or b"")) else ""
        gap = self.gaps[version] = Gap(version, 0, line, [])
        if isinstance(self._steps.get(version), s.Rewritten):
            self._lost_rewrites.add(version)
        if version == 1:
            return self._append_step(self._find_opening_step())
        if version in self._lost_forks:
            with suppress(DamagedLog):
                return self._append_step(self._lost_forks[version])
        timeline = self._verifier.timeline
        if version not in self._branches and version not in self._steps and self._certain_dispute_count is None:
            self._certain_dispute_count = len(timeline.disputes)  # no step follows it, so it may be a dispute
        name = self._branches.get(version, s.MAIN)
        branch = timeline.branches[name := name if name in timeline.branches else s.MAIN]
        # The lost action's own number, if it had one: it is the next that no intact record uses.
        taken = self._used_numbers | {each.action for each in self.gaps.values()}
        gap.action = next(number for number in count(timeline.actions + 1) if number not in taken)
        text = tr("Record {record} of the damaged log was lost here.", record=version)
        commands: tuple[Command, ...] = (Note(text),)
        if sheets := self._lost_sheets.get(version):
            commands, gap.units = (*commands, Join(sheets)), [sheet.name for sheet in sheets.values()]
        draft = Draft(load_ruleset(timeline.rules), self._verifier.tree.get_state(branch.head), Dice(timeline.secret))
        decide_commands(draft, commands)
        action = Action(gap.action, f"note {text}", commands, tuple(draft.events))
        return self._append_step(s.Recorded(action, branch.head, branch.top, name))

    def _find_opening_step(self) -> s.Opened:
        """Only record 1 and the timeline checkpoints hold the rule set and the dice secret."""
        with suppress(Refused), closing(LogFile(self._path)) as file:
            if timeline := CheckpointStore(file).load_timeline():
                return s.Opened(s.FORMAT, timeline.rules, timeline.secret)
        raise Refused(tr("Nothing in {path} can be saved.", path=self._path))


def _iter_actions(step: s.Step) -> Iterator[Action]:
    return (entry for entry in s.get_entries(step) if isinstance(entry, Action))


def _get_unit_ids(event: e.Event) -> tuple[str, ...]:
    """Return the ids of the units that must be in the battle for `event` to be applied and narrated."""
    if type(event) is e.Rolled:  # its roller may be a side
        return ()
    return getattr(event, "unit", ""), *getattr(event, "units", ()), *getattr(event, "targets", ())
