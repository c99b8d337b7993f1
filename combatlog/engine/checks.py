"""Checks shared by all games: the arithmetic of the record, costs and limits."""

from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.messages import Keyword, Message
from combatlog.engine.rules import CONTINUITY, HOME_MADE, MODIFIERS, SAVES, SUMS, Origin
from combatlog.model import events as e
from combatlog.model.events import sum_terms
from combatlog.model.sheets import Status, find_skill
from combatlog.model.state import Unit


def check_able(hearing: Hearing, unit: Unit, declaration: e.Declared | e.Reacted, rule: str) -> bool:
    """Return whether `unit` can act. One that is down can use a `while_down` skill, and end its turn with `done`."""
    if unit.able or (
        unit.condition == "down" and (skill := find_skill(unit.skills, declaration.skill)) and skill.while_down
    ):
        return True
    if not (declaration.verb == "done" and hearing.battle.deeds.get(unit.id)):
        hearing.breach(rule, Message("{name} has fallen, and cannot act.", name=unit.name))
    return False


def check_affordable(hearing: Hearing, unit: Unit, pool: str, cost: int, rule: str) -> None:
    if not cost:
        return
    shown, left = Keyword(pool), unit.pools.get(pool, 0)
    if pool not in unit.maxima:
        hearing.unchecked(rule, Message("The sheet of {name} gives no {key}.", name=unit.name, key=shown))
    elif cost > left:
        hearing.breach(
            rule,
            Message("{name} spends {cost} {pool} with {left} left.", name=unit.name, cost=cost, pool=shown, left=left),
        )


def check_paid(hearing: Hearing, unit: str, pool: str, amount: int, rule: str) -> None:
    """Check that a cost changed `pool` by `amount`, with a floor of 0."""
    changes = [change for change in hearing.get_events(e.PoolChanged) if (change.unit, change.pool) == (unit, pool)]
    if any(change.rule == rule and change.after == max(0, change.before + amount) for change in changes):
        return
    held = [hearing.before.units[unit].pools.get(pool), *[change.after for change in changes]]
    if held[0] is not None and (amount > 0 or all(held)):
        report_misapplied(hearing, hearing.units[unit], rule)


def check_dice_count(hearing: Hearing, rolled: e.Rolled, dice: int, rule: str, fate: int = 0) -> None:
    """Check the number of typed faces. Bought dice are optional, since the point may have paid for a reroll."""
    bought = sum([term.value for term in rolled.dice_changes if term.label == hearing.rules.fate_pool])
    change = sum_terms(rolled.dice_changes)
    minimum, due, maximum = (dice and max(1, dice + change - bought + more) for more in (0, bought, max(bought, fate)))
    if not minimum <= len(rolled.faces) <= maximum:
        name = hearing.units[rolled.unit].name
        text = Message("{name} throws {count} dice, where {due} are due.", name=name, count=len(rolled.faces), due=due)
        hearing.breach(rule, text, "supplement")


def check_contest(
    hearing: Hearing, contest: e.Contested, critical_rule: str, rule: str, tie_hits: bool, origin: Origin | None = None
) -> None:
    """Check `contest.hit` against fumbles, then criticals, then totals."""
    rolls = {(r.unit, r.purpose): r for r in hearing.get_events(e.Rolled) if not r.discarded}
    attack, defence = rolls.get((contest.source, "hit")), rolls.get((contest.target, "evade"))
    if not attack:
        return
    special = [(attack.fumble, False)]
    if defence:
        special += [(defence.fumble, True), (defence.critical, False), (attack.critical, True)]
    decided = next((hits for applies, hits in special if applies), None)
    by_totals = not defence or attack.total + tie_hits > defence.total
    if contest.hit != (by_totals if decided is None else decided):
        name = hearing.units[contest.target].name
        hearing.breach(
            rule if decided is None else critical_rule,
            Message("The result on {name} is not what the rolls give.", name=name),
            origin,
        )


