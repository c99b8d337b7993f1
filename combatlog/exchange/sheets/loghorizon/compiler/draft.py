"""The state of one skill while its text is compiled."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.reactions import WINDOWS
from combatlog.exchange.sheets.loghorizon.compiler.predicates import combine_all
from combatlog.exchange.sheets.loghorizon.syntax.amounts import Constants
from combatlog.exchange.sheets.loghorizon.syntax.tree import UnsupportedTextError
from combatlog.model.modifiers import Modifier, Option, Predicate, Selection
from combatlog.model.sheets import Effect, Skill, Status, TriggerEvent

# The effects of a skill with one of these tags last for the scene, unless its text gives a duration.
# A unit has one 構え and one 従者召喚 at a time, and sings one 援護歌.
SUSTAINED_TAGS = ("構え", "従者召喚", "援護歌", "支援")
UNSPECIFIED_DURATION = Status("")
SCENE_DURATION = Status("", until="scene")
GRANT_DURATION = Status("", rounds=1, until="use")
IGNORE_BLOCKING = Modifier("ignore", names=("blocking",))
ATTACKER_EVENTS = ("hit", "missed", "dealt")  # their target is not their bearer


class Owner(Struct, frozen=True):
    """What a skill's text can refer to on its owner's sheet."""

    name: str
    constants: Constants
    is_pc: bool
    skills: tuple[Skill, ...] = ()  # the constant ones are compiled first; the others may have only a name
    traits: frozenset[str] = frozenset()  # race, class and subclass


class Recipient(Struct, frozen=True):
    role: Literal["target", "self", "attacker", "source", "selection"]
    selection: Selection | None = None
    when: tuple[Predicate, ...] = ()


SELF = Recipient("self")
TARGET = Recipient("target")


class Scope(Struct, frozen=True):
    """What governs a clause: its 〔〕 header, and the conditions earlier in its sentence."""

    when: tuple[Predicate, ...] = ()
    on: Literal["hit", "success", "miss", "always"] = "hit"
    event: TriggerEvent | None = None
    bearer: Recipient = SELF  # whose `event` it is
    watches_all: bool = False  # any unit's `event` counts
    is_recurring: bool = False  # `event` fires for as long as the skill lasts, not once
    delay: TriggerEvent | None = None  # after `event`, the effect waits for this
    duration: Status | None = None


class Entry(Struct, frozen=True):
    """One operation or modifier. A modifier with no duration applies to this use, or always in a passive skill."""

    content: Effect | Modifier
    recipient: Recipient
    scope: Scope
    sentence_index: int

    @property
    def status_name(self) -> str:
        """The status that the entry gives, or else a modifier's selector."""
        content = self.content
        return content.selector if isinstance(content, Modifier) else content.status.name if content.status else ""


class SkillDraft(Struct):
    """Every field holds an immutable value, so a shallow copy is a snapshot."""

    owner: Owner
    skill: Skill
    entries: tuple[Entry, ...] = ()
    skill_conditions: tuple[Predicate, ...] = ()  # those of the whole skill
    scope: Scope = Scope()
    section_conditions: tuple[Predicate, ...] = ()  # those of the current 〔〕 header
    sentence_index: int = 0
    section_start: int = 0  # index of the first entry that a follow-up sentence can refer to
    # What later clauses omit:
    topic: Recipient | None = None
    last_scope: Scope = Scope()  # at the end of the previous sentence
    last_object: Recipient | None = None  # within one sentence
    event: TriggerEvent | None = None  # that the skill answers
    check: str = ""  # the selector that 判定 means
    statuses: tuple[str, ...] = ()  # those that 強度 belongs to
    companion: tuple[Predicate, ...] | None = None  # the action that is used with this skill, or granted by it
    aura_filters: tuple[Predicate, ...] = ()  # what 対象 means in a constant skill with an area
    choices: tuple[str, ...] = ()  # the names among which the user chooses
    revised: tuple[int, ...] = ()  # indexes of the entries that the last revision changed
    has_included_value: bool = False  # a clause was dropped, because the sheet's numbers include it

    @property
    def is_passive(self) -> bool:
        return self.skill.timing == "constant"

    @property
    def is_reaction(self) -> bool:
        return self.skill.timing in WINDOWS

    @property
    def is_sustained(self) -> bool:
        return any(tag in self.skill.tags for tag in SUSTAINED_TAGS)

    def parse_tag(self, name: str) -> str:
        return self.owner.constants.rules.parse_tag_name(name)

    def evaluate_amount(self, text: str) -> str:
        return self.owner.constants.evaluate_amount(text)

    def evaluate_integer(self, text: str) -> int:
        return self.owner.constants.evaluate_integer(text)

    def add_entry(self, content: Effect | Modifier, recipient: Recipient, **scope_changes: Any) -> None:
        scope = replace(self.scope, **scope_changes)
        if self.is_passive and isinstance(content, Effect) and not scope.event:
            raise UnsupportedTextError(f"a passive {content.does} has no event")
        has_no_target = self.is_passive or (self.skill.area == "self" and scope.is_recurring)
        if has_no_target and recipient.role == "target" and scope.event not in ATTACKER_EVENTS:
            raise UnsupportedTextError("a passive clause has no target")
        reference = "{target." if isinstance(content, Modifier) and not self.is_reaction else "{max-hp}"
        if recipient.role == "target" and not self.is_passive and reference in content.amount:
            raise UnsupportedTextError(f"it is unclear whose value {content.amount} refers to")
        self.entries += (Entry(content, recipient, scope, self.sentence_index),)

    def restrict_entries(self, indexes: Iterable[int], *tests: Predicate) -> None:
        """Make the entries at `indexes` depend on `tests`."""
        for index in indexes:
            entry = self.entries[index]
            self.replace_entry(index, replace(entry, scope=replace(entry.scope, when=entry.scope.when + tests)))

    def revise_content(self, index: int, **changes: Any) -> None:
        entry = self.entries[index]
        self.replace_entry(index, replace(entry, content=replace(entry.content, **changes)))

    def replace_entry(self, index: int, entry: Entry) -> None:
        self.entries = (*self.entries[:index], entry, *self.entries[index + 1 :])

    def keep_entries(self, entries: Iterable[Entry]) -> None:
        """Remove every entry that is not in `entries`, which invalidates the indexes in `revised`."""
        self.entries, self.revised = tuple(entries), ()

    def update_skill(self, **changes: Any) -> None:
        self.skill = replace(self.skill, **changes)

    def add_requirement(self, *predicates: Predicate) -> None:
        self.update_skill(requires=combine_all((self.skill.requires, *predicates)))

    def add_target_filter(self, *predicates: Predicate) -> None:
        self.update_skill(target_filter=combine_all((self.skill.target_filter, *predicates)))

    def add_conditions(self, *predicates: Predicate) -> None:
        self.scope = replace(self.scope, when=self.scope.when + predicates)

    def add_option(self, option: Option) -> Predicate:
        """Add `option`, numbered if its name is taken. Return the predicate that tests for it."""
        taken = {each.name for each in self.skill.options}
        names = (option.name, *(f"{option.name}{number}" for number in range(2, len(taken) + 2)))
        name = next(name for name in names if name not in taken)
        self.update_skill(options=(*self.skill.options, replace(option, name=name)))
        return Predicate("option", (name,))

    def find_effects(self, *operations: str) -> list[int]:
        """Return the indexes of the entries that are one of `operations`."""
        return [
            index
            for index, entry in enumerate(self.entries)
            if isinstance(entry.content, Effect) and entry.content.does in operations
        ]
