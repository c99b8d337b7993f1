"""The options `--unit`, `--battle`, `--round`, `--session` and `--text`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from combatlog.i18n import N_

FILTER_OPTIONS = (
    ("unit", "NAME", N_("Only the actions that involve this unit. Rat* means every copy.")),
    ("battle", "N", N_("Only this battle: a number, or last.")),
    ("round", "N", N_("Only this round: a number, or last.")),
    ("session", "N", N_("Only this session: a number, part of its title, or last.")),
    ("text", "TEXT", N_("Only the actions whose text contains this.")),
)


def with_filter_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options to `command`, and pass their values as `filter_arguments`, in a query's `KEY=VALUE` form."""

    @wraps(command)
    def run_command(**arguments: Any) -> None:
        filter_arguments = [*(f"{key}={value}" for value in arguments.pop(key)) for key, *_ in FILTER_OPTIONS]
        command(**arguments, filter_arguments=filter_arguments)

    for key, metavar, help_text in reversed(FILTER_OPTIONS):
        # `multiple`, so that a repeated option is refused, and not silently replaced by the last.
        click.option(f"--{key}", metavar=metavar, multiple=True, help=help_text)(run_command)
    return run_command
