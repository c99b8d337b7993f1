"""frontline: two teams in rows, taking team turns."""

from collections.abc import Collection

from msgspec.structs import replace

from combatlog.engine import actions
from combatlog.engine.checks import merge_checks
from combatlog.engine.damage import DIRECT, PendingDamage, deal_damage
from combatlog.engine.draft import Draft
from combatlog.engine.effect_checks import DURATION_CHECKS
from combatlog.engine.hearing import Hearing
from combatlog.engine.rolls import Basis, build_skill_bonus, opposed
from combatlog.engine.rules import is_rule_disabled
from combatlog.engine.ruleset import RuleSet
from combatlog.engine.schema import ReactionVerb
from combatlog.engine.statuses import stack_status
from combatlog.model.commands import Act, Next, Start
from combatlog.model.events import Declared, Reacted, Rolled
from combatlog.model.formula import grade_check
from combatlog.model.sheets import SIDES, Side, Skill, Status
from combatlog.model.state import Battle, Condition, Unit
from combatlog.rulesets.frontline import combat, rows, rules, turns
from combatlog.rulesets.frontline.validation import postconditions
from combatlog.rulesets.frontline.validation.preconditions import FIELD_CHECKS, PERMISSIONS
from combatlog.rulesets.frontline.vocabulary import WORDS


