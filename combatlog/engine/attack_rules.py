"""The part of a rule set that resolves checks, damage and statuses, and the values that its hooks exchange."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Literal

from msgspec import Struct

from combatlog.engine.action_facts import TargetOutcome
from combatlog.engine.dice import Grade
from combatlog.model.events import Declared, Reacted, Rolled, Term
from combatlog.model.sheets import Skill, Status
from combatlog.model.state import Battle, Condition, Unit

DIRECT = "direct"
AMOUNT_PURPOSES: tuple[Literal["damage", "lose", "heal"], ...] = ("damage", "lose", "heal")


class AddedDice(Struct, frozen=True, gc=False):
    term: Term  # its value is the number of dice, which may be negative
    sides: int


class Scaling(Struct, frozen=True, gc=False):
    operation: str  # multiply, divide or replace
    term: Term  # its value is the operand


class Basis(Struct, frozen=True, gc=False, cache_hash=True):
    """What the sheet and the rules contribute to a roll."""

    formula: str = ""  # rolled when the line gives no roll; empty if the sheet lacks it
    sheet: tuple[Term, ...] = ()  # added unless the line gives its own formula or modifier
    modifiers: tuple[Term, ...] = ()  # added unless the line gives a total
    dice_changes: tuple[Term, ...] = ()
    grade: Grade | None = None  # for checks
    fixed_die: int = 0  # the value of one die gained or lost on a fixed check
    die_sides: int = 6  # the size of die that `grade` is for
    keys: tuple[str, ...] = ()  # the sheet numbers in `sheet`, whose modifiers the engine adds
    added_dice: tuple[AddedDice, ...] = ()
    scalings: tuple[Scaling, ...] = ()
    advantage: int = 0  # 1 rolls one more die and drops the lowest; -1 drops the highest


class PendingDamage(Struct, frozen=True, gc=False):
    """Damage before the target's reductions."""

    amount: int
    kind: str
    source: str = ""
    tags: tuple[str, ...] = ()
    reductions: tuple[Term, ...] = ()  # from reactions
    label: str = "damage"
    rule: str = ""
    bonuses: tuple[Term, ...] = ()  # what applies to this target alone, before any reduction
    is_own: bool = False  # it is the damage of the action that is being resolved, and has its keywords


class AttackRules[D](ABC):
    """`D` is `Draft`, whose module imports this one."""

    needs_defence = True  # a check is always opposed

    @abstractmethod
    def pay_costs(self, draft: D, declaration: Declared | Reacted, skill: Skill) -> None: ...

    @abstractmethod
    def basic_attack(self, unit: Unit, kind: str) -> Skill: ...

    def get_formula_key(self, purpose: str, skill: Skill) -> str:
        """Return the sheet formula that a roll of `purpose` uses with `skill`, if any."""
        if purpose == "hit":
            return "accuracy" if skill.check == "sheet" else ""
        return "evasion" if purpose == "evade" else "power" if purpose == "damage" and not skill.name else ""

    def get_attack_tags(
        self, unit: Unit, unit_tags: tuple[str, ...], skill: Skill, typed_tags: tuple[str, ...], target: Unit | None
    ) -> tuple[str, ...]:
        """Return the tags that the damage of `skill` carries. `unit_tags` are those of `unit`, with its modifiers."""
        return skill.tags

    @abstractmethod
    def attack_basis(self, battle: Battle, unit: Unit, skill: Skill) -> Basis: ...

    @abstractmethod
    def defence_basis(self, battle: Battle, attacker: Unit, unit: Unit, skill: Skill) -> Basis: ...

    @abstractmethod
    def hits(self, battle: Battle, attack: Rolled, defence: Rolled | None) -> tuple[bool, str]:
        """Return whether the attack hits, and the id of the rule that decides it."""

    def after_failed_defence(
        self, draft: D, snapshot: Battle, attacker: Unit, skill: Skill, outcome: TargetOutcome
    ) -> None:
        """Called after the attack's own damage. `snapshot` is the battle before the attack's check."""

    def set_off_statuses(self, draft: D, unit: str, names: Sequence[str]) -> None:
        """Apply the statuses `names` of `unit` as if it had failed a defence check."""

    def get_critical_dice_rule(self, battle: Battle) -> str:
        """Return the id of the rule by which a critical hit rolls its damage dice twice, or an empty string."""
        return ""

    def riders_apply_without_damage(self, draft: D) -> bool:
        """Return whether an attack's statuses apply when its damage takes no HP."""
        return True

    @abstractmethod
    def harm(self, draft: D, unit: str, harm: PendingDamage) -> int:
        """Deal damage, and return the HP lost."""

    @abstractmethod
    def heal_unit(self, draft: D, unit: str, amount: int, source: str, rule: str) -> None: ...

    @abstractmethod
    def defeat_unit(self, draft: D, unit: str, condition: Condition) -> None:
        """Make `unit` down or out, whatever its HP."""

    @abstractmethod
    def after_set(self, draft: D, unit: str, pool: str) -> None:
        """Update the condition of `unit` after `pool` has changed."""

    def get_maximum_penalty(self, unit: Unit, pool: str) -> int:
        """Return how far statuses have lowered the maximum of `pool`."""
        return 0

    @abstractmethod
    def gain_status(self, draft: D, unit: str, status: Status, rule: str = "") -> None: ...

    def after_status(self, draft: D, unit: str, before: Status | None, after: Status | None) -> None:
        """Called after a status is added, changed or removed."""

    @abstractmethod
    def cure_statuses(self, draft: D, unit: str, cures: Sequence[Status]) -> None: ...

    @abstractmethod
    def end_statuses(self, draft: D, unit: str, ending: Collection[Status], rule: str) -> None: ...
