"""Checks that the steps of the round did what they must. Each sees the battle when the segment is over."""

from combatlog.engine import checks
from combatlog.engine.checks import report_misapplied
from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.messages import Message
from combatlog.engine.rules import is_rule_disabled
from combatlog.model import events as e
from combatlog.model.state import ENDED, Unit
from combatlog.rulesets.loghorizon import rules, statuses


def _check_phase_entered(hearing: Hearing, entered: e.PhaseEntered) -> None:
    if entered.phase == "cleanup":
        _check_cleanup(hearing)
    for unit in hearing.units.values() if entered.phase in ("setup", ENDED) else ():
        if entered.phase == "setup":
            _check_setup(hearing, unit, entered.round)
        else:
            checks.check_statuses_removed(
                hearing,
                unit,
                [s for s in unit.statuses if s.name in statuses.END_WITH_SCENE and not s.locked],
                rules.SCENE_END,
            )
            if unit.pools.get("hate"):
                report_misapplied(hearing, unit, rules.SCENE_END)


def _check_setup(hearing: Hearing, unit: Unit, round: int) -> None:
    if hearing.is_altered():
        return
    battle, before = hearing.battle, hearing.before.units[unit.id]
    if round == 1 and unit.pools.get("hate"):
        report_misapplied(hearing, unit, rules.HATE)
    if round == 1 and battle.field.get("surprised") == unit.side and not is_rule_disabled(battle, rules.SURPRISE):
        if not (unit.acted and unit.status("dazed")):
            report_misapplied(hearing, unit, rules.SURPRISE)
    elif before.able and unit.acted:
        hearing.breach(rules.SETUP_RESET, Message("{name} was not made unacted.", name=unit.name))
    elif not before.able and before.acted and not unit.acted:
        report_misapplied(hearing, unit, rules.SETUP_RESET)


def _check_cleanup(hearing: Hearing) -> None:
    regen, decay = rules.STATUSES["regen"], rules.STATUSES["decay"]
    repeated = hearing.before.get_count("round", "", "cleanup")
    changes = [event for event in hearing.segment_events if isinstance(event, e.Healed | e.Damaged)]
    for unit in hearing.before.units.values():
        ran = [change.rule for change in changes if change.unit == unit.id and change.rule in (regen, decay)]
        if ran and not unit.able:
            report_misapplied(hearing, unit, rules.CLEANUP_ORDER, "supplement")
        for name, rule in (("regen", regen), ("decay", decay)) if unit.able else ():
            if (
                ran.count(rule) != bool(not repeated and statuses.get_highest_value(unit, name))
                and not hearing.is_altered()
            ):
                report_misapplied(hearing, unit, rule)
        if ran == [decay, regen]:
            hearing.breach(rules.CLEANUP_ORDER, Message("Decay came before Regen for {name}.", name=unit.name))


def _check_round_ended(hearing: Hearing, _: e.RoundEnded) -> None:
    checks.check_periodic_effects(hearing, list(hearing.before.units.values()), "round-end", rules.CLEANUP_ORDER)
    checks.check_countdown(hearing, rules.CLEANUP_ORDER)


def _check_turn_opened(hearing: Hearing, opened: e.TurnOpened) -> None:
    unit, rule = hearing.before.units[opened.unit], rules.STATUSES["confused"]
    if (
        unit.status("confused")
        and "hate" in unit.pools
        and not hearing.is_altered()
        and not _has_event_for_rule(hearing, e.PoolChanged, unit.id, rule)
    ):
        report_misapplied(hearing, unit, rule)


def _check_turn_ended(hearing: Hearing, ended: e.TurnEnded) -> None:
    unit = hearing.units[ended.unit]
    if hearing.battle.phase != ENDED and not unit.status("afflicted") and not hearing.is_altered():
        left = [status for status in unit.statuses if status.name in statuses.AUTO_CLEARED and not status.locked]
        checks.check_statuses_removed(hearing, unit, left, rules.AUTO_CLEAR, "default" if ended.passed else None)


def _check_status_change(hearing: Hearing, change: e.StatusChanged) -> None:
    unit, old, new = hearing.units[change.unit], change.before, change.after
    gone = old and old.name in statuses.KEPT_BY_AFFLICTION and not unit.status(old.name)
    if gone and unit.status("afflicted") and hearing.before.units[unit.id].status("afflicted"):
        report_misapplied(hearing, unit, rules.STATUSES["afflicted"])
    is_fatigued = (
        new and new.name == "fatigue" and new.value and new.value != (old and old.value) and "hp" in unit.maxima
    )
    if is_fatigued and not _has_event_for_rule(hearing, e.MaximumChanged, unit.id, rules.STATUSES["fatigue"]):
        report_misapplied(hearing, unit, rules.STATUSES["fatigue"])


def _has_event_for_rule(
    hearing: Hearing, kind: type[e.PoolChanged] | type[e.MaximumChanged], unit: str, rule: str
) -> bool:
    return any(isinstance(event, kind) and (event.unit, event.rule) == (unit, rule) for event in hearing.segment_events)


OUTCOMES: Checks = {
    e.PhaseEntered: (_check_phase_entered,),
    e.RoundEnded: (_check_round_ended,),
    e.TurnOpened: (_check_turn_opened,),
    e.TurnEnded: (_check_turn_ended,),
    e.StatusChanged: (_check_status_change,),
}
