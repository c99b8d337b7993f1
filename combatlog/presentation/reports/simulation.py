"""The `simulate` and `review` reports."""

from combatlog.i18n import tr, trn
from combatlog.presentation.text.lines import Line, align_columns, make_bar, make_line
from combatlog.presentation.text.wrapping import truncate_line, wrap_line
from combatlog.simulation.estimate import Estimate
lazy from combatlog.simulation.review import Review, TurningPoint

GRAPH_HEIGHT = 8
AXIS_WIDTH = 6
EIGHTHS = " ▁▂▃▄▅▆▇█"


def format_chance(estimate: Estimate) -> str:
    digits = 0 if estimate.margin >= 0.01 else 1
    return f"{estimate.win:.{digits}%} ± {max(estimate.margin, 0.001):.{digits}%}"


def format_summary(estimate: Estimate) -> list[str]:
    """Return the win chance, and then sentences on the length of the battle."""
    chance = format_chance(estimate)
    heading = (
        tr("From here, the PCs win {chance}", chance=chance)
        if estimate.started
        else tr("Difficulty of this encounter: the PCs win {chance}", chance=chance)
    )
    texts = [heading, tr("The battle lasts {rounds} rounds on average.", rounds=f"{estimate.rounds:.1f}")]
    if estimate.undecided:
        share = f"{estimate.undecided:.1%}"
        texts.append(tr("{share} of the playouts went on too long, and were stopped without a winner.", share=share))
    return texts


def format_estimate(estimate: Estimate, width: int) -> list[Line]:
    heading, *details = format_summary(estimate)
    lines = [make_line(("bold", heading)), *map(make_line, details)]
    rows = [[[], make_line(("dim", tr("Chance to fall"))), make_line(("dim", tr("HP at the end")))]]
    for unit in estimate.units:
        risk = make_line(make_bar(unit.down, 10, "bad" if unit.side == "pc" else "good"), f" {unit.down:4.0%}")
        rows.append([make_line((unit.side, unit.name)), risk, make_line(f"{unit.hp:.0f}/{unit.max_hp}")])
    lines += align_columns(rows, gap="  ", indent="  ")
    return lines + _format_assumptions(estimate, width)


def format_review(review: Review, width: int) -> list[Line]:
    heading = tr("Battle {number}: the PCs' win chance after each action", number=review.battle)
    lines = [make_line(("bold", heading)), *_format_graph(review, width)]
    lines.append(make_line(("bold", tr("Turning points") if review.turning_points else tr("No turning point."))))
    for point in review.turning_points:
        lines += [
            truncate_line(make_line(("dim", f"#{point.action} "), point.text), width),
            make_line("    ", ("good" if point.swing > 0 else "bad", format_swing(review, point))),
        ]
    if review.turning_points:
        largest = max(review.turning_points, key=lambda point: abs(point.swing))
        text = tr(
            "To try something else in place of #{action}: whatif NAME #{previous}",
            action=largest.action,
            previous=largest.previous_action,
        )
        lines += wrap_line(make_line(text), width)
    return lines + _format_assumptions(review, width)


def format_swing(review: Review, point: TurningPoint) -> str:
    """Describe a swing in whole percentage points, which add up as they are shown."""
    wins = {each.action: round(each.win * 100) for each in review.curve}
    before, after = wins[point.previous_action], wins[point.action]
    luck = round(point.luck * 100) if point.choice else after - before
    return tr(
        "{before} → {after}: luck {luck}, choice {choice}",
        before=f"{before}%",
        after=f"{after}%",
        luck=_format_points(luck),
        choice=_format_points(after - before - luck),
    )


def _format_points(points: int) -> str:
    return f"{points:+}".replace("-", "−") if points else "0"


def _format_graph(review: Review, width: int) -> list[Line]:
    """Draw the curve as columns. If there are more points than cells, a column shows the last of its points."""
    cell_count = max(10, width - AXIS_WIDTH - 1)
    cell_count = min(cell_count, len(review.curve) * min(4, max(1, cell_count // len(review.curve))))
    indexes = [-(-(cell + 1) * len(review.curve) // cell_count) - 1 for cell in range(cell_count)]
    turning_actions = {point.action for point in review.turning_points}
    marked = {
        next(cell for cell, shown in enumerate(indexes) if shown >= index): point.action
        for index, point in enumerate(review.curve)
        if point.action in turning_actions
    }
    lines = []
    for row in reversed(range(GRAPH_HEIGHT)):
        label = {GRAPH_HEIGHT - 1: "100%", GRAPH_HEIGHT // 2 - 1: "50%", 0: "0%"}.get(row, "")
        line = make_line(("dim", f"{label:>{AXIS_WIDTH - 2}} │"))
        for cell, index in enumerate(indexes):
            eighths = round(review.curve[index].win * GRAPH_HEIGHT * 8) - row * 8
            line.append(("warn" if cell in marked else "pc", EIGHTHS[min(8, max(0, eighths))]))
        lines.append(line)
    axis = "".join("┴" if cell in marked else "─" for cell in range(cell_count))
    labels = ""
    for cell, action in ({0: review.curve[0].action} | marked).items():
        if cell >= len(labels):
            labels = f"{labels:<{cell}}#{action} "
    return [*lines, make_line(("dim", f"{'└':>{AXIS_WIDTH}}{axis}")), make_line(("dim", " " * AXIS_WIDTH + labels))]


def list_assumptions(result: Estimate | Review) -> list[str]:
    texts = []
    if result.non_attackers:
        texts.append(tr("Units with no attack that it can play: {units}.", units=", ".join(result.non_attackers)))
    if result.unmodelled:
        texts.append(tr("Skills that it could not use: {skills}.", skills=", ".join(result.unmodelled)))
    if result.partly_modelled:
        texts.append(tr("Used without their manual text: {skills}.", skills=", ".join(result.partly_modelled)))
    method = trn(
        "From {count} playout with a simple policy: attack, heal and never flee. Real players may do better.",
        "From {count} playouts with a simple policy: attack, heal and never flee. Real players may do better.",
        result.playouts,
    )
    return [*texts, method]


def _format_assumptions(result: Estimate | Review, width: int) -> list[Line]:
    return [row for text in list_assumptions(result) for row in wrap_line(make_line(("dim", text)), width, 2)]
