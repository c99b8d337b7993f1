"""The `recap` report, shortened until it fits one chat message."""

from collections.abc import Iterator

from combatlog.i18n import tr
from combatlog.presentation.stats_tables import clamp_percentile
from combatlog.presentation.summaries import (
    format_battle_result,
    format_battle_title,
    format_moment,
    format_session_title,
)
from combatlog.presentation.text.chat_messages import MAX_MESSAGE_LENGTH
from combatlog.presentation.text.formatting import format_dispute_status, limit_lines
from combatlog.presentation.text.lines import Line, make_line, render_lines
from combatlog.presentation.text.wrapping import truncate_line
from projections.recap import Recap

# Each is the maximum count of battles, of moments in a battle, and of rulings. The last always fits.
DETAIL_LEVELS = ((12, 8, 8), (12, 3, 5), (12, 1, 3), (20, 0, 3), (10, 0, 2), (3, 0, 1))
MAX_LINE_WIDTH = 140


def format_recap(recap: Recap) -> list[Line]:
    for limits in DETAIL_LEVELS:
        lines = [truncate_line(line, MAX_LINE_WIDTH) for line in _generate_lines(recap, *limits)]
        if len(render_lines(lines)) <= MAX_MESSAGE_LENGTH:
            break
    return lines


def _generate_lines(recap: Recap, max_battles: int, max_moments: int, max_rulings: int) -> Iterator[Line]:
    yield make_line(("bold", format_session_title(recap.session, recap.title) if recap.session else tr("Recap")))
    if not recap.battles:
        yield make_line(tr("No battle has been fought yet."))
    if earlier := recap.battles[:-max_battles]:
        won_count = sum(summary.result == "won" for summary in earlier)
        yield make_line(tr("Earlier battles: {count}, of which the PCs won {won}", count=len(earlier), won=won_count))
    for summary in recap.battles[-max_battles:]:
        yield make_line(("bold", format_battle_title(summary)), " — ", format_battle_result(summary))
        if max_moments:
            yield from limit_lines([make_line("  ", format_moment(item, "P")) for item in summary.moments], max_moments)
    for label, luck in ((tr("Best luck"), recap.best_luck), (tr("Worst luck"), recap.worst_luck)):
        if luck:
            percentile = f"{clamp_percentile(luck.percentile):.0%}"
            detail = tr("{dice} dice, luckier than {percentile} of such rolls", dice=luck.dice, percentile=percentile)
            yield make_line(("bold", label), f": {luck.name} ({detail})")
    if recap.rulings:
        yield make_line(("bold", tr("Rulings")))
        rows = [
            make_line(
                f"  P{ruling.action} {format_dispute_status(ruling.status)}", ruling.story and f": {ruling.story}"
            )
            for ruling in recap.rulings
        ]
        yield from limit_lines(rows, max_rulings)
