"""The ids and texts of the rules. None of them can be breached; calculations cite them."""

from combatlog.engine.rules import RuleBook
from combatlog.i18n import N_

BOOK = RuleBook("freeform")
TURN_ORDER = BOOK.rule("turn-order", "default", N_("Units go in descending initiative, and in joining order on a tie."))
CHECK = BOOK.rule("check", "default", N_("An attack hits if it beats the evasion, or if it reaches the armour class."))
DAMAGE = BOOK.rule("damage", "default", N_("Armour is taken off damage, and a unit is down at 0 HP."))
NATURAL = BOOK.rule(
    "natural", "default", N_("With `option natural=20`, an attack's natural 20 hits and its natural 1 misses.")
)
TEMPORARY_HP = BOOK.rule(
    "barrier", "default", N_("A barrier absorbs damage before HP, and only the highest one stays.")
)
CRITICAL_DICE = BOOK.rule(
    "critical-dice", "default", N_("With `option critical-dice=on`, a critical hit rolls its damage dice twice.")
)
