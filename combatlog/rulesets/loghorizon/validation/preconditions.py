"""What a unit may do, and when. Each check sees the battle just before its event."""

from msgspec.structs import replace

from combatlog.engine.checks import check_able, check_affordable
from combatlog.engine.effects.evaluation import find_named_modifier
from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.messages import Keyword, Message
from combatlog.engine.rules import Origin
from combatlog.engine.skill_checks import SkillRuleIds, check_declared_skill
from combatlog.engine.targeting import AREAS
from combatlog.model import events as e
from combatlog.model.sheets import Skill, find_skill
from combatlog.model.state import ENDED, Unit
from combatlog.rulesets.loghorizon import rules, statuses, turns
from combatlog.rulesets.loghorizon.actions import MAIN_TIMINGS, PROCESS_BY_TIMING, SLOTS
from combatlog.rulesets.loghorizon.order import get_initiative, get_rank, get_turn_order
from combatlog.rulesets.loghorizon.status_abilities import BAD_STATUSES
from combatlog.rulesets.loghorizon.validation import positions
from combatlog.rulesets.loghorizon.validation.rulings import check_declared_rulings
from combatlog.words import normalize_name

SKILL_RULES = SkillRuleIds(rules.TARGET_COUNT, rules.TARGET_OUT, rules.REQUIREMENT, rules.USE_LIMIT)
BASIC_SKILL_RULES = replace(SKILL_RULES, requirement=rules.BASIC_ACTIONS)


def _check_declaration(hearing: Hearing, declaration: e.Declared) -> None:
    unit = hearing.units[declaration.unit]
    if not check_actor(hearing, unit, declaration):
        return
    if hearing.battle.phase == ENDED:
        if declaration.verb == "use":
            check_declared_skill(hearing, declaration, SKILL_RULES)
        return
    if declaration.verb == "wait":
        _check_standby(hearing, unit)
    elif declaration.verb != "done" and _check_process(hearing, unit, declaration):
        _check_slots(hearing, unit, declaration)
    if (
        hearing.battle.phase == "cleanup"
        and declaration.timing in MAIN_TIMINGS
        and declaration.verb != "wait"
        and unit.acted
    ):
        _check_turn_order(hearing, unit)
    if declaration.verb in ("attack", "use", "move"):
        _check_skill(hearing, unit, declaration)
    elif declaration.verb == "clear":
        _check_clear(hearing, declaration)


def _check_skill(hearing: Hearing, unit: Unit, declaration: e.Declared) -> None:
    is_basic = declaration.verb == "use" and not find_skill(unit.skills, declaration.skill)
    skill, context = check_declared_skill(hearing, declaration, BASIC_SKILL_RULES if is_basic else SKILL_RULES)
    if declaration.verb == "move":
        limit = hearing.rules.get_move_limit(hearing.battle, unit, declaration.kind)
        positions.check_move(hearing, unit, declaration.detail, limit)
        return
    if declaration.detail:  # the skill moves its user before the check
        unit = replace(unit, position=declaration.detail)
    check_declared_rulings(hearing, context, unit, skill, declaration)
    if declaration.targets:
        positions.check_range(hearing, unit, skill, declaration.targets)
        if not (context and find_named_modifier(context, unit, "their-ignore", ("hidden",))):
            _check_hidden_targets(hearing, unit, skill, declaration.targets)
        if skill.indiscriminate and skill.area in AREAS:
            positions.check_indiscriminate(hearing, unit, skill, declaration)
        if "shooting" in (declaration.attack_tags or declaration.tags):
            positions.check_shooting(hearing, context, unit, declaration)


def check_actor(hearing: Hearing, unit: Unit, declaration: e.Declared | e.Reacted) -> bool:
    if not check_able(hearing, unit, declaration, rules.INCAPACITATED):
        return False
    check_affordable(hearing, unit, "fate", declaration.fate, rules.FATE)
    return True


def _check_process(hearing: Hearing, unit: Unit, declaration: e.Declared) -> bool:
    battle, process = hearing.battle, PROCESS_BY_TIMING.get(declaration.timing)
    surprised = battle.field.get("surprised")
    if surprised and battle.phase == "briefing" and (process or "prep" in declaration.tags):
        hearing.breach(rules.SURPRISE, Message("A surprise leaves no time for a briefing."))
        return False
    if not declaration.spends or not process:
        return False
    if process != battle.phase:
        report_wrong_timing(hearing, unit, declaration.timing)
        return False
    if process == "setup" and battle.round == 1 and surprised == unit.side:
        hearing.breach(rules.SURPRISE, Message("{name} is surprised, and has no Setup action.", name=unit.name))
    elif (
        process == "initiative" and turns.is_initiative_once_per_round(battle) and battle.get_count("round", "", "main")
    ):
        hearing.breach(rules.INITIATIVE_ACTIONS, Message("Initiative actions are over for this round."))
    return True


def _check_late_surprise(hearing: Hearing, changed: e.FieldChanged) -> None:
    if changed.name == "surprised" and changed.value and hearing.battle.phase == "briefing" and hearing.battle.deeds:
        hearing.breach(rules.SURPRISE, Message("A surprise leaves no time for a briefing."))


def report_wrong_timing(hearing: Hearing, unit: Unit, timing: str) -> None:
    phase = Keyword(hearing.battle.phase)
    hearing.breach(
        rules.TIMING,
        Message(
            "{name} acts in {phase} with the timing {timing}.", name=unit.name, timing=Keyword(timing), phase=phase
        ),
    )


def report_slot_reused(hearing: Hearing, unit: Unit, timing: str, origin: Origin | None = None) -> None:
    text = Message(
        "{name} has already taken its {timing} action.",
        name=unit.name,
        timing=Keyword(timing),
    )
    hearing.breach(rules.BRIEFING_ONE_ACTION if timing == "briefing" else rules.ONE_PER_TIMING, text, origin)


