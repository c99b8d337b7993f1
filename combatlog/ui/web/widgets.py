"""The view models that the page draws generically: flags, buttons, fields and reports."""

from msgspec import Struct

from combatlog.engine.hearing import Finding
from combatlog.engine.ruleset import RuleSet
from combatlog.presentation.text.lines import Line
from projections.players.findings import PlayerFinding


class Flag(Struct, frozen=True, array_like=True):
    kind: str  # a finding's verdict, corrected, dispute or ruling
    label: str
    text: str = ""


class Button(Struct, omit_defaults=True):
    """It has one of `request`, `query`, `report` and `branches`."""

    label: str
    request: object = None
    prompt: str = ""  # asks for text, which is stored in `request` at the dotted path `field`
    field: str = ""
    value: str = ""
    needs_confirmation: bool = False
    query: tuple[str, ...] = ()
    report: Report | None = None
    branches: tuple[str, ...] = ()  # to simulate side by side


class Field(Struct):
    name: str
    label: str
    value: str = ""
    placeholder: str = ""
    values: list[tuple[str, str]] = []  # each with its label; if empty, the field takes text
    is_minor: bool = False  # hidden until it is asked for


class Entry(Struct, omit_defaults=True):
    line: Line
    buttons: list[Button] = []
    depth: int = 0


class Section(Struct, omit_defaults=True):
    title: str
    entries: list[Entry] = []
    note: str = ""
    table: list[list[str]] = []  # the first row holds the column headings
    monospaced: list[Line] = []
    buttons: list[Button] = []
    copyable: list[str] = []  # chat messages


class Report(Struct):
    title: str
    sections: list[Section]


def build_finding_flag(rules: RuleSet, finding: Finding | PlayerFinding, reason: str = "") -> Flag:
    citation = f"{finding.rule}, {rules.words.translate_keyword(finding.origin, 'origin')}"
    text = f"{finding.text}{reason and f' ({reason})'}  [{citation}]"
    return Flag(finding.verdict, rules.words.translate_keyword(finding.verdict), text)


def build_rule_flag(rules: RuleSet, finding: Finding) -> Flag:
    """Return a flag whose label is the rule's name, which fits on a button or a card."""
    flag = build_finding_flag(rules, finding)
    return Flag(flag.kind, rules.words.translate_keyword(finding.rule.partition(".")[2]), flag.text)
