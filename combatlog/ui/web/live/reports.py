"""Lays out the result of a query as a Report. The wording comes from the presentation layer."""

from collections.abc import Iterable, Iterator

from combatlog.application.queries import run_query
from combatlog.application.queries.help import HelpOverview, query_help
from combatlog.application.usage import FILE_VERBS
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.parser.requests import Query, SettleDispute
from combatlog.presentation.reports import format_report
from combatlog.presentation.text.formatting import format_dispute_status
from combatlog.presentation.text.lines import Line, get_plain_text, make_line, render_lines
from combatlog.ui.web.branch_report import build_branch_report, build_diff_report, build_what_if_diff
from combatlog.ui.web.widgets import Button, Entry, Report, Section
from projections.disputes import DisputeState
from projections.evidence import Evidence

MAX_ENTRIES = 300  # of one section; the latest are kept
OUTLINED_QUERIES = ("audit", "why", "sheet", "rules", "recap", "history", "log")


def build_report(view: BranchView, query: Query) -> Report:
    title = view.rules.words.translate_keyword(query.name, "verb").capitalize()
    if query.name == "branches":
        return build_branch_report(view, is_live=True)
    if query.name == "compare" and query.arguments:
        return build_what_if_diff(view, query.arguments[0], is_live=True)
    data = run_query(view, query)
    if query.name == "diff":
        return build_diff_report(view, data)
    if isinstance(data, Evidence):
        return build_evidence_report(view, data)
    if isinstance(data, HelpOverview):
        return Report(title, _build_help_sections(view, data))
    lines = format_report(view.rules, query.name, data)
    if query.name not in OUTLINED_QUERIES:
        return Report(title, [Section("", monospaced=lines)])
    sections = convert_outline(lines)
    if query.name == "audit":
        disputes = [_build_dispute_entry(dispute) for dispute in reversed(data.disputes)]
        others = [section for section in sections if section.title != tr("Disputes")]
        sections = [Section(tr("Disputes"), disputes, "" if disputes else tr("None found.")), *others]
    if query.name == "recap":
        sections[-1].copyable = _list_chat_messages(lines)
    return Report(title, sections)


def convert_outline(lines: Iterable[Line]) -> list[Section]:
    """A line that is not indented and starts in bold is the title of the lines after it."""
    sections: list[Section] = []
    for line in lines:
        spans = [span for span in line if span[1]]
        if spans and spans[0][0] in ("bold", "pc", "foe") and not spans[0][1].startswith(" "):
            sections.append(Section(get_plain_text(spans)))
        elif spans:
            sections = sections or [Section("")]
            sections[-1].entries.append(Entry(spans))
    for section in sections:
        if len(section.entries) > MAX_ENTRIES:
            section.note = tr("{count} earlier", count=len(section.entries) - MAX_ENTRIES)
            del section.entries[:-MAX_ENTRIES]
    return sections


def build_evidence_report(view: BranchView, evidence: Evidence) -> Report:
    lines = format_report(view.rules, "evidence", evidence)
    report = Report(tr("Evidence"), convert_outline(lines))
    if not evidence.for_gm:
        report.sections[0].copyable = _list_chat_messages(lines)
    return report


def _list_chat_messages(lines: list[Line]) -> list[str]:
    return render_lines(lines).split("\n\n")


def _build_dispute_entry(dispute: DisputeState) -> Entry:
    number, is_open = str(dispute.dispute), dispute.status == "open"
    status: Line = [("warn" if is_open else "bold", format_dispute_status(dispute.status))]
    texts = " → ".join(filter(None, (dispute.text, dispute.ruling)))
    buttons = [
        Button(tr("Evidence"), query=("evidence", number, "gm")),
        Button(tr("Evidence for players"), query=("evidence", number)),
        *(_iter_ruling_buttons(dispute.dispute) if is_open else ()),
    ]
    return Entry(make_line(f"{number}. #{dispute.action} ", status, texts and f": {texts}"), buttons)


def _iter_ruling_buttons(number: int) -> Iterator[Button]:
    prompt = tr("The reason (optional)")
    yield Button(tr("Uphold the claim…"), SettleDispute(number, "upheld"), prompt, "ruling")
    yield Button(tr("Reject the claim…"), SettleDispute(number, "rejected"), prompt, "ruling")
    yield Button(tr("Withdraw"), SettleDispute(number, "withdrawn"))


def _build_help_sections(view: BranchView, overview: HelpOverview) -> list[Section]:
    def build_table(verbs: Iterable[str]) -> list[list[str]]:
        usages = [query_help(view, (verb,)) for verb in verbs if verb not in FILE_VERBS]  # a page reads no path
        rows = [
            [usage.example, usage.summary, "" if usage.verb == "amend" else usage.shorthand]  # `#9=` needs the prompt
            for usage in usages
            if not isinstance(usage, HelpOverview)
        ]
        return [[tr("Example"), "", tr("Shorthand")], *rows]

    current = [usage.verb for usage in overview.now]
    note = tr("Everything can be done by clicking. Each click shows the line that it means.")
    return [
        Section(tr("Useful now"), note=note, table=build_table(current)),
        Section(tr("Other lines"), table=build_table(verb for verb in overview.verbs if verb not in current)),
    ]


def parse_query(words: tuple[str, ...]) -> Query:
    if not words:
        raise Refused(tr("The request is not valid: {cause}", cause="query"))
    return Query(words[0], words[1:])
