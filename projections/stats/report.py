"""The statistics as data. A figure that is None is withheld from players."""

from typing import Literal

from msgspec import Struct

from combatlog.model.sheets import Side

Figure = int | None


class Point(Struct, array_like=True, gc=False):
    step: int  # 1-based index of the action in its branch; action numbers can be out of order after an `insert`
    action: int
    value: int


class Curve(Struct):
    """One pool over a battle. Each value holds until the next point."""

    pool: str
    maximum: int | None
    points: list[Point]
    scale: Literal["exact", "band"] = "exact"  # bands run from 0, fallen, to 3, unhurt


class Luck(Struct):
    """Only dice whose faces and sides are known are compared with their expected value."""

    rolls: int = 0
    criticals: int = 0
    fumbles: int = 0
    dice: int = 0
    pips: int = 0
    expected: float = 0.0
    edge: float = 0.0  # pips on the lucky side of the mean, which for a roll-under check is the low side
    variance: float = 0.0
    percentile: float | None = None  # the probability that the same dice roll worse, from 0 to 1


class StatusTime(Struct):
    name: str
    rounds: int = 0  # in which it was held at any moment
    actions: int = 0  # at whose end it was held


class UnitStats(Struct):
    name: str
    side: Side | None  # None for the GM, and for a roller who is no unit
    dealt: Figure = 0
    taken: Figure = 0
    prevented: Figure = 0  # reductions of the damage to this unit
    healed: Figure = 0  # given
    regained: Figure = 0
    attacks: int = 0
    hits: int = 0
    attacked: int = 0
    evaded: int = 0
    felled: int = 0
    fell: int = 0
    luck: Luck | None = None
    statuses: list[StatusTime] = []
    curves: list[Curve] = []


class Wound(Struct, gc=False):
    action: int
    source: str  # empty when the record names no attacker
    cause: str  # a skill, a status or a rule
    amount: Figure


class Fall(Struct):
    name: str
    side: Side | None
    step: int
    action: int
    round: int
    wounds: list[Wound]  # the last few since it was at full HP or was revived, in order
    earlier: int  # count of wounds before those


class BattleStats(Struct):
    battle: int
    first: int  # step
    last: int
    rounds: int = 0
    units: list[UnitStats] = []
    falls: list[Fall] = []
    title: str = ""
    session: int = 0  # 0 before the first `session` line
    session_title: str = ""


class CampaignStats(Struct):
    battles: int
    rounds: int
    units: list[UnitStats]  # each PC over all battles, then the rollers who are no unit
    foes: UnitStats  # all together: a foe belongs to one battle, and has its own figures there


class Stats(Struct):
    battles: list[BattleStats]
    campaign: CampaignStats
    players: bool  # if so, damage to a foe is as it was thrown, before its defences
    filtered: bool = False
