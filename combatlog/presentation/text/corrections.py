"""The consequences of a correction or of `keep`, before it is confirmed and after it is saved."""

from collections.abc import Iterator

from msgspec.structs import astuple

from combatlog.application.handlers import Result
from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.history.results import CorrectionReport, HeadMoved
from combatlog.i18n import N_, tr, trn
from combatlog.model.actions import Action
from combatlog.parser.quoting import quote_separators
from combatlog.parser.requests import KeepBranch, Query, Request
from combatlog.presentation.text.actions import ResultNarrator, format_story
from combatlog.presentation.text.formatting import MAX_LISTED, format_changes, format_finding, limit_lines
from combatlog.presentation.text.lines import Line, make_line
from projections.formatting import format_action, format_key
from projections.room_sync import find_room_fixes, format_room_fix
from projections.step_history import format_step

TITLES = frozendict(
    amend=N_("Amended #{number}."),
    drop=N_("Dropped #{number}."),
    insert=N_("Inserted #{number}."),
    reorder=N_("Moved #{number}."),
    react=N_("Reaction #{number}."),
    waive=N_("Waived #{number}."),
)


def format_correction(view: BranchView, report: CorrectionReport) -> list[Line]:
    return [make_line(("bold", tr(TITLES[report.verb], number=report.subject))), *_format_consequences(view, report)]


def format_head_move(rules: RuleSet, outcome: HeadMoved) -> list[Line]:
    verb = {"undo": tr("Undid"), "redo": tr("Redid"), "keep": tr("main now has this line of play:")}[outcome.verb]
    steps = limit_lines([make_line(("bold", verb), " ", format_step(step)) for step in outcome.steps])
    return steps + _format_head_changes(rules, outcome)


def get_confirmation_question(request: Request) -> str:
    return tr("Keep this what-if?") if isinstance(request, KeepBranch) else tr("Make this correction?")


def format_confirmation(view: BranchView, outcome: Result | Query) -> list[Line]:
    """Describe an unsaved `outcome`. New dice are not shown, since a preview could be used to choose them."""
    if isinstance(outcome, HeadMoved):
        return [make_line(("bold", tr("If you keep this what-if:"))), *_format_head_changes(view.rules, outcome)]
    assert isinstance(outcome, CorrectionReport)
    if outcome.fresh_dice:
        return [make_line(tr("This correction rolls new dice, so its outcome is shown only once it is made."))]
    return [make_line(("bold", tr("If you make this correction:"))), *_format_consequences(view, outcome)]


def _format_head_changes(rules: RuleSet, outcome: HeadMoved) -> list[Line]:
    lines = []
    if count := len(outcome.discarded):
        heading = trn("main loses {count} action:", "main loses {count} actions:", count)
        lines = [make_line("  ", ("warn", heading))]
        lines += limit_lines([make_line("    ", ("dim", f"#{item.number} "), item.text) for item in outcome.discarded])
    lines += format_changes(rules, outcome.changes)
    return lines + limit_lines([format_finding(rules, finding) for finding in outcome.findings])


def _format_consequences(view: BranchView, report: CorrectionReport) -> list[Line]:
    rules, lines = view.rules, list[Line]()
    if report.verb != "waive":
        if report.shown:
            narrator = ResultNarrator(rules, report.before)
            lines += format_story(f"#{report.shown.number}", narrator.narrate_action(report.shown))
            lines += narrator.manual_lines
        changes = format_changes(rules, report.changes)
        lines += [make_line(("dim", tr("Now:") if changes else tr("The battle stands as it did."))), *changes]
    if report.reworked:
        numbers = " ".join(f"#{number}" for number in report.reworked[:MAX_LISTED])
        numbers += " …" if report.reworked[MAX_LISTED:] else ""
        lines.append(make_line("  ", ("dim", tr("Worked out again, with the same dice: {numbers}", numbers=numbers))))
    for texts in _list_warnings(view, report):
        lines += limit_lines([make_line("  ", ("warn", text)) for text in texts])
    return lines + limit_lines([format_finding(rules, finding) for finding in report.findings])


def _list_warnings(view: BranchView, report: CorrectionReport) -> Iterator[list[str]]:
    words = view.rules.words

    def format_actions(message: str, actions: list[Action]) -> list[str]:
        return [tr(message, number=item.number, text=format_action(words, report.names, item)) for item in actions]

    yield format_actions(N_("#{number} is now void: {text}"), report.void)
    yield format_actions(N_("Part of #{number} is now void: {text}"), report.partly_void)
    yield [
        tr(
            "#{number} is aimed at {names}, who is now down. To choose another target: {line}",
            number=number,
            names=", ".join(downed_names),
            line=words.translate_line(f"amend #{number} target=") + quote_separators(candidates[0]),
        )
        for number, downed_names, candidates in map(astuple, report.retargets)
        if candidates
    ]
    yield format_actions(N_("#{number} counts again: {text}"), report.restored)
    yield [
        tr(
            "{name} has no recorded turn in round {round}, and passes at #{number}.",
            name=name,
            round=round,
            number=number,
        )
        for name, round, number in map(astuple, report.passes)
    ]
    yield [
        tr(
            "#{number} sets {pool} of {name}, which hides this fix.",
            number=number,
            pool=format_key(words, pool),
            name=name,
        )
        for name, pool, number in map(astuple, report.overwrites)
    ]
    yield [format_room_fix(fix) for fix in find_room_fixes(view, report.changes)]
