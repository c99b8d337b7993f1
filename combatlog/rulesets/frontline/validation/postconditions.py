"""Checks that the automatic rules were carried out. None of them calls the procedure that it checks."""

from combatlog.engine import checks
from combatlog.engine.damage import DIRECT
from combatlog.engine.effects.evaluation import REFERENCE
from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.messages import Message
from combatlog.engine.rules import MODIFIERS, Origin, is_rule_disabled
from combatlog.model import events as e
from combatlog.model.formula_parser import parse_formula
from combatlog.model.sheets import SIDES, Status, find_skill
from combatlog.model.state import ENDED
from combatlog.rulesets.frontline import rows, rules
from combatlog.rulesets.frontline.combat import ABILITIES

ABILITY_NAMES = {ability for pair in ABILITIES.values() for ability in pair}


def _check_roll(hearing: Hearing, rolled: e.Rolled) -> None:
    check = hearing.declared.kind if rolled.purpose == "hit" and hearing.declared else rolled.purpose
    if check not in ABILITIES or not rolled.faces:
        return
    unit = hearing.units[rolled.unit]
    if not rolled.formula and not rolled.discarded:
        skill = find_skill(unit.skills, hearing.declared.skill) if hearing.declared and check != "evade" else None
        own = REFERENCE.sub("1", skill.check) if skill and skill.check not in ("", "sheet") else "2d6"
        checks.check_dice_count(hearing, rolled, len(parse_formula(own).sides), rules.CHECK)
    for term in rolled.terms:
        if (
            term.label in ABILITY_NAMES
            and not term.rule
            and (term.label not in ABILITIES[check] or term.value != unit.get_stat(term.label))
        ):
            hearing.breach(rules.CHECK, Message("The check of {name} adds the wrong ability.", name=unit.name))


def _check_contest(hearing: Hearing, contest: e.Contested) -> None:
    tie_hits = hearing.rules.get_option(hearing.battle, "ties") == "attacker"
    origin: Origin | None = "default" if contest.defence in (None, contest.attack) else None
    checks.check_contest(hearing, contest, rules.CRITICAL, rules.EVASION, tie_hits, origin)


def _check_first_strike(hearing: Hearing, won: e.FirstStrikeWon) -> None:
    rolls = [rolled for rolled in hearing.get_events(e.Rolled) if not rolled.discarded]
    best = max((rolled.total for rolled in rolls), default=0)
    sides = {hearing.units[rolled.unit].side for rolled in rolls if rolled.total == best}
    tied = len(sides) > 1
    if sides and won.side != (hearing.rules.get_option(hearing.battle, "first-strike-tie") if tied else min(sides)):
        hearing.breach(
            rules.FIRST_STRIKE, Message("The first turn did not go to the best roll."), "default" if tied else None
        )


def _check_forced_positions(hearing: Hearing, entered: e.PhaseEntered) -> None:
    battle = hearing.battle
    if battle.round or entered.phase == ENDED:
        return
    for unit in battle.units.values():
        if "distant" in battle.field and unit.position == "front" and battle.phase == "deployment":
            hearing.breach(
                rules.DISTANT,
                Message("{name} is in front, but a distant fight has no front row.", name=unit.name),
                "default",
            )
        for name, rule in rows.FORCED_FORWARD.items():
            if entered.round and battle.field.get(name) == unit.side and unit.position != "front":
                hearing.breach(rule, Message("{name} was not put in front.", name=unit.name))


def _check_reductions(hearing: Hearing, damaged: e.Damaged) -> None:
    unit = hearing.units[damaged.unit]
    if damaged.kind == DIRECT:
        if damaged.amount < damaged.terms[0].value + checks.sum_modifier_terms(damaged.terms):
            hearing.breach(rules.DIRECT_LOSS, Message("The direct loss of {name} was reduced.", name=unit.name))
    elif sum([term.value for term in damaged.terms if term.rule == rules.DAMAGE]) != -unit.get_stat("armor"):
        hearing.breach(rules.DAMAGE, Message("The armour of {name} was not taken off once.", name=unit.name))


def _get_stacking_key(status: Status) -> tuple[object, ...]:
    return status.name, status.condition, status.until, status.anchor, status.holds


def _check_stacking(hearing: Hearing, change: e.StatusChanged) -> None:
    unit, gained = hearing.units[change.unit], change.after
    if change.before or not gained or gained.name in hearing.battle.effects:
        return
    if any(_get_stacking_key(held) == _get_stacking_key(gained) for held in unit.statuses):
        checks.report_misstacked(hearing, unit, gained, rules.STACKING)


