"""The statistics as tables, curves and lists of falls. The terminal and the page draw these, and compute nothing."""

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from combatlog.i18n import tr
from combatlog.model.sheets import Side
from combatlog.words import Vocabulary
from projections.stats.report import BattleStats, Curve, Fall, Figure, Luck, Stats, UnitStats, Wound

type Cell = tuple[str, float | None]  # the text, and the filled share of its bar

TEXT = "text"  # tone of a column that holds no figure
MINOR = "minor"  # tone of a column that a narrow page may omit


class Row(Struct, array_like=True, gc=False):
    name: str
    side: Side | None
    cells: list[Cell]


class Table(Struct, tag="bars"):
    title: str
    heads: list[str]
    tones: list[str]
    rows: list[Row]
    note: str = ""


class Series(Struct, array_like=True, gc=False):
    name: str
    side: Side | None
    top: int
    points: list[tuple[int, int]]  # step, value
    summary: str


class CurveChart(Struct, tag="curves"):
    title: str
    first: int  # step
    last: int
    rows: list[Series]


class FallRow(Struct, array_like=True, gc=False):
    name: str
    side: Side | None
    step: int
    when: str
    wounds: list[str]


class FallList(Struct, tag="falls"):
    title: str
    rows: list[FallRow]


type Chart = Table | CurveChart | FallList


class StatsSection(Struct):
    title: str
    battle: int  # 0 for the totals
    rounds: int
    charts: list[Chart]  # none is empty


def build_sections(words: Vocabulary, report: Stats) -> list[StatsSection]:
    """Return a section for each battle, and a last one with the totals if there are several."""
    templates, sections = _build_table_templates(words, report.players), []
    prefix = "P" if report.players else "#"
    for battle in report.battles:
        charts = [*_build_tables(words, templates, battle.units), *_build_curve_charts(words, battle)]
        if battle.falls:
            charts.append(
                FallList(tr("What downed each unit"), [_build_fall(words, fall, prefix) for fall in battle.falls])
            )
        sections.append(StatsSection(_format_title(battle), battle.battle, battle.rounds, charts))
    if len(sections) > 1:
        campaign, has_foes = report.campaign, any(unit.side == "foe" for each in report.battles for unit in each.units)
        charts = _build_tables(words, templates, campaign.units + [campaign.foes] * has_foes)
        sections.append(StatsSection(tr("Total") if report.filtered else tr("Campaign"), 0, campaign.rounds, charts))
    return sections


def _format_title(battle: BattleStats) -> str:
    title = tr("Battle {number}", number=battle.battle) + (battle.title and f": {battle.title}")
    return (
        f"{battle.session_title or tr('Session {number}', number=battle.session)} · {title}"
        if battle.session
        else title
    )


def _build_table_templates(words: Vocabulary, players: bool) -> list[Table]:
    damage_heads = [tr("dealt"), tr("taken"), tr("prevented"), tr("healed"), tr("regained")]
    damage_note = tr("Damage to foes is counted as thrown, before their defences.") if players else ""
    luck_heads = [
        words.translate_keyword("dice"),
        tr("pips"),
        tr("expected"),
        tr("beats"),
        words.translate_keyword("crit"),
        words.translate_keyword("fumble"),
    ]
    luck_note = tr(
        "“{beats}” is the share of fair throws that come out worse. Typed totals are not counted.", beats=tr("beats")
    )
    return [
        Table(tr("Damage"), damage_heads, ["warn", "bad", "pc", "good", MINOR], [], damage_note),
        Table(tr("Attacks"), [tr("hits"), tr("evaded"), tr("felled"), tr("fell")], ["warn", "pc", MINOR, MINOR], []),
        Table(tr("Luck"), luck_heads, [MINOR, "", "", "luck", MINOR, MINOR], [], luck_note),
        Table(
            tr("Time under a status"),
            [words.translate_keyword("status"), tr("rounds"), tr("actions")],
            [TEXT, "warn", ""],
            [],
        ),
    ]


