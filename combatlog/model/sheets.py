"""Characters and skills as data."""

from typing import Literal

from combatlog.model.base import StoredStruct
from combatlog.model.modifiers import Modifier, Option, Predicate, Selection
from combatlog.words import normalize_name

Side = Literal["pc", "foe"]
SIDES: tuple[Side, Side] = ("pc", "foe")
Period = Literal["round", "scene", "scenario"]


def get_opposing_side(side: Side) -> Side:
    return "foe" if side == "pc" else "pc"


# turn: the end of the open turn, or of the next one if none is open. start, end: of the next turn of `anchor`.
# use: when one of its modifiers is next applied, or one of its triggers next fires. scene: the end of the battle.
Until = Literal["", "turn", "start", "end", "use", "scene"]


class Status(StoredStruct, frozen=True):
    """A named state of a unit. It ends with the first of `rounds`, `until` and `holds` to run out."""

    name: str
    value: int | None = None
    condition: str = ""  # the tag that it applies to, as in cancel(fire); commas separate alternatives
    rounds: int | None = None  # 1 ends with this round
    until: Until = ""
    anchor: str = ""  # a unit id; in a skill, `self` or `target`, and empty for the bearer
    holds: Predicate | None = None  # it ends as soon as this is false
    category: Literal["", "bad", "combat"] = ""  # it is cleared as a status of this category
    locked: bool = False  # only its duration or the GM removes it; with no duration, it outlasts the scene
    source: str = ""  # the id of the unit that applied it; set for an active effect, and where `holds` needs it


class Effect(StoredStruct, frozen=True, cache_hash=True):
    """An operation: one thing that a skill or a trigger does.

    damage      deal `amount`, of `kind` or else the skill's kind
    lose        deal `amount` as direct damage; it sets off `pursuit` or `weakness` if they are in `names`
    heal        restore `amount` HP
    reduce      in a reaction, take `amount` off the damage
    status      give `status`, `count` times, with `amount` as its value if that is set; `names=("add",)` adds the
                value to the one that is held
    cure        remove `status`; or `count` (None for all) of the statuses and active effects whose name or category
                is in `names`; `amount` lowers the value instead
    apply       give an active effect with `ability`. `status` holds its duration, and its name if that is not the
                skill's; `amount` is its `{value}`. It replaces an active effect of the same name or `group`
    pool        add `amount`, which may be negative, to the pool `names[0]`; with `names[1] == "set"`, assign it
    tag, untag  add or remove `count` (None for all, in `untag`) copies of each tag in `names`
    move        move up to `amount` squares, to the line's `to=`, or `push=` for a unit other than the user. `kind` is
                `run` (can be blocked), `shift` or `teleport`. `names` may hold `forced`, `straight`, `toward` or
                `away` (from the user), and a fixed destination: `to-self`, `to-target` or `swap`. With `later`,
                or with no destination, the unit gets one free `move` of that distance, until the next turn opens
    defeat      make the unit `down`, or `out` with `kind="out"`
    revive      make a `down` unit able, with `amount` HP
    extra-turn  make the unit unacted; in Log Horizon its initiative is 0 for the round
    acted, unacted  set whether the unit has acted, and nothing else
    restore     give back one use of the skills in `names`, or of this skill
    redirect    in a reaction, the user takes the damage in place of the target
    negate      in a reaction, the answered action has no effect: on the target, or at all if the target is its actor
    reroll      in a reaction, the target rolls its check again
    remind      show `text` to the GM, who applies it
    """

    does: Literal[
        "damage", "lose", "heal", "reduce", "status", "cure", "apply", "pool", "tag", "untag", "move", "defeat",
        "revive", "extra-turn", "acted", "unacted", "restore", "redirect", "negate", "reroll", "remind",
    ]  # fmt: skip
    amount: str = ""  # see model/modifiers.py
    plus: tuple[str, ...] = ()  # the user's sheet values, added to the amount
    status: Status | None = None
    # `success` is a hit even if its damage takes no HP, where the game denies `hit` effects in that case.
    on: Literal["hit", "success", "miss", "always"] = "hit"
    to: Literal["target", "self", "attacker", "source", "selection"] = "target"
    when: Predicate | None = None
    kind: str = ""
    names: tuple[str, ...] = ()
    count: int | None = None
    ability: Ability | None = None
    group: str = ""
    selection: Selection | None = None
    optional: bool = False  # it applies unless the line says `with=decline`; a move applies if it has a destination
    early: bool = False  # it applies before the check, and range is measured after it
    text: str = ""


