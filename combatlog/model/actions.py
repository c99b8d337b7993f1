"""An action: one recorded line, with its commands and the events that they produced."""

from combatlog.model.base import StoredStruct
from combatlog.model.commands import Command, React
from combatlog.model.events import Event, Rolled, RollKey
from combatlog.model.state import Unit


class Intent(StoredStruct, frozen=True, array_like=True):
    """The context in which a command was typed. A correction reads it, and never recomputes it."""

    round: int
    phase: str  # empty for an inserted or moved action, which takes place wherever it stands
    turn: str  # the id of the unit whose turn a `next` would have ended, or empty
    pending: tuple[int, ...]  # the numbers of the able units that had not acted
    down: tuple[str, ...] = ()  # the ids of the units that were not able
    keys: tuple[RollKey, ...] = ()  # the command's roll keys, in a line of several commands


class Action(StoredStruct, frozen=True):
    number: int
    text: str
    commands: tuple[Command, ...]
    events: tuple[Event, ...] = ()
    waiver: str | None = None  # the GM's reason, which may be empty
    void: bool = False
    spare: tuple[RollKey, ...] = ()  # roll keys that a correction left unused, kept for later corrections
    intents: tuple[Intent, ...] = ()  # one for each command as first typed; none in format 1, a reaction or an import
    unit_numbers: tuple[tuple[str, int], ...] = ()  # the id and number of each unit that it has ever added
    void_parts: tuple[int, ...] = ()  # the indexes of the void commands, if only some are void
    anchor: int = 0  # for an inserted action, the number of the action that it was inserted after

    @property
    def reaction(self) -> React | None:
        first = self.commands[0]
        return first if isinstance(first, React) else None

    @property
    def outcome_number(self) -> int:
        """The number of the action whose events hold the outcome: for a reaction, the action that it answers."""
        return self.reaction.answers if self.reaction and not self.void else self.number

    @property
    def roll_keys(self) -> list[RollKey]:
        return [*[event.slot for event in self.events if type(event) is Rolled and event.slot], *self.spare]

    def get_intent(self, command_index: int) -> Intent | None:
        """Return the intent of a command. If an amend changed the command count, only the first command has one."""
        if len(self.intents) == len(self.commands) or (self.intents and not command_index):
            return self.intents[command_index]
        return None

    def was_pending(self, unit: Unit, command_index: int) -> bool:
        """Return whether `unit` still had a turn to take when the command at `command_index` was typed."""
        intent = self.get_intent(command_index)
        return not intent or unit.number in intent.pending
