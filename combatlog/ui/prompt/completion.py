"""Completion candidates for the word at the cursor."""

import re
from collections.abc import Sequence

from msgspec import Struct

from combatlog.application.usage import FILE_VERBS, get_field_choices, get_keywords, get_leading_verbs, get_unit_verbs
from combatlog.engine.legal_actions import get_default_actor
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.i18n import LANGUAGES, language
from combatlog.model.state import Unit
from combatlog.parser.context import ParseContext
from combatlog.parser.quoting import quote_separators
from combatlog.parser.scanner import Scanner, Token
from combatlog.parser.shorthand import expand_shorthand
from combatlog.ui.prompt.legal_choices import LegalChoices
from combatlog.words import normalize_name

# The word at the cursor, which may be inside an open quote.
LAST_WORD = re.compile(r'(?:"[^"]*"|[^\s;；"])*(?:"[^"]*)?$')
# Within a word, a new name starts after one of these separators.
SEPARATOR = re.compile(r'"[^"]*"|"[^"]*$|([>＞@＠+＋=＝,，、]|^[-ー－]|(?<=[0-9０-９])[-ー－])')
VERBS_WITH_UNIT = (
    *("damage", "lose", "heal", "set", "status", "place", "remove", "kill", "reveal", "rename", "reroll"),
    *("why", "sheet", "rest", "bench"),
)
VERBS_WITH_SKILL = ("use", "react")
VERBS_WITH_TARGET = ("attack", "use", "rescue", "cover", "react", "block")
FIELDS_WITH_UNIT = ("redirect", "target", "also", "unit")
MAX_PREFIX_LENGTH = 500  # characters before the cursor; longer input is free text, and is not completed


class Completions(Struct, frozen=True):
    prefix: str  # the text before the cursor that a candidate replaces
    words: list[str]
    is_path: bool = False  # the word is a file path
    descriptions: dict[str, str] = {}  # by word


class _Candidates(Struct):
    names: Sequence[str] = ()
    keywords: Sequence[str] = ()  # English, and completed in any language
    fallback: _Candidates | None = None  # against the rules, and offered only if nothing else matches
    descriptions: dict[str, str] = {}


