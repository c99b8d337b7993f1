"""The board: the turn order, both teams and the grid, in the most detailed layout that fits."""

from collections.abc import Iterator

from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.model.sheets import SIDES, Side
from combatlog.model.state import ENDED
from combatlog.presentation.text.board_layout import Team, lay_out_board
from combatlog.presentation.text.formatting import format_what_if_tag
from combatlog.presentation.text.grid import Grid, crop_grid, format_grid
from combatlog.presentation.text.lines import (
    DEFAULT_WIDTH,
    Line,
    Style,
    align_columns,
    make_line,
    measure_width,
    pad_line,
)
from combatlog.presentation.text.units import (
    format_group_notes,
    format_health,
    format_unit_notes,
    group_units,
    merge_group,
    remove_durations,
)
from combatlog.presentation.text.wrapping import measure_max_width, truncate_line
from projections.battle import BattleState, UnitState
from projections.formatting import format_phase, format_setting

SHORT_NAME_WIDTH = 12


def format_board(rules: RuleSet, state: BattleState, grid: Grid, columns: int = DEFAULT_WIDTH) -> list[Line]:
    bench = [make_line(("dim", tr("On the bench: {names}", names=", ".join(state.bench))))] if state.bench else []
    return [format_heading(rules, state), *format_board_body(rules, state, grid, columns), *bench]


def format_heading(rules: RuleSet, state: BattleState) -> Line:
    parts = [format_phase(rules.words, state.round, state.phase, state.side)]
    parts += [format_setting(rules.words, name, value) for name, value in state.field.items()]
    parts += [state.title] if state.title else []
    what_if = make_line("  ", format_what_if_tag(state.branch)) if state.branch != MAIN else []
    return make_line(("bold", " · ".join(parts)), what_if)


def format_board_body(
    rules: RuleSet, state: BattleState, grid: Grid, columns: int, max_rows: int | None = None
) -> list[Line]:
    """Return the board without its heading, in at most `max_rows` rows. If that is None, nothing is omitted."""
    if not state.units:
        return [make_line(("dim", tr("Add a unit: pc Aki 20")))]
    turn_lines = _format_turn(rules, state, columns)
    if max_rows is None:
        return turn_lines + lay_out_board(_build_teams(rules, state, 8, None), format_grid(state, grid), columns)
    max_rows = max(1, max_rows - len(turn_lines))
    if len(group_units(state.units)) <= 2 * max_rows:
        for lines in _generate_layouts(rules, state, grid, columns):
            if len(lines) <= max_rows and measure_max_width(lines) <= columns:
                return turn_lines + lines
    return turn_lines + _format_compact_list(state, columns, max_rows)


def _format_turn(rules: RuleSet, state: BattleState, columns: int) -> list[Line]:
    """Return the queue of units that are still to act, and the active unit's action slots."""
    if state.phase == ENDED or not (state.round or state.active):
        return []
    units = {unit.name: unit for unit in state.units}
    queue = [units[name] for name in state.order if state.side in (None, units[name].side)]
    if state.side and state.slots and not any(state.slots.values()):  # the active unit has spent every slot
        queue = [unit for unit in queue if unit.name != state.active]
    marks = (
        make_line(
            " ", ("good" if is_open else "dim", f"{'○' if is_open else '●'}{rules.words.translate_keyword(slot)}")
        )
        for slot, is_open in state.slots.items()
    )
    slots = make_line(("bold", f"▶ {state.active}"), *marks) if state.active and state.slots else []
    order = _format_queue(list(map(merge_group, group_units(queue))), ", " if state.side else " › ", columns)
    if not slots or measure_width(order) + measure_width(slots) + 3 <= columns:
        return [make_line(pad_line(order, columns - measure_width(slots)), slots) if slots else order]
    return [order, truncate_line(slots, columns)]


