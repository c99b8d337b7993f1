"""The narrator: turns the GM's events or the players' into sentences."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from msgspec.structs import replace

from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import N_, tr
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.commands import ImportedCommand, MoveCounter
from combatlog.model.reducer import REDUCERS
from combatlog.model.sheets import Status, find_skill
from combatlog.model.state import ENDED, Battle
from projections import formatting as f
from projections.battle import StatusState, build_status_state
from projections.event_properties import is_secret_roll, is_shared_turn_end, is_trigger_announced
from projections.players import events as p
lazy from projections.modifier_text import format_modifier

type UnitKey = str | p.UnitRef | None  # a unit id in the GM's events, and a reference in the players'
type EventHandlers = Mapping[type, Callable[[Any, Any], str | None] | None]

TURN_MESSAGES = frozendict(
    up=N_("{name} is up"),
    passed=N_("{name} passes"),
    waited=N_("{name} waits"),
    acted=N_("{name} has acted"),
    again=N_("{name} may act again"),
)
TURN_CHANGE_TYPES = frozenset({e.Waited, e.PhaseEntered, e.TurnOpened})
# A roll with one of these purposes has no sentence, because that of its outcome includes it.
EMBEDDED_PURPOSES = frozenset({"hit", "evade", "damage", "lose", "heal", "healed", "reduce", "amount", "first-strike"})


def narrate_player_events(rules: RuleSet, events: Sequence[p.PlayerEvent]) -> list[str]:
    return Narrator(rules).narrate_player_events(events)


class Narrator:
    """For the GM's actions, it folds `battle`, so each handler sees the state just before its event.

    It marks the units, rolls and messages that players do not see.
    For the players' events it has no battle, so it can say nothing that they do not contain.
    """

    def __init__(self, rules: RuleSet, battle: Battle | None = None) -> None:
        self.rules, self.words = rules, rules.words
        self.battle = battle.copy() if battle else Battle()
        self._start_action(())

    def _start_action(self, events: Sequence[e.Event], imported: ImportedCommand | None = None) -> None:
        self.sentences: list[str] = []
        self._rolls: dict[tuple[UnitKey, str], e.Rolled | p.Roll] = {}  # by roller and purpose
        self._hit_indexes: dict[UnitKey, int] = {}  # by target, the sentence that its damage is appended to
        self._events, self._event_index, self._imported = events, 0, imported
        self._is_attack = True  # of the latest declaration

    def narrate_action(self, action: Action) -> list[str]:
        command, battle, changes_turn = action.commands[-1], self.battle, False
        self._start_action(action.events, command if isinstance(command, ImportedCommand) else None)
        for self._event_index, event in enumerate(action.events):
            self.narrate_event(event)
            if apply := REDUCERS[event_type := type(event)]:
                apply(battle, event)
                changes_turn = event_type in TURN_CHANGE_TYPES or (changes_turn and event_type is not e.Declared)
        if changes_turn:
            self.narrate_active_unit()
        if self._imported and self.sentences:
            tab, last = self._imported.tab, self.sentences[-1]
            last = f"({tab}) {last}" if tab else last
            self.sentences[-1] = _mark_secret(last) if self._imported.secret else last
        for index in action.void_parts:
            self.sentences.append(tr("void: part {index} of {text}", index=index + 1, text=action.text))
        return self.sentences or [self.narrate_silent_action(action)]

    def narrate_player_events(self, events: Sequence[p.PlayerEvent]) -> list[str]:
        self._start_action(())
        for event in events:
            self.narrate_event(event)
        return self.sentences or [self.narrate_silent_player_events(events)]

    def narrate_silent_player_events(self, events: Sequence[p.PlayerEvent]) -> str:
        for event in events:
            if type(event) is p.TurnChanged:
                return tr("{name} is done", name=self.get_name(event.unit))
            if type(event) is p.Declared:
                message = N_("{name} moves") if event.verb == "move" else N_("{name} acts, with no visible effect")
                return tr(message, name=self.get_name(event.unit))
        return tr("Nothing changes")

    def narrate_event(self, event: e.Event | p.PlayerEvent) -> None:
        if (handler := self.handlers.get(type(event))) and (sentence := handler(self, event)):
            self.sentences.append(sentence)

    def narrate_active_unit(self) -> None:
        if active := self.rules.get_active_unit(self.battle):
            self.sentences.append(tr("{name} is up", name=self.get_name(active.id)))

    def narrate_silent_action(self, action: Action) -> str:
        if action.void:
            names = {unit.id: unit.name for unit in self.battle.units.values()}
            return tr("void: {text}", text=f.format_action(self.words, names, action))
        if reaction := action.reaction:
            return tr("{text} (worked into #{number})", text=action.text, number=reaction.answers)
        if isinstance(counter := self._imported, MoveCounter) and counter.counted:
            change = f"{counter.name} {counter.label} {counter.before} → {counter.after}"
            return tr("{change} in the room, which the log had counted already", change=change)
        return tr("{text}: nothing changes", text=action.text)

    def get_name(self, unit: UnitKey) -> str:
        if not unit:
            return "GM"
        if not isinstance(unit, str):
            return unit.name or tr("Someone unseen")
        found = self.battle.units.get(unit) or self.battle.bench[unit]
        return _mark_secret(found.name) if found.secret else found.name

    def _get_side(self, unit: UnitKey) -> str | None:
        if isinstance(unit, str):
            return self.battle.units[unit].side if unit else None
        return unit.side if unit else None

    def format_roll(self, rolled: e.Rolled | p.Roll) -> str:
        return f.format_roll(self.words, rolled)

    # Turns and phases

    def _narrate_phase(self, event: e.PhaseEntered | p.PhaseEntered) -> str | None:
        if event.phase == ENDED:
            return tr("The battle ends")
        if event.round == self.battle.round and not event.side:
            for later in self._events[self._event_index + 1 :]:
                if type(later) is e.Declared or type(later) is e.TurnOpened:
                    return None  # the action passes through this phase on the way to a turn
        return f.format_phase(self.words, event.round, event.phase, event.side)

    def _narrate_first_strike(self, event: e.FirstStrikeWon | p.FirstStrikeWon) -> str:
        contest = (rolled for rolled in self._rolls.values() if rolled.purpose == "first-strike")
        rolls = ", ".join(f"{self.get_name(rolled.unit)} {self.format_roll(rolled)}" for rolled in contest)
        result = tr("The PCs strike first") if event.side == "pc" else tr("The foes strike first")
        return f"{result} ({rolls})" if rolls else result

    def _narrate_turn(self, unit: UnitKey, change: str) -> str | None:
        return tr(TURN_MESSAGES[change], name=self.get_name(unit)) if change in TURN_MESSAGES else None

    def _narrate_turn_ended(self, event: e.TurnEnded) -> str | None:
        if event.passed:
            return self._narrate_turn(event.unit, "passed")
        previous = self._events[self._event_index - 1]
        is_done = type(previous) is e.Declared and previous.verb == "done"
        return tr("{name} is done", name=self.get_name(event.unit)) if is_done else None

    def _narrate_acted(self, event: e.ActedChanged) -> str | None:
        earlier_types = map(type, self._events[: self._event_index])
        is_reset = not event.acted and not {e.PhaseEntered, e.BattleOpened}.isdisjoint(earlier_types)
        if is_reset or is_shared_turn_end(event) or not any(self.battle.units[unit].able for unit in event.units):
            return None
        names = ", ".join(map(self.get_name, event.units))
        if event.acted and len(event.units) > 1:
            return tr("{names} have acted", names=names)
        return tr(TURN_MESSAGES["acted" if event.acted else "again"], name=names)

    # Units

    def _narrate_joined(self, name: str, number: int, hp: int | None) -> str:
        if hp is None:
            return tr("{name} joins as number {number}", name=name, number=number)
        return tr("{name} joins as number {number}, with {hp} HP", name=name, number=number, hp=hp)

    def _narrate_appeared(self, event: e.Revealed | e.Unbenched | p.Appeared) -> str:
        if isinstance(event, e.Unbenched) or (isinstance(event, p.Appeared) and event.benched):
            return tr("{name} is back", name=self.get_name(event.unit))
        if type(event) is p.Appeared and event.hp is not None:
            return self._narrate_joined(event.unit.name, event.number, event.hp)
        return tr(
            "{name} appears",
            name=self.battle.units[event.unit].name if isinstance(event, e.Revealed) else event.unit.name,
        )

    def _narrate_gm_joined(self, event: e.Joined) -> str:
        unit = event.joiner
        return self._narrate_joined(
            _mark_secret(unit.name) if unit.secret else unit.name, unit.number, unit.pools.get("hp")
        )

    def _narrate_left(self, event: e.Left | e.Benched | p.Left) -> str:
        is_benched = event.benched if isinstance(event, p.Left) else isinstance(event, e.Benched)
        return tr(N_("{name} sits out") if is_benched else N_("{name} leaves"), name=self.get_name(event.unit))

    def _narrate_renamed(self, event: e.Renamed | p.Renamed) -> str:
        after = event.after if isinstance(event, e.Renamed) else event.unit.name
        return tr("{before} is now called {after}", before=event.before, after=after)

    def _narrate_value(self, unit: UnitKey, key: str, before: int | str | None, after: int | str | None) -> str:
        change = " → ".join(["–" if value is None else str(value) for value in (before, after)])
        return f"{self.get_name(unit)} {f.format_key(self.words, key)} {change}"

    def _narrate_tags(self, event: e.Tagged) -> str:
        translate = self.words.translate_keyword
        return f"{self.get_name(event.unit)} {translate('tags')}: {', '.join(map(translate, event.tags))}"

    def _narrate_pool(self, event: e.PoolChanged) -> str:
        if not (event.imported and isinstance(self._imported, MoveCounter)):
            return self._narrate_value(event.unit, event.pool, event.before, event.after)
        counter = f"{self.get_name(event.unit)} {self._imported.label}"
        if event.imported == "opening":
            return tr("{counter} is first seen at {value}", counter=counter, value=event.after)
        return _mark_unposted(f"{counter} {event.before} → {event.after} ({event.after - event.before:+})", event)

    def _narrate_status(
        self, event: e.StatusChanged | e.ActiveEffectChanged | p.StatusChanged | p.ActiveEffectChanged
    ) -> str | None:
        name = self.get_name(event.unit)
        if not event.before:
            text = tr("{name} gains {status}", name=name, status=self._format_status(event.after, verbose=True))
        elif not event.after:
            ended = replace(event.before, rounds=None, until="")
            text = tr("{name} loses {status}", name=name, status=self._format_status(ended))
        else:
            # When its anchor's turn opens, a status changes from `end` to `turn`, which is the same moment.
            is_same_end = (event.before.until, event.after.until) == ("end", "turn")
            old = replace(event.before, until="turn", anchor=event.after.anchor) if is_same_end else event.before
            if (before := self._format_status(old)) == (after := self._format_status(event.after)):
                return None
            text = f"{name} {before} → {after}"
        return _mark_unposted(text, event) if isinstance(event, e.StatusChanged) else text

    def _format_status(self, status: Status | StatusState | None, *, verbose: bool = False) -> str:
        state = build_status_state(self.battle, status) if isinstance(status, Status) else status
        return f.format_status(self.words, state, verbose=verbose) if state else ""

    def _narrate_triggered(self, event: e.Triggered | p.Triggered) -> str | None:
        if isinstance(event, e.Triggered) and not is_trigger_announced(
            self.battle.units[event.unit], self._events, self._event_index
        ):
            return None
        return tr("{name}'s {skill} takes effect", name=self.get_name(event.unit), skill=event.name)

    def _narrate_prevented(self, event: e.Prevented | p.Prevented) -> str:
        translate = self.words.translate_keyword
        text = tr("{name} is not affected by {status}", name=self.get_name(event.unit), status=translate(event.name))
        return f"{translate(event.cause)}: {text}" if event.cause else text

    def _narrate_reminded(self, event: e.Reminded) -> str:
        return f"{self.get_name(event.unit)} {event.skill} " + tr("(by hand: {text})", text=event.text)

    def _narrate_condition(self, unit: UnitKey, condition: str) -> str:
        if condition == "able":
            return tr("{name} gets up", name=self.get_name(unit))
        return tr("{name} is {condition}", name=self.get_name(unit), condition=self.words.translate_keyword(condition))

    def _narrate_move(self, unit: UnitKey, position: str) -> str:
        position = self.words.translate_keyword(position)
        return tr("{name} moves to {position}", name=self.get_name(unit), position=position)

    # Actions, rolls and their outcomes

    def _narrate_declared(self, event: e.Declared | p.Declared) -> str | None:
        name, targets = self.get_name(event.unit), ", ".join(map(self.get_name, event.targets))
        self._is_attack = event.damaging or event.verb == "attack"
        if event.unit == p.SECRET_UNIT:
            return None if event.checked else tr("{name} acts on {targets}", name=name, targets=targets)
        if event.verb == "use":
            message = N_("{name} uses {skill} on {targets}") if targets else N_("{name} uses {skill}")
            text = tr(message, name=name, skill=self._format_skill(event), targets=targets)
            return text + self._format_choices(event.options, event.square) + self.format_manual_text(event)
        if event.verb == "attack" and (not event.checked or p.SECRET_UNIT in event.targets):
            return tr("{name} attacks {targets}", name=name, targets=targets)
        if event.verb == "rescue":
            return tr("{name} rescues {targets}", name=name, targets=targets)
        if isinstance(event, p.Declared):
            return tr("{name} is done", name=name) if event.verb == "done" else None
        return tr("{name} moves", name=name) if event.verb == "move" and not event.detail else None

    def _format_skill(self, event: e.Declared | e.Reacted | p.Declared | p.Reacted) -> str:
        return self.words.translate_keyword(event.skill) if event.skill.islower() else event.skill  # a basic action

    def _format_choices(self, options: tuple[str, ...], square: str = "") -> str:
        if not options and not square:
            return ""
        return (
            f" ({', '.join(filter(None, (square, *(f'+{self.words.translate_keyword(name)}' for name in options))))})"
        )

    def format_manual_text(self, event: e.Declared | e.Reacted | p.Declared | p.Reacted) -> str:
        """Return the part of the skill's text that the GM must apply by hand."""
        skill = find_skill(self.battle.units[event.unit].skills, event.skill) if isinstance(event.unit, str) else None
        return " " + tr("(by hand: {text})", text=skill.manual) if skill and skill.manual else ""

    def _narrate_reacted(self, event: e.Reacted | p.Reacted) -> str:
        name, target = self.get_name(event.unit), self.get_name(event.target)
        if event.verb == "reroll":
            reason = event.reason if isinstance(event, e.Reacted) else ""
            return tr("{name} rerolls", name=name) + (reason and f": {reason}")
        if event.verb == "cover":
            return tr("{name} covers {target}", name=name, target=target)
        if event.verb == "block":
            return tr("{name} blocks {target}", name=name, target=target)
        targets: list[UnitKey] = [event.target, *event.more_targets]
        if not event.target or targets == [event.unit]:
            message = N_("{name} reacts with {skill}")
        elif self._get_side(event.target) == self._get_side(event.unit):
            message = N_("{name} reacts with {skill} for {target}")
        else:
            message = N_("{name} reacts with {skill} against {target}")
        text = tr(message, name=name, skill=self._format_skill(event), target=", ".join(map(self.get_name, targets)))
        text += self._format_choices(event.options) + self.format_manual_text(event)
        return tr("{reaction}, and the attack is cancelled", reaction=text) if event.cancels else text

    def _narrate_rolled(self, event: e.Rolled | p.Roll) -> str | None:
        if not event.discarded:
            self._rolls[event.unit, event.purpose] = event
            if event.purpose in EMBEDDED_PURPOSES:
                return None
        name, roll = event.speaker or self.get_name(event.unit), self.format_roll(event)
        if event.discarded:
            purpose = f.format_purpose(self.words, event)
            return tr("{name} throws away {purpose} {roll}", name=name, purpose=purpose, roll=roll)
        verdict = "" if event.success is None else tr("success") if event.success else tr("failure")
        if event.source == "imported":  # the dice bot's verdict replaces the critical and fumble marks
            faces = () if event.faces == (event.total,) else event.faces
            roll, verdict = self.format_roll(replace(event, faces=faces, critical=False, fumble=False)), event.verdict
        purpose = "" if event.purpose == "roll" else f.format_purpose(self.words, event)
        what = " ".join(filter(None, (purpose, event.formula, event.label and f"({event.label})")))
        text = " ".join(filter(None, (tr("{name} rolls {what}", name=name, what=what).strip() + ":", roll, verdict)))
        return self.mark_roll(text, event)

    def mark_roll(self, text: str, event: e.Rolled | p.Roll) -> str:
        """Mark the sentence of a roll that is secret, or that a foe makes outside an action."""
        if isinstance(event, p.Roll) or self._imported:
            return text
        is_foe_roll = event.purpose == "roll" and event.unit and self.battle.units[event.unit].side == "foe"
        return _mark_secret(text) if is_foe_roll or is_secret_roll(event) else text

    def _narrate_contested(self, event: e.Contested | p.Contested) -> str:
        if event.hit or event.save:
            self._hit_indexes[event.target] = len(self.sentences)
        if event.save:
            message = N_("{target} fails to save") if event.hit else N_("{target} saves")
        elif self._is_attack:
            message = N_("{name} hits {target}") if event.hit else N_("{name} misses {target}")
        else:
            message = N_("{name} succeeds against {target}") if event.hit else N_("{name} fails against {target}")
        text = tr(message, name=self.get_name(event.source), target=self.get_name(event.target))
        return text + self.format_contest(event)

    def format_contest(self, event: e.Contested | p.Contested) -> str:
        """Return both rolls in parentheses, with `?` for one that players do not see."""
        attack, defence = self._rolls.get((event.source, "hit")), self._rolls.get((event.target, "evade"))
        if event.save and defence:
            difficulty = event.attack if isinstance(event, e.Contested) else "?"
            return " " + tr("({attack} vs {defence})", attack=self.format_roll(defence), defence=difficulty)
        if attack and type(event) is e.Contested and (not defence or event.defence is None):
            return f" ({self.format_roll(attack)})"
        if not attack and not defence:
            return ""
        attack_text = self.format_roll(attack) if attack else "?"
        defence_text = self.format_roll(defence) if defence else "?"
        return " " + tr("({attack} vs {defence})", attack=attack_text, defence=defence_text)

    def _narrate_damaged(self, event: e.Damaged | p.PcDamaged | p.DamageDisclosed) -> str | None:
        cause = event.terms[0].label
        total = f.format_sum(self.words, self._format_amount(event.source, cause, event.terms[0].value), event.terms)
        change = "" if isinstance(event, p.DamageDisclosed) else f", {event.before} → {event.after}"
        return self._narrate_damage(event.unit, cause, total + change)

    def _narrate_foe_damaged(self, event: p.FoeDamaged) -> str | None:
        if event.thrown is None:
            prefix = "" if event.cause == "damage" else f"{self.words.translate_keyword(event.cause)}: "
            return prefix + tr("{name} is struck", name=event.unit.name)
        amount = self._format_amount(event.source, event.cause, event.thrown)
        if event.cause == "damage" and not event.direct:
            amount = tr("{amount} before defences", amount=amount)
        return self._narrate_damage(event.unit, event.cause, amount)

    def _format_amount(self, source: UnitKey, cause: str, amount: int) -> str:
        rolled = self._rolls.get((source, "damage")) if cause == "damage" else None
        return self.format_roll(rolled) if rolled and rolled.total == amount else str(amount)

    def _narrate_damage(self, unit: UnitKey, cause: str, damage: str) -> str | None:
        if cause != "damage":
            cause = self.words.translate_keyword(cause)
            return tr("{cause}: {name} takes {damage}", cause=cause, name=self.get_name(unit), damage=damage)
        if (index := self._hit_indexes.pop(unit, None)) is None:
            return tr("{name} takes {damage}", name=self.get_name(unit), damage=damage)
        self.sentences[index] += f": {damage}"
        return None

    def _narrate_healed(self, event: e.Healed | p.Healed) -> str:
        name = self.get_name(event.unit)
        if event.amount is None or event.before is None or event.after is None:
            return tr("{name} is healed", name=name)
        gain, change = event.after - event.before, f", {event.before} → {event.after}"
        if gain >= event.amount:
            return tr("{name} heals {amount}", name=name, amount=event.amount) + change
        if not gain:
            return tr("{name} regains no HP, and stays at {hp}", name=name, hp=event.after)
        return tr("{name} heals {gain} of {amount}", name=name, gain=gain, amount=event.amount) + change

    # Settings and messages

    def _narrate_setting(self, kind: str, event: e.FieldChanged | e.OptionChanged | p.SettingChanged) -> str:
        if event.value is None:
            return tr("No longer {condition}", condition=self.words.translate_keyword(event.name))
        return f"{self.words.translate_keyword(kind)}: {f.format_setting(self.words, event.name, event.value)}"

    def _narrate_effect(self, event: e.EffectDefined) -> str:
        translate, effect = self.words.translate_keyword, event.effect
        details = [format_modifier(self.words, modifier) for modifier in effect.modifiers]
        details += map(translate, filter(None, (effect.at, effect.does)))
        details.append(f"{translate('stack')}={translate(effect.stack)}")
        return f"{translate('effect')} {translate(event.status)}: {', '.join(details)}"

    def _narrate_session(self, event: e.SessionOpened | p.SessionOpened) -> str:
        return tr("A new session begins: {title}", title=event.title) if event.title else tr("A new session begins")

    def _narrate_message(self, event: e.Noted | p.MessagePosted) -> str:
        is_note = type(event) is e.Noted and not event.public
        if is_note and not self._imported:
            return f"{_mark_secret(event.speaker or self.words.translate_keyword('note'))}: {event.text}"
        return f"{event.speaker or 'GM'}: {event.text}"

    # None marks an event type that has no sentence.
    handlers: ClassVar[EventHandlers] = {
        **dict.fromkeys((e.PhaseEntered, p.PhaseEntered), _narrate_phase),
        **dict.fromkeys((e.FirstStrikeWon, p.FirstStrikeWon), _narrate_first_strike),
        **dict.fromkeys((e.ScenarioOpened, p.ScenarioOpened), lambda *_: tr("A new scenario begins")),
        **dict.fromkeys((e.Revealed, e.Unbenched, p.Appeared), _narrate_appeared),
        **dict.fromkeys((e.Left, e.Benched, p.Left), _narrate_left),
        **dict.fromkeys((e.SessionOpened, p.SessionOpened), _narrate_session),
        **dict.fromkeys(
            (e.BattleTitled, p.BattleTitled), lambda _, event: tr("This battle is called {title}", title=event.title)
        ),
        **dict.fromkeys(
            (e.UnitUpdated, p.SheetUpdated),
            lambda n, event: tr("{name}'s sheet is updated", name=n.get_name(event.unit)),
        ),
        **dict.fromkeys((e.ActiveEffectChanged, p.ActiveEffectChanged), _narrate_status),
        **dict.fromkeys((e.Triggered, p.Triggered), _narrate_triggered),
        **dict.fromkeys((e.Prevented, p.Prevented), _narrate_prevented),
        **dict.fromkeys((e.Renamed, p.Renamed), _narrate_renamed),
        **dict.fromkeys((e.StatusChanged, p.StatusChanged), _narrate_status),
        **dict.fromkeys((e.Declared, p.Declared), _narrate_declared),
        **dict.fromkeys((e.Reacted, p.Reacted), _narrate_reacted),
        **dict.fromkeys((e.Rolled, p.Roll), _narrate_rolled),
        **dict.fromkeys((e.Contested, p.Contested), _narrate_contested),
        **dict.fromkeys((e.Damaged, p.PcDamaged, p.DamageDisclosed), _narrate_damaged),
        **dict.fromkeys((e.Healed, p.Healed), _narrate_healed),
        **dict.fromkeys((e.Noted, p.MessagePosted), _narrate_message),
        p.ValueChanged: lambda n, event: n._narrate_value(event.unit, event.key, event.before, event.after),
        e.SheetChanged: lambda n, event: (
            None if event.rule else n._narrate_value(event.unit, event.key, event.before, event.after)
        ),
        e.StockChanged: lambda n, event: n._narrate_value(event.unit, event.item, event.before, event.after),
        e.Reminded: _narrate_reminded,
        **dict.fromkeys((e.TeamTurnEnded, e.RoundEnded, e.TurnOpened, e.Answered, e.Counted, e.Continued, p.RuleCited)),
        e.BattleOpened: lambda _, event: tr("Battle {number}", number=event.number),
        p.BattleOpened: lambda _, event: tr("Battle {number}", number=event.battle),
        e.ConditionChanged: lambda n, event: n._narrate_condition(event.unit, event.after),
        p.ConditionChanged: lambda n, event: n._narrate_condition(event.unit, event.condition),
        e.Moved: lambda n, event: n._narrate_move(event.unit, event.after),
        p.Moved: lambda n, event: n._narrate_move(event.unit, event.position),
        e.FieldChanged: lambda n, event: n._narrate_setting("field", event),
        e.OptionChanged: lambda n, event: n._narrate_setting("option", event),
        p.SettingChanged: lambda n, event: n._narrate_setting(event.what, event),
        e.TurnEnded: _narrate_turn_ended,
        e.Waited: lambda n, event: n._narrate_turn(event.unit, "waited"),
        e.ActedChanged: _narrate_acted,
        p.TurnChanged: lambda n, event: n._narrate_turn(event.unit, event.what),
        e.Joined: _narrate_gm_joined,
        e.Tagged: _narrate_tags,
        e.PoolChanged: _narrate_pool,
        e.MaximumChanged: lambda n, event: n._narrate_value(event.unit, f"max-{event.pool}", event.before, event.after),
        e.EffectDefined: _narrate_effect,
        p.FoeDamaged: _narrate_foe_damaged,
        p.BandChanged: lambda _, event: tr("{name} looks {band}", name=event.unit.name, band=f.format_band(event.band)),
        p.SheetLearned: lambda n, event: (
            f"{event.unit.name} ({'; '.join(f.format_known_values(n.words, event.known))})"
        ),
    }


def _mark_secret(text: str) -> str:
    return tr("{text} (secret)", text=text)


def _mark_unposted(change: str, event: e.PoolChanged | e.StatusChanged) -> str:
    return tr("{change}, edited with no message", change=change) if event.imported == "gap" else change
