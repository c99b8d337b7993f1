"""Log Horizon TRPG: processes, initiative, hate and statuses, on a grid or without one."""

from collections.abc import Collection, Sequence

from combatlog.engine.action_facts import TargetOutcome
from combatlog.engine.actions import use_skill
from combatlog.engine.checks import merge_checks
from combatlog.engine.damage import DIRECT, PendingDamage
from combatlog.engine.draft import Draft
from combatlog.engine.effect_checks import DURATION_CHECKS
from combatlog.engine.effects.abilities import has_abilities
from combatlog.engine.effects.context import CLOSE_RANGE, LONG_RANGE
from combatlog.engine.effects.evaluation import build_modifier_terms, find_modifiers
from combatlog.engine.effects.skills import build_move_skill, create_skill_context, filter_area_targets
from combatlog.engine.reactions import WINDOWS
from combatlog.engine.rolls import Basis, opposed
from combatlog.engine.ruleset import RuleSet
from combatlog.engine.schema import ReactionVerb
from combatlog.engine.statuses import stack_status
from combatlog.model.actions import Intent
from combatlog.model.commands import Act, Next, Start
from combatlog.model.events import Declared, Reacted, Rolled, sum_terms
from combatlog.model.sheets import SIDES, Side, Skill, Status
from combatlog.model.state import ENDED, Battle, Condition, Unit
from combatlog.rulesets.loghorizon import actions, combat, grid, order, resync, rules, statuses, tags, turns
from combatlog.rulesets.loghorizon.basic_actions import BASIC_SKILLS
from combatlog.rulesets.loghorizon.status_abilities import STATUS_ABILITIES
from combatlog.rulesets.loghorizon.validation.calculations import CALCULATION_CHECKS
from combatlog.rulesets.loghorizon.validation.consequences import CONSEQUENCE_CHECKS
from combatlog.rulesets.loghorizon.validation.positions import POSITION_CHECKS
from combatlog.rulesets.loghorizon.validation.postconditions import OUTCOMES
from combatlog.rulesets.loghorizon.validation.preconditions import PERMISSIONS
from combatlog.rulesets.loghorizon.validation.reactions import REACTION_CHECKS
from combatlog.rulesets.loghorizon.validation.rulings import RULING_OUTCOMES
from combatlog.rulesets.loghorizon.vocabulary import WORDS
from combatlog.words import normalize_name

DEEDS = {
    "attack": actions.make_basic_attack,
    "use": use_skill,
    "move": actions.move_unit,
    "clear": actions.clear_statuses,
    "wait": actions.enter_standby,
    "done": actions.end_turn,
    "again": actions.take_extra_turn,
}
TIMINGS = (*actions.PROCESSES, *actions.MAIN_TIMINGS, *WINDOWS, *actions.UNCOUNTED)
DIFFICULTIES = ("identify-difficulty", "detect-difficulty", "disarm-difficulty")
STATUS_NAMES = (*rules.STATUSES, *statuses.CONDITIONS)
TAG_NAMES = (
    "gimmick",
    "mob",
    "boss",
    CLOSE_RANGE,
    LONG_RANGE,
    *sorted(tags.ACTION_TAGS | tags.ELEMENTS | tags.WEAPON_TYPES),
)


