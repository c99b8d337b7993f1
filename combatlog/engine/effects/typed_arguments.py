"""Applies the arguments of a line to a skill: its options, amounts, statuses and destinations."""

from collections.abc import Collection

from combatlog.engine.attack_rules import AMOUNT_PURPOSES
from combatlog.engine.draft import GameRules
from combatlog.engine.effects.context import Context
from combatlog.engine.effects.evaluation import (
    is_status_named,
)
from combatlog.engine.effects.skills import DECLINE
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model.commands import Act, React
from combatlog.model.modifiers import Option
from combatlog.model.sheets import Effect, Skill
from combatlog.words import normalize_name


def resolve_options(rules: GameRules, skill: Skill, words: tuple[str, ...], fate: int | None) -> tuple[str, ...]:
    """Return the names of the options that `with=WORDS` and `fate=FATE` select. Refuse what is unknown or ambiguous."""
    by_price = [option for option in skill.options if option.fate and fate in (option.fate, option.fate + skill.fate)]
    names = [_resolve_option(rules, skill, word, by_price) for word in words]
    if by_price and not any(option.fate and option.name in names for option in skill.options):
        names.append(_resolve_option(rules, skill, "fate", by_price))
    for choice in dict.fromkeys(option.choice for option in skill.options if option.choice):
        members = [option.name for option in skill.options if option.choice == choice]
        if sum(name in names for name in members) != 1:
            raise Refused(tr("{skill} needs one choice.", skill=skill.name), hint=_format_option_hint(rules, members))
    return tuple(dict.fromkeys(names))


def _resolve_option(rules: GameRules, skill: Skill, word: str, by_price: list[Option]) -> str:
    if word == DECLINE and any(effect.optional for effect in skill.effects):
        return word
    spellings = (normalize_name(word), rules.parse_tag_name(word), rules.parse_status_name(word))
    fitting = by_price if word == "fate" else []
    fitting = fitting or [option for option in skill.options if normalize_name(option.name) in spellings]
    if not fitting:
        prices = {"minor": "minor", "fate": "fate", "hate": "cost"}
        fitting = [option for option in skill.options if word in prices and getattr(option, prices[word])]
    if len(fitting) == 1:
        return fitting[0].name
    shown = rules.words.translate_keyword(word)
    if fitting:
        text = tr("{skill} has more than one {option} option.", skill=skill.name, option=shown)
    else:
        text = tr("{skill} has no {option} option.", skill=skill.name or tr("A basic attack"), option=shown)
    raise Refused(text, hint=_format_option_hint(rules, [option.name for option in fitting or skill.options]))


def _format_option_hint(rules: GameRules, names: list[str]) -> str:
    lines = ", ".join(f"with={rules.words.translate_keyword(name)}" for name in names)
    return tr("Add one of these: {options}", options=lines) if names else ""


def merge_typed_effects(
    context: Context, skill: Skill, command: Act | React, typed: Collection[str]
) -> tuple[Effect, ...]:
    """Return the operations of `skill`, with those that the statuses and the `typed` amounts of `command` add.

    A typed status replaces the skill's operation on that status. A typed `-status` that a counted `cure` covers
    chooses for it, and adds nothing.
    """
    named = {status.name for status in command.gains + command.cures}
    effects = [effect for effect in skill.effects if not (effect.status and effect.status.name in named)]
    effects += [Effect(does) for does in AMOUNT_PURPOSES if does in typed and not _has_amount(effects, does, command)]
    choices = [name for effect in effects if effect.does == "cure" and effect.count for name in effect.names]
    cures = [cure for cure in command.cures if not any(is_status_named(context, cure, name) for name in choices)]
    effects += [Effect("cure", status=status) for status in cures]
    effects += [Effect("status", status=status) for status in command.gains]
    return (*effects, *(_list_typed_moves(skill, command) if command.to or command.push or command.secondary else ()))


def is_partly_manual(skill: Skill) -> bool:
    """Return whether `skill` may do more than its operations say, so that the line can supply the rest."""
    return bool(skill.name and (skill.manual or not (skill.effects or skill.modifiers)))


def _list_typed_moves(skill: Skill, command: Act | React) -> list[Effect]:
    """Return operations for the `to=` and `push=` that `skill` has none for. Refuse an argument that nothing reads."""
    name, moves = skill.name or tr("A basic attack"), [effect for effect in skill.effects if effect.does == "move"]
    if command.secondary and not any(effect.to == "selection" for effect in skill.effects):
        raise Refused(tr("{skill} has no secondary target.", skill=name))
    added = [Effect("move", on="always", to="self")] if command.to and not moves else []
    if command.push and all(move.to == "self" for move in moves):
        added.append(Effect("move", names=("forced",)))
    if added and not is_partly_manual(skill):
        hint = tr("Move a unit on a line of its own, with `move` or `place`.")
        raise Refused(tr("{skill} has no such move.", skill=name), hint=hint)
    return added


def _has_amount(effects: list[Effect], does: str, command: Act | React) -> bool:
    """Return whether one of `effects` takes a typed amount. An attack that heals its user takes `heal=` for that."""
    takes_any = isinstance(command, React) or (does == "heal" and any(effect.does == "damage" for effect in effects))
    return any(effect.does == does and (takes_any or effect.to == "target") for effect in effects)
