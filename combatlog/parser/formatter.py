"""Formats a request or a command as the line that parses to it, in the current language."""

import re
from collections.abc import Iterable, Iterator, Mapping
from string import digits

from msgspec.structs import replace

from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.sheets import Sheet, Status
from combatlog.model.state import Setting, StatusEffect
from combatlog.parser import requests as r
from combatlog.parser.attacks import get_roll_targets
from combatlog.parser.context import ParseContext, get_pending_declaration
from combatlog.parser.lines import AdvanceContext
from combatlog.parser.quoting import format_unit_reference, is_quotable, quote_word
from combatlog.parser.scanner import COMMENT
from combatlog.parser.settings import SELECTORS
from combatlog.parser.skill_fields import OPTION_WORDS
from combatlog.parser.unit_setup import build_join
from combatlog.words import Sense

SHEET_REFERENCE = re.compile(r"\{([^}]*)\}")
MODIFIER_OPERATORS = frozendict(add="+", multiply="*", divide="/")


def format_request(context: ParseContext, request: r.Request, advance: AdvanceContext) -> str:
    """`context` is the one in which the request's commands, if it has any, are parsed."""
    formatter = _Formatter(context)
    arguments: list[object]
    match request:
        case r.RecordAction():
            parts = []
            for index, command in enumerate(request.commands):
                context = advance(context, request.commands[index - 1]) if index else context
                parts.append(format_command(context, command))
            return _join_tokens(
                ["; ".join(parts), *(() if request.waiver is None else ("!", _escape_text(request.waiver)))]
            )
        case r.Query():
            arguments = [
                each if request.name == "odds" or " " not in each else f'"{each}"' for each in request.arguments
            ]
            return _join_tokens([formatter.translate_word(request.name, "verb"), *arguments])
        case r.Amend() | r.Insert():
            arguments = [f"#{request.action}", format_request(context, request.record, advance)]
        case r.Reorder():
            arguments = [f"#{request.action}", f"#{request.after}"]
        case r.AcceptDeclaration():
            declaration = get_pending_declaration(context.declarations, request.declaration)
            record = request.record
            is_edited = record and (record.commands, record.waiver) != ((declaration.command,), None)
            edit = format_request(context, record, advance) if record and is_edited else ""
            arguments = [formatter.format_units(declaration.unit), edit]
        case r.DeclineDeclaration():
            declaration = get_pending_declaration(context.declarations, request.declaration)
            arguments = [formatter.format_units(declaration.unit), _escape_text(request.reason)]
        case r.RevokeLink():
            arguments = [
                formatter.format_units(request.seat) if request.seat else formatter.translate_word("spectators")
            ]
        case r.Declare():
            return format_command(context, request.command)
        case r.WithdrawDeclaration():
            return ""
        case r.Drop():
            arguments = [f"#{request.action}"]
        case r.Waive(number, text) | r.OpenDispute(number, text):
            arguments = [f"#{number}", _escape_text(text)]
        case r.Undo() | r.Redo():
            arguments = [] if request.count == 1 else [request.count]
        case r.CreateBranch():
            arguments = [formatter.quote_name(request.name), f"#{request.after}" if request.after else ""]
        case r.SwitchBranch() | r.KeepBranch():
            arguments = [formatter.quote_name(request.name)]
        case r.SettleDispute():
            arguments = [request.dispute, formatter.translate_word(request.status), _escape_text(request.ruling)]
    return _join_tokens([formatter.translate_word(request.verb, "verb"), *arguments])


def format_command(context: ParseContext, command: c.Command) -> str:
    """Raise `Refused` for a command that no line expresses, such as an imported message."""
    return _join_tokens(_Formatter(context).iter_tokens(command))


def format_roll_text(context: ParseContext, roll: c.Roll) -> str:
    return _Formatter(context).format_roll(roll)


def format_status_text(context: ParseContext, gains: Iterable[Status], cures: Iterable[Status] = ()) -> str:
    return _join_tokens(_Formatter(context).iter_statuses(gains, cures))


def _format_value(value: int | str) -> str:
    """A negative number is bracketed, because a bare sign means a shift."""
    return f"({value})" if isinstance(value, int) and value < 0 else str(value).lower()


def _join_tokens(tokens: Iterable[object]) -> str:
    return " ".join(filter(None, map(str, tokens)))