class LogHorizon(RuleSet):
    name = "loghorizon"
    first_phase = "briefing"
    deeds = DEEDS
    reactions = {
        **RuleSet.reactions,
        "cover": ReactionVerb("target", takes_attack=True),
        "block": ReactionVerb("target", "move"),
    }
    cost_pool = "hate"
    fate_pool = "fate"
    pools = ("hp", "hate", "fate")
    unbounded_pools = ("hate",)
    numbers = (
        "initiative",
        "speed",
        "pdef",
        "mdef",
        "attack",
        "magic",
        "recovery",
        "range",
        "multiplier",
        *DIFFICULTIES,
    )
    formulas = ("accuracy", "evasion", "resistance", "perception", "knowledge", "disarm")
    kinds = ("physical", "magic", "penetrating", DIRECT)
    timings = TIMINGS
    main_timing = "major"
    movement_modes = ("run", "dash", "shift")
    statuses = STATUS_NAMES
    status_abilities = STATUS_ABILITIES
    harmful_statuses = ("weakness", "fatigue")
    selectors = ("cancel", "weakness", "pursuit")
    basic_attack_kinds = ("physical", "magic")
    granted_verbs = ("again",)
    basic_skills = BASIC_SKILLS
    tags = TAG_NAMES
    options = {"initiative-actions": ("each", "once")}
    fields = {"surprised": SIDES, "map": grid.MAP}
    reroll_fate = 1

    def get_starting_pools(self, side: Side) -> dict[str, int]:
        return {"hate": 0, "fate": 0} if side == "pc" else {}

    def parse_position(self, word: str) -> str | None:
        return square if grid.is_square(square := normalize_name(word)) else None

    def has_mark(self, battle: Battle, unit: Unit, name: str) -> bool:
        if name not in ("hate-top", "hate-under") or unit.side != "pc" or not battle.round:
            return False
        return (unit.id in combat.get_hate_top(battle)) == (name == "hate-top")

    def measure_distance(self, one: Unit, other: Unit) -> int | None:
        if one.position and other.position:
            return grid.measure_distance(one.position, other.position)
        return super().measure_distance(one, other)

    def get_range_keyword(self, attacker: Unit, target: Unit, skill: Skill, tags: tuple[str, ...]) -> str:
        if (distance := self.measure_distance(attacker, target)) is not None:
            return LONG_RANGE if distance else CLOSE_RANGE
        reach = attacker.sheet.get("range") if skill.range == "weapon" else skill.range
        return (
            LONG_RANGE
            if "shooting" in tags
            else CLOSE_RANGE
            if reach == 0 and skill.area not in ("wide", "line")
            else ""
        )

    def get_move_limit(self, battle: Battle, unit: Unit, mode: str) -> int | None:
        limit = self.get_value(battle, unit, "speed") + 2 * (mode == "dash") if "speed" in unit.sheet else None
        limit = 1 if mode == "shift" else limit
        if not has_abilities(unit):
            return limit
        context = create_skill_context(self, battle, unit, build_move_skill(mode, "move"))
        matches = find_modifiers(context, unit, "move")
        if limit is None and all(match.modifier.operation != "replace" for match in matches):
            return None
        return (limit or 0) + sum_terms(build_modifier_terms(context, limit or 0, matches))

    def list_area_targets(self, battle: Battle, unit: Unit, skill: Skill, square: str) -> list[Unit]:
        in_area = grid.list_units_in_area(battle, unit.position, skill, square)
        return filter_area_targets(self, battle, unit, skill, in_area)

    def get_preferred_targets(self, battle: Battle, unit: Unit) -> list[str]:
        return combat.get_hate_top(battle) if unit.side == "foe" else []

    def start(self, draft: Draft, command: Start) -> None:
        turns.start_battle(draft)

    def next(self, draft: Draft, command: Next) -> None:
        turns.apply_next(draft)

    def order(self, battle: Battle) -> list[Unit]:
        return order.get_turn_order(battle)

    def order_reason(self, battle: Battle, unit: Unit) -> tuple[str, str]:
        return order.get_order_reason(battle, unit)

    def get_active_unit(self, battle: Battle) -> Unit | None:
        return super().get_active_unit(battle) or order.get_next_unit(battle)

    def before_declaration(self, draft: Draft, unit: str, verb: str, timing: str) -> None:
        actions.before_declaration(draft, unit, verb, timing)

    def get_spent_slots(self, battle: Battle, act: Act, timing: str, tags: tuple[str, ...]) -> tuple[str, ...]:
        return () if battle.phase == ENDED else actions.get_spent_slots(battle, act, timing, tags)

    def grant_extra_turn(self, draft: Draft, unit: str) -> None:
        turns.grant_extra_turn(draft, unit)

    def align_turns(self, draft: Draft, intent: Intent, command: Act | Next) -> bool:
        return resync.align_turns(draft, intent, command)

    def end_scene(self, draft: Draft) -> None:
        turns.end_scene(draft)

    def after_actor_left(self, draft: Draft) -> None:
        if draft.battle.phase == "main":
            turns.advance_process(draft)

    def after_command(self, draft: Draft, before: Battle) -> None:
        if draft.battle.field.get("surprised") != before.field.get("surprised"):
            turns.apply_surprise(draft)
        if draft.pending_units:
            statuses.revive_pending_units(draft)
        if draft.battle.is_running and draft.has_abilities:
            for unit in [unit for unit in draft.units.values() if unit.side == "pc" and unit.status("hidden")]:
                if unit.id in combat.get_hate_top(draft.battle):
                    statuses.end_named_statuses(draft, unit.id, ("hidden",), rules.STATUSES["hidden"])
        turns.sync_process(draft, before)

    def pay_costs(self, draft: Draft, declaration: Declared | Reacted, skill: Skill) -> None:
        super().pay_costs(draft, declaration, skill)
        actions.pay_costs(draft, declaration)

    def basic_attack(self, unit: Unit, kind: str) -> Skill:
        return combat.MAGIC_ATTACK if kind == "magic" else combat.WEAPON_ATTACK

    def get_formula_key(self, purpose: str, skill: Skill) -> str:
        return combat.get_defence_key(skill) if purpose == "evade" else super().get_formula_key(purpose, skill)

    def get_attack_tags(
        self, unit: Unit, unit_tags: tuple[str, ...], skill: Skill, typed_tags: tuple[str, ...], target: Unit | None
    ) -> tuple[str, ...]:
        return tags.build_attack_tags(unit, unit_tags, skill, typed_tags, target)

    def attack_basis(self, battle: Battle, unit: Unit, skill: Skill) -> Basis:
        return combat.build_attack_basis(unit, skill)

    def defence_basis(self, battle: Battle, attacker: Unit, unit: Unit, skill: Skill) -> Basis:
        return combat.build_defence_basis(battle, attacker, unit, skill)

    def hits(self, battle: Battle, attack: Rolled, defence: Rolled | None) -> tuple[bool, str]:
        return opposed(attack, defence)[0], rules.OPPOSED

    def after_failed_defence(
        self, draft: Draft, snapshot: Battle, attacker: Unit, skill: Skill, outcome: TargetOutcome
    ) -> None:
        combat.deal_extra_damage(draft, snapshot, attacker, outcome)

    def set_off_statuses(self, draft: Draft, unit: str, names: Sequence[str]) -> None:
        combat.set_off_statuses(draft, unit, names)

    def defeat_unit(self, draft: Draft, unit: str, condition: Condition) -> None:
        if draft.units[unit].condition != "out":
            draft.set_pool(unit, "hp", min(0, draft.units[unit].hp))
            statuses.incapacitate_unit(draft, unit, condition)

    def riders_apply_without_damage(self, draft: Draft) -> bool:
        return not draft.is_rule_enabled(rules.RIDERS)

    def harm(self, draft: Draft, unit: str, harm: PendingDamage) -> int:
        return combat.deal_damage(draft, unit, harm)

    def after_set(self, draft: Draft, unit: str, pool: str) -> None:
        if pool == "hp":
            combat.incapacitate_at_zero_hp(draft, unit)

    def get_maximum_penalty(self, unit: Unit, pool: str) -> int:
        return statuses.get_highest_value(unit, "fatigue") if pool == "hp" else 0

    def gain_status(self, draft: Draft, unit: str, status: Status, rule: str = "") -> None:
        if status.name in statuses.CONDITIONS:
            statuses.incapacitate_unit(draft, unit, statuses.CONDITIONS[status.name])
        elif status.name in statuses.STACKING:
            stack_status(draft, unit, status, statuses.STACKING[status.name], rules.STATUSES[status.name])
        else:
            super().gain_status(draft, unit, status, rule)

    def after_status(self, draft: Draft, unit: str, before: Status | None, after: Status | None) -> None:
        statuses.update_maximum_for_fatigue(draft, unit, before, after)

    def cure_statuses(self, draft: Draft, unit: str, cures: Sequence[Status]) -> None:
        statuses.cure_statuses(draft, unit, cures)

    def end_statuses(self, draft: Draft, unit: str, ending: Collection[Status], rule: str) -> None:
        statuses.end_statuses(draft, unit, ending, rule)

    def get_open_timings(self, battle: Battle, unit: Unit) -> tuple[str, ...]:
        if battle.turn == unit.id:
            return tuple(slot for slot, free in self.get_slots(battle).items() if free)
        if battle.deeds.get(unit.id):
            return ()
        return tuple(timing for timing, process in actions.PROCESSES.items() if process == battle.phase)

    def get_marks(self, battle: Battle) -> dict[str, tuple[str, ...]]:
        return dict.fromkeys(combat.get_hate_top(battle), ("hate-top",)) if battle.is_running else {}

    def get_slots(self, battle: Battle) -> dict[str, bool]:
        return actions.get_open_slots(battle, active.id) if (active := self.get_active_unit(battle)) else {}

    def get_grid(self, battle: Battle) -> list[list[str]]:
        return grid.list_squares(battle)

    def get_public_facts(self, unit: Unit) -> dict[str, str]:
        if not unit.status("identified"):
            return {}
        pdef, mdef = unit.get_stat("pdef"), unit.get_stat("mdef")
        return {
            "multiplier": str(unit.get_stat("multiplier")),
            "weaker-defence": "equal" if pdef == mdef else "pdef" if pdef < mdef else "mdef",
            "skills": ", ".join(skill.name for skill in unit.skills if not skill.equipment),
        }


RULES = LogHorizon(
    rules.BOOK,
    WORDS,
    merge_checks(PERMISSIONS, REACTION_CHECKS, POSITION_CHECKS, CALCULATION_CHECKS),
    merge_checks(OUTCOMES, CONSEQUENCE_CHECKS, RULING_OUTCOMES, DURATION_CHECKS),
)
