"""What a unit may do, and where it may stand. Each check sees the battle just before its event."""

from combatlog.engine.checks import check_able, check_affordable
from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.messages import Message
from combatlog.engine.rules import Origin
from combatlog.engine.skill_checks import SkillRuleIds, check_declared_skill, check_reaction_skill
from combatlog.model import events as e
from combatlog.model.sheets import SIDES, Side
from combatlog.model.state import ENDED, Unit
from combatlog.rulesets.frontline import rows, rules

SKILL_RULES = SkillRuleIds(rules.TARGET_COUNT, rules.TARGET_OUT, rules.REQUIREMENT, rules.USE_LIMIT)


def _check_declaration(hearing: Hearing, declaration: e.Declared) -> None:
    unit = hearing.units[declaration.unit]
    if not _check_actor(hearing, unit, declaration):
        return
    if declaration.verb in ("attack", "use", "move"):
        check_declared_skill(hearing, declaration, SKILL_RULES)
    if hearing.battle.phase != ENDED:
        _check_phase(hearing, unit, declaration)
        if unit.id in hearing.battle.deeds:
            _check_slots(hearing, unit, declaration)
        for target in declaration.targets:
            _check_reach(hearing, unit, hearing.units[target], declaration)
    if declaration.verb == "rescue":
        for name in [hearing.units[target].name for target in declaration.targets if hearing.units[target].able]:
            hearing.breach(rules.RESCUE, Message("{name} is not down.", name=name), "default")


def _check_reaction(hearing: Hearing, reaction: e.Reacted) -> None:
    if reaction.unit and _check_actor(hearing, unit := hearing.units[reaction.unit], reaction):
        check_reaction_skill(hearing, reaction, SKILL_RULES)
        for target in filter(None, (reaction.target, reaction.taker)):
            _check_safe_area(hearing, unit, hearing.units[target])


def _check_actor(hearing: Hearing, unit: Unit, declaration: e.Declared | e.Reacted) -> bool:
    if not check_able(hearing, unit, declaration, rules.DOWN_CANNOT_ACT):
        return False
    check_affordable(hearing, unit, declaration.cost_pool or "mp", declaration.cost, rules.MP_COST)
    return True


def _check_phase(hearing: Hearing, unit: Unit, declaration: e.Declared) -> None:
    battle = hearing.battle
    if battle.phase == "preparation":
        if unit.side == "foe" and declaration.spends and any(battle.deeds.get(pc.id) for pc in battle.get_team("pc")):
            hearing.breach(rules.FOES_PREPARE_FIRST, Message("{name} prepares after a PC has.", name=unit.name))
        if foe := next((hearing.units[t] for t in declaration.targets if hearing.units[t].side != unit.side), None):
            text = Message("{name} acts on {target} during preparation.", name=unit.name, target=foe.name)
            hearing.breach(rules.NO_INTERFERENCE, text)
    elif battle.phase == "deployment":
        if declaration.verb not in ("move", "done"):
            hearing.breach(rules.TEAM_TURN, Message("{name} acts before the battle has started.", name=unit.name))
    elif unit.side != battle.side:
        hearing.breach(rules.TEAM_TURN, Message("{name} acts in the other team's turn.", name=unit.name))


def _check_slots(hearing: Hearing, unit: Unit, declaration: e.Declared) -> None:
    mains = [spent for spent in hearing.battle.deeds[unit.id] if spent.timing == "main"]
    if not mains or not declaration.spends:
        return
    origin: Origin | None = "default" if declaration.assumed or all(main.assumed for main in mains) else None
    if declaration.timing == "main":
        hearing.breach(
            rules.ONE_MAIN_ACTION, Message("{name} has already taken a main action.", name=unit.name), origin
        )
    else:
        hearing.breach(
            rules.SUB_BEFORE_MAIN, Message("{name} takes a sub action after the main action.", name=unit.name), origin
        )


def _check_reach(hearing: Hearing, unit: Unit, target: Unit, declaration: e.Declared) -> None:
    if not _check_safe_area(hearing, unit, target) or declaration.kind != "melee" or target.side == unit.side:
        return
    if not (declaration.checked or declaration.damaging):
        return
    if "distant" in hearing.battle.field:
        hearing.breach(rules.DISTANT, Message("{name} makes a melee attack in a distant fight.", name=unit.name))
    elif (behind := target if unit.position == "front" else unit).position != "front":
        hearing.breach(rules.MELEE_REACH, Message("{name} is in the back row, out of melee.", name=behind.name))


