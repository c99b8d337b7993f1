"""An index of the passive abilities and the equipment on a sheet."""

from combatlog.engine.action_facts import AbilityOrigin
from combatlog.engine.rules import MODIFIERS
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Ability, Skill, Trigger

MAX_CACHED_INDEXES = 512


class PassiveIndex:
    """The passive abilities and the equipment in one tuple of skills."""

    def __init__(self, skills: tuple[Skill, ...]) -> None:
        self.skills = skills  # keeps the `id` of the tuple from being reused while the index is cached
        self.modifiers: dict[str, tuple[tuple[Modifier, AbilityOrigin], ...]] = {}
        self.triggers: dict[str, tuple[tuple[Trigger, AbilityOrigin], ...]] = {}
        self.auras: list[tuple[Ability, AbilityOrigin]] = []
        self.equipment = [skill for skill in skills if skill.equipment]
        self.has_passives = any(skill.passive for skill in skills)
        self.watches_others = False
        for skill in skills:
            if skill.passive:
                self._add_ability(skill.passive, AbilityOrigin(skill.name, MODIFIERS))

    def _add_ability(self, ability: Ability, origin: AbilityOrigin) -> None:
        if ability.aura:
            self.auras.append((ability, origin))
            return
        for modifier in ability.modifiers:
            self.modifiers[modifier.selector] = (*self.modifiers.get(modifier.selector, ()), (modifier, origin))
        for trigger in ability.triggers:
            self.triggers[trigger.event] = (*self.triggers.get(trigger.event, ()), (trigger, origin))
            self.watches_others |= trigger.watches == "any"


_indexes: dict[int, PassiveIndex] = {}


def get_passive_index(skills: tuple[Skill, ...]) -> PassiveIndex:
    """Return the index of `skills`. It is cached by identity, because hashing the tuple costs more than a scan."""
    if index := _indexes.get(id(skills)):
        return index
    if len(_indexes) >= MAX_CACHED_INDEXES:
        _indexes.clear()
    index = _indexes[id(skills)] = PassiveIndex(skills)
    return index
