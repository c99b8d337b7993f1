"""Selects the language of a command, and translates its `--help`."""

import gettext
import os
from copy import copy
from itertools import pairwise

import click

from combatlog import i18n
from combatlog.i18n import N_, tr
from combatlog.ui.terminal.system_language import select_language

# click looks its own messages up in gettext's default domain. They are listed here for extraction.
CLICK_MESSAGES = (
    N_("Usage:"),
    N_("Options"),
    N_("Commands"),
    N_("required"),
    N_("Aborted!"),
    N_("Show this message and exit."),
    N_("Error: {message}"),
    N_("Try '{command} {option}' for help."),
    N_("Missing argument"),
    N_("Missing option"),
    N_("Invalid value for {param_hint}: {message}"),
)


def set_up_localization(args: list[str]) -> None:
    """Set the language from `--lang` in `args`, or else from the locale. This precedes parsing, for `--help`."""
    words = [*(arg.split("=", 1) if arg.startswith("--lang=") else [arg]) for arg in args]
    requested = [value.lower() for option, value in pairwise(words) if option == "--lang"]
    code = select_language(requested[-1] if requested else "")
    gettext.textdomain("messages" if code == "en" else "combatlog")
    if code != "en":
        gettext.bindtextdomain("combatlog", os.path.join(os.path.dirname(i18n.__file__), "locale"))
        os.environ["LANGUAGE"] = code


def translate_help[C: click.Command](command: C) -> C:
    """Return a copy of `command` in which its help text and that of its options are translated."""
    command = copy(command)
    command.help, command.params = tr(command.help or ""), list(map(copy, command.params))
    for parameter in command.params:
        if isinstance(parameter, click.Option):
            parameter.help = tr(parameter.help or "")
    return command


def format_examples(*arguments: str) -> str:
    """Return an epilog that shows one `combatlog` command line for each of `arguments`."""
    return "\b\n" + "\n".join(f"combatlog {example}".rstrip() for example in arguments)
