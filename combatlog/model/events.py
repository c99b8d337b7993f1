"""Events state outcomes. Every game shares them, and applying one takes no rule.

`unit`, `source` and `target` are unit ids; an empty one is the GM. `rule` is the id of the rule that caused the event.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import Literal

from combatlog.model.base import StoredStruct
from combatlog.model.sheets import ActiveEffect, Period, Side, Status
from combatlog.model.state import Condition, Setting, StatusEffect, Unit

# How a chat gave a counter's value: in a message, by an edit that no message shows, or as the first value seen.
CounterOrigin = Literal["change", "gap", "opening"]


class Term(StoredStruct, frozen=True, array_like=True):
    """One labelled part of a sum."""

    label: str
    value: int
    rule: str = ""


get_term_value = attrgetter("value")


def sum_terms(terms: Iterable[Term]) -> int:
    return sum(map(get_term_value, terms))


class RollKey(StoredStruct, frozen=True, array_like=True):
    """Identifies a roll. Together with the log's secret, it determines the faces."""

    battle: int
    round: int
    roller: str
    purpose: str
    nth: int
    key: Literal["main", "whatif"] = "main"


class BattleOpened(StoredStruct, frozen=True, tag="battle-opened"):
    number: int
    phase: str


class SessionOpened(StoredStruct, frozen=True, tag="session-opened"):
    title: str = ""


class BattleTitled(StoredStruct, frozen=True, tag="battle-titled"):
    title: str


class PhaseEntered(StoredStruct, frozen=True, tag="phase-entered"):
    phase: str
    round: int
    side: Side | None = None


class TeamTurnEnded(StoredStruct, frozen=True, tag="team-turn-ended"):
    side: Side


class RoundEnded(StoredStruct, frozen=True, tag="round-ended"):
    round: int


class ScenarioOpened(StoredStruct, frozen=True, tag="scenario-opened"):
    pass


class FirstStrikeWon(StoredStruct, frozen=True, tag="first-strike-won"):
    side: Side
    rule: str = ""


class TurnOpened(StoredStruct, frozen=True, tag="turn-opened"):
    unit: str


class TurnEnded(StoredStruct, frozen=True, tag="turn-ended"):
    unit: str
    passed: bool = False


class Waited(StoredStruct, frozen=True, tag="waited"):
    unit: str


class ActedChanged(StoredStruct, frozen=True, tag="acted-changed"):
    units: tuple[str, ...]
    acted: bool
    rule: str = ""


class Joined(StoredStruct, frozen=True, tag="joined"):
    joiner: Unit


class Left(StoredStruct, frozen=True, tag="left"):
    unit: str
    retired: bool = False  # its name and number stay reserved for the rest of the battle


class Benched(StoredStruct, frozen=True, tag="benched"):
    unit: str


class Unbenched(StoredStruct, frozen=True, tag="unbenched"):
    unit: str


class UnitUpdated(StoredStruct, frozen=True, tag="unit-updated"):
    """The unit's sheet and skills are replaced. Changes to its pools are separate events."""

    unit: str
    after: Unit


class Renamed(StoredStruct, frozen=True, tag="renamed"):
    unit: str
    before: str
    after: str


class Revealed(StoredStruct, frozen=True, tag="revealed"):
    unit: str


class SheetChanged(StoredStruct, frozen=True, tag="sheet-changed"):
    unit: str
    key: str
    before: int | str | None
    after: int | str | None  # None deletes the key
    rule: str = ""


class Tagged(StoredStruct, frozen=True, tag="tagged"):
    unit: str
    tags: tuple[str, ...]


class Declared(StoredStruct, frozen=True, tag="declared"):
    """The action that a unit declares. The audit validates it, and the following events are its outcome."""

    unit: str
    verb: str
    timing: str = ""
    skill: str = ""
    kind: str = ""
    targets: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    cost: int = 0
    fate: int = 0
    spends: tuple[str, ...] = ()  # the action slots that it uses up
    assumed: bool = False  # neither the line nor the skill gave the timing
    checked: bool = False
    damaging: bool = False
    detail: str = ""  # where a move goes, or the status to clear
    options: tuple[str, ...] = ()  # the names of those bought; `cost`, `fate` and `spends` include their prices
    square: str = ""  # the centre of an area
    cost_pool: str = ""  # the pool that `cost` is taken from, if it is not the game's usual one
    secondary: tuple[str, ...] = ()  # the units that the line chose with `also=`
    attack_tags: tuple[str, ...] = ()  # the tags that its damage carries, if they differ from `tags`
    cost_terms: tuple[Term, ...] = ()  # the terms of `cost`, if modifiers changed it
    no_target: bool = False  # the line said `none`


class Reacted(StoredStruct, frozen=True, tag="reacted"):
    """A reaction, at the point in the attack where it takes effect."""

    action: int
    unit: str
    verb: str
    timing: str
    skill: str = ""
    target: str = ""
    cost: int = 0
    fate: int = 0
    taker: str = ""  # who takes the attack in the target's place
    cancels: bool = False
    changes: tuple[str, ...] = ()  # the purposes of the rolls that it changes
    reason: str = ""
    options: tuple[str, ...] = ()
    more_targets: tuple[str, ...] = ()  # after `target`
    cost_pool: str = ""
    boost: int = 0  # the dice that it buys, which `fate` includes


class Answered(StoredStruct, frozen=True, tag="answered"):
    """The only event of a reaction's own action. Its outcome is in the action that it answers."""

    action: int


