"""Simulations for the GM's page. Each function reads the log, and returns a computation that a thread can run."""

from collections.abc import Callable

from msgspec import Struct

from combatlog.application.queries.simulation import prepare_comparison, prepare_review
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.model.state import ENDED
from combatlog.presentation.reports.simulation import format_review, format_summary, format_swing, list_assumptions
from combatlog.presentation.text.lines import DEFAULT_WIDTH
from combatlog.simulation.estimate import Estimate
from combatlog.ui.web.live.protocol import Simulate
from combatlog.ui.web.widgets import Report, Section

MAX_BRANCHES = 2


class WinChanceGraph(Struct):
    curve: list[tuple[int, float]]  # action, win chance
    turning_points: list[tuple[int, int, str]]  # action, the action before it, the swing
    note: str


def prepare_simulation_report(view: BranchView, call: Simulate) -> Callable[[], Report]:
    if call.is_review:
        compute_review = prepare_review(view, call.arguments)
        return lambda: Report("", [Section("", monospaced=format_review(compute_review(), DEFAULT_WIDTH))])
    views = {name: view.with_branch(name) for name in call.branches[:MAX_BRANCHES]}
    views = views or {"": view.at_action(call.action) if call.action else view}
    if not call.branches and views[""].battle.phase == ENDED:
        raise Refused(tr("The battle has ended."), hint=tr("Step back to an earlier action, or add the next foes."))
    computations = dict(zip(views, prepare_comparison(list(views.values()), call.arguments), strict=True))
    return lambda: Report("", [_build_section(name, compute()) for name, compute in computations.items()])


def _build_section(branch: str, estimate: Estimate) -> Section:
    title, *details = format_summary(estimate)
    rows = [[unit.name, f"{unit.down:.0%}", f"{unit.hp:.0f}/{unit.max_hp}"] for unit in estimate.units]
    table = [["", tr("Chance to fall"), tr("HP at the end")], *rows]
    return Section(
        f"{branch}: {title}" if branch else title, note=" ".join((*details, *list_assumptions(estimate))), table=table
    )


def prepare_graph(view: BranchView, battle: int) -> Callable[[], WinChanceGraph]:
    compute_review = prepare_review(view, (f"battle={battle}",))

    def build_graph() -> WinChanceGraph:
        review = compute_review()
        curve = [(point.action, point.win) for point in review.curve]
        points = [(each.action, each.previous_action, format_swing(review, each)) for each in review.turning_points]
        return WinChanceGraph(curve, points, " ".join(list_assumptions(review)))

    return build_graph
