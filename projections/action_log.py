"""The actions of a branch with their narration, for the GM and for players."""

from collections.abc import Iterable

from msgspec import Struct

from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.state import Battle
from projections.narration import Narrator
from projections.players import events as p
lazy from projections.players.frames import iter_player_frames


class LoggedAction(Struct):
    action: int
    text: str
    void: bool
    events: tuple[e.Event, ...]
    story: list[str]
    waiver: str | None


class PlayerAction(Struct):
    action: int
    text: str  # the story on one line, never the typed text
    void: bool  # always false, since void actions are omitted
    events: tuple[p.PlayerEvent, ...]
    story: list[str]


def narrate_actions(rules: RuleSet, actions: Iterable[Action], battle: Battle | None = None) -> list[LoggedAction]:
    narrator = Narrator(rules, battle)
    return [LoggedAction(a.number, a.text, a.void, a.events, narrator.narrate_action(a), a.waiver) for a in actions]


def build_player_log(view: BranchView) -> list[PlayerAction]:
    narrator = Narrator(view.rules)
    stories = (
        (frame, narrator.narrate_player_events(frame.events)) for frame in iter_player_frames(view, findings=False)
    )
    return [PlayerAction(frame.action, "; ".join(story), False, frame.events, story) for frame, story in stories]
