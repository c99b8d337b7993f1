"""Checks that an action had its consequences. Each sees the battle when the action is over."""

from combatlog.engine.checks import check_paid, report_misapplied
from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.messages import Keyword, Message
from combatlog.engine.rules import is_rule_disabled
from combatlog.model import events as e
from combatlog.model.state import Unit
from combatlog.rulesets.loghorizon import combat, rules, statuses
from combatlog.rulesets.loghorizon.validation.calculations import list_matching_conditions

PURSUIT, WEAKNESS = rules.STATUSES["pursuit"], rules.STATUSES["weakness"]


def _check_costs_paid(hearing: Hearing, declaration: e.Declared | e.Reacted) -> None:
    if not declaration.unit:
        return
    unit = hearing.before.units[declaration.unit]
    if declaration.cost and unit.side == "pc" and not declaration.cost_pool:
        check_paid(hearing, unit.id, "hate", declaration.cost, rules.HATE)
    if declaration.fate:
        check_paid(hearing, unit.id, "fate", -declaration.fate, rules.FATE)
    if declaration.verb == "cover" and not unit.acted:
        if not any(change.acted and unit.id in change.units for change in hearing.get_events(e.ActedChanged)):
            report_misapplied(hearing, unit, rules.COVER)
    elif (
        unit.statuses
        and isinstance(declaration, e.Declared)
        and ("major" in declaration.spends or ("movement" in declaration.tags and not _has_effects(unit)))
    ):
        _check_status_consumed(hearing, unit, "hidden")


def _has_effects(unit: Unit) -> bool:
    """Return whether `unit` has abilities other than statuses, which may change what the rules alone would do."""
    return bool(unit.active_effects or any(skill.passive or skill.modifiers for skill in unit.skills))


def _check_failed_defences(hearing: Hearing, declaration: e.Declared) -> None:
    if not declaration.checked or any(reaction.cancels for reaction in hearing.get_events(e.Reacted)):
        return
    battle, attacker = hearing.before, hearing.before.units[declaration.unit]
    failed = [
        battle.units[each.target]
        for each in hearing.get_events(e.Contested)
        if each.hit and each.defence is not None and each.rule == rules.OPPOSED
    ]
    with_hate = (
        [unit for unit in failed if unit.side == "pc" and unit.pools.get("hate")] if attacker.side == "foe" else []
    )
    for unit in with_hate:
        check_paid(hearing, unit.id, "hate", -1, rules.HATE_DROP)
    if is_rule_disabled(battle, rules.EXTRA_DAMAGE):
        return
    tops = [unit for unit in with_hate if "gimmick" not in attacker.tags and unit.id in combat.get_hate_top(battle)]
    if tops and "multiplier" not in attacker.sheet:
        key = Keyword("multiplier")
        hearing.unchecked(
            rules.HATE_DAMAGE, Message("The sheet of {name} gives no {key}.", name=attacker.name, key=key)
        )
    due = [(unit, rules.HATE_DAMAGE, unit.pools["hate"] * attacker.get_stat("multiplier")) for unit in tops]
    for unit in [statuses.filter_enabled_statuses(battle, unit) for unit in failed if unit.statuses]:
        due.append((unit, PURSUIT, statuses.get_highest_value(unit, "pursuit")))
        kinds = [
            hit.kind for hit in hearing.get_events(e.Damaged) if hit.unit == unit.id and hit.terms[0].label == "damage"
        ]
        conditions = list_matching_conditions(hearing, declaration, unit, kinds[0] if kinds else declaration.kind)
        due.append((unit, WEAKNESS, statuses.get_highest_value(unit, "weakness", conditions)))
    if hearing.get_events(e.Prevented):
        return
    has_more = (
        hearing.is_altered()
        or any(map(_has_effects, (attacker, *failed)))
        or any(effect.names for skill in attacker.skills if skill.name == declaration.skill for effect in skill.effects)
    )
    _check_extra_damage(hearing, [each for each in due if each[2] > 0], has_more=has_more)


def _check_extra_damage(hearing: Hearing, due: list[tuple[Unit, str, int]], *, has_more: bool) -> None:
    """Match `due` by rule and amount but not by unit, since a covering unit takes another's extra damage.

    With `has_more`, effects may have added extra damage, kept a Pursuit, or replaced a Weakness with a higher one.
    """
    extra = [hit for hit in hearing.get_events(e.Damaged) if hit.rule in (rules.HATE_DAMAGE, PURSUIT, WEAKNESS)]
    for unit, rule, amount in due:
        if hit := next((hit for hit in extra if (hit.rule, hit.terms[0].value) == (rule, amount)), None):
            extra.remove(hit)
            if rule == PURSUIT and not has_more:
                _check_status_consumed(hearing, unit, "pursuit")
        elif rule == rules.HATE_DAMAGE or not has_more:
            report_misapplied(hearing, unit, rule if rule == rules.HATE_DAMAGE else rules.EXTRA_DAMAGE)
    for hit in () if has_more else extra:
        report_misapplied(
            hearing, hearing.units[hit.unit], hit.rule if hit.rule == rules.HATE_DAMAGE else rules.EXTRA_DAMAGE
        )


def _check_damage_consequences(hearing: Hearing, damaged: e.Damaged) -> None:
    before, unit = hearing.before.units[damaged.unit], hearing.units[damaged.unit]
    if unit.hp <= 0 and before.able and (unit.able or not unit.acted):
        report_misapplied(hearing, unit, rules.INCAPACITATED)
    if not before.statuses:
        return
    if any(term.rule == rules.STATUSES["barrier"] for term in damaged.terms):
        _check_status_consumed(hearing, before, "barrier")
    if damaged.after < damaged.before and not hearing.get_events(e.Prevented):
        _check_status_consumed(hearing, before, "overconfident")
        _check_status_consumed(hearing, before, "hidden")


def _check_status_consumed(hearing: Hearing, unit: Unit, name: str) -> None:
    changes = (change.before for change in hearing.get_events(e.StatusChanged) if change.unit == unit.id)
    if unit.status(name) and not any(status and status.name == name for status in changes):
        report_misapplied(hearing, unit, rules.STATUSES[name])


CONSEQUENCE_CHECKS: Checks = {
    e.Declared: (_check_costs_paid, _check_failed_defences),
    e.Reacted: (_check_costs_paid,),
    e.Damaged: (_check_damage_consequences,),
}