class Completer:
    def __init__(self, view: BranchView) -> None:
        self.view, self._rules, self._context = view, view.rules, ParseContext(view.rules, view.battle)
        self._legal = LegalChoices(view)

    def list_completions(self, text: str) -> Completions:
        if len(text) > MAX_PREFIX_LENGTH or not (last := LAST_WORD.search(text)):
            return Completions("", [])
        word, separators = last[0], [match for match in SEPARATOR.finditer(last[0]) if match[1]]
        offset = separators[-1].end() if separators else 0
        try:
            words = self._parse_command(text[: last.start()])
        except Refused:
            return Completions("", [])
        if len(words) == 1 and self._context.match_keyword(words[0], FILE_VERBS):
            return Completions(word, [], is_path=True)
        head, prefix = normalize_name(word[:offset]), normalize_name(word[offset:]).lstrip('"')
        candidates = self._list_word_suffixes(words, head) if head else self._list_next_words(words)
        is_verb = len(words) < 2 and not head
        matches = self._match_candidates(candidates, prefix, is_verb)
        if candidates.fallback and not matches:
            matches = self._match_candidates(candidates.fallback, prefix, is_verb)
        return Completions(word[offset:], matches, descriptions=candidates.descriptions)

    def _match_candidates(self, candidates: _Candidates, prefix: str, is_verb: bool) -> list[str]:
        names = [
            name if name in candidates.descriptions else quote_separators(name)
            for name in candidates.names
            if normalize_name(name).startswith(prefix)
        ]
        keywords = [*self._localize_keyword(keyword, prefix, is_verb) for keyword in candidates.keywords]
        return list(dict.fromkeys(names + keywords))

    def _parse_command(self, text: str) -> list[Token]:
        """Return the complete tokens of the last command in `text`, with shorthand expanded."""
        scanner = Scanner(text)
        while True:
            expand_shorthand(self._context, scanner)
            words = list(scanner)
            if not scanner.skip_separator(";；"):
                break
        if text[scanner.position :].strip():
            raise Refused("")  # the cursor is in a waiver or a comment
        wrapper = self._context.match_keyword(words[0], ("amend", "insert", "odds")) if words else None
        inner = words[1 if wrapper == "odds" else 2 :]
        if wrapper == "odds" or (wrapper and words[1:]):
            return self._parse_command(text[inner[0].column :]) if inner else []
        return words

    def _split_command(self, words: list[Token]) -> tuple[Unit | None, str, list[Token]]:
        """Return the command's acting unit or None, its verb, and its arguments."""
        context = self._context
        actor = context.find_units(words[0].unquoted) if words else []
        if len(actor) == 1 and words[1:] and (verb := context.match_keyword(words[1], context.unit_verbs)):
            return actor[0], verb, words[2:]
        if words and (verb := context.match_keyword(words[0], get_leading_verbs(self._rules))):
            return None, verb, words[1:]
        return actor[0] if len(actor) == len(words) == 1 else None, "", []

    def _list_next_words(self, words: list[Token]) -> _Candidates:
        rules, battle, (unit, verb, arguments) = self._rules, self.view.battle, self._split_command(words)
        if not words:
            actor = get_default_actor(rules, battle)
            return _Candidates([*([actor.name] if actor else ()), *self._list_unit_names()], get_leading_verbs(rules))
        if unit:
            return self._list_unit_arguments(unit, verb, arguments)
        if verb in ("switch", "keep", "diff"):
            return _Candidates(list(self.view.timeline.branches))
        if verb == "rules":
            return _Candidates(list(rules.book))
        if verb == "help":
            return _Candidates(keywords=(*get_unit_verbs(rules), *get_leading_verbs(rules)))
        if verb == "unbench":
            return _Candidates([benched.name for benched in battle.bench.values()])
        if verb in VERBS_WITH_UNIT and not arguments:
            return _Candidates(self._list_unit_names(), get_keywords(rules, verb) if verb == "reroll" else ())
        return _Candidates(keywords=get_keywords(rules, verb))

    def _list_unit_arguments(self, unit: Unit, verb: str, arguments: list[Token]) -> _Candidates:
        rules, legal, has_skill = self._rules, self._legal, verb in VERBS_WITH_SKILL
        if not verb:
            verbs = get_unit_verbs(rules)
            legal_verbs = [item for item in verbs if item in ("use", *legal.list_verbs(unit))]  # `use` takes any name
            skill_names = [skill.name for skill in rules.get_skills(unit)]
            return _Candidates((), legal_verbs, _Candidates(skill_names, verbs))
        if has_skill and not arguments:
            skill_names = [skill.name for skill in rules.get_skills(unit) if skill.timing != "constant"]
            return _Candidates(legal.list_skills(unit, verb), fallback=_Candidates(skill_names))
        if verb == "clear" and not arguments:
            return _Candidates(keywords=[status.name for status in unit.statuses])
        keywords, skill_name = get_keywords(rules, verb), arguments[0].unquoted if has_skill else ""
        if verb == "move" and not arguments:
            positions = legal.list_targets(unit, verb, "")
            return _Candidates(keywords=[*positions, *rules.movement_modes], fallback=_Candidates(keywords=keywords))
        options = self._describe_options(unit, verb, skill_name) if has_skill else {}
        if verb in VERBS_WITH_TARGET and len(arguments) == has_skill:
            fallback = _Candidates(self._list_unit_names(), keywords if has_skill else ())
            return _Candidates([*legal.list_targets(unit, verb, skill_name), *options], (), fallback, options)
        return _Candidates(list(options), keywords, descriptions=options)

    def _describe_options(self, unit: Unit, verb: str, skill_name: str) -> dict[str, str]:
        """Return the text of each option that can be bought, by its `with=NAME` word."""
        translate = self._rules.words.get_typed_form
        options = self._legal.list_options(unit, verb, skill_name)
        return {f"{translate('with')}={translate(option.name)}": option.text for option in options}

    def _list_word_suffixes(self, words: list[Token], head: str) -> _Candidates:
        """Return what can follow `head`, which ends in a separator."""
        rules, battle, (unit, verb, arguments) = self._rules, self.view.battle, self._split_command(words)
        skill_name = arguments[0].unquoted if arguments and verb in VERBS_WITH_SKILL else ""
        all_units = _Candidates(self._list_unit_names())
        key, equals, _ = head.partition("=")
        if equals:
            if rules.words.find_keyword(key, FIELDS_WITH_UNIT):
                return all_units
            if unit and rules.words.find_keyword(key, ("with",)):
                return _Candidates(keywords=[item.name for item in self._legal.list_options(unit, verb, skill_name)])
            choices = get_field_choices(rules, verb)
            return _Candidates(keywords=choices.get(rules.words.find_keyword(key, choices) or "", ()))
        if head[-1] in ">,、":
            if not words and len(actors := self._context.find_units(head.partition(">")[0].strip('"'))) == 1:
                unit, verb = actors[0], "attack"
            return _Candidates(self._legal.list_targets(unit, verb, skill_name), (), all_units) if unit else all_units
        if head[-1] == "@":
            return _Candidates(keywords=rules.rows)
        names = [status.name for bearer in battle.units.values() for status in bearer.statuses]
        return _Candidates(keywords=(*names, *battle.effects, *rules.statuses) if head[-1] == "+" else names)

    def _list_unit_names(self) -> list[str]:
        return [unit.name for unit in self.view.battle.units.values()]

    def _localize_keyword(self, word: str, prefix: str, is_verb: bool) -> list[str]:
        """Return the spelling of `word` that has the prefix, preferring the current language."""
        key, equals, _ = word.partition("=")
        words = self._rules.words
        localized = (
            key
            if language.get() == "en"
            else words.translate_keyword(key, "sheet" if equals else "verb" if is_verb else "")
        )
        others = (spelling for code in LANGUAGES[1:] for spelling in words.get_spellings(key, code))
        matches = [
            candidate
            for candidate in (localized, key, *sorted(others, key=len))
            if normalize_name(candidate).startswith(prefix)
        ]
        return [quote_separators(candidate) + equals for candidate in matches[:1]]
