"""The entry point."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
lazy import threading

lazy from combatlog.ui.cli.group import cli
lazy from combatlog.ui.cli.line_execution import execute_line
lazy from combatlog.ui.cli.output import run_command
lazy from combatlog.ui.terminal.system_language import select_language


def raise_gc_threshold() -> None:
    """Collect rarely: the state has no reference cycles, and frequent collections slow imports and rebuilds."""
    gc.set_threshold(2_000_000, 50, 100)


def main() -> None:
    raise_gc_threshold()
    for stream, errors in ((sys.stdin, "surrogateescape"), (sys.stdout, "replace"), (sys.stderr, "replace")):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)
    try:
        _dispatch_arguments(sys.argv[1:])
    except KeyboardInterrupt:  # click handles it only while one of its commands runs
        sys.exit(130)
    except OSError as error:  # for example, stdout is redirected to a full disk
        print(f"combatlog: {error}", file=sys.stderr, flush=True)
        os._exit(2)  # a normal exit would flush stdout and fail again
    except SystemExit as exit:
        _skip_teardown(exit.code)
        raise
    finally:
        gc.freeze()  # skips the final collection of all imported objects


def _skip_teardown(status: object) -> None:
    """Exit without freeing every module and record, unless a thread or a worker pool still has to be shut down."""
    if isinstance(status, int) and threading.active_count() == 1 and "loky" not in sys.modules:
        with suppress(OSError):  # the normal exit reports it
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)


def _dispatch_arguments(arguments: list[str]) -> None:
    """Run `do LOG LINE [--json]` without importing click, which would add a seventh to its time."""
    match [argument for argument in arguments if argument != "--json"]:
        case ["do", log, *words] if words and not any(word.startswith("-") for word in (log, *words)):
            _import_libraries()
            select_language()
            run_command(execute_line, "--json" in arguments, log=log, words=words)
            sys.exit(0)
        case _:
            # On Windows, click would otherwise expand `Rat*` and `~1` in a line as file patterns.
            cli(prog_name="combatlog", windows_expand_args=False)


def _import_libraries() -> None:
    """Import the storage libraries with all of their own imports made lazy, since `do` needs few of those."""
    mode = sys.get_lazy_imports()
    sys.set_lazy_imports("all")
    try:
        for name in ("msgspec.json", "eventsourcing.sqlite", "eventsourcing.application"):
            import_module(name)
    finally:
        sys.set_lazy_imports(mode)


if __name__ == "__main__":
    main()
