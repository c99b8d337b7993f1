"""Stored commands. Names are resolved to unit ids, so that a correction can decide a command again."""

from typing import Literal

from combatlog.model.base import StoredStruct
from combatlog.model.events import CounterOrigin, Rolled
from combatlog.model.sheets import Sheet, Side, Status
from combatlog.model.state import Setting, StatusEffect


class Roll(StoredStruct, frozen=True):
    """A roll as typed: a final total, the faces of real dice, or a formula to roll."""

    total: int | None = None
    mark: Literal["", "crit", "fumble"] = ""
    faces: tuple[int, ...] = ()
    modifier: int | None = None
    formula: str = ""  # may name the roller's sheet values in braces: `{magic}+7D6`
    relative: bool = False  # `formula` starts with a sign, and is added to the roll that the sheet gives


class Join(StoredStruct, frozen=True, tag="join"):
    sheets: dict[str, Sheet]  # by the id that each unit gets


class SetField(StoredStruct, frozen=True, tag="field"):
    conditions: dict[str, Setting | None]


class SetOptions(StoredStruct, frozen=True, tag="option"):
    options: dict[str, Setting]


class DefineEffect(StoredStruct, frozen=True, tag="effect"):
    status: str
    effect: StatusEffect


class Prepare(StoredStruct, frozen=True, tag="prepare"):
    pass


class Start(StoredStruct, frozen=True, tag="start"):
    first: Side | None = None
    rolls: dict[str, Roll] = {}


class Next(StoredStruct, frozen=True, tag="next"):
    """`next`. Format 1 stored here what it ended when it was typed."""

    phase: str = ""
    unit: str = ""  # whose own turn, in games where turns belong to units
    down: bool = False


class End(StoredStruct, frozen=True, tag="end"):
    pass


class NewScenario(StoredStruct, frozen=True, tag="scenario"):
    pass


class OpenSession(StoredStruct, frozen=True, tag="session"):
    title: str = ""


class SetTitle(StoredStruct, frozen=True, tag="title"):
    title: str


class UpdateSheets(StoredStruct, frozen=True, tag="update"):
    sheets: dict[str, Sheet]  # by unit id


class Rest(StoredStruct, frozen=True, tag="rest"):
    targets: tuple[str, ...] = ()  # empty for the PCs


class Bench(StoredStruct, frozen=True, tag="bench"):
    targets: tuple[str, ...]


class Unbench(StoredStruct, frozen=True, tag="unbench"):
    targets: tuple[str, ...]


class ChangeHp(StoredStruct, frozen=True, tag="hp"):
    does: Literal["damage", "lose", "heal"]
    targets: tuple[str, ...]
    amount: Roll  # empty if `amounts` is given
    kind: str = ""
    tags: tuple[str, ...] = ()
    amounts: dict[str, Roll] = {}  # by target


class SetValues(StoredStruct, frozen=True, tag="set"):
    targets: tuple[str, ...]
    values: dict[str, int | str] = {}
    acted: bool | None = None
    tags: tuple[str, ...] | None = None
    position: str | None = None
    shifts: dict[str, int] = {}  # added to the current values
    duration: Status | None = None  # makes the shifts temporary modifiers; its name is empty


class ChangeStatuses(StoredStruct, frozen=True, tag="status"):
    targets: tuple[str, ...]
    gains: tuple[Status, ...] = ()
    cures: tuple[Status, ...] = ()


class Remove(StoredStruct, frozen=True, tag="remove"):
    targets: tuple[str, ...]


class Reveal(StoredStruct, frozen=True, tag="reveal"):
    targets: tuple[str, ...]


class Rename(StoredStruct, frozen=True, tag="rename"):
    targets: tuple[str, ...]
    name: str


class RollDice(StoredStruct, frozen=True, tag="roll"):
    roll: Roll
    label: str = ""
    secret: bool = False
    unit: str = ""  # the roller; empty for the GM


class Note(StoredStruct, frozen=True, tag="note"):
    text: str
    public: bool = False
    speaker: str = ""


