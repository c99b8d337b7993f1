"""Parses the commands that start with a unit."""

from msgspec.structs import replace

from combatlog.engine.effects.skills import is_reaction_skill
from combatlog.errors import Refused, suggest_close_match
from combatlog.i18n import tr
from combatlog.model.commands import Act, React
from combatlog.model.sheets import Skill
from combatlog.model.state import Unit
from combatlog.parser import literals
from combatlog.parser.attacks import parse_attack
from combatlog.parser.context import ParseContext
from combatlog.parser.scanner import Scanner, Token
from combatlog.parser.skill_fields import apply_skill_fields
from combatlog.words import format_example_hint
lazy from combatlog.parser import reactions
lazy from combatlog.parser.quoting import quote_separators
lazy from combatlog.parser.skills import extend_skill_token, match_skill, take_skill

VERB_SYNONYMS = frozendict({"cast": "use", "pass": "done"})
TARGETED_GM_VERBS = ("damage", "lose", "set", "status", "place", "remove", "kill", "reveal", "rename", "bench")


def parse_unit_command(context: ParseContext, unit: Unit, scanner: Scanner) -> Act | React:
    token = scanner.require_token(tr("a verb"), f"{unit.number} attack 11")
    if verb := context.match_keyword(token, context.unit_verbs):
        return _parse_arguments(context, unit, verb, scanner)
    token = extend_skill_token(context, unit, token, scanner)
    if not match_skill(context, unit, token, exact=True):
        if (verb := VERB_SYNONYMS.get(context.match_keyword(token, VERB_SYNONYMS) or "")) in context.unit_verbs:
            return _parse_arguments(context, unit, verb, scanner)
        move_keywords = context.rules.rows + context.rules.movement_modes
        if context.match_keyword(token, move_keywords) or context.find_square(token):
            scanner.push_tokens(token)
            return _parse_arguments(context, unit, "move", scanner)
    if skill := match_skill(context, unit, token):
        return _parse_skill_use(context, unit, "use", skill.name, skill, scanner)
    if context.match_keyword(token, ("heal",)):
        act = parse_attack(context, Act(unit.id, "use", token.text.capitalize()), scanner, amount="heal")
        if "heal" not in act.rolls | act.amounts:
            scanner.require_token(tr("an amount"), f"{unit.number} heal {unit.number} 5")
        return act
    raise _build_unknown_verb_error(context, unit, token)


def _build_unknown_verb_error(context: ParseContext, unit: Unit, token: Token) -> Refused:
    words, name = context.rules.words, quote_separators(unit.name)
    verbs = [verb if token.text.isascii() else words.translate_keyword(verb, "verb") for verb in context.unit_verbs]
    if context.match_keyword(token, TARGETED_GM_VERBS):
        hint = tr("The GM's verb comes first: {example}", example=f"{token.text} {name} …")
    else:
        hint = suggest_close_match(token.unquoted, (*verbs, *(skill.name for skill in unit.skills))) or (
            tr("It can be: {choices}.", choices=", ".join(verbs)) + " " + format_example_hint(f"{unit.number} use X 11")
        )
    return token.create_error(tr("{word} is not a verb, or a skill of {name}.", word=token.unquoted, name=name), hint)


def _parse_arguments(context: ParseContext, unit: Unit, verb: str, scanner: Scanner) -> Act | React:
    if verb in context.rules.reactions:
        return reactions.parse_reaction(context, unit, verb, scanner)
    act, keys = Act(unit.id, verb), tuple[str, ...](("timing",))
    match context.rules.verb_syntax.get(verb):
        case "use":
            name, skill = take_skill(context, unit, scanner, "Mei use Fireball Goblin1")
            return _parse_skill_use(context, unit, verb, name, skill, scanner)
        case "attack":
            return parse_attack(context, act, scanner)
        case "move":
            act = _parse_move(context, act, scanner)
        case "targets":
            targets = scanner.require_token(tr("a target"), f"Aki {verb} Bo")
            act = replace(act, targets=context.resolve_unit_ids(targets))
        case "clear":
            act, keys = _parse_clear(context, act, scanner), ("timing", "fate")
        case _:
            keys = () if verb in ("done", "wait") else ("fate",)
    return apply_skill_fields(context, act, context.parse_fields(scanner, keys))


def _parse_skill_use(
    context: ParseContext, unit: Unit, verb: str, name: str, skill: Skill | None, scanner: Scanner
) -> Act | React:
    """A skill that can only answer an attack is parsed as a reaction."""
    if skill and is_reaction_skill(skill):
        return reactions.parse_reaction_arguments(context, React("react", unit=unit.id, skill=name), scanner, skill)
    return parse_attack(context, Act(unit.id, verb, name), scanner, skill)


def _parse_move(context: ParseContext, act: Act, scanner: Scanner) -> Act:
    rules = context.rules
    while (token := scanner.peek_token()) and not token.split_field():
        if not act.kind and (mode := context.match_keyword(token, rules.movement_modes)):
            act = replace(act, kind=mode)
        elif act.to:
            break
        elif not context.match_keyword(token, ("to",)):
            act = replace(act, to=literals.parse_position(rules, token))
        scanner.take_token()
    if rules.rows and not act.to:
        scanner.require_end()
        scanner.require_token(tr("a position"), "Aki move back")
    return act


def _parse_clear(context: ParseContext, act: Act, scanner: Scanner) -> Act:
    rules = context.rules
    names = scanner.require_token(tr("a status"), "Aki clear rigor").split_at(literals.COMMAS)
    cures = (literals.parse_cure(rules, name.get_slice(literals.is_status(name))) for name in names)
    act = replace(act, cures=tuple(cures))
    if (token := scanner.peek_token()) and not token.split_field():
        scanner.take_token()
        payment = literals.parse_keyword(rules, token, (*rules.timings, *["fate"] * bool(rules.fate_pool)))
        field = Token(str(len(names)), token.column).to_field("fate") if payment == "fate" else token.to_field("timing")
        scanner.push_tokens(field)
    return act
