"""Checks that rolls, damage and statuses were computed by the rules. Each sees the battle just before its event."""

from itertools import takewhile

from combatlog.engine import checks
from combatlog.engine.damage import DIRECT
from combatlog.engine.effects.context import CLOSE_RANGE, LONG_RANGE
from combatlog.engine.effects.evaluation import REFERENCE
from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.messages import Message
from combatlog.engine.recorded_actions import get_declared_skill
from combatlog.engine.rules import HOME_MADE, MODIFIERS, is_rule_disabled
from combatlog.model import events as e
from combatlog.model.formula_parser import parse_formula
from combatlog.model.reducer import apply_events
from combatlog.model.state import Battle, Unit
from combatlog.rulesets.loghorizon import combat, rules, statuses
from combatlog.words import normalize_name

CANCEL = rules.STATUSES["cancel"]


def _check_roll(hearing: Hearing, rolled: e.Rolled) -> None:
    declaration = hearing.declared
    if not declaration or rolled.purpose not in ("hit", "evade") or not (rolled.faces or rolled.source == "fixed"):
        return
    unit, attacker, defends = hearing.units[rolled.unit], hearing.units[declaration.unit], rolled.purpose == "evade"
    skill = get_declared_skill(hearing.rules, attacker, declaration)
    is_exempt = any(event.unit == unit.id for event in hearing.get_events(e.Prevented))
    cited = {term.rule for term in rolled.terms + rolled.dice_changes}
    applies = {
        "confused": True,
        "swimming": True,
        "dazed": defends,
    }
    if skill.timing == declaration.timing or defends:
        applies["staggered"] = not defends and declaration.timing in ("major", "main-process")
    for name, applied in () if is_exempt else applies.items():
        _check_equal(
            hearing, unit, rules.STATUSES[name], applied and bool(unit.status(name)), rules.STATUSES[name] in cited
        )
    if defends and unit.side == "pc" and not is_exempt:
        under = (
            unit.id not in combat.get_hate_top(_get_battle_before_reactions(hearing)) and "gimmick" not in attacker.tags
        )
        _check_equal(hearing, unit, rules.HATE_UNDER, under, rules.HATE_UNDER in cited)
    if unit.status("overconfident") and 1 in rolled.faces and not is_exempt:
        _check_equal(hearing, unit, rules.STATUSES["overconfident"], True, rolled.fumble)
    if rolled.faces and not rolled.formula and not rolled.discarded:
        formula = (
            str(unit.sheet.get(combat.get_defence_key(skill), ""))
            if defends
            else combat.get_attack_formula(unit, skill)
        )
        if formula:
            checks.check_dice_count(
                hearing,
                rolled,
                len(parse_formula(REFERENCE.sub("1", formula)).sides),
                rules.CHECK,
                0 if defends else declaration.fate,
            )
        else:
            text = Message("The sheet of {name} does not say how many dice to throw.", name=unit.name)
            hearing.unchecked(rules.CHECK, text)


def _get_battle_before_reactions(hearing: Hearing) -> Battle:
    """Return the battle with the action's cost paid, and no reaction's cost."""
    if not hearing.get_events(e.Reacted):
        return hearing.battle
    return apply_events(
        hearing.before.copy(), takewhile(lambda event: type(event) is not e.Reacted, hearing.segment_events)
    )


def _check_equal(hearing: Hearing, unit: Unit, rule: str, due: object, recorded: object) -> None:
    if due != recorded:
        checks.report_misapplied(hearing, unit, rule)


def _check_contest(hearing: Hearing, contest: e.Contested) -> None:
    checks.check_contest(hearing, contest, rules.OPPOSED, rules.OPPOSED, tie_hits=False)


