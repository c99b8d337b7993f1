"""Dialogs that must be answered before a request is executed."""

from msgspec import Struct

from combatlog.engine.ruleset import RuleSet
from combatlog.errors import MissingRoll, Refused
from combatlog.i18n import tr
from combatlog.model.commands import Act
from combatlog.parser.requests import Request, get_record
from combatlog.presentation.text.corrections import get_confirmation_question
from combatlog.words import normalize_name

# With an IME on, the keys y and n give ㅛ and ㅜ in Korean, and n gives ん in Japanese.
YES = ("", "y", "yes", "はい", "예", "네", normalize_name("ㅛ"))
NO = ("n", "no", "ん", "いいえ", "아니오", "아니요", normalize_name("ㅜ"))


class ConfirmationDialog(Struct, frozen=True):
    request: Request
    version: int  # of the log when the consequences were shown

    def get_label(self, rules: RuleSet) -> str:
        return get_confirmation_question(self.request)

    def get_hint(self) -> str:
        return tr("Enter confirms. Esc goes back to the line.")

    def is_confirmed(self, answer: str) -> bool:
        if (word := normalize_name(answer).strip()) not in YES + NO:
            raise Refused(self.get_hint())
        return word in YES


class RollDialog(Struct, frozen=True):
    request: Request
    missing: MissingRoll  # its `action` is 0 for a roll of the request itself

    def get_label(self, rules: RuleSet) -> str:
        action = f"#{self.missing.action} " if self.missing.action else ""
        return f"{action}{self.missing.name} {rules.words.translate_keyword(self.missing.purpose)}?"

    def get_hint(self) -> str:
        record = None if self.missing.action else get_record(self.request)
        if record and self.missing.purpose == "first-strike":
            return tr("Type the roll, or `pc` or `foe` for the team that goes first.")
        command = record and self.missing.purpose == "hit" and record.commands[-1]
        if isinstance(command, Act) and not command.evade and not command.rolls:
            return tr("Type the roll, or hit/evade and damage at once: 12/8 9")
        return tr("Type a total (12), real dice ([3,4]), or dice for us to roll (2d6+1).")


Dialog = ConfirmationDialog | RollDialog
