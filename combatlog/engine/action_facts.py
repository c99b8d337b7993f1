"""What is known about the action that is being resolved. Predicates and modifiers read it."""

from msgspec import Struct

from combatlog.model.commands import Act, React
from combatlog.model.events import Rolled, Term
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Skill, Status


class AbilityOrigin(Struct, frozen=True, gc=False):
    """The skill, status or active effect that a modifier or an operation belongs to."""

    label: str
    rule: str
    holder: Status | None = None  # the status or active effect
    skill: Skill | None = None  # the skill that is being used; None for a passive one
    options: tuple[str, ...] = ()
    reactor: str = ""  # the unit that reacts with `skill`


class TargetOutcome(Struct, gc=False):
    """The result of an attack for one target."""

    target: str
    taker: str  # the target, or the unit that takes the attack in its place
    hit: bool = True
    failed_check: bool = False
    cancelled: bool = False
    saved: bool = False  # it takes half damage
    reductions: tuple[Term, ...] = ()
    defence: Rolled | None = None
    hp_lost: int | None = None  # to the attack's own damage; None until there has been some
    kind: str = ""  # of that damage
    is_felled: bool = False  # the action made the taker down or out
    is_harmed: bool = False  # that damage was above 0, whether or not HP was left to lose


class ActionFacts(Struct, gc=False):
    user: str  # bears the modifiers of `skill`; empty for the GM
    skill: Skill
    tags: tuple[str, ...]  # those that its damage carries
    origin: AbilityOrigin
    command: Act | React | None = None
    outcomes: tuple[TargetOutcome, ...] = ()
    check: Rolled | None = None
    reaction_modifiers: tuple[tuple[str, Modifier, AbilityOrigin], ...] = ()  # each with the id of its bearer
    answered: ActionFacts | None = None  # for a reaction, the action that it answers
    keywords: frozenset[str] | None = None  # computed on first use
