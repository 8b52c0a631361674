"""`chan-ledger post`: send a log of transfers and table events to a running service."""

import os
from typing import BinaryIO

import click
import httpx

from service.cli.batches import batches
from service.cli.lines import BadLine, read_lines
from service.cli.sender import Sender, Unsent
from service.cli.terminal import count, printable, watched

TIMEOUT = httpx.Timeout(60, connect=5)


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--url", default="http://127.0.0.1:8000", show_default=True, help="The service.")
def post(file: BinaryIO, url: str) -> None:
    """Send a JSON Lines log to the service, with the key in CHAN_LEDGER_KEY.

    Each line of FILE (- for standard input) is a transfer, or an event with its table:

    \b
      {"id": "d1", "type": "deposit", "player": "an", "amount": 100000}
      {"table": "t1", "seq": 1, "type": "open", "game": "chan", "stake": 1000}

    Lines take effect in order, and the first that is refused stops the run. It is safe to run
    again: what is already stored is not stored twice.
    """
    with _client(url) as client:
        sender = Sender(client)
        try:
            with watched(file, "Posting") as reading:
                for batch in batches(read_lines(reading)):
                    sender.send(batch)
        except BadLine as bad:
            raise _stopped(str(bad), _stored_around(bad.number, sender)) from None
        except Unsent as error:
            raise _stopped(str(error), _stored_so_far(sender)) from None
        except KeyboardInterrupt:
            raise _stopped("interrupted", _stored_so_far(sender)) from None
        finally:
            click.echo(
                f"Stored {count(sender.transfers, 'transfer')} and "
                f"{count(sender.events, 'event')}; {sender.duplicates:,} already there."
            )


def _client(url: str) -> httpx.Client:
    key = os.environ.get("CHAN_LEDGER_KEY", "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise click.ClickException(
            "set CHAN_LEDGER_KEY to an API key; `chan-ledger keys create` makes one"
        )
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL as error:
        raise click.BadParameter(str(error), param_hint="--url") from None
    if address.scheme not in ("http", "https") or not address.host:
        raise click.BadParameter("write it like http://127.0.0.1:8000", param_hint="--url")
    return httpx.Client(
        base_url=address,
        headers={"Authorization": f"Bearer {key}", "Content-Type": "application/json"},
        timeout=TIMEOUT,
        # A key meant for this machine must not leave it by way of HTTP_PROXY.
        mounts={f"http://{host}": None for host in ("127.0.0.1", "localhost", "[::1]")},
    )


def _stored_around(number: int, sender: Sender) -> str:
    later = [stored for stored in sender.stored if stored > number]
    after = "Nothing from it on was stored."
    if later:
        after = (
            f"It is not, but {count(len(later), 'later line')} (up to line {max(later)}) "
            "that did not depend on it went in with the same request."
        )
    return f"Every line before it is stored. {after} Put it right and run the same command again."


def _stored_so_far(sender: Sender) -> str:
    known = ""
    if sender.unconfirmed:
        known = f"Line {min(sender.unconfirmed)} is the first that is not known to be stored. "
    return f"{known}It is safe to run the same command again."


def _stopped(cause: str, stored: str) -> click.ClickException:
    return click.ClickException(f"{printable(cause)}\n{stored}")
