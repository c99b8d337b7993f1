"""Readers for sheet files: our TOML, the official Log Horizon JSON, and CCFOLIA's clipboard."""

from collections.abc import Collection, Iterator

from combatlog.engine.registry import list_ruleset_names, load_ruleset
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.exchange.sheets.document import Document, iter_levels, parse_document, read_document
from combatlog.exchange.sheets.parse_result import ParseResult
from combatlog.i18n import tr
from combatlog.words import get_name_key, normalize_name
lazy from combatlog.exchange.sheets.clipboard import is_clipboard_data, read_clipboard
lazy from combatlog.exchange.sheets.loghorizon import reader
lazy from combatlog.exchange.sheets.toml_overrides import apply_overrides
lazy from combatlog.exchange.sheets.toml_units import load_named_ruleset, read_toml


def read_contents(
    path: str, rules: RuleSet | None = None, overrides: str | None = None, names: Collection[str] = ()
) -> ParseResult:
    """Parse the file at `path`. `rules` defaults to the rule set that the file names, or else is inferred.

    `overrides` is the path of a TOML file whose skills replace the effects of those with the same names.
    If `names` are given, only a unit whose name contains one of them is sure to have its skills compiled.
    """
    return _read_document(read_document(path), rules, read_document(overrides) if overrides else None, names)


def parse_sheet_file(content: bytes, file_name: str, rules: RuleSet) -> ParseResult:
    """Parse an uploaded file. No other file is read, so `include` is refused."""
    return _read_document(parse_document(content, file_name), rules, None, ())


def _read_document(
    document: Document, rules: RuleSet | None, overrides: Document | None, names: Collection[str]
) -> ParseResult:
    is_official = document.is_json and not is_clipboard_data(document.data)
    parts = [get_name_key(name) for name in names] or [""]
    with document.format_errors():
        named_rules = rules or (load_ruleset(reader.RULES) if is_official else load_named_ruleset(document.data))
        rules = named_rules or _infer_ruleset(document)
        try:
            if is_official:
                result = reader.read_official_json(
                    document.data, rules, lambda name: any(part in normalize_name(name) for part in parts)
                )
            elif document.is_json:
                result = read_clipboard(document.data, rules)
            else:
                result = read_toml(document, rules)
        except Refused as refusal:
            if not named_rules:
                refusal.hint = f"{refusal.hint} {tr('(Read as {rules}: see --rules.)', rules=rules.name)}".strip()
            raise
        if not (result.sheets or result.skills or result.commands):
            raise Refused(tr("There is no unit or skill here."))
    if overrides:
        result = apply_overrides(result, overrides)
    if is_official:
        result.sheets = list(map(reader.move_innate_statuses, result.sheets))
    return result


def _infer_ruleset(document: Document) -> RuleSet:
    words = set(_iter_words(document.data))

    def count_known_words(rules: RuleSet) -> int:
        own = {*rules.sheet_keys, *rules.rows, *rules.timings}
        return sum(1 for token in words if rules.words.find_keyword(token, own))

    return max(map(load_ruleset, list_ruleset_names()), key=count_known_words)


def _iter_words(data: object) -> Iterator[str]:
    for level in iter_levels(data):
        for each in level:
            if isinstance(each, dict):
                yield from each
                yield from (value for value in each.values() if isinstance(value, str))
