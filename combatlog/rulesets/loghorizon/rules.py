"""The rules of Log Horizon TRPG, each with its origin."""

from combatlog.engine.rules import RuleBook
from combatlog.i18n import N_

BOOK = RuleBook("loghorizon")
rule = BOOK.rule

BRIEFING_ONE_ACTION = rule(
    "briefing-one-action",
    "text",
    N_("The briefing allows each unit one Briefing or Rest Time action. Preparation actions are free of that limit."),
)
TIMING = rule("timing", "text", N_("Every action belongs to one process, and is used there."))
ONE_PER_TIMING = rule("one-per-timing", "text", N_("Each time a timing comes round, a unit may use it once."))
PROCESS_ORDER = rule("process-order", "text", N_("In Setup, Initiative and Cleanup, higher initiative acts earlier."))
SETUP_RESET = rule("setup-reset", "text", N_("Everyone but the Incapacitated becomes unacted at Setup."))
INITIATIVE_ACTIONS = rule(
    "initiative-actions",
    "supplement",
    N_("Initiative actions may be used ahead of each main process, unless the table opens them once a round."),
)
TURN_ORDER = rule(
    "turn-order",
    "text",
    N_("The unacted go from the highest initiative down, and then the waiting from the lowest up. PCs win ties."),
)
STANDBY = rule("standby", "text", N_("The unit that is up may wait instead of opening its main process, once a round."))
ACTION_ORDER = rule(
    "action-order", "text", N_("A main process runs Move, Minor, Major, with the Instant at any point.")
)
CLEAR_STATUS = rule(
    "clear-status", "text", N_("A Minor clears Rigor or Afflicted. A Major clears one of those, Decay or Confused.")
)
AUTO_CLEAR = rule(
    "auto-clear", "text", N_("Staggered and Dazed wear off at the end of the bearer's main process."), automatic=True
)
CLEANUP_ORDER = rule(
    "cleanup-order",
    "text",
    N_("Cleanup runs Regen, Decay, Cleanup actions, lasting effects and expiry, in that order."),
)
INCAPACITATED = rule(
    "incapacitated",
    "supplement",
    N_("A unit at 0 HP is Incapacitated and does nothing. Healing alone does not raise it."),
)
SURPRISE = rule(
    "surprise",
    "supplement",
    N_("Surprise skips the briefing. The surprised side starts Dazed and acted, with no Setup action in round 1."),
    automatic=True,
)
SCENE_END = rule(
    "scene-end", "supplement", N_("Bad statuses, combat statuses and hate end with the scene."), automatic=True
)
EXTRA_TURN = rule(
    "extra-turn", "supplement", N_("An extra turn makes a unit unacted again, at initiative 0 for that round.")
)

CHECK = rule(
    "check",
    "supplement",
    N_("A check is one or more six-sided dice plus a modifier. On a fixed value, each die gained or lost is worth 3."),
)
OPPOSED = rule(
    "opposed",
    "supplement",
    N_("Fumbles count first, then the defender's critical, then the attacker's. Failing those, a tie is a miss."),
)
HATE = rule(
    "hate",
    "supplement",
    N_("Costs raise a PC's hate, which starts at 0. The able PCs with the most are Hate Top."),
    automatic=True,
)
HATE_UNDER = rule("hate-under", "supplement", N_("A PC who is not Hate Top defends at +2."), automatic=True)
HATE_DAMAGE = rule(
    "hate-damage",
    "supplement",
    N_("When a Hate Top fails to defend, the foe also deals that PC's hate times its multiplier."),
    automatic=True,
)
HATE_DROP = rule("hate-drop", "supplement", N_("Failing to defend against a foe costs a PC 1 hate."), automatic=True)
DAMAGE = rule(
    "damage",
    "supplement",
    N_("Damage meets reactions, defence, the best Cancel and then the Barrier. Direct damage meets only the Barrier."),
)
EXTRA_DAMAGE = rule(
    "extra-damage",
    "supplement",
    N_("Hate damage, Pursuit and Weakness follow any failed defence, each as separate direct damage."),
    automatic=True,
)
RIDERS = rule("riders", "supplement", N_("An attack whose own damage takes no HP gives no statuses."), automatic=True)
COVER = rule(
    "cover", "supplement", N_("An unacted PC may take an attack for an ally in the same square, and becomes acted.")
)
FATE = rule(
    "fate",
    "supplement",
    N_("A fate point buys a die, a reroll or the end of a bad status, while there are points to spend."),
)
USE_LIMIT = rule("use-limit", "supplement", N_("A skill is used no more often than its sheet allows."))

