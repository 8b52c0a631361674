"""The `chan-ledger` command."""

import pkgutil
import signal
import sys
from typing import Any

import click

from domain.refusal import Failure
from service.gc_tuning import tune_gc
from service.settings import SetupError

# Imported only when run, so that a small command does not wait for the web stack to load.
COMMANDS = {
    "serve": "service.cli.serve:serve",
    "demo": "service.cli.demo:demo",
    "migrate": "service.cli.migrate:migrate",
    "keys": "service.cli.keys:keys",
    "sql-access": "service.cli.sql_access:sql_access",
    "post": "service.cli.post:post",
    "open-balances": "service.cli.open_balances:open_balances",
    "reconcile": "service.cli.reconcile:reconcile",
    "verify": "service.cli.audit:verify",
    "compact": "service.cli.compact:compact",
    "rebuild": "service.cli.audit:rebuild",
    "export": "service.cli.audit:export",
    "import": "service.cli.audit:import_",
    "backup": "service.cli.backup:backup",
    "restore": "service.cli.backup:restore",
    "upgrade-postgres": "service.cli.backup:upgrade_postgres",
    "schedule": "service.cli.schedule:schedule",
    "recovery": "service.cli.recovery:recovery",
    "correct-clock": "service.cli.clock:correct_clock",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return pkgutil.resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (SetupError, Failure) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="chan-ledger")
def main() -> None:
    """An event-sourced ledger for card rooms.

    The ledger is in the PostgreSQL at CHAN_LEDGER_DATABASE_URL. If that is unset, commands run a
    private one in CHAN_LEDGER_DATA_DIR (by default, in your data folder).
    """
    tune_gc()
    # Unwind, rather than die on the spot, so that a private cluster is stopped.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
