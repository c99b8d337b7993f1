"""Phrases for a battle's summary, shared by the Markdown account and the recap."""

from combatlog.i18n import tr, trn
from projections.battle_summary import BattleSummary, KeyMoment


def format_session_title(number: int, title: str) -> str:
    return ": ".join(filter(None, (tr("Session {number}", number=number), title)))


def format_battle_title(summary: BattleSummary) -> str:
    return ": ".join(filter(None, (tr("Battle {number}", number=summary.battle), summary.title)))


def format_battle_result(summary: BattleSummary) -> str:
    result = {
        "not-started": tr("Not started"),
        "in-progress": tr("Still in progress"),
        "won": tr("The PCs won"),
        "lost": tr("The PCs lost"),
        "ended": tr("Ended with no side defeated"),
    }[summary.result]
    if not summary.rounds:
        return result
    return trn("{result} ({count} round)", "{result} ({count} rounds)", summary.rounds, result=result)


def format_moment(moment: KeyMoment, number_prefix: str) -> str:
    action = f"{number_prefix}{moment.action}"
    if not moment.round:
        return f"{moment.text} ({action})"
    return tr("{text} (round {round}, {action})", text=moment.text, round=moment.round, action=action)
