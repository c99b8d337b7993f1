"""Who may react, cover and block. Each check sees the attack as it stood when the reaction came."""

from combatlog.engine.hearing import Checks, Hearing
from combatlog.engine.messages import Message
from combatlog.engine.reactions import WINDOWS
from combatlog.engine.skill_checks import check_reaction_skill
from combatlog.model import events as e
from combatlog.model.sheets import Skill, find_skill
from combatlog.model.state import Unit
from combatlog.rulesets.loghorizon import rules
from combatlog.rulesets.loghorizon.actions import PROCESS_BY_TIMING
from combatlog.rulesets.loghorizon.validation import positions
from combatlog.rulesets.loghorizon.validation.preconditions import (
    SKILL_RULES,
    check_actor,
    report_slot_reused,
    report_wrong_timing,
)
from combatlog.rulesets.loghorizon.validation.rulings import check_reaction_rulings


def _check_reaction(hearing: Hearing, reaction: e.Reacted) -> None:
    if not reaction.unit or not check_actor(hearing, unit := hearing.units[reaction.unit], reaction):
        return
    skill, context = check_reaction_skill(hearing, reaction, SKILL_RULES)
    check_reaction_rulings(hearing, context, unit, skill, reaction)
    if reaction.verb == "block":
        positions.check_block(hearing, unit, reaction)
    elif reaction.verb == "cover":
        _check_cover(hearing, unit, hearing.units[reaction.target])
    elif reaction.verb == "react":
        _check_reaction_skill(hearing, unit, skill, reaction)
    elif any(purpose not in ("hit", "evade", "check") for purpose in reaction.changes):
        hearing.breach(rules.FATE, Message("Fate rerolls only a check."))
    defends = hearing.declared and unit.id in hearing.declared.targets and reaction.target in ("", unit.id)
    if defends and reaction.timing in ("before-check", "after-check") and unit.status("dazed"):
        text = Message("{name} is Dazed, and cannot react to a defence check.", name=unit.name)
        hearing.breach(rules.STATUSES["dazed"], text)


def _check_reaction_skill(hearing: Hearing, unit: Unit, skill: Skill, reaction: e.Reacted) -> None:
    battle, timing = hearing.battle, reaction.timing
    if timing in WINDOWS:
        if any(
            (each.verb, each.unit, each.timing) == ("react", unit.id, timing) for each in hearing.get_events(e.Reacted)
        ):
            report_slot_reused(hearing, unit, timing)
    elif timing in PROCESS_BY_TIMING and (
        PROCESS_BY_TIMING[timing] != battle.phase or battle.turn not in (None, unit.id)
    ):
        report_wrong_timing(hearing, unit, timing)
    if find_skill(unit.skills, reaction.skill) and reaction.target:
        positions.check_range(hearing, unit, skill, (reaction.target, *reaction.more_targets))


def _check_cover(hearing: Hearing, unit: Unit, target: Unit) -> None:
    if any(each.verb == "cover" or (each.taker and each.target == target.id) for each in hearing.get_events(e.Reacted)):
        hearing.breach(rules.COVER, Message("This attack has already been covered."))
    elif unit.side != "pc" or unit.acted or unit.id == target.id:
        hearing.breach(rules.COVER, Message("Only another PC who has not acted can cover {name}.", name=target.name))
    elif not unit.position or not target.position:
        hearing.unchecked(rules.COVER, Message("A position is not known."))
    elif unit.position != target.position:
        hearing.breach(
            rules.COVER, Message("{name} is not in the square of {target}.", name=unit.name, target=target.name)
        )


def _check_reroll_dice(hearing: Hearing, rolled: e.Rolled) -> None:
    if rolled.source != "rerolled" or not rolled.faces:
        return
    for first in hearing.get_events(e.Rolled):
        is_replaced = first.discarded and (first.unit, first.purpose) == (rolled.unit, rolled.purpose)
        if is_replaced and first.faces and len(first.faces) != len(rolled.faces):
            text = Message(
                "The reroll has {count} dice, and the roll had {first}.",
                count=len(rolled.faces),
                first=len(first.faces),
            )
            hearing.breach(rules.REROLL, text)


REACTION_CHECKS: Checks = {e.Reacted: (_check_reaction,), e.Rolled: (_check_reroll_dice,)}
