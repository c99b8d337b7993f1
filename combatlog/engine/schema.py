"""The part of a rule set that lists its words: pools, sheet values, verbs, statuses and options."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from combatlog.engine.rules import Rule
from combatlog.model.sheets import Ability, Side, Skill, Status, find_skill
from combatlog.model.state import Battle, Setting, Unit
from combatlog.words import Vocabulary, normalize_name

# The values of an option or field condition: keywords with the default first, a range, a pattern, or no value.
Choices = tuple[str, ...] | range | str | None
VerbSyntax = Literal["attack", "use", "move", "clear", "targets"]


class ReactionVerb(Struct, frozen=True):
    syntax: Literal["skill", "target", "reroll"]
    answers: Literal["attack", "move", "roll"] = "attack"
    takes_attack: bool = False  # the reacting unit takes the attack in the target's place


class StatusAbility(Struct, frozen=True):
    """What a built-in status does, and the id of the rule that says so."""

    rule: str
    ability: Ability
    category: Literal["", "bad", "combat"] = ""


class Schema:
    name: str
    book: Mapping[str, Rule]
    words: Vocabulary
    # The arguments of each verb in `deeds`. A verb that is not listed takes none.
    verb_syntax: Mapping[str, VerbSyntax] = frozendict(attack="attack", use="use", move="move", clear="clear")
    reactions: Mapping[str, ReactionVerb] = frozendict(
        react=ReactionVerb("skill"),
        cover=ReactionVerb("target", takes_attack=True),
        reroll=ReactionVerb("reroll", "roll"),
    )
    pools: tuple[str, ...] = ("hp",)
    unbounded_pools: tuple[str, ...] = ()  # pools with no maximum
    negative_pools = False
    cost_pool = ""  # the pool that `cost=` changes, if any
    fate_pool = ""  # the pool that `fate=` and `boost=` spend, if any
    reroll_fate = 0  # the price of a unit's own reroll
    numbers: tuple[str, ...] = ()  # the sheet's integer values
    formulas: tuple[str, ...] = ()  # the sheet's dice formulas
    kinds: tuple[str, ...]  # of attack, the default first
    timings: tuple[str, ...]
    main_timing: str
    rows: tuple[str, ...] = ()  # the positions, in a game that has a fixed set
    movement_modes: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()  # the built-in statuses
    status_abilities: Mapping[str, StatusAbility] = frozendict()  # their triggers fire in this order
    selectors: tuple[str, ...] = ()  # numeric selectors of the game's own
    harmful_statuses: tuple[str, ...] = ()  # besides those of the category `bad`
    basic_attack_kinds: tuple[str, ...] = ("",)
    granted_verbs: tuple[str, ...] = ("cover",)  # only a skill or a ruling allows these
    basic_skills: tuple[Skill, ...] = ()  # every PC has these
    tags: tuple[str, ...] = ()
    options: Mapping[str, Choices] = frozendict()
    fields: Mapping[str, Choices] = frozendict()

    @property
    def sheet_keys(self) -> tuple[str, ...]:
        return *self.pools, *self.numbers, *self.formulas

    def is_pool(self, key: str) -> bool:
        return key in self.pools

    def get_skills(self, unit: Unit) -> tuple[Skill, ...]:
        """Return the skills and items on the sheet of `unit`, and then its basic actions."""
        own = tuple([skill for skill in unit.skills if not skill.equipment])
        return own + self.basic_skills if unit.side == "pc" else own

    def find_skill(self, unit: Unit, name: str) -> Skill | None:
        """Return the skill of `unit` called `name`. A basic action has a name in each language."""
        if (skill := find_skill(unit.skills, name)) or unit.side != "pc" or not self.basic_skills:
            return skill
        return find_skill(self.basic_skills, self.words.find_keyword(name, [s.name for s in self.basic_skills]) or "")

    def get_status_category(self, status: Status) -> str:
        built_in = self.status_abilities.get(status.name) if type(status) is Status else None
        return status.category or (built_in.category if built_in else "")

    def has_mark(self, battle: Battle, unit: Unit, name: str) -> bool:
        """Return whether a state of the game's own, such as `hate-top`, holds for `unit`."""
        return False

    def get_starting_pools(self, side: Side) -> dict[str, int]:
        return {}

    def get_starting_position(self, battle: Battle) -> str | None:
        return None

    def parse_position(self, word: str) -> str | None:
        """Return the position that `word` names, or None."""
        return self.words.find_keyword(word, self.rows) if self.rows else normalize_name(word)

    def parse_status_name(self, word: str) -> str:
        return self.words.find_keyword(word, self.statuses) or normalize_name(word)

    def parse_tag_name(self, word: str) -> str:
        return self.words.find_keyword(word, self.tags + self.kinds) or normalize_name(word)

    def get_option(self, battle: Battle, name: str) -> Setting:
        choices = self.options[name]
        return battle.options.get(name, choices[0] if choices else False)