TARGET_COUNT = rule(
    "target-count", "default", N_("An action has only the targets that its skill allows. A basic attack has one.")
)
TARGET_OUT = rule("target-out", "default", N_("A unit that is out is not attacked."))
REQUIREMENT = rule(
    "requirement", "default", N_("A skill is used only when its conditions hold, and when no effect forbids it.")
)

DAMAGE_TAGS = rule(
    "damage-tags",
    "supplement",
    N_("Damage has the tags of the action, the attacker and the weapon in use, with one element and one weapon type."),
)
STATUS_CONDITIONS = rule(
    "status-conditions",
    "supplement",
    N_("The condition of a Cancel or a Weakness is a tag, a damage kind, or the distance of the attacker."),
)
NO_TARGET = rule("no-target", "supplement", N_("An action with no target costs as usual, and does nothing."))
INDISCRIMINATE = rule(
    "indiscriminate", "supplement", N_("An indiscriminate area affects every unit in it, including its user.")
)
SHOOTING = rule("shooting", "supplement", N_("A Shooting attack cannot reach a unit in the attacker's own square."))
REUSE = rule("reuse", "supplement", N_("Once a reusable skill has no use left, its price buys another."))
SAME_NAME = rule(
    "same-name",
    "supplement",
    N_("A unit uses an action of one name once in a timing, and once in a briefing. Consumables are exempt."),
)
AUTOMATIC_SUCCESS = rule(
    "automatic-success", "supplement", N_("An action with no check has no Before Check or After Check reactions.")
)
REROLL = rule("reroll", "supplement", N_("A reroll has as many dice as the roll that it replaces."))
DIRECT_DAMAGE = rule(
    "direct-damage",
    "supplement",
    N_("Direct damage allows no Before or After Damage action. The rulings differ: a later one keeps those steps."),
)
FALLING = rule("falling", "default", N_("A skill that answers its user's fall can be used at the moment of that fall."))
BASIC_ACTIONS = rule(
    "basic-actions",
    "supplement",
    N_("Every PC has the basic actions. Being Hate Top, a bad status or an opponent in its square prevents hiding."),
)

RANGE = rule("range", "supplement", N_("Targets lie within the skill's range and area, counted in straight steps."))
MOVEMENT = rule(
    "movement",
    "supplement",
    N_("A Run covers the unit's speed. A Dash covers 2 more and a Shift one square, and both take the Minor."),
)
BLOCKING = rule(
    "blocking",
    "supplement",
    N_("An able opponent may stop a Run or Dash in its own square, unless it is Dazed or in Rigor."),
)

STATUSES = {
    name: rule(name, "supplement", text, automatic=name not in ("rigor", "fatigue", "flying", "identified"))
    for name, text in {
        "staggered": N_("Staggered takes a die off the checks of Major and Main Process actions."),
        "dazed": N_("Dazed takes a die off defence checks, and allows no reaction to them."),
        "rigor": N_("A unit in Rigor takes no action that moves it."),
        "confused": N_("Confused takes a die off every check, and adds 1 hate as the main process opens."),
        "decay": N_("Decay deals its value as direct damage at every Cleanup. The highest stays."),
        "pursuit": N_("The highest Pursuit is dealt after a failed defence, and is then spent."),
        "afflicted": N_(
            "While a unit is Afflicted, Staggered, Dazed, Confused, Decay and Overconfident return at once."
        ),
        "overconfident": N_("An Overconfident unit fumbles on any 1, until it loses HP."),
        "regen": N_("Regen heals its value at every Cleanup. The highest stays."),
        "cancel": N_("The best Cancel that matches an attack is taken off its damage."),
        "barrier": N_("A Barrier soaks up damage until it is spent. The highest stays."),
        "fatigue": N_("Fatigue adds up, and lowers maximum HP."),
        "weakness": N_("The highest matching Weakness is dealt after a failed defence, and stays."),
        "hidden": N_("Opponents cannot pick out a Hidden unit. Moving, a Major, damage or being Hate Top reveals it."),
        "flying": N_("Only fliers can block a flier."),
        "swimming": N_("A swimmer rolls a die fewer, and blocks only swimmers."),
        "identified": N_("Players may see an Identified foe's skills, hate multiplier and weaker defence."),
    }.items()
}
