"""Queries of past actions: `log`, `audit` and `evidence`."""

from collections.abc import Container, Sequence

from msgspec import Struct
from msgspec.structs import replace

from combatlog.application.queries.arguments import limit_arguments, parse_filter, parse_number_argument, parse_scope
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.i18n import N_
from combatlog.progress import track_progress
lazy from projections.action_log import LoggedAction, narrate_actions
lazy from projections.audit import Audit, build_audit
lazy from projections.evidence import Evidence, build_evidence
lazy from projections.filters import select_actions
lazy from projections.players.projection import get_player_numbers


class GmLog(Struct):
    actions: list[LoggedAction]
    player_numbers: dict[int, int | None]  # by action; None if players do not see it; empty on a what-if


def query_log(view: BranchView, arguments: Sequence[str]) -> GmLog:
    """Narrate the actions that match the filters in `arguments`, or the last N of them."""
    filter, other_arguments = parse_filter(view.rules, arguments)
    limit_arguments(1, other_arguments)
    count = parse_number_argument(other_arguments[0]) if other_arguments else 0
    selection = select_actions(view, filter) if filter else None
    if count and not selection:
        battle, actions = view.get_latest_actions(count)
    else:
        since = selection.since if selection else None
        battle, actions = view.tree.get_state(since), view.tree.get_actions(view.head, since)
    entries = [
        entry
        for entry in narrate_actions(view.rules, track_progress(actions, N_("Writing")), battle)
        if selection is None or entry.action in selection
    ][-count:]
    if view.branch != MAIN:
        return GmLog(entries, {})
    numbers = get_player_numbers(view).find_player_numbers(entry.action for entry in entries)
    return GmLog(entries, {entry.action: numbers.get(entry.action) for entry in entries})


def query_audit(view: BranchView, arguments: Sequence[str]) -> Audit:
    view, selection = parse_scope(view, arguments)
    return filter_report(build_audit(view), selection)


def filter_report[Report: Struct](report: Report, selected: Container[int] | None) -> Report:
    """Remove from each list of `report` the items whose `action` is not in `selected`, or that have none."""
    if selected is None:
        return report
    fields = {
        name: [item for item in getattr(report, name) if getattr(item, "action", None) in selected]
        for name in report.__struct_fields__
    }
    return replace(report, **fields)


def query_evidence(view: BranchView, arguments: Sequence[str]) -> Evidence:
    """`evidence [DISPUTE] [gm]`. The default is the latest dispute, as players may see it."""
    numbers = [argument for argument in arguments if not view.rules.words.find_keyword(argument, ("gm",))]
    limit_arguments(1, numbers)
    dispute = parse_number_argument(numbers[0]) if numbers else len(view.timeline.disputes) or 1
    return build_evidence(view, dispute, for_gm=len(numbers) < len(arguments))