class Frontline(RuleSet):
    name = "frontline"
    first_phase = "deployment"
    deeds = {
        "attack": actions.use_skill,
        "use": actions.use_skill,
        "move": lambda draft, act: actions.move_unit(
            draft, act, str(draft.rules.get_option(draft.battle, "row-change"))
        ),
        "clear": lambda draft, act: actions.clear_statuses(draft, act, "sub"),
        "rescue": combat.rescue_targets,
        "done": turns.declare_done,
    }
    verb_syntax = {**RuleSet.verb_syntax, "rescue": "targets"}
    reactions = {**RuleSet.reactions, "cover": ReactionVerb("target", takes_attack=True)}
    cost_pool = "mp"
    pools = ("hp", "mp", "lp")
    unbounded_pools = ("lp",)
    numbers = ("armor", "strength", "agility", "intellect", "spirit")
    formulas = ("power",)
    kinds = ("melee", "ranged", "magic")
    basic_attack_kinds = kinds
    timings = ("sub", "main")
    main_timing = "main"
    rows = ("front", "back", "safe")
    options = {
        "ties": ("defender", "attacker"),
        "first-strike-tie": SIDES,
        "row-change": ("sub", "main"),
        "rescue-hp": range(1, 1000),
    }
    fields = {"ambushed": SIDES, "encircled": SIDES, "narrow": range(1, 4), "distant": None, "no-escape": None}
    rolls_to_start = True

    def get_starting_pools(self, side: Side) -> dict[str, int]:
        return {"mp": 0, "lp": 3 if side == "pc" else 1}

    def get_starting_position(self, battle: Battle) -> str:
        return "back" if "distant" in battle.field and not is_rule_disabled(battle, rules.DISTANT) else "front"

    def is_in_fight(self, battle: Battle, unit: Unit) -> bool:
        return unit.position != "safe"

    def open_preparation(self, draft: Draft) -> None:
        turns.begin_preparation(draft)

    def start(self, draft: Draft, command: Start) -> None:
        turns.start_battle(draft, command)

    def next(self, draft: Draft, command: Next) -> None:
        turns.end_team_turn(draft)

    def order(self, battle: Battle) -> list[Unit]:
        return turns.get_turn_order(battle)

    def order_reason(self, battle: Battle, unit: Unit) -> tuple[str, str]:
        return turns.get_order_reason(battle, unit)

    def get_unit_ended_by_next(self, battle: Battle) -> Unit | None:
        return None if battle.side else self.get_active_unit(battle)

    def before_declaration(self, draft: Draft, unit: str, verb: str, timing: str) -> None:
        turns.take_turn(draft, unit)

    def get_spent_slots(self, battle: Battle, act: Act, timing: str, tags: tuple[str, ...]) -> tuple[str, ...]:
        return (timing,) if battle.turn and act.verb != "done" and timing in self.timings else ()

    def end_scene(self, draft: Draft) -> None:
        turns.end_scene(draft)

    def after_actor_left(self, draft: Draft) -> None:
        rows.collapse_front_rows(draft)

    def after_field(self, draft: Draft) -> None:
        rows.validate_field(draft.battle)

    def after_command(self, draft: Draft, before: Battle) -> None:
        battle = draft.battle
        if battle.side and battle.field:
            if battle.field is not before.field:
                rows.apply_forced_positions(
                    draft, [name for name in battle.field if battle.field[name] != before.field.get(name)]
                )
            rows.break_encirclement(draft)

    def check_invariants(self, hearing: Hearing) -> None:
        postconditions.check_encirclement(hearing)

    def pay_costs(self, draft: Draft, declaration: Declared | Reacted, skill: Skill) -> None:
        super().pay_costs(draft, declaration, skill)
        if declaration.cost:
            draft.add_to_pool(declaration.unit, self.cost_pool, -declaration.cost, rules.MP_COST)

    def basic_attack(self, unit: Unit, kind: str) -> Skill:
        return combat.build_basic_attack(unit.sheet.get("power", ""))

    def attack_basis(self, battle: Battle, unit: Unit, skill: Skill) -> Basis:
        basis = (
            combat.build_check_basis(unit, skill.kind)
            if skill.check == "sheet"
            else Basis(skill.check, grade=grade_check)
        )
        bonus, dice = build_skill_bonus(skill)
        return replace(basis, sheet=basis.sheet + bonus, dice_changes=dice) if bonus or dice else basis

    def defence_basis(self, battle: Battle, attacker: Unit, unit: Unit, skill: Skill) -> Basis:
        return combat.build_check_basis(unit, "evade")

    def hits(self, battle: Battle, attack: Rolled, defence: Rolled | None) -> tuple[bool, str]:
        tie_hits = battle.options.get("ties") == "attacker"
        if is_rule_disabled(battle, rules.CRITICAL):
            return not defence or attack.total + tie_hits > defence.total, rules.EVASION
        hit, by_faces = opposed(attack, defence, tie_hits)
        return hit, rules.CRITICAL if by_faces else rules.EVASION

    def harm(self, draft: Draft, unit: str, harm: PendingDamage) -> int:
        return deal_damage(draft, unit, harm, "armor", rules.DIRECT_LOSS if harm.kind == DIRECT else rules.DAMAGE)

    def after_set(self, draft: Draft, unit: str, pool: str) -> None:
        if pool == "hp":
            combat.update_condition_from_hp(draft, unit)
        elif pool == "lp":
            combat.update_condition_from_life_points(draft, unit)

    def gain_status(self, draft: Draft, unit: str, status: Status, rule: str = "") -> None:
        if draft.is_rule_enabled(rules.STACKING) or status.name in draft.battle.effects:
            super().gain_status(draft, unit, status, rules.STACKING)
        else:
            stack_status(draft, unit, status, "replace", "")

    def end_statuses(self, draft: Draft, unit: str, ending: Collection[Status], rule: str) -> None:
        kept = [status for status in ending if status.locked and not status.rounds] if rule == rules.SCENE_END else ()
        super().end_statuses(draft, unit, [status for status in ending if status not in kept], rule)

    def defeat_unit(self, draft: Draft, unit: str, condition: Condition) -> None:
        super().defeat_unit(draft, unit, "down")
        if condition == "out":
            draft.set_pool(unit, "lp", 0)
            self.after_set(draft, unit, "lp")

    def get_open_timings(self, battle: Battle, unit: Unit) -> tuple[str, ...]:
        return (
            tuple(timing for timing, free in self.get_slots(battle).items() if free) if battle.turn == unit.id else ()
        )

    def get_slots(self, battle: Battle) -> dict[str, bool]:
        if not battle.turn:
            return {}
        return dict.fromkeys(
            self.timings, all(declaration.timing != "main" for declaration in battle.deeds.get(battle.turn, ()))
        )


RULES = Frontline(
    rules.BOOK,
    WORDS,
    merge_checks(PERMISSIONS, postconditions.CALCULATION_CHECKS),
    merge_checks(postconditions.OUTCOMES, FIELD_CHECKS, DURATION_CHECKS),
)
