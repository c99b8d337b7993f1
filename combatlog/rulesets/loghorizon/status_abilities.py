"""What each of Log Horizon's statuses does, in the effect model."""

from combatlog.engine.damage import BARRIER
from combatlog.engine.schema import StatusAbility
from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.sheets import Ability, Effect, Trigger
from combatlog.rulesets.loghorizon import rules

BAD_STATUSES = ("staggered", "dazed", "rigor", "confused", "decay", "pursuit", "afflicted", "overconfident")
COMBAT_STATUSES = ("regen", "cancel", "barrier")

IS_ABLE = Predicate("has", ("able",))
IS_MAJOR = Predicate("action", ("major", "main-process"))
IS_MOVEMENT = Predicate("action", ("movement",))
ALL_CHECKS_LOSE_A_DIE = tuple(Modifier(selector, "-1d6") for selector in ("hit", "evade", "check"))
END_HIDDEN = (Effect("cure", names=("hidden",), to="self"),)
ENDS_BY_DAMAGE = Predicate("not", parts=(Predicate("has", ("ignore:hidden-damage",)),))
ENDS_BY_MOVING = Predicate("not", parts=(Predicate("has", ("ignore:hidden-move",)),))

ABILITIES = {
    "regen": Ability(triggers=(Trigger("cleanup", (Effect("heal", "{value}", to="self"),), IS_ABLE),)),
    "decay": Ability(triggers=(Trigger("cleanup", (Effect("lose", "{value}", to="self"),), IS_ABLE),)),
    "staggered": Ability((Modifier("hit", "-1d6", when=IS_MAJOR), Modifier("check", "-1d6", when=IS_MAJOR))),
    "dazed": Ability((Modifier("evade", "-1d6"),)),
    "rigor": Ability((Modifier("forbid", when=IS_MOVEMENT),)),
    "confused": Ability(
        ALL_CHECKS_LOSE_A_DIE, (Trigger("turn-start", (Effect("pool", "1", names=("hate",), to="self"),)),)
    ),
    "swimming": Ability(ALL_CHECKS_LOSE_A_DIE),
    "overconfident": Ability(
        (Modifier("fumble"),), (Trigger("damaged", (Effect("cure", names=("overconfident",), to="self"),)),)
    ),
    "hidden": Ability(
        triggers=(
            Trigger("declared", END_HIDDEN, IS_MAJOR),
            Trigger("declared", END_HIDDEN, Predicate("all", parts=(IS_MOVEMENT, ENDS_BY_MOVING))),
            Trigger("damaged", END_HIDDEN),
            Trigger("dealt", END_HIDDEN, ENDS_BY_DAMAGE),
        )
    ),
    "pursuit": Ability((Modifier("pursuit", "{value}"),)),
    "weakness": Ability((Modifier("weakness", "{value}"),)),
    "cancel": Ability((Modifier("cancel", "{value}"),)),
    "barrier": BARRIER,
    "afflicted": Ability(),  # it acts when another status ends: see `statuses.end_statuses`
}
STATUS_ABILITIES = {
    name: StatusAbility(
        rules.STATUSES[name], ability, "bad" if name in BAD_STATUSES else "combat" if name in COMBAT_STATUSES else ""
    )
    for name, ability in ABILITIES.items()
}