def _format_queue(queue: list[UnitState], separator: str, columns: int) -> Line:
    """List as many units by name as fit in `columns`, and the rest by number. Waiting units are in brackets."""
    for name_count in range(min(len(queue), columns // 4), -1, -1):
        labels = [
            ("({})" if unit.waiting else "{}").format(unit.name if index < name_count else unit.number)
            for index, unit in enumerate(queue)
        ]
        if (
            measure_width(order := make_line(("dim", tr("still to act:") + " "), separator.join(labels) or "–"))
            <= columns
        ):
            break
    return truncate_line(order, columns)


def _generate_layouts(rules: RuleSet, state: BattleState, grid: Grid, columns: int) -> Iterator[list[Line]]:
    """Yield layouts that drop, in order: long bars and names, titles, empty squares, durations, bars, notes, grid."""
    full_grid, cropped_grid = format_grid(state, grid), format_grid(state, crop_grid(state, grid), 1)
    narrow_teams = _build_teams(rules, state, 4, SHORT_NAME_WIDTH)
    wide_layout = lay_out_board(_build_teams(rules, state, 8, 2 * SHORT_NAME_WIDTH), full_grid, columns)
    if len(wide_layout) <= len(narrow_layout := lay_out_board(narrow_teams, full_grid, columns)) + 1:
        yield wide_layout
    yield narrow_layout
    for grid_lines in (format_grid(state, grid, 1), cropped_grid):
        yield lay_out_board([team[1:] for team in narrow_teams], grid_lines, columns)
    state = replace(state, units=list(map(remove_durations, state.units)))
    for bar_width in (4, 0):
        teams = [team[1:] for team in _build_teams(rules, state, bar_width, SHORT_NAME_WIDTH)]
        yield lay_out_board(teams, cropped_grid, columns)
    yield lay_out_board([[*team for team in teams]], cropped_grid, columns, truncate=True)  # stacked, for longer notes
    for grid_lines, truncate in ((cropped_grid, True), ([], False), ([], True)):
        yield lay_out_board(teams, grid_lines, columns, truncate=truncate)


def _build_teams(rules: RuleSet, state: BattleState, bar_width: int, name_width: int | None) -> list[Team]:
    return [team for side in SIDES if (team := _build_team(rules, state, side, bar_width, name_width))]


def _build_team(rules: RuleSet, state: BattleState, side: Side, bar_width: int, name_width: int | None) -> Team:
    groups = group_units([unit for unit in state.units if unit.side == side])
    if rules.rows:
        groups.sort(key=lambda group: rules.rows.index(group[0].position or rules.rows[0]))
    rows, notes, previous_position = [], [], None
    for group in groups:
        unit = merge_group(group)
        position = "" if rules.rows and unit.position == previous_position else unit.position or ""
        previous_position = unit.position
        group_state = replace(state, active=unit.name) if state.active in [item.name for item in group] else state
        rows.append(
            [
                truncate_line([("dim", rules.words.translate_keyword(position))], SHORT_NAME_WIDTH),
                _format_number(group_state, unit),
                _format_name(group_state, unit, name_width),
                *format_health(unit, bar_width),
            ]
        )
        # In a limited layout, the tick beside the number replaces the note.
        unit = replace(unit, acted=False) if name_width else unit
        notes.append(format_group_notes(rules, group) if group[1:] else format_unit_notes(rules, unit))
    title = make_line((side, tr("ALLIES") if side == "pc" else tr("FOES")))
    return [(title, []), *zip(align_columns(rows), notes, strict=True)] if groups else []


def _format_number(state: BattleState, unit: UnitState) -> Line:
    acted = unit.acted and unit.condition == "able" and state.phase != ENDED
    mark = "▶" if unit.name == state.active else "✓" if acted else ""
    return make_line((unit.side, f"{mark}{unit.number}".rjust(3)))


def _format_name(state: BattleState, unit: UnitState, width: int | None) -> Line:
    """Truncate a name wider than `width` in the middle, since its suffix distinguishes copies."""
    style: Style = "bold" if unit.name == state.active else "" if unit.condition == "able" else "dim"
    name, suffix = make_line((style, unit.name)), make_line((style, unit.name[-2:]))
    return (
        name
        if width is None or measure_width(name) <= width
        else make_line(truncate_line(name, width - measure_width(suffix)), suffix)
    )


def _format_compact_list(state: BattleState, columns: int, max_rows: int) -> list[Line]:
    """List only numbers, names and HP, with able units first."""
    cells_per_row = max(1, columns // 20)
    units = sorted(state.units, key=lambda unit: unit.condition != "able")
    visible_units = units if len(units) <= cells_per_row * max_rows else units[: cells_per_row * (max_rows - 1)]
    cells = [
        make_line(_format_number(state, unit), " ", _format_name(state, unit, 8), " ", format_health(unit, 0)[1])
        for unit in visible_units
    ]
    lines = [
        make_line(
            *(
                pad_line(truncate_line(cell, columns // cells_per_row), columns // cells_per_row)
                for cell in cells[index : index + cells_per_row]
            )
        )
        for index in range(0, len(cells), cells_per_row)
    ]
    if omitted_count := len(units) - len(visible_units):
        lines.append(make_line(("dim", tr("and {count} more: `state` shows them all", count=omitted_count))))
    return lines