class Act(StoredStruct, frozen=True, tag="act"):
    """A unit's command. The sheet supplies the omitted fields when it is decided."""

    unit: str
    verb: str
    skill: str = ""
    targets: tuple[str, ...] = ()
    kind: str = ""
    timing: str = ""
    cost: int | None = None
    fate: int | None = None
    boost: int = 0
    rolls: dict[str, Roll] = {}  # by purpose: hit, damage, lose, heal
    evade: dict[str, Roll] = {}  # by target
    tags: tuple[str, ...] = ()
    gains: tuple[Status, ...] = ()
    cures: tuple[Status, ...] = ()
    to: str = ""  # where the unit's own move ends
    down: bool = False  # format 1 only: the unit was down when this was typed
    options: tuple[str, ...] = ()  # the words of `with=`
    square: str = ""  # the centre of an area, in place of `targets`
    secondary: tuple[str, ...] = ()  # the units of `also=`
    push: str = ""  # where a forced move ends
    no_target: bool = False
    save: int | None = None
    cost_pool: str = ""  # the pool that pays `cost`; empty for the game's own
    amounts: dict[str, dict[str, Roll]] = {}  # by purpose, then by target
    miss: bool = False


class RollChange(StoredStruct, frozen=True):
    """A reaction's change to a roll: add `shift` or a relative `roll`; otherwise reroll, as `roll` if it is given."""

    purpose: str
    unit: str | None = None  # None for whoever rolls it
    shift: int = 0
    roll: Roll | None = None


class React(StoredStruct, frozen=True, tag="react"):
    verb: str
    answers: int = 0
    unit: str = ""
    skill: str = ""
    target: str = ""
    timing: str = ""
    cost: int | None = None
    fate: int | None = None
    boost: int = 0
    reduce: Roll | None = None
    taker: str = ""
    cancels: bool = False
    changes: tuple[RollChange, ...] = ()
    gains: tuple[Status, ...] = ()
    reason: str = ""
    down: bool = False
    options: tuple[str, ...] = ()
    more_targets: tuple[str, ...] = ()
    secondary: tuple[str, ...] = ()
    to: str = ""
    push: str = ""
    cures: tuple[Status, ...] = ()
    cost_pool: str = ""


class Post(StoredStruct, frozen=True, tag="post"):
    """Talk or dice from an imported chat."""

    chat: int  # the game that it belongs to, named by the number of its first action
    speaker: str
    text: str
    result: str = ""  # the dice bot's answer, as printed
    rolls: tuple[Rolled, ...] = ()  # none for a result that has no total, such as a table's
    tab: str = ""  # empty for the main tab
    secret: bool = False
    time: int | None = None  # in milliseconds since 1970, where the export has it


class MoveCounter(StoredStruct, frozen=True, tag="counter"):
    """A chat counter went from `before` to `after`. Except for its opening value, it applies as a difference."""

    chat: int
    name: str  # the character's name in the room
    label: str  # the counter's label in the room
    before: int
    after: int
    unit: str
    key: str  # the pool or status that the label stands for
    seen: CounterOrigin = "change"
    is_status: bool = False
    # Why it changes nothing: it applied a correction to the room, arrived after a later change, or was posted twice.
    counted: Literal["", "fix", "late", "repeat"] = ""
    tab: str = ""
    secret: bool = False


class MarkFight(StoredStruct, frozen=True, tag="fight"):
    """A guessed boundary of a fight in an imported chat. It runs no rule of the game."""

    phase: str  # the rule set's first phase to open the next battle, "chat" to start its fight, or "ended"
    leaving: tuple[str, ...] = ()  # ids of the foes that the chat does not mention again


ImportedCommand = Post | MoveCounter
TargetedCommand = ChangeHp | SetValues | ChangeStatuses | Remove | Reveal | Rename | Bench | Act
Command = (
    TargetedCommand
    | Join
    | SetField
    | SetOptions
    | DefineEffect
    | Prepare
    | Start
    | Next
    | End
    | NewScenario
    | OpenSession
    | SetTitle
    | UpdateSheets
    | Rest
    | Unbench
    | MarkFight
    | RollDice
    | Note
    | React
    | ImportedCommand
)
