"""The contents of the GM's dialogs for one unit and for the whole table."""

from collections.abc import Iterator

from msgspec import Struct

from combatlog.engine.ruleset import Choices
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.i18n import tr
from combatlog.model import commands as c
from combatlog.model.sheets import Status
from combatlog.model.state import Unit
from combatlog.parser import literals
from combatlog.parser.requests import Query, RecordAction
from combatlog.parser.scanner import Token
from combatlog.parser.settings import TABLE_OPTIONS
from combatlog.ui.web.live.controls import build_command_button
from combatlog.ui.web.live.protocol import SettingForm
from combatlog.ui.web.live.reports import build_report
from combatlog.ui.web.widgets import Button, Field, Section
from projections.formatting import format_key, format_status

SWITCHED_ON = "on"  # the value of a field condition that takes none


class UnitView(Struct):
    name: str
    pools: list[tuple[str, str, int]]  # name, label, value
    kinds: list[tuple[str, str]]
    status_names: list[str]
    cures: list[Button]
    buttons: list[Button]
    sheet: list[Section]


class Setting(Struct):
    kind: str
    field: Field


class TableMenu(Struct):
    buttons: list[Button]
    settings: list[Setting]


def build_unit_view(view: BranchView, unit: Unit) -> UnitView:
    rules, words, targets, number = view.rules, view.rules.words, (unit.id,), str(unit.number)
    cures = [
        build_command_button(
            format_status(words, each), c.ChangeStatuses(targets, (), (Status(each.name, None, each.condition),))
        )
        for each in (*unit.statuses, *unit.active_effects)
    ]
    buttons = [Button(tr("Why these numbers?"), query=("why", number))]
    buttons += [build_command_button(tr("Reveal to players"), c.Reveal(targets))] if unit.secret else []
    buttons.append(build_command_button(tr("Rename…"), c.Rename(targets, ""), tr("Name"), "name"))
    buttons += [build_command_button(tr("Sit out"), c.Bench(targets))] if unit.side == "pc" else []
    buttons.append(build_command_button(tr("Remove"), c.Remove(targets)))
    return UnitView(
        unit.name,
        [(pool, format_key(words, pool), value) for pool, value in unit.pools.items()],
        [(kind if index else "", words.translate_keyword(kind)) for index, kind in enumerate(rules.kinds)],
        [words.translate_keyword(name) for name in (*rules.statuses, *view.battle.effects)],
        cures,
        buttons,
        build_report(view, Query("sheet", (number,))).sections,
    )


def build_table_menu(view: BranchView) -> TableMenu:
    battle = view.battle
    buttons = [
        build_command_button(tr("Roll dice…"), c.RollDice(c.Roll()), tr("Dice, such as 2d6+3"), "roll.formula"),
        build_command_button(tr("Tell the players…"), c.Note("", True), tr("Text that players see"), "text"),
        build_command_button(tr("Write a note…"), c.Note(""), tr("Text that only the GM sees"), "text"),
        build_command_button(tr("Name this battle…"), c.SetTitle(""), tr("Title"), "title"),
        build_command_button(tr("Start a session…"), c.OpenSession(""), tr("Title"), "title"),
        build_command_button(tr("End the battle"), c.End())
        if battle.is_running
        else build_command_button(tr("Rest"), c.Rest()),
        *(
            build_command_button(tr("Bring {name} back", name=unit.name), c.Unbench((unit.id,)))
            for unit in battle.bench.values()
        ),
        Button(tr("Turn order"), query=("order",)),
        Button(tr("Recap"), query=("recap",)),
        Button(tr("Rules"), query=("rules",)),
        Button(tr("Lines that you can type"), query=("help",)),
    ]
    return TableMenu(buttons, list(_iter_settings(view)))


def _iter_settings(view: BranchView) -> Iterator[Setting]:
    rules, battle, translate = view.rules, view.battle, view.rules.words.translate_keyword
    for name, choices in rules.fields.items():
        value = battle.field.get(name, "")
        keywords = (SWITCHED_ON,) if choices is None else choices if isinstance(choices, tuple) else ()
        values = [("", "–"), *((keyword, translate(keyword)) for keyword in keywords)] if keywords else []
        yield Setting("field", Field(name, translate(name), SWITCHED_ON if value is True else str(value), "", values))
    for name, choices in _get_options(view).items():
        keywords = choices if isinstance(choices, tuple) else ()
        value = battle.options.get(name, keywords[0] if keywords else "")
        yield Setting(
            "option", Field(name, translate(name), str(value), "", [(each, translate(each)) for each in keywords])
        )


def _get_options(view: BranchView) -> dict[str, Choices]:
    return {**TABLE_OPTIONS, **view.rules.options}


def build_setting_request(view: BranchView, form: SettingForm) -> RecordAction:
    schema = view.rules.fields if form.kind == "field" else _get_options(view)
    if form.name not in schema:
        raise Refused(tr("The request is not valid: {cause}", cause=form.name))
    if form.kind == "field" and (not form.value or schema[form.name] is None):
        return RecordAction((c.SetField({form.name: bool(form.value) or None}),))
    settings = {form.name: literals.parse_setting(view.rules, Token(form.value, 0), schema[form.name])}
    return RecordAction((c.SetField({**settings}) if form.kind == "field" else c.SetOptions(settings),))