def _build_tables(words: Vocabulary, templates: list[Table], units: Sequence[UnitStats]) -> list[Chart]:
    amounts = [(u, (u.dealt, u.taken, u.prevented, u.healed, u.regained)) for u in units if u.side]
    largest = max(filter(None, [*figures for _, figures in amounts]), default=0)
    damage = [Row(u.name, u.side, [_format_amount(each, largest) for each in row]) for u, row in amounts if largest]
    attacks = [Row(u.name, u.side, _format_attacks(u)) for u in units if u.attacks or u.attacked or u.felled or u.fell]
    luck = [
        Row(unit.name, unit.side, _format_luck(unit.luck))
        for unit in units
        if unit.luck and (unit.luck.dice or unit.luck.criticals or unit.luck.fumbles)
    ]
    times = [(unit, time) for unit in units for time in unit.statuses]
    longest = max([time.rounds for _, time in times], default=0)
    statuses = [
        Row(
            u.name,
            u.side,
            [(words.translate_keyword(t.name), None), _format_amount(t.rounds, longest), (str(t.actions), None)],
        )
        for u, t in times
    ]
    return [
        Table(template.title, template.heads, template.tones, rows, template.note)
        for template, rows in zip(templates, (damage, attacks, luck, statuses), strict=True)
        if rows
    ]


@lru_cache(maxsize=4096)
def _format_amount(figure: Figure, largest: int) -> Cell:
    return ("?", None) if figure is None else (str(figure), figure * 1000 // (largest or 1) / 1000)


def _format_attacks(unit: UnitStats) -> list[Cell]:
    rates = _format_rate(unit.hits, unit.attacks), _format_rate(unit.evaded, unit.attacked)
    return [*rates, (str(unit.felled), None), (str(unit.fell), None)]


@lru_cache(maxsize=1024)
def _format_rate(count: int, total: int) -> Cell:
    return (f"{count}/{total} {count / total:4.0%}", count * 1000 // total / 1000) if total else ("–", None)


def clamp_percentile(percentile: float) -> float:
    """Keep luck from being shown as 0% or 100%."""
    return min(0.99, max(0.01, percentile))


def _format_luck(luck: Luck) -> list[Cell]:
    share = None if luck.percentile is None else clamp_percentile(luck.percentile)
    return [
        *((str(luck.dice), None), (str(luck.pips), None), (f"{luck.expected:.1f}", None)),
        ("–" if share is None else f"{share:.0%}", share),
        *((str(luck.criticals), None), (str(luck.fumbles), None)),
    ]


def _build_curve_charts(words: Vocabulary, battle: BattleStats) -> list[Chart]:
    by_pool: dict[str, list[tuple[UnitStats, Curve]]] = {"hp": []}
    for unit in battle.units:
        for curve in unit.curves:
            by_pool.setdefault(curve.pool, []).append((unit, curve))
    charts: list[Chart] = []
    for pool, curves in by_pool.items():
        if any(pool == "hp" or len(curve.points) > 1 for _, curve in curves):
            peaks = [max([point.value for point in curve.points]) for _, curve in curves]
            # Curves with no maximum share one scale, so that they can be compared.
            rows = [_build_series(*each, peak, max(peaks)) for each, peak in zip(curves, peaks, strict=True)]
            charts.append(
                CurveChart(tr("{pool} over time", pool=words.translate_keyword(pool)), battle.first, battle.last, rows)
            )
    return charts


def _build_series(unit: UnitStats, curve: Curve, peak: int, default_top: int) -> Series:
    first, last = curve.points[0].value, curve.points[-1].value
    summary = f"{first} → {peak} → {last}" if first < peak > last else f"{first} → {last}"
    top, points = max(1, curve.maximum or default_top, peak), [(point.step, point.value) for point in curve.points]
    return Series(unit.name, unit.side, top, points, summary if curve.scale == "exact" else tr("by band"))


def _build_fall(words: Vocabulary, fall: Fall, prefix: str) -> FallRow:
    when = f"{prefix}{fall.action}" + (f" · {tr('Round {round}', round=fall.round)}" if fall.round else "")
    unlisted = [tr("{count} earlier", count=fall.earlier)] if fall.earlier else []
    return FallRow(
        fall.name, fall.side, fall.step, when, unlisted + [prefix + _format_wound(words, w) for w in fall.wounds]
    )


def _format_wound(words: Vocabulary, wound: Wound) -> str:
    source, cause = wound.source and f" {wound.source}", wound.cause and f" ({words.translate_keyword(wound.cause)})"
    return f"{wound.action}{source}{cause}{'' if wound.amount is None else f' −{wound.amount}'}"
