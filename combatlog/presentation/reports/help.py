"""The `help` report."""

from combatlog.application.queries.help import HelpOverview, VerbHelp
from combatlog.application.usage import get_gm_verbs, get_keywords, get_unit_verbs
from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import tr
from combatlog.parser.requests import HISTORY_VERBS, QUERIES
from combatlog.presentation.text.lines import Line, make_line, measure_width, pad_line
from combatlog.presentation.text.wrapping import format_table

SUMMARY_COLUMN = 28


def format_help(rules: RuleSet, data: HelpOverview | VerbHelp, width: int) -> list[Line]:
    return _format_verb(rules, data) if isinstance(data, VerbHelp) else _format_overview(rules, data.now, width)


def _format_overview(rules: RuleSet, entries: list[VerbHelp], width: int) -> list[Line]:
    translate = rules.words.translate_line
    groups = {
        tr("Shorthand:"): " · ".join(f"{item.shorthand} {translate(item.verb)}" for item in entries if item.shorthand),
        tr("A unit:"): translate(" ".join(get_unit_verbs(rules))),
        tr("The GM:"): translate(" ".join(get_gm_verbs(rules))),
        tr("The past:"): translate(" ".join(HISTORY_VERBS)),
        tr("Questions:"): translate(" ".join(QUERIES)),
    }
    return [
        make_line(("dim", tr("A unit goes by its name or number. `help attack` explains one verb."))),
        *(*_format_example(entry) for entry in entries),
        *format_table([[[("dim", title)], [("", text)]] for title, text in groups.items() if text], width),
    ]


def _format_example(entry: VerbHelp) -> list[Line]:
    """Put an example that is wider than its column on a separate row, so that the summaries stay aligned."""
    example = make_line(("bold", entry.example))
    if measure_width(example) + 2 <= SUMMARY_COLUMN:
        return [make_line(pad_line(example, SUMMARY_COLUMN), entry.summary)]
    return [example, make_line(" " * SUMMARY_COLUMN, entry.summary)]


def _format_verb(rules: RuleSet, entry: VerbHelp) -> list[Line]:
    names = " · ".join("/".join(spellings) for spellings in entry.spellings.values() if spellings)
    lines = [make_line(("bold", names), "  ", entry.summary)]
    lines += [make_line("  ", text) for text in (entry.example, entry.shorthand) if text]
    if entry.takes:
        lines.append(make_line(("dim", tr("It takes:")), " ", " ".join(entry.takes)))
    if "hit=" in get_keywords(rules, entry.verb):
        lines.append([("dim", tr("A roll is a total (12, 12:crit), real dice ([3,4]), or ours to roll (2d6+5)."))])
    return lines