# The unit that an event is about is `attacker` in `declared`, `hit`, `missed` and `dealt`, and `target` in the rest.
TriggerEvent = Literal[
    "scene-start",  # the battle starts, or the unit joins a running battle
    "round-start",
    "turn-start",
    "turn-end",
    "cleanup",  # Log Horizon's Cleanup process opens
    "round-end",
    "scene-end",
    "declared",  # the unit uses a skill or attacks
    "targeted",  # the unit is a target of an attack
    "hit",  # the unit's attack hits a target
    "missed",
    "was-hit",
    "evaded",
    "dealt",  # the unit's damage takes HP
    "damaged",  # the unit loses HP
    "down",  # the unit falls
    "moved",
    "status-gained",  # an `action` predicate tests the status's name and category
]


class Trigger(StoredStruct, frozen=True):
    """Operations that run by themselves. An optional trigger is a reaction skill with `Skill.requires`."""

    event: TriggerEvent
    operations: tuple[Effect, ...]
    when: Predicate | None = None
    watches: Literal["self", "any"] = "self"  # whose events fire it


class Ability(StoredStruct, frozen=True):
    """What a passive skill, a status or an active effect does for its bearer."""

    modifiers: tuple[Modifier, ...] = ()
    triggers: tuple[Trigger, ...] = ()
    aura: Selection | None = None  # the selected units have the modifiers and triggers, in place of the bearer


class ActiveEffect(Status, frozen=True):
    """A temporary ability that a skill or a GM's line gave to a unit. At the latest, it ends with the scene."""

    ability: Ability = Ability()
    group: str = ""
    options: tuple[str, ...] = ()  # that were bought with the skill


class Skill(StoredStruct, frozen=True):
    name: str
    timing: str = ""  # empty for the game's main action
    kind: str = ""  # empty for the game's default
    tags: tuple[str, ...] = ()
    cost: int = 0
    fate: int = 0
    range: int | Literal["weapon"] | None = None
    area: Literal["", "self", "targets", "square", "wide", "line"] = ""
    size: int = 1  # how many targets, or the n of Wide n and Line n
    check: str = ""  # empty for none, "sheet" for the user's usual check, or a formula or fixed number
    check_dice: int = 0
    check_bonus: int = 0
    boost: int = 0  # dice bought with fate for one use
    versus: str = ""  # the defender's sheet value, where it is not the usual one
    save: int | None = None  # a target whose defence roll reaches this takes half damage and no other effect
    difficulty: str = ""  # the target's sheet number that an unopposed check must reach
    limit: int | None = None
    per: Period = "scene"
    effects: tuple[Effect, ...] = ()
    manual: str = ""  # what the effects do not express; shown to the GM at each use
    # For one use. Those of a reaction apply to the answered action, and its targets bear them.
    modifiers: tuple[Modifier, ...] = ()
    passive: Ability | None = None  # applies for as long as the skill is on the sheet
    options: tuple[Option, ...] = ()
    requires: Predicate | None = None  # a use or reaction is a breach unless this holds
    target_filter: Predicate | None = None  # every `target` must satisfy it
    indiscriminate: bool = False  # every unit in the area that satisfies `target_filter` is a target
    also_spends: tuple[str, ...] = ()  # action slots, besides that of its timing
    while_down: bool = False  # it can be used by a unit that is down
    once_per_attack: bool = False  # a reaction that can answer an attack only once, whoever uses it
    stock: int | None = None  # for a consumable item, how many are left
    equipment: Literal["", "weapon", "gear"] = ""  # not a skill, but equipment with `tags` and perhaps a `passive`


class Sheet(StoredStruct, frozen=True):
    """A character as written down, before a rule set makes a unit of it."""

    name: str
    side: Side
    values: dict[str, int | str]  # pools, "max-POOL", numbers and formulas, by their English names
    tags: tuple[str, ...] = ()
    skills: tuple[Skill, ...] = ()
    statuses: tuple[Status, ...] = ()
    position: str | None = None
    secret: bool = False


def find_skill(skills: tuple[Skill, ...], name: str) -> Skill | None:
    if not name:
        return None
    for skill in skills:  # a stored command has the sheet's own spelling, so this is the usual case
        if skill.name == name:
            return skill
    key = normalize_name(name)
    return next((skill for skill in skills if normalize_name(skill.name) == key), None)
