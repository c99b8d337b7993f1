"""freeform: any other game. Turns in descending initiative, any pools, and no rules to breach."""

from collections.abc import Sequence

from combatlog.engine import actions
from combatlog.engine.damage import BARRIER, PendingDamage, deal_damage
from combatlog.engine.draft import Draft
from combatlog.engine.rolls import Basis, build_sheet_basis, build_skill_bonus, opposed
from combatlog.engine.ruleset import RuleSet
from combatlog.engine.schema import StatusAbility
from combatlog.engine.statuses import stack_status
from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.actions import Intent
from combatlog.model.commands import Act, Next, Start
from combatlog.model.sheets import Effect, Skill, Status
from combatlog.model.state import Battle, Unit
from combatlog.rulesets.freeform import initiative, order, turns
from combatlog.rulesets.freeform.rules import BOOK, CHECK, CRITICAL_DICE, DAMAGE, NATURAL, TEMPORARY_HP, TURN_ORDER


def grade_natural_roll(faces: Sequence[int]) -> tuple[bool, bool]:
    """Return whether the one kept d20 is a natural 20, and whether it is a natural 1."""
    return list(faces) == [20], list(faces) == [1]


class Freeform(RuleSet):
    name = "freeform"
    first_phase = "gathering"
    deeds = {
        "attack": actions.use_skill,
        "use": actions.use_skill,
        "move": actions.move_unit,
        "clear": actions.clear_statuses,
        "wait": turns.declare_wait,
        "done": turns.declare_done,
    }
    negative_pools = True
    cost_pool = "mp"
    fate_pool = "fate"
    rolls_to_start = True
    rolled_numbers = ("initiative",)
    options = frozendict(
        {"natural": ("off", "20"), **dict.fromkeys(("critical-dice", "downed-turns", "shared-turns"), ("off", "on"))}
    )
    numbers = ("initiative", "armor", "ac")
    formulas = ("accuracy", "evasion", "power")
    kinds = ("physical", "melee", "ranged", "magic")
    timings = ("action",)
    main_timing = "action"
    statuses = ("barrier",)
    status_abilities = frozendict(barrier=StatusAbility(TEMPORARY_HP, BARRIER))
    needs_defence = False

    def is_pool(self, key: str) -> bool:
        return key not in self.numbers + self.formulas

    def start(self, draft: Draft, command: Start) -> None:
        initiative.restore_initiatives(draft)  # of a PC that was benched during an earlier battle
        initiative.roll_initiatives(draft, command.rolls)
        turns.open_round(draft)
        turns.open_next_turn(draft)

    def next(self, draft: Draft, command: Next) -> None:
        turns.advance_turn(draft)

    def align_turns(self, draft: Draft, intent: Intent, command: Act | Next) -> bool:
        return turns.align_turns(draft, intent, command)

    def before_declaration(self, draft: Draft, unit: str, verb: str, timing: str) -> None:
        if verb != "wait":
            turns.resume_waiting_turn(draft, unit)

    def get_spent_slots(self, battle: Battle, act: Act, timing: str, tags: tuple[str, ...]) -> tuple[str, ...]:
        return (timing,) if act.verb not in ("wait", "done") and turns.is_active(battle, act.unit) else ()

    def order(self, battle: Battle) -> list[Unit]:
        return order.get_turn_order(self, battle)

    def order_reason(self, battle: Battle, unit: Unit) -> tuple[str, str]:
        if unit.waiting:
            return tr("waits, and steps back in with its next action"), TURN_ORDER
        formula = unit.sheet.get("initiative")
        value = formula if isinstance(formula, str) else self.get_value(battle, unit, "initiative")
        return tr("initiative {value}", value=value), TURN_ORDER

    def get_turn_group(self, battle: Battle, unit: Unit) -> list[Unit]:
        return order.get_turn_group(battle, unit)

    def after_actor_left(self, draft: Draft) -> None:
        turns.advance_turn(draft)

    def after_command(self, draft: Draft, before: Battle) -> None:
        if before.round and draft.battle.is_running:
            initiative.update_initiatives(draft, before)

    def end_scene(self, draft: Draft) -> None:
        initiative.restore_initiatives(draft)

    def pay_costs(self, draft: Draft, declaration: e.Declared | e.Reacted, skill: Skill) -> None:
        super().pay_costs(draft, declaration, skill)
        draft.add_to_pool(declaration.unit, self.cost_pool, -declaration.cost)
        draft.add_to_pool(declaration.unit, self.fate_pool, -declaration.fate)

    def basic_attack(self, unit: Unit, kind: str) -> Skill:
        check = "sheet" if "accuracy" in unit.sheet else ""
        return Skill("", check=check, effects=(Effect("damage", str(unit.sheet.get("power", ""))),))

    def attack_basis(self, battle: Battle, unit: Unit, skill: Skill) -> Basis:
        formula = str(unit.sheet.get("accuracy", "")) if skill.check == "sheet" else skill.check
        modifiers, dice_changes = build_skill_bonus(skill)
        grade = grade_natural_roll if battle.options.get("natural") == "20" else None
        return Basis(formula, (), modifiers, dice_changes, grade, die_sides=20)

    def defence_basis(self, battle: Battle, attacker: Unit, unit: Unit, skill: Skill) -> Basis:
        if "ac" in unit.sheet and skill.save is None:
            return build_sheet_basis(unit, "0", ("ac",))
        return Basis(str(unit.sheet.get("evasion", "")))

    def hits(self, battle: Battle, attack: e.Rolled, defence: e.Rolled | None) -> tuple[bool, str]:
        is_armor_class = bool(defence and defence.source == "fixed" and "ac" in battle.units[defence.unit].sheet)
        is_hit, is_graded = opposed(attack, defence, tie_hits=is_armor_class)
        return is_hit, NATURAL if is_graded and battle.options.get("natural") == "20" else CHECK

    def get_critical_dice_rule(self, battle: Battle) -> str:
        return CRITICAL_DICE if battle.options.get("critical-dice") == "on" else ""

    def gain_status(self, draft: Draft, unit: str, status: Status, rule: str = "") -> None:
        if status.name == "barrier" and status.name not in draft.battle.effects:
            stack_status(draft, unit, status, "highest", TEMPORARY_HP)
        else:
            super().gain_status(draft, unit, status, rule)

    def harm(self, draft: Draft, unit: str, harm: PendingDamage) -> int:
        return deal_damage(draft, unit, harm, "armor", DAMAGE)

    def after_set(self, draft: Draft, unit: str, pool: str) -> None:
        if pool == "hp":
            draft.set_condition(unit, "able" if draft.units[unit].hp > 0 else "down", DAMAGE)


WORDS = {
    "gathering": ("準備", "준비"),
    "critical-dice": ("クリティカルダイス", "치명타주사위"),
    "downed-turns": ("戦闘不能の手番", "전투불능턴"),
    "shared-turns": ("手番共有", "턴공유"),
    "natural": ("出目", "내추럴"),
    "ac": ("AC", "AC"),
    "barrier": ("障壁", "장벽"),
    "turn": ("ターン", "턴"),
    "action": ("行動", "행동"),
    "physical": ("物理", "물리"),
    "melee": ("近接", "근접"),
    "ranged": ("射撃", "사격"),
    "magic": ("魔法", "마법"),
}
RULES = Freeform(BOOK, WORDS)
