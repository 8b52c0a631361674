"""For the commands that call a running service."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import click

from chan_ledger_client import BlockingLedger, LedgerError, Refused, UnexpectedReply
from service.cli.terminal import printable

TIMEOUT_S = 60
RETRY_FOR_S = 120

url_option = click.option(
    "--url", default="http://127.0.0.1:8000", show_default=True, help="The service."
)


@contextmanager
def ledger_at(url: str) -> Iterator[BlockingLedger]:
    """With the key in CHAN_LEDGER_KEY. An error that the caller lets pass ends the command."""
    key = os.environ.get("CHAN_LEDGER_KEY", "")
    try:
        ledger = BlockingLedger(url, key, timeout_s=TIMEOUT_S, retry_for_s=RETRY_FOR_S)
    except ValueError as error:
        raise click.ClickException(f"{error}; check --url and CHAN_LEDGER_KEY") from None
    with ledger:
        try:
            _check_address(ledger)
            yield ledger
        except LedgerError as error:
            raise click.ClickException(explained(error)) from None


def _check_address(ledger: BlockingLedger) -> None:
    """A service that was never there is not waited for, as one that goes away is."""
    try:
        ledger.request("GET", "/healthz", retry=False)
    except LedgerError as error:
        if error.code == "unreachable":
            cure = "start `chan-ledger serve`, or check --url"
            raise click.ClickException(f"{printable(error.detail)}; {cure}") from None


def explained(error: LedgerError) -> str:
    if isinstance(error, UnexpectedReply):
        return printable(f"{error.detail}; check --url")
    if not isinstance(error, Refused):
        return printable(f"the service is still unavailable: {error}")
    if error.status == 401:
        return printable(f"the service refuses CHAN_LEDGER_KEY: {error.detail}")
    return printable(f"{error}; check --url" if error.status in (404, 405) else str(error))