def _check_damage(hearing: Hearing, damaged: e.Damaged) -> None:
    unit = hearing.units[damaged.unit]
    reductions = {term.rule: -term.value for term in damaged.terms[1:]}
    barrier = reductions.get(rules.STATUSES["barrier"], 0)
    prevented = [event.name for event in hearing.get_events(e.Prevented) if event.unit == unit.id]
    if "barrier" not in prevented:
        absorbed = min(statuses.get_highest_value(unit, "barrier"), damaged.amount + barrier)
        _check_equal(hearing, unit, rules.STATUSES["barrier"], absorbed, barrier)
    if damaged.kind == DIRECT:
        expected = max(0, damaged.terms[0].value + checks.sum_modifier_terms(damaged.terms[1:]))
        _check_equal(hearing, unit, rules.DAMAGE, expected, damaged.amount + barrier)
        return
    defence = unit.get_stat(combat.DEFENCES.get(damaged.kind, ""))
    _check_equal(hearing, unit, rules.DAMAGE, defence, reductions.get(rules.DAMAGE, 0))
    cancel = reductions.get(CANCEL, 0)
    is_replaced = "cancel" in prevented or (not cancel and (MODIFIERS in reductions or HOME_MADE in reductions))
    if (unit.statuses or cancel) and hearing.declared and damaged.terms[0].label == "damage" and not is_replaced:
        conditions = list_matching_conditions(hearing, hearing.declared, unit, damaged.kind)
        due = statuses.find_highest(unit, "cancel", conditions)
        is_by_distance = due and due.condition in (CLOSE_RANGE, LONG_RANGE)
        rule = rules.STATUS_CONDITIONS if is_by_distance and not is_rule_disabled(hearing.battle, CANCEL) else CANCEL
        _check_equal(hearing, unit, rule, (due and due.value) or 0, cancel)


def list_matching_conditions(hearing: Hearing, declared: e.Declared, target: Unit, kind: str) -> tuple[str, ...]:
    """Return the conditions of a Cancel or a Weakness that match the attack `declared` on `target`."""
    attacker, tags = hearing.before.units[declared.unit], declared.attack_tags or declared.tags
    skill = get_declared_skill(hearing.rules, attacker, declared)
    if any(effect.early for effect in skill.effects):
        attacker = hearing.units[declared.unit]
    distance = hearing.rules.get_range_keyword(attacker, target, skill, tags)
    return *tags, kind, distance, skill.timing, normalize_name(skill.name), "attack"


def _check_stacking(hearing: Hearing, change: e.StatusChanged) -> None:
    unit, old, new = hearing.units[change.unit], change.before, change.after
    if not new or new.name not in rules.STATUSES:
        return
    doubled = not old and any((held.name, held.condition) == (new.name, new.condition) for held in unit.statuses)
    lowered = old and change.rule and new.name in ("decay", "regen") and (new.value or 0) < (old.value or 0)
    if lowered or (doubled and statuses.STACKING[new.name] != "apart"):
        checks.report_misstacked(hearing, unit, new, rules.STATUSES[new.name])


def _check_riders(hearing: Hearing, change: e.StatusChanged) -> None:
    declaration = hearing.declared
    if not declaration or change.before or change.rule or change.unit == declaration.unit:
        return
    if any(reaction.timing == "after-damage" for reaction in hearing.get_events(e.Reacted)) or hearing.is_altered():
        return  # the status may be a reaction's or a trigger's
    skill = get_declared_skill(hearing.rules, hearing.units[declaration.unit], declaration)
    if any(effect.does == "status" and (effect.on != "hit" or effect.selection) for effect in skill.effects):
        return
    own = [hit for hit in hearing.get_events(e.Damaged) if hit.unit == change.unit and hit.terms[0].label == "damage"]
    if own and all(hit.before == hit.after and hit.kind != DIRECT for hit in own):
        checks.report_misapplied(hearing, hearing.units[change.unit], rules.RIDERS)


def _check_revival(hearing: Hearing, change: e.ConditionChanged) -> None:
    unit = hearing.units[change.unit]
    if change.after == "able" and unit.hp <= 0:
        checks.report_misapplied(hearing, unit, rules.INCAPACITATED)


CALCULATION_CHECKS: Checks = {
    e.Rolled: (_check_roll,),
    e.Contested: (_check_contest,),
    e.Damaged: (_check_damage,),
    e.StatusChanged: (_check_stacking, _check_riders),
    e.ConditionChanged: (_check_revival,),
}
