"""Turn the entries of a compiled draft into the fields of a Skill."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from msgspec.structs import replace

from combatlog.exchange.sheets.amount_terms import split_added_values
from combatlog.exchange.sheets.loghorizon.compiler.draft import (
    SCENE_DURATION,
    SELF,
    SUSTAINED_TAGS,
    UNSPECIFIED_DURATION,
    Entry,
    Recipient,
    Scope,
    SkillDraft,
)
from combatlog.exchange.sheets.loghorizon.compiler.predicates import IS_TARGETED, combine_all
from combatlog.exchange.sheets.loghorizon.compiler.statuses import lacks_strength
from combatlog.model.modifiers import Modifier, Predicate, Selection
from combatlog.model.sheets import Ability, Effect, Skill, Status, Trigger

BENEFICIAL_STATUSES = ("regen", "cancel", "barrier", "flying", "hidden")
DEFAULT_DURATIONS = (UNSPECIFIED_DURATION, *(Status("", until="scene", category=each) for each in ("", "combat")))
ATTACK_SELECTORS = ("hit", "damage", "kind", "action-tag", "set-off", "their-evade", "their-ignore")
OWN_REFERENCE = re.compile(r"\{(?=[\w-]+\})(?!value|check|targets|lost|cost|round)")


def is_incomplete(draft: SkillDraft, entry: Entry) -> bool:
    """Whether `entry` still lacks the strength, duration or amount that a later sentence had to give."""
    content, scope = entry.content, entry.scope
    if scope.event == "scene-start" and not draft.is_passive:
        return True
    if draft.is_passive and scope.duration and not (scope.event or entry.recipient.selection):
        return True
    if isinstance(content, Effect) and content.does == "untag" and scope.duration:
        return scope.duration != Status("", rounds=1)
    if scope.is_recurring and not (scope.duration or draft.is_passive or draft.is_sustained):
        return True
    if isinstance(content, Effect):
        return lacks_strength(content) or (content.does in ("revive", "heal") and not content.amount)
    if not scope.duration and not (draft.is_passive or draft.is_reaction) and content.selector in ATTACK_SELECTORS:
        return not (draft.skill.versus or draft.find_effects("damage", "lose"))
    if not scope.duration and not draft.is_passive and entry.recipient.selection:
        return True
    return lacks_strength(content) or (scope.duration == UNSPECIFIED_DURATION and not draft.is_sustained)


def _iter_tag_returns(draft: SkillDraft) -> Iterator[Entry]:
    """Yield the entries that give back each tag that is removed until the end of the round."""
    for entry in (draft.entries[index] for index in draft.find_effects("untag")):
        if entry.scope.duration:
            had_tag = Predicate("has", entry.content.names, "self" if entry.recipient == SELF else "target")
            scope = replace(entry.scope, when=(*entry.scope.when, had_tag), event="round-end", duration=None)
            yield replace(entry, content=Effect("tag", names=entry.content.names), scope=scope)


def _finish_entry(draft: SkillDraft, entry: Entry) -> Entry:
    content, scope = entry.content, entry.scope
    if draft.is_passive and entry.recipient.selection and not scope.event:
        scope = replace(scope, duration=None)  # an aura is renewed for as long as it applies
    is_cost = scope.on == "always" and entry.recipient == SELF and not draft.is_passive
    entry = replace(entry, scope=replace(scope, when=scope.when if is_cost else draft.skill_conditions + scope.when))
    # A foe lasts one scene, so its own tag can go on its sheet, where another skill can remove it.
    is_own_tag = entry.status_name == "tag" and entry.recipient == SELF and scope.duration == SCENE_DURATION
    return replace(entry, content=Effect("tag", names=content.names)) if is_own_tag and not draft.owner.is_pc else entry


def assemble_skill(draft: SkillDraft) -> Skill:
    entries = [_finish_entry(draft, entry) for entry in (*draft.entries, *_iter_tag_returns(draft))]
    constant = [entry for entry in entries if isinstance(entry.content, Modifier) and not entry.scope.duration]
    others = [entry for entry in entries if entry not in constant]
    modifiers = tuple(
        _build_modifier(entry, entry.scope.when + entry.recipient.when)
        for entry in constant
        if not entry.recipient.selection
    )
    if draft.is_passive:
        ability = Ability(modifiers, _build_triggers(draft, others) + _build_auras(constant))
        return replace(draft.skill, passive=ability if ability != Ability() else None)
    operations = _build_operations(draft, others)
    return replace(
        draft.skill,
        modifiers=modifiers,
        effects=_mark_early(operations) if draft.skill.versus else tuple(_keep_order(operations)),
    )


def _mark_early(operations: tuple[Effect, ...]) -> tuple[Effect, ...]:
    """What the user does before it affects a target precedes the check. So must a new hate multiplier."""
    first_index = next((index for index, effect in enumerate(operations) if effect.to != "self"), 0)
    return tuple(
        replace(effect, early=True, on="always")
        if effect.to == "self" and (effect.early or index < first_index or _changes_multiplier(effect))
        else effect
        for index, effect in enumerate(operations)
    )


def _keep_order(operations: tuple[Effect, ...]) -> Iterator[Effect]:
    """The engine resolves amounts and targets before the user's own effects. Keep the text's order where it matters."""
    for index, effect in enumerate(operations):
        is_own_buff = effect.does == "apply" and effect.to == "self"
        has_moved = any(each.does == "move" and each.to == "self" for each in operations[:index])
        if is_own_buff and any(each.does in ("damage", "lose", "heal") for each in operations[index + 1 :]):
            effect = replace(effect, early=True, on="always")
        elif has_moved and effect.to == "target" and "to-self" in effect.names:
            effect = replace(effect, to="selection", selection=Selection(where=IS_TARGETED))
        yield effect


def _changes_multiplier(effect: Effect) -> bool:
    return effect.ability is not None and [each.selector for each in effect.ability.modifiers] == ["multiplier"]


def _build_modifier(entry: Entry, tests: tuple[Predicate, ...]) -> Modifier:
    assert isinstance(entry.content, Modifier)
    return replace(entry.content, when=combine_all((*tests, entry.content.when)))


def _build_auras(entries: list[Entry]) -> tuple[Trigger, ...]:
    """An ability has one aura for all its parts, so each aura is an active effect that its owner enters with."""
    auras: dict[Selection, tuple[Modifier, ...]] = defaultdict(tuple)
    for entry in entries:
        if selection := entry.recipient.selection:  # the conditions concern the owner, so they select the bearers
            auras[replace(selection, where=combine_all((selection.where, *entry.scope.when)))] += (
                _build_modifier(entry, ()),
            )
    status = Status("", until="scene", locked=True)
    operations = (
        Effect("apply", status=status, to="self", ability=Ability(parts, aura=aura)) for aura, parts in auras.items()
    )
    return tuple(Trigger("scene-start", (operation,)) for operation in operations)


def _build_triggers(draft: SkillDraft, entries: list[Entry]) -> tuple[Trigger, ...]:
    groups: dict[Trigger, list[Entry]] = defaultdict(list)
    for entry in entries:
        scope = entry.scope
        trigger = Trigger(
            scope.event or "scene-start", (), combine_all(scope.when), "any" if scope.watches_all else "self"
        )
        # The duration of an active skill's trigger is that of the active effect that holds it.
        is_own_duration = draft.is_passive or not scope.is_recurring or isinstance(entry.content, Modifier)
        groups[trigger].append(
            replace(
                entry,
                scope=Scope(
                    event=scope.delay,
                    watches_all=scope.delay == "turn-end",
                    duration=scope.duration if is_own_duration else None,
                ),
            )
        )
    bare = replace(draft, skill=Skill(draft.skill.name))
    return tuple(replace(trigger, operations=_build_operations(bare, group)) for trigger, group in groups.items())


def _build_operations(draft: SkillDraft, entries: list[Entry]) -> tuple[Effect, ...]:
    """Lasting modifiers and delayed operations that share a recipient and a scope become one active effect."""
    groups: dict[object, list[Entry]] = defaultdict(list)
    for index, entry in enumerate(entries):
        scope = entry.scope
        is_lasting = isinstance(entry.content, Modifier) or scope.event
        conditions = () if scope.is_recurring else tuple(test for test in scope.when if not _tests_options(test))
        groups[(_get_bearer(entry), conditions, _get_duration(draft, entry)) if is_lasting else index].append(entry)
    operations, ordinals = [], count(1)
    for key, group in groups.items():
        entry = group[0]
        if isinstance(key, tuple):
            effect = _build_active_effect(draft, group, key[1], next(ordinals))
            entry = replace(entry, recipient=key[0])
        else:
            assert isinstance(entry.content, Effect)
            effect = replace(_finish_effect(entry.content, entry.scope.duration), when=combine_all(entry.scope.when))
        operations.append(_apply_recipient(draft, effect, entry))
    return tuple(operations)


def _tests_options(predicate: Predicate) -> bool:
    return all(map(_tests_options, predicate.parts)) if predicate.parts else predicate.test == "option"


def _get_bearer(entry: Entry) -> Recipient:
    """Return who holds the active effect of `entry`: the unit whose event it awaits, or else its recipient."""
    scope = entry.scope
    return scope.bearer if scope.is_recurring and scope.event not in ("cleanup", "round-end") else entry.recipient


def _get_duration(draft: SkillDraft, entry: Entry) -> Status:
    scope = entry.scope
    if scope.event and not scope.is_recurring:
        return Status("", until="use")
    if draft.is_sustained and (scope.is_recurring or scope.duration in DEFAULT_DURATIONS):
        return Status("", until="scene", category="combat")
    return scope.duration or SCENE_DURATION


def _build_active_effect(
    draft: SkillDraft, group: list[Entry], conditions: tuple[Predicate, ...], ordinal: int
) -> Effect:
    """An active effect keeps the options that were bought, so its parts can test them. It tests the rest once."""
    first, bearer, modifiers, delayed = group[0], _get_bearer(group[0]), [], []
    option_tests = [tuple(filter(_tests_options, entry.scope.when)) for entry in group]
    shared = option_tests[0] if all(tests == option_tests[0] for tests in option_tests) else ()
    for entry, tests in zip(group, option_tests, strict=True):
        tests = () if shared else tests
        if entry.scope.event:
            when = tuple(test for test in entry.scope.when if test not in conditions + shared)
            recipient = SELF if entry.recipient == bearer else entry.recipient
            if bearer != SELF and entry.recipient == SELF and entry.scope.event != "turn-start":
                recipient = Recipient("source")
            delayed.append(replace(entry, recipient=recipient, scope=replace(entry.scope, when=when)))
        else:
            modifier = _build_modifier(entry, tests)
            amount = modifier.amount if bearer == SELF else OWN_REFERENCE.sub("{source.", modifier.amount)
            modifiers.append(replace(modifier, amount=amount))
    tag = next((tag for tag in SUSTAINED_TAGS if tag in draft.skill.tags), "")
    groups = {"援護歌": f"{tag}:{draft.owner.name}:{bearer.role}", "支援": f"{tag}:{draft.skill.name}:{ordinal}"}
    return Effect(
        "apply",
        status=replace(_get_duration(draft, first), name=f"{draft.skill.name}({ordinal})" if ordinal > 1 else ""),
        ability=Ability(tuple(modifiers), _build_triggers(draft, delayed)),
        group=groups.get(tag, tag if ordinal == 1 else ""),
        when=combine_all(conditions + shared),
    )


def _finish_effect(effect: Effect, duration: Status | None) -> Effect:
    if effect.status:
        status = effect.status
        if duration:
            status = replace(duration, name=status.name, condition=status.condition, locked=duration.locked)
        if effect.amount.isdecimal():
            return replace(effect, amount="", status=replace(status, value=int(effect.amount)))
        return replace(effect, status=status)
    if effect.does in ("damage", "lose", "heal", "reduce"):
        amount, plus = split_added_values(effect.amount, ("attack", "magic", "recovery"))
        return replace(effect, amount=amount, plus=plus)
    return effect


def _apply_recipient(draft: SkillDraft, effect: Effect, entry: Entry) -> Effect:
    recipient, on = entry.recipient, entry.scope.on
    # The rule that an attack without damage has no riders concerns only its targets.
    if on == "hit" and recipient.role != "target" and draft.skill.versus:
        on = "always" if effect.does == "defeat" and recipient.role == "self" else "success"
    selection = recipient.selection and _restrict_side(recipient.selection, effect)
    return replace(
        effect, to=recipient.role, selection=selection, on=on, when=combine_all((effect.when, *recipient.when))
    )


def _restricts_side(predicate: Predicate) -> bool:
    """Whether `predicate` names a side, or takes everybody except the user."""
    return bool({"ally", "enemy", "foe", "pc", "self"} & set(predicate.names)) or any(
        map(_restricts_side, predicate.parts)
    )


def _restrict_side(selection: Selection, effect: Effect) -> Selection:
    """The user chooses secondary targets: allies for a benefit, and otherwise enemies."""
    if selection.within is None or (selection.where and _restricts_side(selection.where)):
        return selection
    is_benefit = effect.does in ("heal", "cure") or bool(effect.status and effect.status.name in BENEFICIAL_STATUSES)
    side = Predicate("is", ("ally" if is_benefit else "enemy",), "candidate")
    return replace(selection, where=combine_all((selection.where, side)))
