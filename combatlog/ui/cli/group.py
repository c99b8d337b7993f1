"""The `combatlog` command group. A subcommand's module is imported only when that subcommand runs."""

from collections.abc import Callable

import click

from combatlog.errors import suggest_close_match
from combatlog.i18n import N_, tr
from combatlog.ui.cli.localization import format_examples, set_up_localization, translate_help
lazy from combatlog.ui.cli import (
    backup,
    demo,
    export,
    import_,
    lookup,
    play,
    queries,
    replay,
    serve,
    sheet,
    simulation,
    verify,
)

# In the order of `--help`. The lambdas defer each lazy import.
COMMANDS: dict[str, Callable[[], click.Command]] = {
    "demo": lambda: demo.run_demo,
    "new": lambda: play.create_log,
    "play": lambda: play.play_lines,
    "do": lambda: play.play_line,
    "serve": lambda: serve.serve_table,
    "state": lambda: queries.state_command,
    "order": lambda: queries.order_command,
    "log": lambda: queries.log_command,
    "audit": lambda: queries.audit_command,
    "stats": lambda: queries.stats_command,
    "recap": lambda: queries.recap_command,
    "simulate": lambda: simulation.simulate_command,
    "review": lambda: simulation.review_command,
    "why": lambda: queries.why_command,
    "diff": lambda: queries.diff_command,
    "odds": lambda: queries.odds_command,
    "evidence": lambda: queries.evidence_command,
    "branches": lambda: queries.branches_command,
    "history": lambda: queries.history_command,
    "receipt": lambda: queries.receipt_command,
    "replay": lambda: replay.replay_log,
    "sheet": lambda: sheet.show_sheet,
    "import": lambda: import_.import_file,
    "export": lambda: export.export_log,
    "verify": lambda: verify.verify_log,
    "salvage": lambda: verify.salvage_log,
    "backup": lambda: backup.back_up_log,
    "restore": lambda: backup.restore_log,
    "roll": lambda: lookup.roll_dice,
    "rules": lambda: lookup.show_rules,
}


class LazyGroup(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        set_up_localization(args)
        return super().parse_args(ctx, args)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        click.Group.format_help(translate_help(self), ctx, formatter)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return translate_help(COMMANDS[cmd_name]()) if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(
                f"{tr('There is no command {name}.', name=repr(args[0]))} {suggest_close_match(args[0], COMMANDS)}"
            )
        return super().resolve_command(ctx, args)


@click.group(
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"]},
    help=N_("A combat log for tabletop RPGs: fix an old mistake, and keep all that came after."),
    epilog=format_examples("demo", "new cave.combatlog --rules frontline", "play cave.combatlog"),
)
@click.version_option(package_name="combatlog", help=N_("Show the version and exit."))
@click.option("--lang", hidden=True, expose_value=False)
def cli() -> None:
    pass
