"""Renders the one-line preview of a line or request that has not been submitted."""

import re
from itertools import islice

from combatlog.application.handlers import Result
from combatlog.application.line_reader import create_context
from combatlog.application.session import Session
from combatlog.application.usage import FILE_VERBS, get_usage
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import MissingRoll, Refused
from combatlog.history.branch_view import BranchView
from combatlog.history.results import ActionRecorded, CorrectionReport, HeadMoved
from combatlog.history.state_diff import diff_states
from combatlog.i18n import tr
from combatlog.model.actions import Action
from combatlog.model.commands import Command
from combatlog.model.events import Contested
from combatlog.model.state import Battle
from combatlog.parser import requests as r
from combatlog.parser.lines import ActionSpan, parse_line
from combatlog.parser.scanner import is_blank
from combatlog.presentation.text.formatting import format_changes
from combatlog.presentation.text.lines import Line, make_line, render_lines
from combatlog.words import normalize_name
from projections.narration import Narrator
from projections.step_history import format_step

MAX_PREVIEW_DEPTH = 100  # actions; an older correction is computed at Enter, and not at every keystroke


def render_preview(session: Session, source: str | r.Request) -> Line:
    """The preview never reveals the result of dice that have yet to be rolled."""
    view = session.view
    try:
        if isinstance(source, str):
            if is_blank(source):
                return []
            if verb := _find_deferred_verb(view, source):
                return make_line(("dim", tr(get_usage(verb).summary)))
        request = session.parse_line(source) if isinstance(source, str) else source
        outcome = session.preview_request(request)
    except MissingRoll:  # a message about missing damage would reveal a hit
        return _render_intent(view, request)
    except Refused as error:
        return make_line(("dim", str(error)))
    if isinstance(outcome, r.Query) or (isinstance(outcome, ActionRecorded | CorrectionReport) and outcome.fresh_dice):
        return _render_intent(view, request)
    return _render_outcome(view, outcome)


def _find_deferred_verb(view: BranchView, line: str) -> str:
    """Return the verb of a line that is not previewed, because it would read a file or much of a long log."""
    request = parse_line(create_context(view), line)
    if isinstance(request, r.Query):
        return request.name
    keywords = (*FILE_VERBS, *view.rules.reactions)
    verbs = {view.rules.words.find_keyword(word, keywords) for word in re.split(r"[\s\ufeff;；]", line)}
    if file_verbs := verbs.intersection(FILE_VERBS):
        return min(filter(None, file_verbs))
    match request:
        case ActionSpan("record" | "accept"):
            numbers = map(int, re.findall("#([0-9]{1,10})", normalize_name(line)))
            return "" if all(_is_recent(view, number) for number in numbers) else min(filter(None, verbs), default="")
        case r.Undo(count) | r.Redo(count) if count <= MAX_PREVIEW_DEPTH:
            return ""
        case r.Reorder(number, after) if _is_recent(view, number) and _is_recent(view, after):
            return ""
        case ActionSpan(_, number) | r.Drop(number) if _is_recent(view, number):
            return ""
    return request.verb


def _is_recent(view: BranchView, number: int) -> bool:
    latest = [action.number for _, action in islice(view.tree.iter_ancestors(view.head), MAX_PREVIEW_DEPTH)]
    return number in latest or len(latest) < MAX_PREVIEW_DEPTH


def _render_outcome(view: BranchView, outcome: Result) -> Line:
    rules = view.rules
    if isinstance(outcome, ActionRecorded):
        sentences = _summarize_action(rules, outcome.before, outcome.action)
    elif isinstance(outcome, CorrectionReport) and outcome.shown:
        sentences = _summarize_action(rules, outcome.before, outcome.shown)
    elif isinstance(outcome, CorrectionReport):
        return make_line(
            "→", *format_changes(rules, outcome.changes)[:4] or [make_line(" ", tr("The battle stands as it did."))]
        )
    elif isinstance(outcome, HeadMoved):
        return make_line(
            "→ ", f"{rules.words.translate_keyword(outcome.verb)}: ", "; ".join(map(format_step, outcome.steps))
        )
    else:
        return []
    breaches = [finding.text for finding in outcome.findings if finding.verdict == "breach"]
    warning = f"{rules.words.translate_keyword('breach')}: {breaches[0]} " if breaches else ""
    return make_line("→ ", ("bad", warning), "; ".join(sentences))


def _summarize_action(rules: RuleSet, before: Battle, action: Action) -> list[str]:
    """The narration of a skill with several targets would be clipped, so it is reduced to their HP changes."""
    narrator = Narrator(rules, before)
    sentences = narrator.narrate_action(action)
    if len(sentences) <= 3 or sum(type(event) is Contested for event in action.events) < 2:
        return sentences
    changes = [change for change in diff_states(before, narrator.battle) if change.what in ("hp", "condition")]
    return [sentences[0], *(render_lines([each]).strip() for each in format_changes(rules, changes))]


def _render_intent(view: BranchView, request: r.Request) -> Line:
    """Render the actor, skill and targets of each command, with no outcome."""
    commands = request.commands if isinstance(request, r.RecordAction) else ()
    intent = "; ".join(filter(None, (_format_intent(view, command) for command in commands)))
    return make_line("→ ", intent and f"{intent} ", ("dim", tr("(dice to come)")))


def _format_intent(view: BranchView, command: Command) -> str:
    names = {unit.id: unit.name for unit in view.battle.units.values()}
    verb = getattr(command, "verb", "") or getattr(command, "does", "")
    targets = getattr(command, "targets", ()) or (getattr(command, "target", ""),)
    words = (
        names.get(getattr(command, "unit", ""), ""),
        getattr(command, "skill", "") or view.rules.words.translate_keyword(verb, "verb"),
        ", ".join(names.get(target, target) for target in targets),
    )
    return " › ".join(filter(None, words))
