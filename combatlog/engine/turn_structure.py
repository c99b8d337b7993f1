"""The hooks through which a rule set defines phases, turns and their order."""

from abc import ABC, abstractmethod

from combatlog.model.actions import Intent
from combatlog.model.commands import Act, Next, Start
from combatlog.model.state import Battle, Unit


class TurnStructure[DraftT](ABC):
    """`DraftT` is `Draft`. It is a type parameter because `draft.py` imports this module."""

    first_phase: str
    rolls_to_start = False  # whether `start` accepts rolls
    rolled_numbers: tuple[str, ...] = ()  # the sheet numbers that may be a formula, which `start` rolls

    def open_preparation(self, draft: DraftT) -> None:
        """Handle `prepare`, in a game that has a preparation phase."""

    @abstractmethod
    def start(self, draft: DraftT, command: Start) -> None:
        """Open round 1."""

    @abstractmethod
    def next(self, draft: DraftT, command: Next) -> None:
        """End the open turn or phase."""

    @abstractmethod
    def order(self, battle: Battle) -> list[Unit]:
        """Return the units that still have a turn this round, in turn order."""

    @abstractmethod
    def order_reason(self, battle: Battle, unit: Unit) -> tuple[str, str]:
        """Return the explanation of the index of `unit` in `order`, and the id of the rule."""

    def get_active_unit(self, battle: Battle) -> Unit | None:
        return battle.units[battle.turn] if battle.turn else None

    def get_turn_group(self, battle: Battle, unit: Unit) -> list[Unit]:
        """Return the units that share a turn with `unit`, which is one of them."""
        return [unit]

    def get_unit_ended_by_next(self, battle: Battle) -> Unit | None:
        """Return the unit whose own turn a `next` would end."""
        return self.get_active_unit(battle)

    def before_declaration(self, draft: DraftT, unit: str, verb: str, timing: str) -> None:
        """Open or end turns before `unit` declares an action."""

    def get_spent_slots(self, battle: Battle, act: Act, timing: str, tags: tuple[str, ...]) -> tuple[str, ...]:
        """Return the action slots that `act` spends."""
        return ()

    @abstractmethod
    def grant_extra_turn(self, draft: DraftT, unit: str) -> None: ...

    def align_turns(self, draft: DraftT, intent: Intent, command: Act | Next) -> bool:
        """In a correction, move to the turn in which `command` was typed. Return False to skip a `next`.

        The result must depend only on the arguments. By default, a command takes place in whichever turn is open.
        """
        return True

    def end_scene(self, draft: DraftT) -> None:
        """Called after the battle has ended."""

    def after_actor_left(self, draft: DraftT) -> None:
        """Called after the active unit was removed."""

    def after_field(self, draft: DraftT) -> None:
        """Called after a field condition has changed."""

    def after_command(self, draft: DraftT, before: Battle) -> None:
        """Restore the game's invariants. `before` is the state before the command."""
