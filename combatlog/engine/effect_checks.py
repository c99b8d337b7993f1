"""Checks that modifiers, saves and durations were applied. They read the stored model, and call no engine code."""

from collections.abc import Iterator

from combatlog.engine.attack_rules import AMOUNT_PURPOSES, DIRECT
from combatlog.engine.checks import check_statuses_removed, report_misapplied
from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.messages import Keyword, Message
from combatlog.engine.rules import CUSTOM_ABILITY_RULES, DURATIONS, HOME_MADE, MODIFIERS, SAVES
from combatlog.model import events as e
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import find_skill
from combatlog.model.state import Battle, Unit


def _iter_constant_modifiers(battle: Battle, unit: Unit, selector: str) -> Iterator[e.Term]:
    """Yield the expected term of each modifier of `selector` that is an unconditional, constant addition."""
    held: list[tuple[str, str, int, tuple[Modifier, ...]]] = [
        (status.name, HOME_MADE, 1 if status.value is None else status.value, battle.effects[status.name].modifiers)
        for status in unit.statuses
        if status.name in battle.effects and not status.condition
    ]
    abilities = [(each.name, each.ability) for each in unit.active_effects]
    abilities += [(skill.name, skill.passive) for skill in unit.skills if skill.passive]
    held += [(name, MODIFIERS, 1, ability.modifiers) for name, ability in abilities if not ability.aura]
    for label, rule, scale, modifiers in held:
        for modifier in modifiers:
            is_constant = modifier.operation == "add" and modifier.amount.lstrip("+-").isdigit()
            if modifier.selector == selector and is_constant and not (modifier.when or modifier.group):
                yield e.Term(label, int(modifier.amount) * scale, rule)


def _check_terms(hearing: Hearing, unit_id: str, selector: str, terms: tuple[e.Term, ...]) -> None:
    """Check that `terms` cite only abilities that exist, and include each constant modifier of `selector`."""
    unit = hearing.units.get(unit_id)
    for term in terms:
        if term.rule in CUSTOM_ABILITY_RULES and not _is_known_label(hearing, term.label):
            hearing.breach(
                term.rule, Message("{cause} changes a number, but no unit has it.", cause=Keyword(term.label))
            )
    if not unit or not selector or not (unit.statuses or unit.active_effects or unit.skills):
        return
    for term in _iter_constant_modifiers(hearing.battle, unit, selector):
        was_held = term in _iter_constant_modifiers(hearing.before, hearing.before.units.get(unit_id, unit), selector)
        if term.value and was_held and term not in terms and not hearing.get_events(e.Prevented):
            text = Message("{cause} was not applied to {name}.", cause=Keyword(term.label), name=unit.name)
            hearing.breach(term.rule, text)


def _is_known_label(hearing: Hearing, label: str) -> bool:
    units = (*hearing.before.units.values(), *hearing.units.values())
    skills = [skill.name for unit in units for skill in unit.skills]
    return label in skills or any(s.name == label for unit in units for s in (*unit.statuses, *unit.active_effects))


def _check_roll(hearing: Hearing, rolled: e.Rolled) -> None:
    if not rolled.terms or rolled.terms[0].label == "typed":
        return
    _check_terms(hearing, rolled.unit, _get_roll_selector(hearing, rolled), rolled.terms)
    if rolled.purpose in AMOUNT_PURPOSES and rolled.faces and rolled.dice_changes and not rolled.sides:
        text = Message(
            "The {count} dice of {name} do not fit the roll, to which {cause} adds {added}.",
            count=len(rolled.faces),
            name=hearing.units[rolled.unit].name,
            cause=Keyword(rolled.dice_changes[0].label),
            added=rolled.dice_changes[0].value,
        )
        hearing.breach(MODIFIERS, text)


def _get_roll_selector(hearing: Hearing, rolled: e.Rolled) -> str:
    """Return the selector whose modifiers `rolled` must have, or an empty string if the record does not show it."""
    declared = hearing.declared
    if rolled.purpose in ("hit", "evade"):
        return rolled.purpose
    if rolled.purpose not in AMOUNT_PURPOSES or not declared or declared.unit != rolled.unit:
        return ""
    skill = find_skill(hearing.units[rolled.unit].skills, declared.skill) if declared.skill else None
    is_mixed = skill and any(effect.does == rolled.purpose and effect.to != "target" for effect in skill.effects)
    return "" if is_mixed else rolled.purpose


def _check_damage(hearing: Hearing, damaged: e.Damaged) -> None:
    _check_terms(hearing, damaged.unit, "" if damaged.kind == DIRECT else "taken", damaged.terms)


def _check_save(hearing: Hearing, contest: e.Contested) -> None:
    if contest.save and contest.hit != (contest.defence is None or contest.defence < contest.attack):
        report_misapplied(hearing, hearing.units[contest.target], SAVES)


def _check_turn_durations(hearing: Hearing, turn: e.TurnOpened | e.TurnEnded) -> None:
    """Check that each status that was to end at this point of the turn has ended."""
    until = "start" if type(turn) is e.TurnOpened else "turn"
    for before in hearing.before.units.values():
        if (before.statuses or before.active_effects) and (unit := hearing.units.get(before.id)):
            anchors = (turn.unit, "") if until == "turn" or unit.id == turn.unit else (turn.unit,)
            due = [s for s in (*before.statuses, *before.active_effects) if s.until == until and s.anchor in anchors]
            left = [s for s in (*unit.statuses, *unit.active_effects) if any(s is each for each in due)]
            check_statuses_removed(hearing, unit, left, DURATIONS)


EFFECT_PERMISSIONS: Checks = {e.Rolled: (_check_roll,), e.Damaged: (_check_damage,), e.Contested: (_check_save,)}
# For a game in which a turn opens and ends once. It adds these to its `outcomes`.
DURATION_CHECKS: Checks = {e.TurnOpened: (_check_turn_durations,), e.TurnEnded: (_check_turn_durations,)}
