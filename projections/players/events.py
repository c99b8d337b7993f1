"""The allow-list of events for players. A fact that has no field here cannot reach them.

Field names and tags appear in JSON and CSV output. A unit field that is None stands for the GM.
"""

from typing import Literal

from msgspec import Struct

from combatlog.model.events import Term
from combatlog.model.sheets import Side
from combatlog.model.state import Condition, Setting
from projections.battle import StatusState

Band = Literal["unhurt", "hurt", "bloodied", "fallen"]


class UnitRef(Struct, frozen=True, gc=False):
    """A visible unit. `id` counts the units that have appeared, from 1, and a rename does not change it."""

    id: int
    name: str
    side: Side


SECRET_UNIT = UnitRef(0, "", "foe")  # stands for any secret unit that interacts with a visible one


class BattleOpened(Struct, frozen=True, gc=False, tag="opened"):
    battle: int


class ScenarioOpened(Struct, frozen=True, gc=False, tag="scenario"):
    pass


class SessionOpened(Struct, frozen=True, gc=False, tag="session"):
    title: str


class BattleTitled(Struct, frozen=True, gc=False, tag="titled"):
    title: str


class PhaseEntered(Struct, frozen=True, gc=False, tag="phase"):
    phase: str
    round: int
    side: Side | None
    turning: bool  # it starts a round or a team turn, or ends the battle


class FirstStrikeWon(Struct, frozen=True, gc=False, tag="firststrike"):
    side: Side


class TurnChanged(Struct, frozen=True, gc=False, tag="turn"):
    unit: UnitRef
    what: Literal["up", "ended", "passed", "waited", "acted", "again"]


class Appeared(Struct, frozen=True, gc=False, tag="appeared"):
    unit: UnitRef
    number: int
    hp: int | None
    benched: bool = False  # it returns from the bench


class Left(Struct, frozen=True, gc=False, tag="left"):
    unit: UnitRef
    benched: bool = False


class SheetUpdated(Struct, frozen=True, gc=False, tag="updated"):
    unit: UnitRef


class Renamed(Struct, frozen=True, gc=False, tag="renamed"):
    unit: UnitRef
    before: str


class Declared(Struct, frozen=True, gc=False, tag="deed"):
    unit: UnitRef
    verb: str
    skill: str
    targets: tuple[UnitRef, ...]
    checked: bool
    damaging: bool = False
    options: tuple[str, ...] = ()  # only a PC's
    square: str = ""


class Reacted(Struct, frozen=True, gc=False, tag="reaction"):
    unit: UnitRef | None
    verb: str
    skill: str
    target: UnitRef | None
    cancels: bool
    options: tuple[str, ...] = ()  # only a PC's
    more_targets: tuple[UnitRef, ...] = ()


class Triggered(Struct, frozen=True, gc=False, tag="triggered"):
    unit: UnitRef
    name: str


class Roll(Struct, frozen=True, gc=False, tag="roll"):
    """A PC's roll, or a public roll of the GM. A foe's roll would reveal its sheet."""

    unit: UnitRef | None
    purpose: str
    total: int
    source: Literal["typed", "rolled", "rerolled", "imported", "fixed"]
    formula: str
    faces: tuple[int, ...]
    sides: tuple[int, ...]
    terms: tuple[Term, ...]
    dice_changes: tuple[Term, ...]
    critical: bool
    fumble: bool
    success: bool | None
    discarded: bool
    label: str
    speaker: str = ""  # who rolled it in an imported chat
    verdict: str = ""
    versus: str = ""  # the sheet value of a defence check, if it is not the usual one


class Contested(Struct, frozen=True, gc=False, tag="contest"):
    source: UnitRef
    target: UnitRef
    hit: bool
    save: bool = False


class PcDamaged(Struct, frozen=True, gc=False, tag="hurt"):
    unit: UnitRef
    source: UnitRef | None
    amount: int
    before: int
    after: int
    terms: tuple[Term, ...]


class FoeDamaged(Struct, frozen=True, gc=False, tag="struck"):
    """`thrown` is the amount before the foe's defences, or None if players do not know it."""

    unit: UnitRef
    source: UnitRef | None
    cause: str  # "damage", or a status
    thrown: int | None
    direct: bool = False  # no defence applies


class Healed(Struct, frozen=True, gc=False, tag="healed"):
    """The numbers are None for a foe."""

    unit: UnitRef
    source: UnitRef | None
    amount: int | None = None
    before: int | None = None
    after: int | None = None


class BandChanged(Struct, frozen=True, gc=False, tag="looks"):
    unit: UnitRef
    band: Band


class ValueChanged(Struct, frozen=True, gc=False, tag="changed"):
    """A PC's pool, `max-POOL`, sheet value, tags, or stock of an item."""

    unit: UnitRef
    key: str
    before: int | str | None
    after: int | str | None
    imported: str | None = None  # the CounterOrigin of an imported counter


class SheetLearned(Struct, frozen=True, gc=False, tag="learned"):
    unit: UnitRef
    known: dict[str, str]


class StatusChanged(Struct, frozen=True, gc=False, tag="status"):
    unit: UnitRef
    before: StatusState | None
    after: StatusState | None


class ActiveEffectChanged(Struct, frozen=True, gc=False, tag="effect"):
    unit: UnitRef
    before: StatusState | None
    after: StatusState | None


class Prevented(Struct, frozen=True, gc=False, tag="prevented"):
    unit: UnitRef
    name: str
    cause: str  # empty if players do not know it


class ConditionChanged(Struct, frozen=True, gc=False, tag="became"):
    unit: UnitRef
    condition: Condition


class Moved(Struct, frozen=True, gc=False, tag="moved"):
    unit: UnitRef
    position: str


class SettingChanged(Struct, frozen=True, gc=False, tag="set"):
    what: Literal["field", "option"]
    name: str
    value: Setting | None


class MessagePosted(Struct, frozen=True, gc=False, tag="said"):
    speaker: str
    text: str


class DamageDisclosed(Struct, frozen=True, gc=False, tag="disclosed"):
    """Only in evidence, in place of FoeDamaged."""

    unit: UnitRef
    source: UnitRef | None
    terms: tuple[Term, ...]


class RuleCited(Struct, frozen=True, gc=False, tag="cited"):
    """Only in evidence: the rule that caused the previous event."""

    rule: str


PlayerEvent = (
    BattleOpened | ScenarioOpened | PhaseEntered | FirstStrikeWon | TurnChanged | Appeared | Left | Renamed
    | Declared | Reacted | Roll | Contested | PcDamaged | FoeDamaged | Healed | BandChanged | ValueChanged
    | SheetLearned | StatusChanged | ConditionChanged | Moved | SettingChanged | MessagePosted | SessionOpened
    | BattleTitled | SheetUpdated | Triggered | ActiveEffectChanged | DamageDisclosed | RuleCited | Prevented
)  # fmt: skip
