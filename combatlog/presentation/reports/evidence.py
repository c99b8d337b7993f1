"""The `evidence` report."""

from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import tr
from combatlog.presentation.reports.history import format_step_entry
from combatlog.presentation.reports.players import to_battle_state
from combatlog.presentation.text.board import format_heading
from combatlog.presentation.text.chat_messages import split_into_messages
from combatlog.presentation.text.formatting import format_dispute_status, format_finding
from combatlog.presentation.text.lines import Line, align_columns, make_line
from combatlog.presentation.text.sections import Section, format_sections
from combatlog.presentation.text.units import format_health, format_unit_notes
from projections.evidence import Evidence


def format_evidence(rules: RuleSet, evidence: Evidence) -> list[Line]:
    """The players' version is split into chat messages. The GM's starts with a warning."""
    lines = format_sections(_build_sections(rules, evidence, "#" if evidence.for_gm else "P"))
    if evidence.for_gm:
        return [make_line(("warn", tr("For the GM only: this page has secrets."))), *lines]
    return split_into_messages(lines)


def _build_sections(rules: RuleSet, evidence: Evidence, prefix: str) -> list[Section]:
    translate, label = rules.words.translate_keyword, f"{prefix}{evidence.action}"
    title, claim = label, list[Line]()
    if (dispute := evidence.dispute).dispute:
        status = format_dispute_status(dispute.status)
        title = tr("Dispute {number}, on {action}: {status}", number=dispute.dispute, action=label, status=status)
        ruling = dispute.ruling and tr("Ruling: {text}", text=dispute.ruling)
        claim = [make_line(text) for text in (dispute.text, ruling) if text]
    notices = [] if evidence.standing else [tr("This action has since been undone or dropped.")]
    notices += [tr("This action has been corrected.")] if evidence.amended else []
    before = to_battle_state(evidence.before)
    units = align_columns(
        [
            [unit.name, translate(unit.position or ""), format_health(unit)[1], format_unit_notes(rules, unit)]
            for unit in before.units
        ]
    )
    findings = [format_finding(rules, finding, prefix)[1:] for finding in evidence.findings]
    citations = [make_line(f"{rule.rule} ({translate(rule.origin, 'origin')}): {rule.text}") for rule in evidence.rules]
    precedents = [
        make_line(f"{prefix}{item.action} {item.rule} {translate(item.ruling)} {item.text}")
        for item in evidence.precedents
    ]
    return [
        Section(
            title, [make_line(f"{label} {evidence.declared}"), *claim, *(make_line(("warn", text)) for text in notices)]
        ),
        Section(tr("Just before"), [format_heading(rules, before), *units]),
        Section(tr("Dice and sums"), list(map(make_line, evidence.workings))),
        Section(tr("Findings"), findings or [make_line(tr("None found."))]),
        Section(tr("Rules"), citations),
        Section(tr("Other rulings on these rules"), precedents),
        Section(tr("History of this action"), list(map(format_step_entry, evidence.history))),
        Section(tr("Receipt"), [make_line(evidence.receipt)] if evidence.receipt else []),
    ]
