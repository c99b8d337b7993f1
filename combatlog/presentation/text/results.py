"""The text of a request's result."""

from msgspec.structs import replace

from combatlog.history.branch_view import BranchView
from combatlog.history.results import ActionRecorded, CorrectionReport, DisputeChanged, HeadMoved, Outcome
from combatlog.history.steps import MAIN
from combatlog.history.timeline import Dispute
from combatlog.i18n import tr
from combatlog.model.events import PhaseEntered
from combatlog.presentation.text.actions import ResultNarrator, format_open_reactions, format_open_skills, format_story
from combatlog.presentation.text.formatting import format_dispute_status, format_finding, format_what_if_tag
from combatlog.presentation.text.lines import Line, make_line
lazy from combatlog.presentation.text.corrections import format_correction, format_head_move
lazy from projections.formatting import format_action_label
lazy from projections.players.projection import get_player_numbers


def format_result(view: BranchView, outcome: Outcome) -> list[Line]:
    if isinstance(outcome, ActionRecorded):
        first, *rest = _format_recorded(view, outcome)
        return [make_line(first, " ", format_what_if_tag(view.branch)) if view.branch != MAIN else first, *rest]
    if isinstance(outcome, CorrectionReport):
        return format_correction(view, outcome)
    if isinstance(outcome, HeadMoved):
        return format_head_move(view.rules, outcome)
    if isinstance(outcome, DisputeChanged):
        return _format_dispute(view, outcome.dispute)
    if outcome.branch == MAIN:
        return [make_line(tr("Back on main, the real fight."))]
    hint = tr("`switch main` goes back, and `keep {name}` makes it real.", name=outcome.branch)
    return [make_line(format_what_if_tag(outcome.branch), " ", hint)]


def _format_recorded(view: BranchView, result: ActionRecorded) -> list[Line]:
    rules = view.rules
    narrator, action = ResultNarrator(rules, result.before), result.action
    lines = format_story(f"#{action.number}", narrator.narrate_action(action))
    lines += [*(format_finding(rules, finding) for finding in result.findings), *narrator.manual_lines]
    lines += format_open_reactions(view)
    if any(isinstance(event, PhaseEntered) for event in action.events) and not narrator.battle.turn:
        lines += format_open_skills(rules, narrator.battle)
    return lines


def _format_dispute(view: BranchView, dispute: Dispute) -> list[Line]:
    """Echo the disputed action, so that the GM notices a wrong number."""
    number, label = dispute.dispute, f"#{dispute.action}"
    if dispute.status != "open":
        status = format_dispute_status(dispute.status)
        return [make_line(tr("Dispute {number}, on {action}: {status}", number=number, action=label, status=status))]
    if dispute.branch == MAIN:
        label = format_action_label(dispute.action, get_player_numbers(view).find_player_number(dispute.action))
    message = tr("Dispute {number} is open. `evidence {number}` shows the facts.", number=number)
    return [make_line(message), *format_story(label, narrate_disputed_action(view, dispute))]


def narrate_disputed_action(view: BranchView, dispute: Dispute) -> list[str]:
    """Narrate the action as it was when `dispute` was opened. For a reaction, narrate the action that it answers."""
    view = replace(view, head=dispute.head)
    before, (action,) = view.at_action(view.find_action(dispute.action)[1].outcome_number).get_latest_actions(1)
    return ResultNarrator(view.rules, before).narrate_action(action)
