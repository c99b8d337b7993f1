"""The evidence for a dispute: the state before its action, the dice and sums, the rules and other rulings.

The players' evidence is built from their projection, with the rolls and sums of visible foes disclosed.
"""

from collections.abc import Iterable, Mapping
from itertools import dropwhile

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.hearing import Finding
from combatlog.errors import Refused
from combatlog.history import steps as s
from combatlog.history.branch_view import BranchView
from combatlog.history.timeline import Dispute
from combatlog.i18n import tr
from combatlog.model.actions import Action
from combatlog.storage.hash_chain import format_receipt
from projections.audit import AuditProjection
from projections.battle import BattleState, build_battle_state
from projections.disputes import DisputeState, PlayerDispute, build_dispute_state, map_player_disputes
from projections.explanation import Explainer, explain_action, list_cited_rules
from projections.narration import narrate_player_events
from projections.player_audit import build_player_audit
from projections.players.events import Declared
from projections.players.frames import FrameProjection, build_disclosed_frame
from projections.players.projection import get_player_numbers, run_player_projection
from projections.players.state import PlayerBattle
from projections.runner import run_projection
from projections.step_history import StepEntry, find_steps_for_actions

MAX_PLAYER_PRECEDENTS = 5  # the latest ones, so that the page fits a chat message


class Citation(Struct):
    rule: str
    origin: str
    text: str


class Precedent(Struct):
    action: int
    rule: str
    ruling: str  # waived, upheld or rejected
    text: str


class Evidence(Struct):
    """Unless `for_gm`, every number is the players' own, and no field holds typed text."""

    dispute: DisputeState  # number 0 if the action is not disputed
    standing: bool  # False if the action has since been undone or dropped
    before: PlayerBattle | BattleState
    declared: str
    workings: list[str]
    findings: list[Finding]
    rules: list[Citation]
    precedents: list[Precedent]
    history: list[StepEntry]  # only for the GM
    receipt: str  # only for the GM, because it changes with every secret
    action: int
    for_gm: bool = False
    amended: bool = False  # only for players, in place of `history`


def build_evidence(view: BranchView, number: int, for_gm: bool = False) -> Evidence:
    """Return the evidence for the dispute that the GM knows as `number`."""
    dispute = view.timeline.get_dispute(number)
    if for_gm:
        return _build_gm_evidence(view.with_branch(dispute.branch), dispute)
    view = view.with_branch(s.MAIN)
    if not (public := map_player_disputes(view).get(number)):
        message = tr("Players cannot see action #{number}, so they get no evidence of it.", number=dispute.action)
        raise Refused(message, hint=tr("`evidence {number} gm` shows everything, for you alone.", number=number))
    return _build_player_evidence(replace(view, head=dispute.head) if public.dropped else view, dispute.action, public)


def build_action_evidence(view: BranchView, player_number: int) -> Evidence:
    """Return the players' evidence for the action that they know as `player_number`."""
    if not (gm_number := get_player_numbers(view).find_gm_number(player_number)):
        raise Refused(tr("Players know no action P{number}.", number=player_number))
    return _build_player_evidence(view.with_branch(s.MAIN), gm_number, PlayerDispute(0, player_number, ""))


def _build_player_evidence(view: BranchView, gm_number: int, dispute: PlayerDispute) -> Evidence:
    rules, numbers = view.rules, run_player_projection(view).numbers
    if not (player_number := numbers.find_player_number(gm_number)):
        raise Refused(tr("Players cannot see action #{number}, so they get no evidence of it.", number=gm_number))
    before, frame = build_disclosed_frame(view, numbers, player_number)
    from_declaration = list(dropwhile(lambda event: type(event) is not Declared, frame.events))
    cited = list(dict.fromkeys([*(finding.rule for finding in frame.findings), *list_cited_rules(frame.events)]))
    return Evidence(
        DisputeState(dispute.dispute, player_number, dispute.status, "", "", s.MAIN),
        not dispute.dropped,
        before,
        narrate_player_events(rules, from_declaration or frame.events)[0],
        Explainer(rules).narrate_player_events(frame.events),
        [each.to_finding() for each in frame.findings],
        _build_citations(view, cited),
        _find_player_precedents(view.with_branch(s.MAIN), player_number, {each.rule for each in frame.findings}),
        history=[],
        receipt="",
        action=player_number,
        amended=_is_visibly_amended(view, frame.source_actions[0]),
    )


