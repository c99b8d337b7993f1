"""Guess where the fights of a chat are. Only public messages count, so the guess reveals no secret."""

from collections.abc import Sequence

from combatlog.model.commands import ImportedCommand, MoveCounter, Post

MAX_LOSS_GAP = 40  # messages between two losses of HP in one fight
MAX_LEAD_IN = 6  # messages from the roll that opens a fight to its first loss of HP


def find_fights(export: Sequence[ImportedCommand]) -> list[range]:
    """Return the indexes of each run of HP losses. One that may continue in a longer export reaches to the end."""
    public = [index for index, message in enumerate(export) if not message.secret]
    runs: list[list[int]] = []  # the first and last position in `public`
    for position, index in enumerate(public):
        if _is_hp_loss(export[index]):
            if not runs or position - runs[-1][1] > MAX_LOSS_GAP:
                runs.append([position, position])
            runs[-1][1] = position
    fights = []
    for first, last in runs:
        lead_in = public[max(0, first - MAX_LEAD_IN) : first]
        start = next((index for index in lead_in if _is_roll(export[index])), public[first])
        fights.append(range(start, public[last] + 1 if last + MAX_LOSS_GAP < len(public) else len(export)))
    return fights


def _is_hp_loss(message: ImportedCommand) -> bool:
    return isinstance(message, MoveCounter) and message.key == "hp" and message.after < message.before


def _is_roll(message: ImportedCommand) -> bool:
    return isinstance(message, Post) and bool(message.rolls)
