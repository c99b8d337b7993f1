"""The rules of frontline, each with its origin."""

from combatlog.engine.rules import RuleBook
from combatlog.i18n import N_

BOOK = RuleBook("frontline")
rule = BOOK.rule

NOT_ALL_BACK = rule("not-all-back", "text", N_("A side cannot deploy with nobody in front, except in a distant fight."))
FOES_PREPARE_FIRST = rule("foes-prepare-first", "text", N_("The foes finish preparing before any PC begins."))
NO_INTERFERENCE = rule("preparation-no-interference", "text", N_("Preparation leaves the other team alone."))
FIRST_STRIKE = rule(
    "first-strike",
    "text",
    N_("Everyone outside the safe area rolls agility + intellect, and the best total leads every round."),
)
TEAM_TURN = rule("team-turn", "text", N_("Units act during their own team's turn, in whatever order they like."))
ONE_TURN = rule("one-turn", "text", N_("A unit gets a single turn each round."))
ONE_MAIN_ACTION = rule("one-main-action", "text", N_("A turn holds one main action, and any number of sub actions."))
SUB_BEFORE_MAIN = rule("sub-before-main", "text", N_("No sub action follows the main action."))
MP_REFILL = rule("mp-refill", "text", N_("A team starts its turn with full MP."), automatic=True)
MP_COST = rule("mp-cost", "default", N_("A unit can spend only the MP that it has."))
USE_LIMIT = rule("use-limit", "default", N_("A skill is used no more often than its sheet allows."))
TARGET_COUNT = rule(
    "target-count", "default", N_("An action has only the targets that its skill allows. A basic attack has one.")
)
TARGET_OUT = rule("target-out", "default", N_("A unit that is out is not attacked."))
REQUIREMENT = rule(
    "requirement", "default", N_("A skill is used only when its conditions hold, and when no effect forbids it.")
)
TURN_END_EFFECTS = rule(
    "turn-end-effects", "text", N_("Turn-end effects run as the bearer's team finishes its turn."), automatic=True
)
ROUND_END_EFFECTS = rule(
    "round-end-effects",
    "text",
    N_("Round-end effects run if the battle goes on, and then timed statuses count down."),
    automatic=True,
)
MELEE_REACH = rule(
    "melee-reach",
    "text",
    N_("Melee is fought between the two front rows. Ranged and magic attacks reach both rows."),
)
SAFE_AREA = rule("safe-area", "text", N_("Nothing passes between a unit in the safe area and any other unit."))
NO_ESCAPE = rule("no-escape", "text", N_("Where there is no escape, the safe area is closed."))
AMBUSH = rule("ambush", "text", N_("An ambushed side starts the battle all in front."), automatic=True)
ENCIRCLED = rule(
    "encircled", "text", N_("An encircled side stays in front until it is no longer outnumbered."), automatic=True
)
NARROW = rule("narrow", "text", N_("In a narrow place, each front row holds only so many able units."))
DISTANT = rule("distant", "text", N_("A distant fight has neither a front row nor melee."), automatic=True)
FRONT_COLLAPSE = rule(
    "front-collapse",
    "text",
    N_("When a turn ends with nobody able in a front row, the back row becomes the front."),
    automatic=True,
)
CHECK = rule(
    "check", "text", N_("A check is 2d6 plus the two abilities that go with the kind of attack, or with evasion.")
)
EVASION = rule(
    "evasion",
    "text",
    N_("One attack roll meets each target's own evasion, and a target that evades suffers nothing."),
)
CRITICAL = rule(
    "critical",
    "default",
    N_("Double 1 fails and double 6 succeeds. Fumbles count first, and a defender's critical beats an attacker's."),
    automatic=True,
)
DAMAGE = rule("damage", "text", N_("Armour and other reductions are taken off every attack, stopping at 0."))
DIRECT_LOSS = rule("direct-loss", "text", N_("HP that is lost directly cannot be reduced."))
DOWN = rule("down", "text", N_("A unit that reaches 0 HP is down, and it costs a life point."))
DOWN_CANNOT_ACT = rule("down-cannot-act", "default", N_("The fallen do not act."))
RESCUE = rule("rescue", "text", N_("A downed unit with life points left gets up when it is rescued or healed."))
OUT_OF_ACTION = rule("out-of-action", "text", N_("With no life points a unit is out, beyond rescue and healing."))
STACKING = rule(
    "stacking", "text", N_("Temporary changes with the same name add up, and stay until cleared."), automatic=True
)
SCENE_END = rule(
    "scene-end", "text", N_("Temporary changes end with the scene. HP and life points carry over."), automatic=True
)