def _find_player_precedents(view: BranchView, player_number: int, rule_ids: set[str]) -> list[Precedent]:
    if not rule_ids:
        return []
    audit = build_player_audit(view)
    rulings = {each.action: each.status for each in audit.disputes if _is_ruled_on(each) and not each.dropped}
    return [
        Precedent(finding.action, finding.rule, rulings.get(finding.action, "waived"), "")
        for finding in audit.findings
        if finding.rule in rule_ids
        and finding.action != player_number
        and (finding.verdict == "waived" or finding.action in rulings)
    ][-MAX_PLAYER_PRECEDENTS:]


def _is_visibly_amended(view: BranchView, gm_number: int) -> bool:
    _, action = view.find_action(gm_number)
    entries = (entry for record in view.iter_records() for entry in s.get_entries(record.step))
    original = next(entry for entry in entries if isinstance(entry, Action) and entry.number == gm_number)
    if original.commands == action.commands:
        return False
    projection = FrameProjection(view.rules)
    state = replace(projection.create_state(), players=run_player_projection(view.before_action(gm_number)))
    return projection.is_amendment_visible(state, original, action)


def _build_gm_evidence(view: BranchView, dispute: Dispute) -> Evidence:
    actions = {action.number: action for action in view.get_actions()}
    findings = run_projection(AuditProjection(view.rules), view).findings
    if not (is_standing := dispute.action in actions):
        view = replace(view, head=dispute.head)
    _, action = view.find_action(dispute.action)
    explanation = explain_action(view, action.number)
    cited = list(dict.fromkeys([*(each.rule for each in explanation.findings), *list_cited_rules(explanation.events)]))
    contested = {finding.rule for finding in explanation.findings if finding.verdict != "unchecked"} or set(cited)
    return Evidence(
        build_dispute_state(dispute),
        is_standing,
        build_battle_state(view.rules, view.before_action(action.outcome_number).battle, view.branch),
        action.text,
        explanation.workings,
        explanation.findings,
        _build_citations(view, cited),
        _find_gm_precedents(view, dispute, actions, [each for each in findings if each.rule in contested], contested),
        find_steps_for_actions(view, {action.outcome_number, action.number}),
        format_receipt(view.timeline.hash),
        action.number,
        for_gm=True,
    )


def _find_gm_precedents(
    view: BranchView, dispute: Dispute, actions: Mapping[int, Action], findings: list[Finding], rule_ids: set[str]
) -> list[Precedent]:
    """Return the waivers among `findings`, and the other rulings on actions that involve one of `rule_ids`."""
    precedents = [
        Precedent(finding.action, finding.rule, "waived", finding.reason)
        for finding in findings
        if finding.verdict == "waived" and finding.action != dispute.action
    ]
    found_rules = {finding.action: finding.rule for finding in reversed(findings)}
    for other in view.timeline.disputes:
        if other.dispute == dispute.dispute or not _is_ruled_on(other):
            continue
        if action := actions.get(other.action):
            cited = [found_rules.get(action.number, ""), *list_cited_rules(actions[action.outcome_number].events)]
        else:
            explanation = explain_action(replace(view, head=other.head), other.action)
            cited = [*(finding.rule for finding in explanation.findings), *list_cited_rules(explanation.events)]
        if rule := next((rule for rule in cited if rule in rule_ids), None):
            precedents.append(Precedent(other.action, rule, other.status, other.ruling))
    return sorted(precedents, key=lambda precedent: precedent.action)


def _is_ruled_on(dispute: Dispute | PlayerDispute) -> bool:
    return dispute.status in ("upheld", "rejected")


def _build_citations(view: BranchView, rule_ids: Iterable[str]) -> list[Citation]:
    return [Citation(rule.id, rule.origin, tr(rule.text)) for rule in map(view.rules.book.get, rule_ids) if rule]
