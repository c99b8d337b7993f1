"""The rule violations that players could find from public facts alone."""

from copy import copy
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.hearing import Finding, Hearing, Verdict
from combatlog.engine.rules import Origin
from combatlog.engine.ruleset import RuleSet
from combatlog.engine.validator import collect_findings, validate_action
from combatlog.history.results import filter_violations
from combatlog.model import events as e
from combatlog.model.actions import Action
from projections.players.public_battle import build_public_battle, redact_sheet
from projections.players.state import RedactionState
from projections.runner import Waivers

# The event types that the second validation receives. Rolls and pools are included only for PCs.
PUBLIC_EVENT_TYPES = (
    e.BattleOpened, e.PhaseEntered, e.TurnOpened, e.TurnEnded, e.Waited, e.ActedChanged, e.Joined, e.Left, e.Renamed,
    e.Declared, e.Reacted, e.Moved, e.Healed, e.ConditionChanged, e.StatusChanged, e.FieldChanged, e.OptionChanged,
    e.Counted, e.Continued,
)  # fmt: skip


class PlayerFinding(Struct, frozen=True):
    action: int
    rule: str
    verdict: Verdict
    origin: Origin
    text: str

    def to_finding(self) -> Finding:
        return Finding(self.action, self.rule, self.verdict, self.origin, self.text)


def find_player_findings(
    rules: RuleSet, state: RedactionState, action: Action, player_number: int, waivers: Waivers
) -> tuple[PlayerFinding, ...]:
    """Return the violations that a second validation, without the secrets, also finds, with its text."""
    rules = _keep_public_checks(rules)
    records, _ = collect_findings(rules, state.battle, action)
    if not (real_keys := {(each.action, each.rule) for each in records if each.verdict in ("breach", "waived")}):
        return ()
    public = build_public_battle(rules, state)
    sides = {unit_id: unit.side for unit_id, unit in public.units.items()}
    events: list[e.Event] = []
    for event in action.events:
        if isinstance(event, e.Joined):
            if not event.joiner.secret:
                sides[event.joiner.id] = event.joiner.side
                events.append(e.Joined(redact_sheet(event.joiner, event.joiner.get_stat("initiative"))))
        elif isinstance(event, e.ActedChanged):
            events.append(replace(event, units=tuple(unit_id for unit_id in event.units if unit_id in sides)))
        elif any(unit_id and unit_id not in sides for unit_id in _get_unit_ids(event)):
            if isinstance(event, e.Declared) and event.verb != "done":
                return ()
        elif isinstance(event, e.Declared | e.Reacted) and sides.get(event.unit) == "foe":
            events.append(replace(event, cost=0, fate=0))
        elif isinstance(event, PUBLIC_EVENT_TYPES) or (
            isinstance(event, e.Rolled | e.PoolChanged) and sides.get(event.unit) == "pc"
        ):
            events.append(event)
    findings, _ = validate_action(rules, public, replace(action, events=tuple(events)), waivers)
    return tuple(
        PlayerFinding(player_number, finding.rule, finding.verdict, finding.origin, finding.text)
        for finding in filter_violations(findings)
        if (finding.action, finding.rule) in real_keys
    )


@cache
def _keep_public_checks(rules: RuleSet) -> RuleSet:
    """Return a copy of `rules` with only the checks that public events can confirm.

    Checks of outcomes would report the omitted events as missing. Of rolls, only the dice that a player typed or
    rolled again can break a rule.
    """

    def check_roll(hearing: Hearing, rolled: e.Rolled) -> None:
        if rolled.source != "rolled" and rolled.faces and rolled.unit and hearing.units[rolled.unit].side == "pc":
            for check in rules.permissions.get(e.Rolled, ()):
                check(hearing, rolled)

    public_rules, event_types = copy(rules), (*PUBLIC_EVENT_TYPES, e.PoolChanged)
    kept = {event_type: checks for event_type, checks in rules.permissions.items() if event_type in event_types}
    public_rules.permissions, public_rules.outcomes = kept | {e.Rolled: (check_roll,)}, {}
    return public_rules


def _get_unit_ids(event: e.Event) -> list[str]:
    unit_ids = [getattr(event, field, "") for field in ("unit", "source", "target", "taker")]
    return [*unit_ids, *getattr(event, "targets", ()), *getattr(event, "more_targets", ())]
