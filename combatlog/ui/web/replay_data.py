"""Collects the data of a replay file. For a long log, a worker process folds the statistics and the findings."""

import gc
import os
from typing import Any

import msgspec

from combatlog.history.branch_view import BranchView
from combatlog.storage.event_store import EventStore
from combatlog.ui.web.frames import GmFrames, PlayerFrames, WebProjection
from combatlog.ui.web.replay_reports import encode_reports, encode_reports_of_file
from combatlog.workers import count_spare_cores, start_workers
from projections.filters import Selection
from projections.runner import iter_items
lazy from combatlog.ui.web.branch_report import build_branch_report

MIN_WORKER_ACTIONS = 4000  # below this, starting a worker takes longer than its share of the work


def build_replay_data(view: BranchView, for_gm: bool, selection: Selection | None) -> dict[str, object]:
    store = view.tree.store
    if count_spare_cores() and view.timeline.actions >= MIN_WORKER_ACTIONS and isinstance(store, EventStore):
        with start_workers(encode_reports_of_file) as submit:
            future = submit(os.path.abspath(store.file.path), view.branch, view.head, for_gm, selection)
            frames, reports = _build_frames(view, for_gm, selection), future.result()
    else:
        frames, reports = _build_frames(view, for_gm, selection), encode_reports(view, for_gm, selection)
    return frames | {name: msgspec.Raw(encoded) for name, encoded in reports.items()}


def _build_frames(view: BranchView, for_gm: bool, selection: Selection | None) -> dict[str, object]:
    projection: WebProjection[Any] = (GmFrames if for_gm else PlayerFrames)(view.rules, selection, validates=False)
    gc.disable()  # the frames and the decoded records have no reference cycles, so a collection would free nothing
    try:
        actions, state = view.get_actions(), projection.create_state()
        projection.revisions.index_new_records(view)
        frames = [*iter_items(projection, state, actions), *projection.build_open_frames(state)]
    finally:
        gc.enable()
    disputes = projection.list_dispute_flags(view, state)
    return {
        "frames": list(map(msgspec.Raw, frames)),
        "steps": projection.selected_steps,
        "disputes": [each for each in disputes if selection is None or each[0] in selection],
        "branches": build_branch_report(view, is_live=False) if for_gm else None,
    }
