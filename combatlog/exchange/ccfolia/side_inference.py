"""Infer which units of a chat are PCs. A chat has no sides, and the GM also posts as foes."""

import re
from collections.abc import Sequence

from combatlog.engine.registry import list_ruleset_names, load_ruleset
from combatlog.errors import Refused, suggest_close_match
from combatlog.i18n import tr
from combatlog.model.commands import ImportedCommand, MoveCounter, Post
from combatlog.model.state import Battle
from combatlog.words import get_name_key

MAX_SHORT_ABSENCE = 30  # messages
MIN_HATE_CHANGES = 3  # per unit with hate; after that many, every PC is assumed to have had one
GM_NAME = re.compile(r"(gm|kp|dm|master|keeper|マスター|ゲームマスター|キーパー|마스터|키퍼)(?![a-zァ-ー가-힣])")


def resolve_pc_names(export: Sequence[ImportedCommand], pcs: Sequence[str]) -> set[str]:
    names = set(map(_get_name, export))
    for name in pcs:
        if get_name_key(name) not in map(get_name_key, names):
            raise Refused(tr("Nobody in the chat is called {name}.", name=name), hint=suggest_close_match(name, names))
    return set(map(get_name_key, pcs))


def infer_pcs(export: Sequence[ImportedCommand], battle: Battle) -> set[str]:
    changes = [each for each in export if isinstance(each, MoveCounter)]
    labels = set(filter(_is_pc_only_label, {change.label for change in changes}))
    pc_only_changes = [get_name_key(change.name) for change in changes if change.label in labels]
    certain_pcs = set(pc_only_changes)
    has_party = any(unit.maxima for unit in battle.get_team("pc"))  # an imported unit has no maxima
    if has_party or len(pc_only_changes) >= MIN_HATE_CHANGES * max(2, len(certain_pcs)):
        return certain_pcs
    counters: dict[str, dict[str, int]] = {}
    for change in changes:
        counters.setdefault(get_name_key(change.name), {})[change.key] = change.after
    persistent_names = _find_persistent_names(export)
    speakers = {name for name in get_public_speakers(export) & counters.keys() if not GM_NAME.match(name)}
    standing = {name for name in speakers & persistent_names if counters[name].get("hp", 1) > 0}
    pcs = certain_pcs | standing | {name for name in speakers if len(counters[name]) > 1}
    return pcs or speakers & persistent_names  # a chat has PCs, even if they have all fallen


def get_public_speakers(export: Sequence[ImportedCommand]) -> set[str]:
    """Return the name keys of the speakers of public messages."""
    return {get_name_key(each.speaker) for each in export if isinstance(each, Post) and not each.secret}


def _is_pc_only_label(label: str) -> bool:
    """Check every rule set, since a chat is often imported as `freeform`."""
    for rules in map(load_ruleset, list_ruleset_names()):
        pool = rules.words.find_keyword(label, rules.unbounded_pools)
        if pool in rules.get_starting_pools("pc") and pool not in rules.get_starting_pools("foe"):
            return True
    return False


def _find_persistent_names(export: Sequence[ImportedCommand]) -> set[str]:
    """Return the name keys that span at least half of the chat. A foe usually appears in one scene."""
    first, last = dict[str, int](), dict[str, int]()
    for index, name in enumerate(map(get_name_key, map(_get_name, export))):
        first.setdefault(name, index)
        last[name] = index
    return {
        name for name in first if len(export) - (last[name] - first[name]) <= max(len(export) / 2, MAX_SHORT_ABSENCE)
    }


def _get_name(message: ImportedCommand) -> str:
    return message.speaker if isinstance(message, Post) else message.name
