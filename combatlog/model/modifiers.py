"""The declarative half of the effect model: predicates, modifiers and options. docs/effects.md is the reference.

An *amount* is a dice formula that may contain references in braces, such as `{attack}+3d6` or `{target.hp}/2`.
A reference is `{KEY}` (of `self`) or `{ROLE.KEY}`. The keys of a unit are:

    a sheet number, with its modifiers; a pool; `max-POOL`
    status.NAME     the highest value of that status, or 0
    count.NAME      how many tags, statuses and active effects have that name; `count.bad` counts a category
    equipped.TAG    how many pieces of equipment have that tag
    distance        the distance from `self`
    allies.N        how many other able units of the side of `self` are within N squares of the unit
    enemies.N       the same, for the opposing side

These references take no role:

    value           the value of the status or active effect that holds the amount
    check           the total of the action's check
    targets         the number of the action's targets
    lost            the HP that `target` lost to the action's own damage, or to the damage that fired a trigger
    cost            the skill's cost before modifiers
    paid.POOL       what the bought options cost in `fate` or `hate`
    round           the round number
"""

from typing import Literal

from combatlog.model.base import StoredStruct

# self: the user of a skill, or the bearer of an ability.
# target: the target under consideration. For a reaction skill, the reaction's own target.
# attacker: the unit whose action is being resolved. For a reaction skill, the actor of the answered action.
# source: the unit that applied the status or active effect.
# candidate: the unit that a `Selection` or a `count` predicate is testing.
Role = Literal["self", "target", "attacker", "source", "candidate"]


class Predicate(StoredStruct, frozen=True):
    """A condition. Where a test takes `names`, one match is enough.

    all, any    every one, or at least one, of `parts` holds
    not         none of `parts` holds
    after       all `parts` hold in the current state; other tests of a skill see the state before its check
    compare     `names` is (amount, operator, amount), with an operator of < <= = != >= >
    has         `subject` has a tag, status or active effect of that name or group, or `NAME(CONDITION)` such as
                `weakness(fire)`; a status of the category `bad` or `combat`; a mark such as `hate-top` or
                `hate-under`; the exemption `ignore:NAME`; or is `pc`, `foe`, `able`, `down`, `out`, `acted`,
                `unacted`, `waiting` or `active`
    named       the name of `subject`, without a copy's number, is in `names`
    is          `subject` is the `self`, `target`, `attacker` or `source`, or an `ally` (which includes `self`) or
                `enemy` of `self`
    equipped    `subject` has equipment with that tag
    action      the action or damage has that tag (inherited tags too), damage kind, timing or skill name; has the
                area `area:single`, `area:targets`, `area:square`, `area:wide` or `area:line`; is checked against
                `versus:KEY`; is an `attack`, a `basic-attack`, or the move `run`, `dash` or `shift`; or is made
                from the target's square (`close-range`) or another (`long-range`)
    result      the action's check is a `critical` or `fumble`; or `subject` is `targeted` by the action, which is a
                `hit` or a `miss` on it, has `damaged` it (`harmed` counts at 0 HP too) or `felled` it, or met its
                `defence-critical` or `defence-fumble`. With the subject `attacker`, any target will do. In the
                clauses of a skill that is not a reaction, `self` stands for `target`
    option      the option of that name was bought
    count       at least `minimum` able units satisfy all `parts`, each as `candidate`; with a `result`
                among `parts`, fallen units count too
    """

    test: Literal[
        "all", "any", "not", "after", "compare", "has", "named", "is", "equipped", "action", "result", "option", "count"
    ]
    names: tuple[str, ...] = ()
    subject: Role = "self"
    parts: tuple[Predicate, ...] = ()
    minimum: int = 1


class Modifier(StoredStruct, frozen=True):
    """A change to one number or property of its bearer, or of the bearer's actions.

    Numeric selectors:

        a sheet number      `armor`, `pdef`, `attack`, `initiative`, `multiplier`...
        hit, evade          the bearer's attack or defence checks; `1d6` and `-1d6` change the dice count
        their-hit, their-evade  the opposing check, in an action that targets the bearer or that the bearer makes
        damage, heal        the bearer's damage or healing rolls; `lose` is the bearer's direct damage
        taken               damage to the bearer, after its defence; direct damage too with `names=("direct",)`
        healed              healing that the bearer receives
        defence, their-defence  the armour that applies to damage that the bearer takes, or deals
        cost, reach, move   a skill's cost or range; the distance of a move
        forced-move         the distance that others can move the bearer
        status-given, status-taken  the value of the statuses in `names`; one that falls to 0 is not gained
        check               the bearer's unopposed checks
        barrier             the value of the status that holds it absorbs damage
        cancel, weakness, pursuit  Log Horizon: counts as that status with this value

    Selectors that take `replace`, with a word as the amount:

        kind        the kind of the bearer's damage
        area        `targets:N`, `square`, `wide:N` or `line:N`
        timing      `action` makes a use free of action slots and turns; with `until="use"` it grants one action

    Selectors that take no amount:

        tag         the bearer has the tags in `names`
        action-tag  the bearer's actions have the tags in `names`
        immune      the bearer does not gain the statuses or categories in `names`
        ignore      these have no effect on the bearer: statuses by name; `hate-damage`; `forced-move`; `blocking`;
                    `check-penalty`; `hidden-move` and `hidden-damage`, which would end Hidden; `use-limit`, so that
                    a use is not counted; the rules `shooting` and `same-name`
        their-ignore  the same, for the target of the bearer's action: `cancel`, `cancel(TAG)`, `barrier`, `pursuit`,
                    `hate-damage`, `hate-under`, `hidden`, or the reactions of a timing such as `before-damage`
        set-off     the bearer's attack sets off `all` of a target's Pursuits, or lets the target `keep` them
        fumble      any 1 makes the bearer's check a fumble
        forbid      an action of the bearer for which `when` holds is a breach
    """

    selector: str
    amount: str = ""
    operation: Literal["add", "multiply", "divide", "replace", "advantage", "disadvantage"] = "add"
    when: Predicate | None = None
    group: str = ""  # of the modifiers of one selector and group, only the largest applies
    names: tuple[str, ...] = ()


class Option(StoredStruct, frozen=True):
    """A clause that is bought or chosen with `with=NAME`. `Predicate("option", (NAME,))` tests for it."""

    name: str  # `minor`, `fate` or `hate`, numbered if there are several; or a word for a free choice
    minor: bool = False  # it spends the Minor action
    fate: int = 0
    cost: int = 0  # added to the skill's cost
    reuse: bool = False  # it buys a use beyond the skill's limit
    choice: str = ""  # exactly one of the options that share this word must be chosen
    requires: Predicate | None = None
    text: str = ""  # shown where the option is offered


class Selection(StoredStruct, frozen=True):
    """The units that an operation affects, apart from the skill's targets."""

    around: Role = "self"
    within: int | None = None  # squares from `around`; None for any distance
    where: Predicate | None = None  # tested with each unit as `candidate`
    count: int | None = None  # None for all; otherwise the line names them with `also=` if there is a choice
    named: bool = False  # only the units that the line names with `also=`
