"""The account of a campaign as Markdown. Users' text never starts a line, where more characters would be markup."""

from collections.abc import Iterable, Iterator

from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import tr
from combatlog.presentation.summaries import (
    format_battle_result,
    format_battle_title,
    format_moment,
    format_session_title,
)
from combatlog.presentation.text.markdown import escape_markdown, format_list_item
from projections.battle_summary import BattleSummary
from projections.transcript import Chapter, Transcript


def format_transcript(rules: RuleSet, transcript: Transcript) -> Iterator[str]:
    yield f"# {tr('Combat log')} ({escape_markdown(rules.name)})\n"
    if not transcript.chapters:
        yield f"\n{tr('There are no actions to show.')}\n"
    if len(transcript.summaries) > 1:
        yield f"\n## {tr('Summary')}\n"
        rows = map(_build_overview_row, transcript.summaries.values())
        yield from _format_table((tr("Battle"), tr("Result"), tr("PCs who fell")), rows)
    prefix, session, battle = "P" if transcript.for_players else "#", 0, 0
    for chapter in transcript.chapters:
        if chapter.session != session:
            session = chapter.session
            yield f"\n# {escape_markdown(format_session_title(session, chapter.session_title))}\n"
        if chapter.battle != battle:
            battle = chapter.battle
            yield from _format_summary(rules, transcript.summaries[battle], prefix)
        yield "".join(_format_entries(chapter, transcript.remarks, prefix))


def _build_overview_row(summary: BattleSummary) -> tuple[str, ...]:
    return format_battle_title(summary), format_battle_result(summary), ", ".join(summary.fallen_pcs) or "–"


def _format_summary(rules: RuleSet, summary: BattleSummary, prefix: str) -> Iterator[str]:
    translate = rules.words.translate_keyword
    yield f"\n## {escape_markdown(format_battle_title(summary))}\n\n**{format_battle_result(summary)}**\n"
    if summary.moments:
        yield "\n" + "".join(format_list_item(format_moment(moment, prefix)) for moment in summary.moments)
    if summary.units:
        sides = {"pc": "PC", "foe": translate("foe")}
        rows = ((unit.name, sides[unit.side], unit.hp, translate(unit.condition)) for unit in summary.units)
        yield from _format_table((tr("Unit"), tr("Side"), translate("hp"), tr("Condition")), rows)


def _format_entries(chapter: Chapter, remarks: dict[int, list[str]], prefix: str) -> Iterator[str]:
    round, entries = None, chapter.entries
    for index, entry in enumerate(entries, 1):
        is_last_part = index == len(entries) or entries[index].action != entry.action
        entry_remarks = remarks.get(entry.action, ()) if is_last_part else ()
        if not entry.story and not entry_remarks:
            continue
        if entry.round != round:
            heading = tr("Round {round}", round=entry.round) if entry.round else round and tr("After the battle")
            round = entry.round
            yield f"\n### {heading}\n\n" if heading else "\n"
        yield f"- **{prefix}{entry.action}** {escape_markdown('; '.join(entry.story))}\n"
        for remark in entry_remarks:
            yield f"  - {escape_markdown(remark)}\n"


def _format_table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    yield f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|\n"
    yield "".join(f"| {' | '.join(map(escape_markdown, row))} |\n" for row in rows)