def _check_slots(hearing: Hearing, unit: Unit, declaration: e.Declared) -> None:
    battle, slot = hearing.battle, declaration.spends[0]
    if not battle.deeds:
        return
    spent = [earlier.timing for earlier in battle.deeds.get(unit.id, ())]
    if twice := next((each for each in declaration.spends if each in spent), None):
        by_mode = twice == "minor" and ("dash" in spent or "shift" in spent)
        report_slot_reused(hearing, unit, twice, "supplement" if by_mode or twice != slot else None)
    if twice == slot:
        return
    if battle.phase == "main":
        if later := next((slot for slot in SLOTS[SLOTS.index(slot) + 1 : 3] if slot in spent), None):
            timing, last = Keyword(declaration.timing), Keyword(later)
            text = Message(
                "{name} takes a {timing} action after the {later}.", name=unit.name, timing=timing, later=last
            )
            hearing.breach(rules.ACTION_ORDER, text)
    elif battle.phase != "briefing":
        done = [hearing.units[other] for other, deeds in battle.deeds.items() if any(d.timing == slot for d in deeds)]
        if slower := next(
            (other for other in done if get_initiative(battle, other) < get_initiative(battle, unit)), None
        ):
            text = Message("{name} acts after {other}, whose initiative is lower.", name=unit.name, other=slower.name)
            hearing.breach(rules.PROCESS_ORDER, text)


def _check_turn_opened(hearing: Hearing, opened: e.TurnOpened) -> None:
    if (unit := hearing.units[opened.unit]).able:
        _check_turn_order(hearing, unit)


def _check_turn_order(hearing: Hearing, unit: Unit) -> None:
    battle = hearing.battle
    if unit.acted:
        hearing.breach(rules.TURN_ORDER, Message("{name} has already had a turn.", name=unit.name))
        return
    # A unit that had no turn left when the line was typed, before a correction, is not skipped.
    record, index = hearing.record, hearing.command_index
    if (up := (order := get_turn_order(battle))[0]) is not unit:
        up = next(each for each in order if each.id == unit.id or record.was_pending(each, index))
    if up is not unit and get_rank(battle, up) != get_rank(battle, unit):
        # Ties and extra turns come from the supplement, not from the rule text.
        tied = get_rank(battle, up)[:2] == get_rank(battle, unit)[:2]
        slowed = any(battle.get_count("round", each.id, "extra turn") for each in (up, unit))
        text = Message("{up} is up, not {name}.", up=up.name, name=unit.name)
        hearing.breach(rules.TURN_ORDER, text, "supplement" if tied or slowed else None)


def _check_standby(hearing: Hearing, unit: Unit) -> None:
    battle = hearing.battle
    if not battle.round:
        hearing.breach(rules.STANDBY, Message("{name} acts before the battle has started.", name=unit.name))
        return
    if battle.turn == unit.id or unit.acted:
        hearing.breach(rules.STANDBY, Message("{name} has acted, and it is too late to wait.", name=unit.name))
    elif battle.get_count("round", unit.id, "standby"):
        hearing.breach(rules.STANDBY, Message("{name} has already waited this round.", name=unit.name), "supplement")
    if battle.turn != unit.id:
        _check_turn_order(hearing, unit)


def _check_clear(hearing: Hearing, declaration: e.Declared) -> None:
    names = declaration.detail.split(",")
    rule, means = (rules.FATE, "fate") if declaration.fate else (rules.CLEAR_STATUS, declaration.timing)
    unit = hearing.units[declaration.unit]
    held = [normalize_name(s.name) for s in (*unit.statuses, *unit.active_effects) if s.category == "bad"]
    allowed = (*BAD_STATUSES, *held) if declaration.fate else statuses.CLEARED_BY.get(declaration.timing, ())
    if len(names) > max(1, declaration.fate):
        hearing.breach(rule, Message("One action clears one status."), "default")
    elif wrong := next(
        (name for name in names if name not in allowed or getattr(unit.status(name), "locked", False)), None
    ):
        hearing.breach(
            rule, Message("{status} cannot be cleared with {means}.", status=Keyword(wrong), means=Keyword(means))
        )


def _check_hidden_targets(hearing: Hearing, unit: Unit, skill: Skill, targets: tuple[str, ...]) -> None:
    if skill.area == "targets" or (not skill.area and len(targets) == 1):
        for target in map(hearing.units.__getitem__, targets):
            if target.statuses and target.side != unit.side and target.status("hidden"):
                hearing.breach(
                    rules.STATUSES["hidden"], Message("{name} is Hidden, and cannot be singled out.", name=target.name)
                )


def _check_hate_change(hearing: Hearing, change: e.PoolChanged) -> None:
    unit = hearing.units[change.unit]
    if change.pool == "hate":
        _check_hate_value(hearing, unit, change.after)


def _check_join(hearing: Hearing, joined: e.Joined) -> None:
    _check_hate_value(hearing, joined.joiner, joined.joiner.pools.get("hate", 0))


def _check_hate_value(hearing: Hearing, unit: Unit, hate: int) -> None:
    if hate < 0 or (hate and unit.side != "pc"):
        hearing.breach(rules.HATE, Message("{name} cannot have {hate} hate.", name=unit.name, hate=hate))


PERMISSIONS: Checks = {
    e.Joined: (_check_join,),
    e.PoolChanged: (_check_hate_change,),
    e.Declared: (_check_declaration,),
    e.TurnOpened: (_check_turn_opened,),
    e.FieldChanged: (_check_late_surprise,),
}
