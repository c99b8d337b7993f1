"""The handlers of a unit's verbs, and the action slots that they spend."""

from msgspec.structs import replace

from combatlog.engine import actions
from combatlog.engine.draft import Draft
from combatlog.engine.reactions import declare_reaction, prepare_reactions
from combatlog.model.commands import Act
from combatlog.model.events import Declared, Reacted, Waited
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle
from combatlog.rulesets.loghorizon import grid, rules, statuses, turns
lazy from combatlog.engine.reaction_effects import apply_reaction_effects

SLOTS = ("move", "minor", "major", "instant")
MAIN_TIMINGS = (*SLOTS, "main-process")
PROCESSES = {
    "briefing": "briefing",
    "rest": "briefing",
    "setup": "setup",
    "initiative": "initiative",
    "cleanup": "cleanup",
}
PROCESS_BY_TIMING = {**PROCESSES, **dict.fromkeys(MAIN_TIMINGS, "main")}
UNCOUNTED = ("constant", "pre-play", "interlude", "action", "text")


def before_declaration(draft: Draft, unit: str, verb: str, timing: str) -> None:
    if timing != "initiative":
        turns.pass_secret_turns(draft, unit, ends_turn=timing in MAIN_TIMINGS)
    if verb == "wait":
        turns.advance_to_unit(draft, unit)
    elif timing in MAIN_TIMINGS:
        turns.open_main(draft, unit)


def get_spent_slots(battle: Battle, act: Act, timing: str, tags: tuple[str, ...]) -> tuple[str, ...]:
    if act.verb in ("wait", "done") or (battle.phase == "briefing" and "prep" in tags):
        return ()
    if timing == "main-process":
        return ("move", "minor", "major")
    if act.verb == "move" and act.kind in ("dash", "shift") and (timing != "action" or act.timing):
        return (timing, "minor", act.kind)  # the mode tells the audit where the Minor went
    return (timing,) if timing in SLOTS else (PROCESSES[timing],) if timing in PROCESSES else ()


def get_open_slots(battle: Battle, unit: str) -> dict[str, bool]:
    spent = {declaration.timing for declaration in battle.deeds.get(unit, ())} if battle.turn == unit else set()
    return {slot: spent.isdisjoint(SLOTS[index:3] or (slot,)) for index, slot in enumerate(SLOTS)}


def get_briefing_key(skill_name: str) -> str:
    """Return the name of the counter of a Preparation skill's uses in the briefing."""
    return f"briefing:{skill_name}"


def pay_costs(draft: Draft, declaration: Declared | Reacted) -> None:
    if declaration.cost and draft.units[declaration.unit].side == "pc":
        draft.add_to_pool(declaration.unit, "hate", declaration.cost, rules.HATE)
    if declaration.fate:
        draft.add_to_pool(declaration.unit, "fate", -declaration.fate, rules.FATE)
    if declaration.verb == "cover":
        draft.set_acted([draft.units[declaration.unit]], True, rules.COVER)
    elif draft.battle.phase == "briefing" and isinstance(declaration, Declared) and "prep" in declaration.tags:
        draft.increment_count("scene", declaration.unit, get_briefing_key(declaration.skill))


def make_basic_attack(draft: Draft, act: Act) -> None:
    # A basic attack has no cost, so fate that is spent on one buys dice.
    actions.use_skill(draft, replace(act, fate=None, boost=act.boost + act.fate) if act.fate else act)


def move_unit(draft: Draft, act: Act) -> None:
    actions.declare_action(draft, act, Skill("", act.timing or "move", act.kind or "run", ("movement",)), act.to)
    if draft.reactions and draft.action:
        prepare_reactions(draft, draft.action)
        for number, reaction in draft.reactions.items():
            declare_reaction(draft, number, reaction)
        apply_reaction_effects(draft, late=False)
    blocks = [reaction for reaction in draft.reactions.values() if reaction.verb == "block"]
    if stops := [square for block in blocks if (square := draft.units[block.unit].position)]:
        start = draft.units[act.unit].position or stops[0]
        draft.move_unit(act.unit, min(stops, key=lambda square: grid.measure_distance(start, square)), rules.BLOCKING)
    elif act.to and not blocks and not any(reaction.cancels for reaction in draft.reactions.values()):
        draft.move_unit(act.unit, act.to)
    if draft.reactions:
        apply_reaction_effects(draft, late=True)


def clear_statuses(draft: Draft, act: Act) -> None:
    by_minor = all(cure.name in statuses.CLEARED_BY["minor"] for cure in act.cures)
    slot = "minor" if by_minor and get_open_slots(draft.battle, act.unit)["minor"] else "major"
    actions.clear_statuses(draft, act, "action" if act.fate else slot)


def enter_standby(draft: Draft, act: Act) -> None:
    actions.declare_action(draft, act, Skill(""))
    if draft.battle.turn == act.unit:
        turns.end_main(draft)  # too late to wait, and nothing is refunded
    elif draft.battle.phase == "initiative" and not draft.units[act.unit].acted:
        draft.emit(Waited(act.unit))
        draft.increment_count("round", act.unit, "standby")


def end_turn(draft: Draft, act: Act) -> None:
    actions.declare_action(draft, act, Skill(""))
    if draft.battle.turn:
        turns.end_main(draft)


def take_extra_turn(draft: Draft, act: Act) -> None:
    actions.declare_action(draft, act, Skill("", "action", fate=act.fate or 0))
    turns.grant_extra_turn(draft, act.unit)
