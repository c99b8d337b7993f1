"""The `simulate` and `review` queries. Each reads the log first, and any thread may then compute it."""

from collections.abc import Callable, Sequence
from functools import partial

from combatlog.application.queries.starting_points import find_starting_point, read_battle, update_spent_ids
from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView, iter_transitions
from combatlog.i18n import tr
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.commands import ImportedCommand
from combatlog.model.sheets import SIDES
from combatlog.model.state import ENDED, Battle
from combatlog.parser.literals import parse_integer
from combatlog.parser.scanner import Scanner
from combatlog.simulation.estimate import Estimate, estimate_outcome
from combatlog.simulation.jobs import StartingPoint
from combatlog.words import format_example_hint
lazy from combatlog.simulation.review import Review, ReviewedAction, review_battle
lazy from projections.action_log import narrate_actions

MAX_PLAYOUTS = 1_000_000


def query_simulation(view: BranchView, arguments: Sequence[str]) -> Estimate:
    if view.battle.phase == ENDED:
        hint = tr("Add the foes of the next battle, or simulate from an earlier action with --at.")
        raise Refused(tr("The battle has ended."), hint=hint)
    return prepare_comparison([view], arguments)[0]()


def query_review(view: BranchView, arguments: Sequence[str]) -> Review:
    return prepare_review(view, arguments)()


def prepare_comparison(views: Sequence[BranchView], arguments: Sequence[str]) -> list[Callable[[], Estimate]]:
    """Return the computation of `simulate` for each of `views`, in the latest battle that all of them have reached."""
    rules, battle_number = views[0].rules, min(view.battle.number for view in views)
    settings = _parse_settings(rules, arguments, ("playouts", "seed"))
    points = [find_starting_point(view, battle_number) for view in views]
    if not all(_has_both_sides(point.battle) for point in points):
        raise Refused(tr("A simulation needs at least one PC and one foe."), hint=tr("Add a unit: pc Aki 20"))
    playout_count = settings.get("playouts", _get_default_playout_count(points[0].battle))
    return [partial(estimate_outcome, rules, point, playout_count, settings.get("seed", 0)) for point in points]


def prepare_review(view: BranchView, arguments: Sequence[str]) -> Callable[[], Review]:
    """Return the computation of `review`, which any thread may run."""
    settings = _parse_settings(view.rules, arguments, ("playouts", "seed", "battle"))
    latest_started_number = view.battle.number - (view.battle.number > 1 and not view.battle.round)
    initial, actions = read_battle(view, battle_number := settings.get("battle", latest_started_number))
    reactions = [action for action in actions if action.reaction and not action.void]
    narrations = narrate_actions(view.rules, actions, initial.copy())
    reviewed: list[ReviewedAction] = []
    spent_ids: frozenset[str] = frozenset()
    for (before, action, after), narration in zip(iter_transitions(actions, initial), narrations, strict=True):
        spent_ids = update_spent_ids(view.rules, spent_ids, action.events)
        if after.phase == ENDED or after.number > battle_number:
            break
        if not after.round:
            reviewed.clear()  # of the set-up, only the last action is a point on the curve
        if reviewed or _has_both_sides(after):
            own = {
                each.number: each.reaction
                for each in reactions
                if each.reaction and each.outcome_number == action.number
            }
            rerolled = StartingPoint(before, spent_ids, action.commands, own) if _has_dice(action) else None
            text = " ".join(narration.story[:1]) if not action.void else action.text
            reviewed.append(ReviewedAction(action.number, text, StartingPoint(after, spent_ids), rerolled))
    if not reviewed:
        raise Refused(tr("A simulation needs at least one PC and one foe."))
    playout_count = settings.get("playouts", _get_default_playout_count(reviewed[0].after.battle) * 2 // 5)
    return partial(review_battle, view.rules, reviewed, playout_count, settings.get("seed", 0))


def _get_default_playout_count(battle: Battle) -> int:
    """Use fewer playouts where skills make each one slower. The count depends on no clock, so results repeat."""
    skill_count = sum(len(unit.skills) for unit in battle.units.values())
    return 1000 if skill_count <= 10 else 500 if skill_count <= 40 else 250


def _has_both_sides(battle: Battle) -> bool:
    return all(battle.get_team(side) for side in SIDES)


def _has_dice(action: Action) -> bool:
    is_imported = isinstance(action.commands[-1], ImportedCommand)
    return not is_imported and any(type(event) is e.Rolled for event in action.events)


def _parse_settings(rules: RuleSet, arguments: Sequence[str], keys: tuple[str, ...]) -> dict[str, int]:
    """Parse `KEY=NUMBER` arguments. A bare number is the playout count, and `battle=last` is the default."""
    settings: dict[str, int] = {}
    for argument in arguments:
        token = Scanner(argument).require_token(tr("a number"), "simulate 1000")
        name, value = token.split_field() or (None, token)
        key = rules.words.find_keyword(name.text, keys) if name else "playouts"
        if not key or key in settings or argument.split()[1:]:
            example = "review battle=1" if "battle" in keys else "simulate 1000 seed=2"
            hint = format_example_hint(example, rules.words)
            raise Refused(tr("{word} is not expected here.", word=argument), hint=hint)
        if key != "battle" or not rules.words.find_keyword(value.text, ("last",)):
            settings[key] = parse_integer(value, 0 if key == "seed" else 1)
    if settings.get("playouts", 0) > MAX_PLAYOUTS:
        raise Refused(tr("The number of playouts is at most {limit}.", limit=f"{MAX_PLAYOUTS:,}"))
    return settings
