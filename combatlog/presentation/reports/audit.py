"""The sections of the `audit` report."""

from collections import Counter

from combatlog.engine.hearing import Finding
from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import tr
from combatlog.presentation.text.formatting import format_dispute_status, format_finding
from combatlog.presentation.text.lines import Line, make_line
from combatlog.presentation.text.sections import Section
from projections.audit import Audit
lazy from projections.explanation import format_roll_details
lazy from projections.room_sync import format_room_fix


def build_audit_sections(rules: RuleSet, audit: Audit, prefix: str = "#") -> list[Section]:
    """`prefix` precedes each action number: `#` for the GM's numbers, and `P` for the players'."""
    translate = rules.words.translate_keyword

    def format_findings(findings: list[Finding], verdict: str) -> list[Line]:
        return [format_finding(rules, finding, prefix)[1:] for finding in findings if finding.verdict == verdict]

    unchecked = Counter((finding.rule, finding.text) for finding in audit.findings if finding.verdict == "unchecked")
    settings = [
        make_line(f"{prefix}{rule.action} {translate(rule.name)}={translate(rule.value)}") for rule in audit.house_rules
    ]
    disputes = [
        make_line(
            f"{dispute.dispute}. {prefix}{dispute.action} ",
            ("warn" if dispute.status == "open" else "bold", format_dispute_status(dispute.status)),
            dispute.text and f": {dispute.text}",
            dispute.ruling and f" → {dispute.ruling}",
        )
        for dispute in audit.disputes
    ]
    discarded_rolls = [
        make_line(
            f"#{item.action} {item.roller} {translate(item.roll.purpose)}: ", format_roll_details(rules, item.roll)
        )
        for item in audit.thrown_away
    ]
    anomalies = [make_line(("warn", f"#{anomaly.action} "), anomaly.text) for anomaly in audit.chat]
    room_fixes = [make_line(format_room_fix(fix)) for fix in audit.room_fixes]
    return [
        Section(tr("Breaches"), format_findings(audit.findings, "breach") or [make_line(("good", tr("None found.")))]),
        Section(tr("Waived by the GM"), format_findings(audit.findings, "waived")),
        Section(tr("House rules"), settings + format_findings(audit.allowed_by_house_rules, "house")),
        Section(
            tr("Not checked, for lack of data"),
            [make_line(("dim", f"{count}× {text} [{rule}]")) for (rule, text), count in unchecked.items()],
        ),
        Section(tr("To look at in the imported chat"), anomalies),
        Section(tr("Where the room differs from the log"), room_fixes),
        Section(tr("Disputes"), disputes),
        Section(tr("Rolls that were seen and thrown away"), discarded_rolls),
    ]