class Rolled(StoredStruct, frozen=True, tag="rolled"):
    unit: str
    purpose: str
    total: int
    source: Literal["typed", "rolled", "rerolled", "imported", "fixed"] = "typed"
    formula: str = ""
    faces: tuple[int, ...] = ()
    sides: tuple[int, ...] = ()  # of each face, where known
    terms: tuple[Term, ...] = ()  # none for a bare total
    dice_changes: tuple[Term, ...] = ()
    critical: bool = False
    fumble: bool = False
    success: bool | None = None
    slot: RollKey | None = None  # only for dice that we rolled
    discarded: bool = False  # a reaction replaced it
    label: str = ""
    secret: bool = False
    speaker: str = ""  # who rolled it in an imported chat, which need not be a unit
    verdict: str = ""  # as the chat's dice bot printed it
    versus: str = ""  # the sheet value of a defence check, if it is not the usual one


class Contested(StoredStruct, frozen=True, tag="contested"):
    source: str
    target: str
    hit: bool
    attack: int
    defence: int | None
    rule: str = ""
    save: bool = False  # `attack` is a saving throw's difficulty, and a target that is not hit takes half


class Damaged(StoredStruct, frozen=True, tag="damaged"):
    """The terms add up to `amount`, which may be more than the HP that was left."""

    unit: str
    amount: int
    before: int
    after: int
    terms: tuple[Term, ...]
    kind: str = ""
    source: str = ""
    rule: str = ""


class Healed(StoredStruct, frozen=True, tag="healed"):
    unit: str
    amount: int
    before: int
    after: int
    source: str = ""
    rule: str = ""


class PoolChanged(StoredStruct, frozen=True, tag="pool-changed"):
    unit: str
    pool: str
    before: int
    after: int
    rule: str = ""
    imported: CounterOrigin | None = None
    secret: bool = False  # it was posted where not every player could see it


class MaximumChanged(StoredStruct, frozen=True, tag="maximum-changed"):
    unit: str
    pool: str
    before: int | None
    after: int
    rule: str = ""


class StatusChanged(StoredStruct, frozen=True, tag="status-changed"):
    unit: str
    before: Status | None = None
    after: Status | None = None
    rule: str = ""
    imported: CounterOrigin | None = None
    secret: bool = False


class ActiveEffectChanged(StoredStruct, frozen=True, tag="active-effect-changed"):
    unit: str
    before: ActiveEffect | None = None
    after: ActiveEffect | None = None
    rule: str = ""


class Triggered(StoredStruct, frozen=True, tag="triggered"):
    """A trigger of `unit` fires. The next `event_count` events are its outcome."""

    unit: str
    name: str  # of the skill, status or active effect
    event: str
    event_count: int = 0
    source: str = ""  # the unit that the skill or active effect came from; empty for a status


class Prevented(StoredStruct, frozen=True, tag="prevented"):
    """The status or rule `name` has no effect on `unit`, because of the skill, status or active effect `cause`."""

    unit: str
    name: str
    cause: str


class Reminded(StoredStruct, frozen=True, tag="reminded"):
    """A clause of a skill of `unit` is due, and the GM must apply it. Players never see it."""

    unit: str
    skill: str
    text: str


class StockChanged(StoredStruct, frozen=True, tag="stock-changed"):
    unit: str
    item: str
    before: int
    after: int


class ConditionChanged(StoredStruct, frozen=True, tag="condition-changed"):
    unit: str
    before: Condition
    after: Condition
    rule: str = ""


class Moved(StoredStruct, frozen=True, tag="moved"):
    unit: str
    before: str | None
    after: str
    rule: str = ""
    mode: str = ""  # for a skill's move: `run`, `shift` or `teleport`
    limit: int | None = None  # the distance that the skill allows
    constraints: tuple[str, ...] = ()  # the `names` of the skill's `move` operation


class Counted(StoredStruct, frozen=True, tag="counted"):
    """The usage counter `what` of `unit` is now `count`, for the period `per`."""

    per: Period
    unit: str
    what: str
    count: int


class FieldChanged(StoredStruct, frozen=True, tag="field-changed"):
    name: str
    value: Setting | None
    rule: str = ""


class OptionChanged(StoredStruct, frozen=True, tag="option-changed"):
    name: str
    value: Setting


class EffectDefined(StoredStruct, frozen=True, tag="effect-defined"):
    status: str
    effect: StatusEffect


class Noted(StoredStruct, frozen=True, tag="noted"):
    text: str
    public: bool = False
    speaker: str = ""


class Continued(StoredStruct, frozen=True, tag="continued"):
    """The `;` between two commands of one line."""


Event = (
    BattleOpened
    | SessionOpened
    | BattleTitled
    | PhaseEntered
    | TeamTurnEnded
    | RoundEnded
    | ScenarioOpened
    | FirstStrikeWon
    | TurnOpened
    | TurnEnded
    | Waited
    | ActedChanged
    | Joined
    | Left
    | Benched
    | Unbenched
    | UnitUpdated
    | Renamed
    | Revealed
    | SheetChanged
    | Tagged
    | Declared
    | Reacted
    | Answered
    | Rolled
    | Contested
    | Damaged
    | Healed
    | PoolChanged
    | MaximumChanged
    | StatusChanged
    | ActiveEffectChanged
    | Triggered
    | Prevented
    | Reminded
    | StockChanged
    | ConditionChanged
    | Moved
    | Counted
    | FieldChanged
    | OptionChanged
    | EffectDefined
    | Noted
    | Continued
)