def _build_unformattable_error() -> Refused:
    return Refused(tr("This action came from a file, so it cannot be written as a line."))


def _escape_text(text: str) -> str:
    return COMMENT.sub("/ /", text)


class _Formatter:
    def __init__(self, context: ParseContext) -> None:
        self._context, self._rules = context, context.rules
        self._units = context.battle.units | context.battle.bench

    def translate_word(self, word: str, sense: Sense = "") -> str:
        return self._rules.words.get_typed_form(word, sense)

    def quote_name(self, name: str) -> str:
        if not is_quotable(name):
            raise Refused(tr("{word} cannot be written in a line, because it contains a quotation mark.", word=name))
        return quote_word(name)

    def iter_tokens(self, command: c.Command) -> Iterator[str]:
        match command:
            case c.Act():
                yield from self._iter_act_tokens(command)
            case c.React():
                yield from self._iter_reaction_tokens(command)
            case c.Join() if not any(sheet.skills for sheet in command.sheets.values()):
                yield self._format_join(command)
            case c.ChangeHp():
                yield from (self.translate_word(command.does, "verb"), self.format_units(*command.targets))
                yield self.format_roll(command.amount) or self._format_rolls(command.amounts, command.targets)
                yield self.translate_word(command.kind)
                yield from self._iter_fields(tags=self._format_tags(command.tags or None))
            case c.Note():
                yield from (self.translate_word("say" if command.public else "note"), _escape_text(command.text))
            case _:
                yield self.format_units(command.unit) if isinstance(command, c.RollDice) and command.unit else ""
                yield self.translate_word(str(command.__struct_config__.tag), "verb")
                if isinstance(command, c.TargetedCommand | c.Rest | c.Unbench):
                    yield self.format_units(*command.targets)
                yield from self._iter_gm_arguments(command)

    def _iter_gm_arguments(self, command: c.Command) -> Iterator[str]:
        match command:
            case c.SetField(settings) | c.SetOptions(settings):
                yield from (self._format_setting(name, value) for name, value in settings.items())
            case c.DefineEffect(status, effect):
                yield from (self._format_status(Status(status)), self.translate_word(effect.does))
                yield f"{self.translate_word('at', 'time')}={self.translate_word(effect.at)}" if effect.at else ""
                yield from self._iter_fields(stack=None if effect.stack == "add" else self.translate_word(effect.stack))
                yield from self._iter_modifiers(effect)
            case c.Start():
                yield from self._iter_fields(first=self.translate_word(command.first or "") or None)
                yield from (
                    f"{self.format_units(unit)}={self.format_roll(roll)}" for unit, roll in command.rolls.items()
                )
            case c.SetValues():
                acted = None if command.acted is None else self.translate_word(str(command.acted).lower())
                yield from self._iter_sheet_values(command.values)
                for key, shift in command.shifts.items():
                    name = self._format_sheet_key(key, is_modifier=bool(command.duration))
                    yield f"{name}{'-' if shift < 0 else '+'}={abs(shift)}"
                yield self._format_duration(command.duration) if command.duration else ""
                yield from self._iter_fields(
                    acted=acted, tags=self._format_tags(command.tags), at=self._format_position(command.position)
                )
            case c.ChangeStatuses():
                yield from self.iter_statuses(command.gains, command.cures)
            case c.OpenSession(title) | c.SetTitle(title):
                yield _escape_text(title)
            case c.Rename():
                yield self.quote_name(command.name)
            case c.RollDice():
                yield self.translate_word("secret") if command.secret else ""
                yield from (self.format_roll(command.roll), _escape_text(command.label))
            case c.Join() | c.UpdateSheets() | c.Post() | c.MoveCounter() | c.MarkFight():
                raise _build_unformattable_error()

    def _format_join(self, join: c.Join) -> str:
        sheets = list(join.sheets.values())
        if len(sheets) > 1:
            original = replace(sheets[0], name=sheets[0].name.rstrip(digits))
            if build_join(self._context, [(original, len(sheets))]) == join:
                return _join_tokens(self._iter_sheet_tokens(original, f"*{len(sheets)}"))
        return "; ".join(_join_tokens(self._iter_sheet_tokens(sheet)) for sheet in sheets)

    def _iter_sheet_tokens(self, sheet: Sheet, copies: str = "") -> Iterator[str]:
        yield from (
            self.translate_word(sheet.side),
            self.quote_name(sheet.name) + copies,
            *self._iter_sheet_values(sheet.values),
        )
        yield from self._iter_fields(
            at=self._format_position(sheet.position), tags=self._format_tags(sheet.tags or None)
        )
        yield from (*self.iter_statuses(sheet.statuses), self.translate_word("secret") if sheet.secret else "")

    def _iter_act_tokens(self, act: c.Act) -> Iterator[str]:
        yield from (self.format_units(act.unit), self.translate_word(act.verb, "verb"), self._format_skill(act))
        yield from (self.format_units(*act.targets), act.square, self.translate_word("none") * act.no_target)
        syntax = self._rules.verb_syntax.get(act.verb)
        if syntax == "move":
            yield self._format_position(act.to) or ""
            act = replace(act, to="")
        yield from (self.translate_word(act.kind), self.translate_word("miss") * act.miss)
        targets = get_roll_targets(self._context, act)
        rolls = {purpose: self.format_roll(roll) for purpose, roll in act.rolls.items()}
        rolls |= {purpose: self._format_rolls(amounts, targets) for purpose, amounts in act.amounts.items()}
        evade = self._format_rolls(act.evade, targets) if act.evade else None
        yield from self._iter_fields(hit=rolls.pop("hit", None), save=act.save, evade=evade)
        yield from self._iter_fields(**rolls)
        yield from self._iter_fields(tags=self._format_tags(act.tags or None))
        if syntax == "clear":
            yield ",".join(map(self._format_status, act.cures))
        else:
            yield from self.iter_statuses(act.gains, act.cures)
        yield from self._iter_skill_fields(act)

    def _iter_reaction_tokens(self, reaction: c.React) -> Iterator[str]:
        yield self.format_units(reaction.unit) if reaction.unit else ""
        yield from (self.translate_word(reaction.verb, "verb"), self._format_skill(reaction))
        yield self.format_units(reaction.target, *reaction.more_targets) if reaction.target else ""
        yield f"#{reaction.answers}" if reaction.answers else ""
        if reaction.verb == "reroll":
            for change in reaction.changes:
                yield self.format_units(change.unit) if change.unit and not reaction.unit else ""
                yield self.translate_word(change.purpose) + (f"={self.format_roll(change.roll)}" if change.roll else "")
            yield _escape_text(reaction.reason)
            return
        for change in reaction.changes:
            value = f"{change.shift:+}" if change.shift else self.format_roll(change.roll)
            yield f"{self.translate_word(change.purpose)}={value or self.translate_word('reroll')}"
        is_redirected = reaction.taker and (reaction.verb == "react" or reaction.taker != reaction.unit)
        yield from self._iter_fields(
            reduce=self.format_roll(reaction.reduce) or None,
            redirect=self.format_units(reaction.taker) if is_redirected else None,
        )
        yield self.translate_word("cancel") if reaction.cancels else ""
        yield from (*self.iter_statuses(reaction.gains, reaction.cures), *self._iter_skill_fields(reaction))

    def _iter_skill_fields(self, command: c.Act | c.React) -> Iterator[str]:
        options = (self.translate_word(o) if o in OPTION_WORDS else self.quote_name(o) for o in command.options)
        return self._iter_fields(
            timing=self.translate_word(command.timing) or None,
            cost=f"{self._format_sheet_key(command.cost_pool)}:{command.cost}" if command.cost_pool else command.cost,
            fate=command.fate,
            boost=command.boost or None,
            also=self.format_units(*command.secondary) or None,
            to=self._format_position(command.to),
            push=self._format_position(command.push),
            **{"with": ",".join(options) or None},
        )

    def _iter_modifiers(self, effect: StatusEffect) -> Iterator[str]:
        """A line gives one `action` predicate for all of its modifiers, and no trigger."""
        when = effect.modifiers[0].when if effect.modifiers else None
        is_plain = all(m == Modifier(m.selector, m.amount, m.operation, when) for m in effect.modifiers)
        if effect.triggers or not is_plain or (when and when != Predicate("action", when.names)):
            raise _build_unformattable_error()
        for modifier in effect.modifiers:
            operator = MODIFIER_OPERATORS.get(modifier.operation) or self.translate_word(modifier.operation)
            yield f"{self._format_sheet_key(modifier.selector, True)}={operator}{modifier.amount.lower()}".replace(
                "+-", "-"
            )
        yield from self._iter_fields(tags=self._format_tags(when.names) if when else None)

    def _iter_fields(self, **fields: object) -> Iterator[str]:
        return (f"{self.translate_word(key)}={value}" for key, value in fields.items() if value is not None)

    def _iter_sheet_values(self, values: Mapping[str, int | str]) -> Iterator[str]:
        return (f"{self._format_sheet_key(key)}={_format_value(value)}" for key, value in values.items())

    def _format_sheet_key(self, key: str, is_modifier: bool = False) -> str:
        name, rules = key.removeprefix("max-"), self._rules
        prefix = "" if name == key else self.translate_word("max").replace("max", "max-")
        if name in (*rules.sheet_keys, *SELECTORS * is_modifier):
            return prefix + self.translate_word(name, "sheet")
        is_known = any(name in unit.pools for unit in self._units.values())
        return prefix + (self.quote_name(name) if is_known else f'"{name}"')

    def iter_statuses(self, gains: Iterable[Status], cures: Iterable[Status] = ()) -> Iterator[str]:
        yield from (f"+{self._format_status(status)}" for status in gains)
        yield from (f"-{self._format_status(status)}" for status in cures)

    def format_units(self, *unit_ids: str) -> str:
        return ",".join(map(self._format_unit, unit_ids))

    def _format_unit(self, unit_id: str) -> str:
        if not (unit := self._units.get(unit_id)):
            raise Refused(tr("There is no unit {name}.", name=unit_id or '""'))
        return format_unit_reference(self._rules.words, unit)

    def _format_skill(self, command: c.Act | c.React) -> str:
        """A name that is not on the sheet is quoted, so that it is not parsed as a prefix."""
        if not command.skill:
            return ""
        name, unit = self.quote_name(command.skill), self._units[command.unit]
        if skill := self._rules.find_skill(unit, command.skill):
            return self.translate_word(skill.name) if skill in self._rules.basic_skills else name
        return f'"{command.skill}"' if unit.skills or self._context.find_units(name, exact=True) else name

    def format_roll(self, roll: c.Roll | None) -> str:
        if not roll:
            return ""
        if roll.total is not None:
            return f"{roll.total}:{self.translate_word(roll.mark)}" if roll.mark else _format_value(roll.total)
        if roll.faces:
            return f"[{','.join(map(str, roll.faces))}]" + ("" if roll.modifier is None else f"{roll.modifier:+}")
        formula = SHEET_REFERENCE.sub(self._format_reference, roll.formula.lower())
        has_sign = formula.startswith(("+", "-"))
        return formula if has_sign == roll.relative else f"+{formula}" if roll.relative else f"0{formula}"

    def _format_reference(self, match: re.Match[str]) -> str:
        return match[1] if match[1].startswith("max-") else self.translate_word(match[1], "sheet")

    def _format_rolls(self, rolls: Mapping[str, c.Roll], targets: Iterable[str]) -> str:
        return ",".join(self.format_roll(rolls.get(target)) for target in targets)

    def _format_status(self, status: Status) -> str:
        name = self.translate_word(status.name) if status.name in self._rules.statuses else self.quote_name(status.name)
        condition = f"({self._format_tags(tuple(status.condition.split(',')))})" if status.condition else ""
        value = "" if status.value is None else f":{status.value}"
        return name + condition + value + self._format_duration(status)

    def _format_duration(self, status: Status) -> str:
        anchor = f":{self.format_units(status.anchor)}" if status.anchor else ""
        durations = ("" if status.rounds is None else str(status.rounds), self.translate_word(status.until) + anchor)
        return "".join(f"~{duration}" for duration in durations if duration)

    def _format_tags(self, tags: tuple[str, ...] | None) -> str | None:
        if tags is None:
            return None
        built_in = self._rules.tags + self._rules.kinds
        return ",".join(self.translate_word(tag) if tag in built_in else self.quote_name(tag) for tag in tags)

    def _format_position(self, position: str | None) -> str | None:
        if not position:
            return None
        return self.translate_word(position) if self._rules.rows else self.quote_name(position)

    def _format_setting(self, name: str, value: Setting | None) -> str:
        if value is None or value is True:
            return ("" if value else "-") + self.translate_word(name)
        return f"{self.translate_word(name)}={self.translate_word(str(value))}"
