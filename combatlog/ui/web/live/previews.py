"""What the GM is shown before a request is confirmed. It never reveals dice that have yet to be rolled."""

from contextlib import suppress

from msgspec import Struct

from combatlog.application.session import Session
from combatlog.engine.legal_checks import find_violations
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import MissingRoll, Refused
from combatlog.history.results import ActionRecorded, CorrectionReport, HeadMoved
from combatlog.i18n import tr
from combatlog.model.commands import Command, React
from combatlog.model.state import Battle
from combatlog.parser.requests import Request
from combatlog.presentation.text.corrections import format_confirmation
from combatlog.presentation.text.lines import Line, make_line
from combatlog.ui.web.widgets import Flag, build_finding_flag
from projections.narration import Narrator
from projections.odds import compute_odds


class Preview(Struct, omit_defaults=True):
    line: str = ""
    lines: list[Line] = []
    flags: list[Flag] = []
    error: str = ""
    has_odds: bool = False  # the outcome depends on dice, so the page asks for its odds


def build_preview(session: Session, request: Request) -> Preview:
    preview, view = Preview(), session.view
    try:
        preview.line = session.format_request(request)
        outcome = session.preview_request(request)
    except MissingRoll:  # a message about missing damage would reveal a hit
        return Preview(preview.line, [make_line(("dim", tr("(dice to come)")))], has_odds=True)
    except Refused as refusal:
        return Preview(preview.line, error=str(refusal))
    preview.has_odds = isinstance(outcome, ActionRecorded | CorrectionReport) and outcome.fresh_dice
    if isinstance(outcome, CorrectionReport | HeadMoved):
        preview.lines = format_confirmation(view, outcome)
    elif isinstance(outcome, ActionRecorded):
        sentences = [] if outcome.fresh_dice else Narrator(view.rules, outcome.before).narrate_action(outcome.action)
        preview.lines = [make_line(sentence) for sentence in sentences]
    return preview


def list_violation_flags(rules: RuleSet, battle: Battle, command: Command) -> list[Flag]:
    with suppress(Refused):
        findings = [] if isinstance(command, React) else find_violations(rules, battle, command)
        return [build_finding_flag(rules, each.render(rules)) for each in findings]
    return []


def format_odds(rules: RuleSet, battle: Battle, command: Command) -> list[str]:
    """Return a sentence for each target, or none if a sheet cannot supply a roll."""
    try:
        odds = compute_odds(rules, battle, (command,))
    except Refused:
        return []
    return [
        f"{each.name}: "
        + tr(
            "hit {hit}, down {down}, {mean} damage on average",
            hit=_format_share(each.hit),
            down=_format_share(each.down),
            mean=f"{each.mean:.1f}",
        )
        for each in odds.targets
        if each.mean or 0 < each.hit < 1
    ]


def _format_share(share: float) -> str:
    """Only an impossible outcome is 0%, and only a certain one is 100%."""
    return "<1%" if 1e-12 < share < 0.01 else ">99%" if 0.99 < share < 1 - 1e-12 else f"{share:.0%}"