def check_periodic_effects(hearing: Hearing, bearers: list[Unit], at: str, rule: str) -> None:
    """Check that each home-made status with the timing `at` emitted an event."""
    if not hearing.battle.effects:
        return
    ran = {
        event.unit for event in hearing.segment_events if isinstance(event, e.Damaged | e.Healed) and event.rule == rule
    }
    for unit in bearers:
        for status in unit.statuses:
            effect = hearing.battle.effects.get(status.name)
            if effect and effect.at == at and status.value and unit.condition != "out" and unit.id not in ran:
                shown = Keyword(status.name)
                hearing.breach(rule, Message("{status} did not take effect on {name}.", status=shown, name=unit.name))


def check_countdown(hearing: Hearing, rule: str) -> None:
    """Check that each timed status has one round fewer than at the start of the segment."""
    for before in () if hearing.is_altered() else hearing.before.units.values():
        if due := sorted(status.rounds - 1 for status in before.statuses if status.rounds):
            left = sorted(status.rounds for status in hearing.units[before.id].statuses if status.rounds)
            if len(left) > len(due) - due.count(0) or not set(left) <= set(due):
                hearing.breach(
                    rule, Message("A timed status of {name} did not count down.", name=before.name), "default"
                )


def sum_modifier_terms(terms: tuple[e.Term, ...]) -> int:
    return sum([term.value for term in terms if term.rule in (MODIFIERS, HOME_MADE, SAVES)])


def report_misapplied(hearing: Hearing, unit: Unit, rule: str, origin: Origin | None = None) -> None:
    hearing.breach(rule, Message("The record does not apply this rule to {name} as it should.", name=unit.name), origin)


def report_misstacked(hearing: Hearing, unit: Unit, status: Status, rule: str) -> None:
    shown = Keyword(status.name)
    hearing.breach(rule, Message("{status} did not stack on {name} as it should.", status=shown, name=unit.name))


def check_statuses_removed(
    hearing: Hearing, unit: Unit, left: list[Status], rule: str, origin: Origin | None = None
) -> None:
    if left:
        status = Keyword(left[0].name)
        hearing.breach(rule, Message("{name} still has {status}.", name=unit.name, status=status), origin)


def _report_wrong_sum(hearing: Hearing, term_sum: int, total: int) -> None:
    hearing.breach(
        SUMS, Message("The terms sum to {term_sum}; the record has {total}.", term_sum=term_sum, total=total)
    )


def _check_roll_sum(hearing: Hearing, rolled: e.Rolled) -> None:
    if rolled.terms and rolled.source != "imported" and sum_terms(rolled.terms) != rolled.total:
        _report_wrong_sum(hearing, sum_terms(rolled.terms), rolled.total)


def _check_damage_sum(hearing: Hearing, damaged: e.Damaged) -> None:
    if (term_sum := sum_terms(damaged.terms)) != damaged.amount:
        _report_wrong_sum(hearing, term_sum, damaged.amount)
    elif damaged.after != max(min(damaged.before, 0), damaged.before - damaged.amount):
        _report_wrong_sum(hearing, damaged.amount, damaged.before - damaged.after)


def _check_healing_sum(hearing: Hearing, healed: e.Healed) -> None:
    maximum = hearing.units[healed.unit].maxima.get("hp", healed.after)
    if healed.after != max(healed.before, min(healed.before + healed.amount, maximum)):
        _report_wrong_sum(hearing, healed.amount, healed.after - healed.before)


def _check_continuity(hearing: Hearing, change: e.Damaged | e.Healed | e.PoolChanged) -> None:
    unit = hearing.units[change.unit]
    pool = change.pool if isinstance(change, e.PoolChanged) else "hp"
    if (held := unit.pools.get(pool, 0)) != change.before:
        shown = Keyword(pool)
        text = Message(
            "{pool} of {name} was {held}, not {before}.", pool=shown, name=unit.name, held=held, before=change.before
        )
        hearing.breach(CONTINUITY, text)


ARITHMETIC_CHECKS: Checks = {
    e.Rolled: (_check_roll_sum,),
    e.Damaged: (_check_damage_sum, _check_continuity),
    e.Healed: (_check_healing_sum, _check_continuity),
    e.PoolChanged: (_check_continuity,),
}


def merge_checks(*tables: Checks) -> Checks:
    kinds = {kind for table in tables for kind in table}
    return {kind: tuple(check for table in tables for check in table.get(kind, ())) for kind in kinds}
