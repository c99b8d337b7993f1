"""Reader for CCFOLIA's clipboard character. Labels are free text, so only the rule set's keywords are read."""

import re
from contextlib import suppress
from typing import Any

from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.exchange.sheets import field_values
from combatlog.exchange.sheets.document import locate_errors
from combatlog.exchange.sheets.parse_result import ParseResult
from combatlog.i18n import tr
from combatlog.model.formula_parser import parse_formula
from combatlog.model.sheets import Sheet, Side, Status
from combatlog.parser import literals
from combatlog.parser.scanner import Token
from combatlog.parser.sheet_values import parse_sheet_key, parse_sheet_values
from combatlog.words import normalize_name

# A check in the chat palette: `2LH+7>=0 命中値`, `3LH+4 〈命中〉`, `9[固定] 回避値`.
PALETTE_CHECK = re.compile(
    r"(?P<dice>(?:[0-9A-Za-z+*/()-]|\{[^{}]*\})++)(?:\[(?:固定値?|고정)\])?(?:>=[!-~]*)?\s*[〈【《\[<]?"
    r"(?P<label>[^\s(〉】》\]>]+?)(?:値|判定|치|판정)?[〉】》\]>]?\s*(?:\((?P<remark>.*)\))?"
)
# The rules add the +2 for Hate Under, so the Hate Top roll is the sheet's value.
BASE_ROLL_REMARKS = (None, "ヘイトトップ", "ヘイトトップ時", "헤이트톱")


def is_clipboard_data(data: object) -> bool:
    return isinstance(data, dict) and "kind" in data and "data" in data


def read_clipboard(data: dict[str, Any], rules: RuleSet) -> ParseResult:
    if normalize_name(field_values.to_text(data["kind"])) != "character":
        raise Refused(tr('A clipboard character has "kind": "character".'))
    with locate_errors("data"):
        fields = field_values.to_table(data["data"])
        name = literals.parse_unit_name(field_values.get_required_token(fields, "name"))
        # CCFOLIA's `secret` hides a character's counters from players, and `invisible` hides the character.
        is_invisible = _read_flag(rules, fields, "invisible")
        side: Side = "foe" if _read_flag(rules, fields, "secret") else "pc"
        builder = _CharacterBuilder(rules)
        with locate_errors("initiative"):
            if "initiative" in rules.numbers and not field_values.is_blank(fields.get("initiative")):
                # Groups use a fractional initiative to break ties.
                builder.values["initiative"] = literals.parse_integer(
                    field_values.to_token(fields["initiative"]).split_at(".")[0]
                )
        for key, add_entry in (("status", builder.add_counter), ("params", builder.add_parameter)):
            for index, entry in enumerate(field_values.to_list(fields.get(key))):
                with locate_errors(key), locate_errors(index, field_values.get_label(entry)):
                    raw_value = field_values.to_table(entry).get("value")
                    value = entry.get("max") or None if field_values.is_blank(raw_value) else raw_value
                    if entry.get("label") and not field_values.is_blank(value):
                        add_entry(field_values.to_token(entry["label"]), entry | {"value": value})
        palette = fields.get("commands")
        with locate_errors("commands"):
            for command in dict.fromkeys(palette.splitlines()) if isinstance(palette, str) else ():
                if len(command) < 200:
                    builder.add_palette_command(field_values.to_token(command).text)
        if "hp" not in builder.values:
            raise Refused(tr("{name} needs HP.", name=name))
    result = ParseResult(rules, unread={name: builder.list_unread()})
    result.add_sheet(Sheet(name, side, builder.values, statuses=tuple(builder.statuses), secret=is_invisible))
    return result


def _read_flag(rules: RuleSet, fields: dict[str, Any], key: str) -> bool:
    with locate_errors(key):
        value = fields.get(key)
        return not field_values.is_blank(value) and literals.parse_boolean(rules, field_values.to_token(value))


class _CharacterBuilder:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        self.values: dict[str, int | str] = {}
        self.statuses: list[Status] = []
        self.unread: list[str] = []
        self.other_commands: list[str] = []
        self.references: dict[str, str] = {}

    def add_counter(self, label: Token, entry: dict[str, Any]) -> None:
        rules = self.rules
        if status := rules.words.find_keyword(label.unquoted, rules.statuses):
            if (strength := field_values.get_optional_number(entry, "value") or 0) > 0:
                self.statuses.append(Status(status, strength))
        elif rules.words.find_keyword(label.unquoted, rules.pools) or rules.is_pool(label.unquoted):
            key, value = parse_sheet_key(rules, label), field_values.to_token(entry["value"])
            below_zero = literals.is_integer(value) and literals.parse_integer(value) < 0 and not rules.negative_pools
            self.values |= parse_sheet_values(rules, key, Token("0", 0) if below_zero else value)
            if (
                (maximum := field_values.get_optional_number(entry, "max", 0))
                and rules.is_pool(key)
                and key not in rules.unbounded_pools
            ):
                self.values[f"max-{key}"] = maximum
        else:
            self.add_parameter(label, entry)

    def add_parameter(self, label: Token, entry: dict[str, Any]) -> None:
        rules, value = self.rules, field_values.to_token(entry["value"])
        if len(value.text) < 40:
            self.references[label.text] = value.text
        key = rules.words.find_keyword(label.unquoted, (*rules.numbers, *rules.formulas))
        if key == "range" and (squares := field_values.parse_squares(value.text)) is not None:
            self.values[key] = squares
        elif key and key != "range" and key in rules.numbers:
            self.values |= parse_sheet_values(rules, key, self._evaluate_sum(value))
        # A bare number beside a check's name may be its modifier or a fixed value, so it is left unread.
        elif key and key in rules.formulas and not literals.is_integer(value):
            self._add_check(key, value.text, f"{label.unquoted} {value.unquoted}")
        else:
            self.unread.append(f"{label.unquoted} {value.unquoted}")

    def add_palette_command(self, text: str) -> None:
        """Read one line of the chat palette, if it is a check of the sheet."""
        rules, match = self.rules, PALETTE_CHECK.fullmatch(text)
        key = rules.words.find_keyword(match["label"], rules.formulas) if match else None
        if match and key and match["remark"] in BASE_ROLL_REMARKS:
            if key not in self.values:
                self._add_check(key, match["dice"], text)
        else:
            self.other_commands.append(text)

    def list_unread(self) -> list[str]:
        """Return the unknown labels, and the palette lines that name a check which the sheet still lacks."""
        missing_labels = [
            label
            for key in self.rules.formulas
            if key not in self.values
            for label in (key, *self.rules.words.get_spellings(key, "ja"), *self.rules.words.get_spellings(key, "ko"))
        ]
        return self.unread + [text for text in self.other_commands if any(label in text for label in missing_labels)]

    def _add_check(self, key: str, dice: str, raw_text: str) -> None:
        try:
            self.values |= parse_sheet_values(self.rules, key, Token(self._expand_references(dice), 0))
        except Refused:
            self.unread.append(raw_text)

    def _evaluate_sum(self, value: Token) -> Token:
        """Return the total of a sum such as 10+{STR}. Any other text is returned unchanged."""
        with suppress(Refused):
            if isinstance(total := parse_formula(self._expand_references(value.text)).root, int):
                return Token(str(total), 0)
        return value

    def _expand_references(self, text: str) -> str:
        return re.sub(r"\{([^{}]*)\}", lambda name: self.references.get(name[1], name[0]), text)
