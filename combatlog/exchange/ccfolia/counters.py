"""Map the labels of a chat's counters to pools and statuses."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.errors import Refused, suggest_close_match
from combatlog.i18n import tr
from combatlog.model.commands import ImportedCommand, MoveCounter
from combatlog.words import get_name_key

type CounterLabel = tuple[str, str]  # the name keys of a character and of a label

# Other labels for HP, in order of preference. Some are a different statistic in a game that also has HP.
LIFE_LABELS = (
    *("耐久力", "耐久値", "生命力", "生命点", "生命値", "体力", "ライフ", "肉体点", "耐久"),
    *("체력", "생명력", "내구력", "생명점", "내구도", "라이프"),
    *("生命值", "血量", "體力", "耐久度", "生命"),
    *("hit points", "hitpoints", "health", "life"),
)


def resolve_counters(
    rules: RuleSet, export: Sequence[ImportedCommand], known: Iterable[ImportedCommand], hp_labels: Sequence[str]
) -> list[ImportedCommand]:
    """Return `export` with the key of each counter. `known` commands fix theirs, unless `hp_labels` names it."""
    labels = {get_counter_label(each): each.label for each in export if isinstance(each, MoveCounter)}
    for label in hp_labels:
        if get_name_key(label) not in {key for _, key in labels}:
            hint = suggest_close_match(label, labels.values())
            raise Refused(tr("The chat has no counter called {name}.", name=label), hint=hint)
    keys = {label: _resolve_label(rules, text) for label, text in labels.items()}
    known_keys = {
        get_counter_label(each): (each.key, each.is_status) for each in known if isinstance(each, MoveCounter)
    }
    keys |= known_keys
    # A character has one HP counter: the first candidate that it has.
    life_labels: dict[str, str] = {}
    for name, label in (
        *(each for hp_label in map(get_name_key, hp_labels) for each in labels if each[1] == hp_label),
        *(each for each, (key, _) in (known_keys | keys).items() if key == "hp"),
        *(each for life in LIFE_LABELS for each in labels if each[1] == life and each not in known_keys),
    ):
        if life_labels.setdefault(name, label) == label:
            keys[name, label] = "hp", False
        elif keys[name, label][0] == "hp" and life_labels[name] in map(get_name_key, hp_labels):
            keys[name, label] = f"{label} (chat)", False
    return [
        replace(each, key=(key := keys[get_counter_label(each)])[0], is_status=key[1])
        if isinstance(each, MoveCounter)
        else each
        for each in export
    ]


def get_counter_label(change: MoveCounter) -> CounterLabel:
    return get_name_key(change.name), get_name_key(change.label)


def _resolve_label(rules: RuleSet, label: str) -> tuple[str, bool]:
    """Return the pool or status for `label`, and whether it is a status. An unknown label names a new pool."""
    if pool := rules.words.find_keyword(label, rules.pools):
        return pool, False
    status = rules.words.find_keyword(label, rules.statuses)
    return status or get_name_key(label), bool(status)