def _check_collapse_timing(hearing: Hearing, moved: e.Moved) -> None:
    if moved.rule == rules.FRONT_COLLAPSE and hearing.battle.turn:
        hearing.breach(rules.FRONT_COLLAPSE, Message("The front collapsed in the middle of a turn."))


def _check_cost_paid(hearing: Hearing, declaration: e.Declared | e.Reacted) -> None:
    if declaration.cost and not declaration.cost_pool:
        checks.check_paid(hearing, declaration.unit, "mp", -declaration.cost, rules.MP_COST)


def _check_downed(hearing: Hearing, damaged: e.Damaged) -> None:
    if damaged.after > 0 or hearing.is_altered():
        return
    if any(change.rule == MODIFIERS for change in hearing.get_events(e.PoolChanged)):
        return  # the skill may have changed life points itself
    before, unit = hearing.before.units[damaged.unit], hearing.units[damaged.unit]
    changes = [change for change in hearing.get_events(e.ConditionChanged) if change.unit == unit.id]
    falls = sum([change.before == "able" for change in changes])
    if (before.able and not falls) or unit.pools["lp"] > max(0, before.pools["lp"] - falls):
        hearing.breach(
            rules.DOWN, Message("{name} reached 0 HP without going down and losing a life point.", name=unit.name)
        )
    elif unit.pools["lp"] < before.pools["lp"] - falls:
        checks.report_misapplied(hearing, unit, rules.DOWN, "default")
    elif unit.condition == "down" and not unit.pools["lp"]:
        checks.report_misapplied(hearing, unit, rules.OUT_OF_ACTION)


def _check_revived(hearing: Hearing, healed: e.Healed) -> None:
    unit = hearing.units[healed.unit]
    if unit.hp > 0 and unit.condition == "down":
        hearing.breach(rules.RESCUE, Message("{name} has HP, and is still down.", name=unit.name))


def _check_collapsed(hearing: Hearing, _: e.TurnEnded | e.TeamTurnEnded) -> None:
    battle = hearing.battle
    if battle.phase != "team-turn" or "distant" in battle.field:
        return
    for side in SIDES:
        if not rows.count_able_in_front(battle, side) and any(unit.able for unit in rows.get_row(battle, side, "back")):
            hearing.breach(rules.FRONT_COLLAPSE, Message("A back row stayed behind an empty front."))


def _check_team_turn_ended(hearing: Hearing, ended: e.TeamTurnEnded) -> None:
    checks.check_periodic_effects(hearing, hearing.before.get_team(ended.side), "turn-end", rules.TURN_END_EFFECTS)


def _check_round_ended(hearing: Hearing, _: e.RoundEnded) -> None:
    checks.check_periodic_effects(hearing, list(hearing.before.units.values()), "round-end", rules.ROUND_END_EFFECTS)
    checks.check_countdown(hearing, rules.ROUND_END_EFFECTS)


def _check_phase_entered(hearing: Hearing, entered: e.PhaseEntered) -> None:
    for unit in hearing.units.values():
        if entered.phase == ENDED:
            checks.check_statuses_removed(hearing, unit, [s for s in unit.statuses if not s.locked], rules.SCENE_END)
        elif (
            unit.side == entered.side
            and not hearing.is_altered()
            and unit.pools.get("mp", 0) < unit.maxima.get("mp", 0)
        ):
            hearing.breach(rules.MP_REFILL, Message("The MP of {name} was not refilled.", name=unit.name))


def check_encirclement(hearing: Hearing) -> None:
    battle = hearing.battle
    if not battle.side or "encircled" not in battle.field or is_rule_disabled(battle, rules.ENCIRCLED):
        return
    for side in SIDES:
        if battle.field["encircled"] == side and not rows.is_outnumbered(battle, side):
            hearing.breach(rules.ENCIRCLED, Message("The encirclement did not lift when the numbers were level."))


CALCULATION_CHECKS: Checks = {
    e.Rolled: (_check_roll,),
    e.Contested: (_check_contest,),
    e.FirstStrikeWon: (_check_first_strike,),
    e.PhaseEntered: (_check_forced_positions,),
    e.Damaged: (_check_reductions,),
    e.StatusChanged: (_check_stacking,),
    e.Moved: (_check_collapse_timing,),
}
OUTCOMES: Checks = {
    e.Declared: (_check_cost_paid,),
    e.Reacted: (_check_cost_paid,),
    e.Damaged: (_check_downed,),
    e.Healed: (_check_revived,),
    e.TurnEnded: (_check_collapsed,),
    e.TeamTurnEnded: (_check_team_turn_ended, _check_collapsed),
    e.RoundEnded: (_check_round_ended,),
    e.PhaseEntered: (_check_phase_entered,),
}
