"""`help [VERB]`: the verbs that suit the current phase, or the usage of one verb."""

from collections.abc import Sequence

from msgspec import Struct

from combatlog.application.queries.arguments import limit_arguments
from combatlog.application.usage import get_keywords, get_leading_verbs, get_unit_verbs, get_usage
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused, suggest_close_match
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.i18n import LANGUAGES, tr
from combatlog.model.state import ENDED

SETUP_VERBS = ("pc", "foe", "load", "place", "field", "prepare", "simulate", "start")
BATTLE_VERBS = ("attack", "use", "move", "wait", "done", "cover", "react", "next", "damage", "heal", "status", "end")
POST_BATTLE_VERBS = ("foe", "load", "rest", "update", "recap", "stats", "review", "audit", "session", "scenario")


class VerbHelp(Struct):
    verb: str
    summary: str
    example: str
    shorthand: str
    takes: list[str]
    spellings: dict[str, list[str]]  # by language


class HelpOverview(Struct):
    now: list[VerbHelp]
    verbs: list[str]


def query_help(view: BranchView, arguments: Sequence[str]) -> HelpOverview | VerbHelp:
    limit_arguments(1, arguments)
    rules = view.rules
    verbs = list(dict.fromkeys((*get_unit_verbs(rules), *get_leading_verbs(rules))))
    if not arguments:
        return HelpOverview([_build_verb_help(rules, verb) for verb in _get_phase_verbs(view) if verb in verbs], verbs)
    if not (verb := rules.words.find_keyword(arguments[0], verbs)):
        hint = suggest_close_match(arguments[0], (*verbs, *map(rules.words.translate_keyword, verbs)))
        message = tr("There is no verb {word}.", word=arguments[0])
        raise Refused(message, hint=hint or tr("`help` shows what can be typed."))
    return _build_verb_help(rules, verb)


def _build_verb_help(rules: RuleSet, verb: str) -> VerbHelp:
    usage, words = get_usage(verb), rules.words
    fields = {
        "position": rules.rows[1] if rules.rows[1:] else "c4",
        "first": " first=pc" if rules.rolls_to_start and not rules.rolled_numbers else "",
        "condition": next(
            (f"{key}={values[0]}" for key, values in rules.fields.items() if isinstance(values, tuple)), ""
        ),
    }
    example, shorthand = (words.translate_line(text.format_map(fields)) for text in (usage.example, usage.shorthand))
    keywords = [words.translate_line(word) for word in get_keywords(rules, verb)]
    spellings = {"en": [verb]} | {code: words.get_spellings(verb, code) for code in LANGUAGES[1:]}
    return VerbHelp(verb, tr(usage.summary), example, shorthand, keywords, spellings)


def _get_phase_verbs(view: BranchView) -> tuple[str, ...]:
    battle = view.battle
    if not view.head:
        return SETUP_VERBS
    verbs: tuple[str, ...]
    if battle.phase == ENDED:
        verbs = POST_BATTLE_VERBS
    elif battle.round:
        verbs = BATTLE_VERBS
    else:
        verbs = SETUP_VERBS if battle.phase == view.rules.first_phase else ("use", "done", "start")
    return (*(("switch", "keep", "diff") if view.branch != MAIN else ()), *verbs, "undo", "amend", "why")
