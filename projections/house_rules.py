"""The table's settings that an audit lists."""

from msgspec import Struct

from combatlog.model.actions import Action
from combatlog.model.events import OptionChanged


class HouseRule(Struct):
    """A table setting, or a rule that was turned off or on, as of `action`."""

    action: int
    name: str
    value: str


def find_house_rules(action: Action, number: int) -> list[HouseRule]:
    options = [event for event in action.events if type(event) is OptionChanged and event.name != "strict"]
    return [HouseRule(number, option.name, str(option.value)) for option in options]
