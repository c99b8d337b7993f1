"""The actions that every PC has, apart from those with a verb of their own (`attack`, `move`, `cover`)."""

from combatlog.model.modifiers import Predicate
from combatlog.model.sheets import Ability, Effect, Skill, Status, Trigger

CAN_HIDE = Predicate(
    "not", parts=(Predicate("has", ("hate-top", "bad")), Predicate("compare", ("{enemies.0}", ">", "0")))
)
IS_HIDDEN_OPPONENT = Predicate(
    "all", parts=(Predicate("has", ("hidden",), "target"), Predicate("is", ("enemy",), "target"))
)
IS_IDENTIFIED_GIMMICK = Predicate(
    "all", parts=(Predicate("has", ("gimmick",), "target"), Predicate("has", ("identified",), "target"))
)
# A finishing blow marks each Incapacitated target of its user, and a marked unit dies if the attack harms it.
DIES_IF_HARMED = Trigger("was-hit", (Effect("defeat", kind="out", to="self"),), Predicate("result", ("harmed",)))
MARK_INCAPACITATED = Trigger(
    "targeted",
    (Effect("apply", status=Status("", until="turn"), ability=Ability(triggers=(DIES_IF_HARMED,))),),
    Predicate("all", parts=(Predicate("is", ("attacker",)), Predicate("has", ("down",), "target"))),
    watches="any",
)

BASIC_SKILLS = (
    Skill("hide", "major", area="self", requires=CAN_HIDE, effects=(Effect("status", status=Status("hidden")),)),
    Skill(
        "identify",
        "setup",
        range=20,
        area="targets",
        check="{knowledge}",
        difficulty="identify-difficulty",
        effects=(Effect("status", status=Status("identified")),),
    ),
    Skill(
        "detect",
        "setup",
        range=0,
        area="wide",
        size=20,
        check="{perception}",
        difficulty="detect-difficulty",
        target_filter=IS_HIDDEN_OPPONENT,
        effects=(Effect("cure", status=Status("hidden")),),
    ),
    Skill(
        "disarm",
        "major",
        range=1,
        area="targets",
        check="{disarm}",
        difficulty="disarm-difficulty",
        target_filter=IS_IDENTIFIED_GIMMICK,
        effects=(Effect("defeat"),),
    ),
    Skill(
        "finishing-blow",
        "instant",
        area="self",
        effects=(Effect("apply", status=Status("", until="turn"), ability=Ability(triggers=(MARK_INCAPACITATED,))),),
    ),
    # These concern props and belongings, which the log does not track. They spend their action, and the GM rules.
    Skill("scout", "briefing", area="self"),
    Skill("analyse", "major", area="self"),
    Skill("appraise", "major", area="self"),
    Skill("change-equipment", "minor", tags=("prep",), area="self"),
    Skill("hand-over", "minor", tags=("prep",), range=0, area="targets"),
)
REPEATABLE_IN_BRIEFING = ("change-equipment", "hand-over")
