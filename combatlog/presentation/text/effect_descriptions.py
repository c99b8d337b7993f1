"""Describe the effect model in words: operations, modifiers, conditions, triggers and options."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import N_, tr
from combatlog.model.modifiers import Modifier, Option, Predicate, Selection
from combatlog.model.sheets import Ability, Effect, Skill, Status
from projections.formatting import format_key, format_status
from projections.modifier_text import format_modifier, format_signed

# Words of the effect model that no line uses, so that no vocabulary translates them.
LABELS = frozendict(
    {
        "self": N_("the user"),
        "target": N_("the target"),
        "attacker": N_("the attacker"),
        "source": N_("the giver"),
        "candidate": N_("a unit"),
        "ally": N_("an ally"),
        "enemy": N_("an enemy"),
        "bad": N_("a bad status"),
        "combat": N_("a combat status"),
        "unacted": N_("yet to act"),
        "active": N_("acting now"),
        "targeted": N_("is targeted"),
        "damaged": N_("loses HP"),
        "attack": N_("an attack"),
        "basic-attack": N_("a basic attack"),
        "area:single": N_("one target"),
        "blocking": N_("blocking"),
        "use-limit": N_("the use limit"),
        "same-name": N_("the one-use-a-timing rule"),
        "hidden-move": N_("losing Hidden by moving"),
        "forced": N_("forced"),
        "later": N_("at the end of the turn"),
        "to-self": N_("to the user's square"),
        "to-target": N_("to the target's square"),
        "add": N_("added to any that is held"),
        "targets": N_("number of targets"),
        "check": N_("check total"),
        "round": N_("round number"),
        "distance": N_("distance"),
    }
)
SELECTORS = frozendict(
    {
        "immune": N_("immune to {names}"),
        "ignore": N_("not affected by {names}"),
        "their-ignore": N_("ignores the target's {names}"),
        "tag": N_("gains the tag {names}"),
        "action-tag": N_("actions gain the tag {names}"),
        "their-hit": N_("the attacker's check {change}"),
        "their-evade": N_("the target's defence check {change}"),
        "defence": N_("armour {change}"),
        "their-defence": N_("the target's armour {change}"),
        "healed": N_("healing received {change}"),
        "reach": N_("range {change}"),
        "move": N_("move distance {change}"),
        "area": N_("targets {change}"),
        "kind": N_("damage kind {change}"),
        "timing": N_("timing {change}"),
        "status-given": N_("{names} given {change}"),
        "status-taken": N_("{names} received {change}"),
    }
)
OPERATIONS = frozendict(
    {
        "reduce": N_("damage reduced by {amount}"),
        "pool": N_("{names} {amount}"),
        "tag": N_("gains the tag {names}"),
        "untag": N_("loses the tag {names}"),
        "cure": N_("clears {names}"),
        "defeat": N_("becomes {kind}"),
        "revive": N_("revived with {amount} HP"),
        "extra-turn": N_("an extra turn"),
        "acted": N_("already acted"),
        "unacted": N_("yet to act"),
        "restore": N_("gives back one use"),
        "redirect": N_("the user takes the damage"),
        "negate": N_("negates the action"),
        "reroll": N_("rerolls the check"),
    }
)
EVENTS = frozendict(
    {
        "scene-start": N_("on entering the battle"),
        "round-start": N_("when a round starts"),
        "turn-start": N_("when its turn starts"),
        "turn-end": N_("when its turn ends"),
        "cleanup": N_("in Cleanup"),
        "round-end": N_("when a round ends"),
        "scene-end": N_("when the battle ends"),
        "declared": N_("on acting"),
        "targeted": N_("on being attacked"),
        "hit": N_("on a hit"),
        "missed": N_("on a miss"),
        "was-hit": N_("on being hit"),
        "evaded": N_("on evading"),
        "dealt": N_("on dealing damage"),
        "damaged": N_("on taking damage"),
        "down": N_("on falling"),
        "moved": N_("on moving"),
        "status-gained": N_("on gaining a status"),
    }
)
RESULTS = frozendict(success=N_("on a hit"), miss=N_("on a miss"), always=N_("hit or miss"))


class EffectDescriber(Struct, frozen=True):
    rules: RuleSet
    skill: Skill

    def iter_lines(self) -> Iterator[str]:
        """Yield a line for what the skill always does, and then one for each conditional part."""
        skill = self.skill
        texts: dict[Predicate | None, list[str]] = defaultdict(list, {None: []})
        for effect in skill.effects:
            texts[effect.when].append(self.describe_effect(replace(effect, when=None)))
        for modifier in skill.modifiers:
            when = None if modifier.selector == "forbid" else modifier.when
            texts[when].append(self.describe_modifier(replace(modifier, when=None) if when else modifier))
        yield from (self.add_condition(", ".join(parts), when) for when, parts in texts.items() if parts)
        yield from self.iter_ability(skill.passive or Ability())
        yield from (self.describe_option(option) for option in skill.options)
        if skill.requires:
            yield tr("only if {condition}", condition=self.describe_condition(skill.requires))
        if skill.target_filter:
            yield tr("only if {condition}", condition=self.describe_condition(skill.target_filter))

    def translate_word(self, word: str) -> str:
        if word.startswith("versus:"):
            return format_key(self.rules.words, word.removeprefix("versus:"))
        if word in LABELS:
            return tr(LABELS[word])
        return re.sub(r"[\w-]+", lambda match: self.rules.words.translate_keyword(match[0]), word)

    def format_names(self, names: Iterable[str]) -> str:
        return "/".join(map(self.translate_word, names))

    def format_amount(self, amount: str) -> str:
        def format_reference(match: re.Match[str]) -> str:
            *prefixes, key = match[1].removeprefix("candidate.").split(".")
            label = tr(LABELS[key]) if key in LABELS and key != "attack" else format_key(self.rules.words, key)
            if prefixes[-1:] in (["count"], ["equipped"]):
                label = tr("number of {names}", names=self.translate_word(key))
            if prefixes == ["paid"]:
                return tr("({value} paid)", value=label)
            is_other = bool(prefixes) and prefixes[0] in LABELS
            return tr("{owner}'s {value}", owner=tr(LABELS[prefixes[0]]), value=label) if is_other else label

        return re.sub(r"\{([^{}]*)\}", format_reference, amount)

    def describe_condition(self, predicate: Predicate) -> str:
        parts, names = [self.describe_condition(part) for part in predicate.parts], self.format_names(predicate.names)
        subject = self.translate_word(predicate.subject)
        match predicate.test:
            case "all" | "after":
                return " & ".join(parts)
            case "any":
                return f"({' | '.join(parts)})"
            case "not":
                return tr("not ({condition})", condition=" | ".join(parts))
            case "count":
                return tr("at least {count} of ({condition})", count=predicate.minimum, condition=" & ".join(parts))
            case "compare":
                return " ".join(map(self.format_amount, predicate.names))
            case "option":
                return f"with={names}"
            case "action":
                return names
            case "equipped":
                return tr("{subject} has {names} equipped", subject=subject, names=names)
        return f"{subject}: {names}"

    def add_condition(self, text: str, when: Predicate | None) -> str:
        return tr("if {condition}: {effect}", condition=self.describe_condition(when), effect=text) if when else text

    def describe_modifier(self, modifier: Modifier) -> str:
        when, amount = modifier.when, self.format_amount(modifier.amount)
        if modifier.selector == "forbid":
            return tr("cannot use {names}", names=self.describe_condition(when) if when else "*")
        if modifier.selector == "set-off":
            text = tr("sets off every Pursuit") if "all" in modifier.names else tr("Pursuit is not used up")
        elif (modifier.selector, modifier.amount) == ("timing", "action"):
            text = tr("one free action")
        elif message := SELECTORS.get(modifier.selector):
            symbol = {"replace": "= ", "multiply": "×", "divide": "÷"}.get(modifier.operation)
            change = symbol + self.translate_word(amount) if symbol else amount and format_signed(amount)
            text = tr(message, names=self.format_names(modifier.names), change=change)
        else:
            text = format_modifier(self.rules.words, replace(modifier, amount=amount, when=None, names=()))
        return self.add_condition(text, when)

    def iter_ability(self, ability: Ability) -> Iterator[str]:
        scope = f"{self.describe_selection(ability.aura)}: " if ability.aura else ""
        yield from (scope + self.describe_modifier(modifier) for modifier in ability.modifiers)
        for trigger in ability.triggers:
            operations = ", ".join(map(self.describe_effect, trigger.operations))
            yield f"{scope}{tr(EVENTS[trigger.event])}: {self.add_condition(operations, trigger.when)}"

    def describe_selection(self, selection: Selection) -> str:
        text = tr("units") if selection.count is None else tr("up to {count} units", count=selection.count)
        if selection.within is not None:
            text = tr(
                "{units} within {squares} of {centre}",
                units=text,
                squares=selection.within,
                centre=self.translate_word(selection.around),
            )
        return f"{text} [{self.describe_condition(selection.where)}]" if selection.where else text

    def describe_effect(self, effect: Effect) -> str:
        notes = [
            self.describe_selection(effect.selection) if effect.selection else "",
            tr("on oneself")
            if effect.to == "self"
            else tr(LABELS.get(effect.to, ""))
            if effect.to in ("attacker", "source")
            else "",
            tr(RESULTS[effect.on]) if effect.on != "hit" and self.skill.check else "",
            tr("before the check") if effect.early else "",
            tr("optional") if effect.optional else "",
        ]
        if effect.status:
            notes += self.list_status_notes(effect.status)
        if effect.does in ("move", "status"):
            notes += map(self.translate_word, effect.names)
        elif effect.does == "lose" and effect.names:
            notes.append(tr("sets off {names}", names=self.format_names(effect.names)))
        count = f" ×{effect.count}" if effect.count else ""
        note = ", ".join(filter(None, notes))
        text = self.describe_operation(effect) + count
        return self.add_condition(
            tr("{status} ({duration})", status=text, duration=note) if note else text, effect.when
        )

    def list_status_notes(self, status: Status) -> list[str]:
        return [
            tr("while {condition}", condition=self.describe_condition(status.holds)) if status.holds else "",
            self.translate_word(status.category),
            tr("cannot be cleared") if status.locked else "",
        ]

    def describe_operation(self, effect: Effect) -> str:
        words, translate = self.rules.words, self.rules.words.translate_keyword
        added = [format_key(words, key) for key in effect.plus]
        amount = "+".join(added if added and effect.amount == "0" else [*added, self.format_amount(effect.amount)])
        status = effect.status and replace(effect.status, anchor=self.translate_word(effect.status.anchor))
        if effect.ability:
            text = "{" + "; ".join(self.iter_ability(effect.ability)) + "}"
            return format_status(words, replace(status or Status(""), name="\0"), verbose=True).replace(
                tr("{status}", status="\0"), text
            )
        if status:
            sign = "+" if effect.does == "status" else "-"
            return sign + format_status(words, status, verbose=True) + (amount and f" {amount}")
        match effect.does:
            case "damage":
                return (
                    f"{translate('damage')} {amount} {translate(effect.kind or self.skill.kind or self.rules.kinds[0])}"
                )
            case "move":
                return tr("move {amount} ({kind})", amount=amount, kind=translate(effect.kind or "run")).replace(
                    "  ", " "
                )
            case "remind":
                return tr("(by hand: {text})", text=effect.text)
            case "pool":
                amount = f"= {amount}" if "set" in effect.names else format_signed(amount)
                effect = replace(effect, names=effect.names[:1])
        if not (message := OPERATIONS.get(effect.does)):
            return f"{translate(effect.does)} {amount}"
        text = tr(message, amount=amount, names=self.format_names(effect.names), kind=translate(effect.kind or "down"))
        return f"{text} −{amount}" if effect.does == "cure" and amount else text

    def describe_option(self, option: Option) -> str:
        translate = self.rules.words.translate_keyword
        terms = [
            translate("minor") if option.minor else "",
            format_price(self.rules, "fate", option.fate),
            format_price(self.rules, "cost", option.cost),
            tr("one more use") if option.reuse else "",
            tr("choose one") if option.choice else "",
        ]
        text = f"with={self.translate_word(option.name)}: {' · '.join(filter(None, terms))}".removesuffix(": ")
        return self.add_condition(text, option.requires)


def format_price(rules: RuleSet, key: str, points: int) -> str:
    """Return `fate 2`, or "" for no points. The key `cost` stands for the game's usual pool."""
    pool = rules.cost_pool if key == "cost" and rules.cost_pool in rules.pools else key
    return tr("{pool} {points}", pool=rules.words.translate_keyword(pool), points=points) if points else ""