def _check_safe_area(hearing: Hearing, unit: Unit, target: Unit) -> bool:
    safe = unit if unit.position == "safe" else target if target.position == "safe" else None
    if safe and unit.id != target.id:
        hearing.breach(rules.SAFE_AREA, Message("{name} is in the safe area.", name=safe.name))
    return not safe


def _check_turn_opened(hearing: Hearing, opened: e.TurnOpened) -> None:
    unit = hearing.units[opened.unit]
    if unit.acted and unit.able:
        hearing.breach(rules.ONE_TURN, Message("{name} has already had a turn.", name=unit.name))


def _check_healing(hearing: Hearing, healed: e.Healed) -> None:
    unit = hearing.units[healed.unit]
    if unit.condition == "out":
        origin: Origin | None = None if healed.rule == rules.RESCUE else "default"
        hearing.breach(rules.OUT_OF_ACTION, Message("{name} has no life points left.", name=unit.name), origin)


def _check_move(hearing: Hearing, moved: e.Moved) -> None:
    if not moved.rule:
        _check_position(hearing, hearing.units[moved.unit], moved.after)


def _check_join(hearing: Hearing, joined: e.Joined) -> None:
    _check_position(hearing, joined.joiner, joined.joiner.position)


def _check_position(hearing: Hearing, unit: Unit, position: str | None) -> None:
    battle = hearing.battle
    if battle.phase in ("deployment", ENDED):
        return
    if position == "safe":
        _check_escape(hearing, unit)
    if position != "front":
        if battle.round and battle.field.get("encircled") == unit.side:
            hearing.breach(rules.ENCIRCLED, Message("{name} is encircled, and must stay in front.", name=unit.name))
    elif "distant" in battle.field:
        hearing.breach(
            rules.DISTANT, Message("{name} is in front, but a distant fight has no front row.", name=unit.name)
        )
    elif unit.able:
        _check_front_capacity(hearing, rows.count_able_in_front(battle, unit.side) + 1)


def _check_escape(hearing: Hearing, unit: Unit) -> None:
    if "no-escape" in hearing.battle.field:
        hearing.breach(rules.NO_ESCAPE, Message("{name} is in the safe area, which is closed.", name=unit.name))


def _check_front_capacity(hearing: Hearing, count: int) -> None:
    if (cap := rows.get_front_limit(hearing.battle)) and count > cap:
        hearing.breach(rules.NARROW, Message("{count} stand in a front row that holds {cap}.", count=count, cap=cap))


def _check_deployment(hearing: Hearing, entered: e.PhaseEntered) -> None:
    battle = hearing.battle
    if battle.phase != "deployment" or entered.phase == ENDED:
        return
    for side in SIDES:
        if not any(battle.field.get(name) == side for name in rows.FORCED_FORWARD):
            for unit in rows.get_row(battle, side, "safe"):
                _check_escape(hearing, unit)
            _check_front_capacity(hearing, rows.count_able_in_front(battle, side))
            _check_front_occupied(hearing, side)


def _check_field_change(hearing: Hearing, changed: e.FieldChanged) -> None:
    """Validate the current positions against a field condition that is set after deployment."""
    battle = hearing.battle
    for side in SIDES if battle.phase != "deployment" else ():
        if changed.name == "narrow":
            _check_front_capacity(hearing, rows.count_able_in_front(battle, side))
        elif changed.name == "no-escape":
            for unit in rows.get_row(battle, side, "safe"):
                _check_escape(hearing, unit)


def _check_front_occupied(hearing: Hearing, side: Side) -> None:
    positions = {unit.position for unit in hearing.battle.get_team(side)}
    if "back" in positions and "front" not in positions and "distant" not in hearing.battle.field:
        text = Message("No PC is in the front row.") if side == "pc" else Message("No foe is in the front row.")
        hearing.breach(rules.NOT_ALL_BACK, text, "default" if "safe" in positions else None)


PERMISSIONS: Checks = {
    e.Declared: (_check_declaration,),
    e.Reacted: (_check_reaction,),
    e.TurnOpened: (_check_turn_opened,),
    e.Healed: (_check_healing,),
    e.Moved: (_check_move,),
    e.Joined: (_check_join,),
    e.PhaseEntered: (_check_deployment,),
}
FIELD_CHECKS: Checks = {e.FieldChanged: (_check_field_change,)}  # these see the battle after the event
