"""`chan-ledger post`: send a log of transfers, controls and table events to a running service."""

from typing import BinaryIO

import click

from chan_ledger_client import LedgerError
from service.cli.batches import batches
from service.cli.lines import BadLine, read_lines
from service.cli.posting import AwaitsApproval, Posting
from service.cli.remote import explained, ledger_at, url_option
from service.cli.terminal import count, printable, watched


@click.command()
@click.argument("file", type=click.File("rb"))
@url_option
def post(file: BinaryIO, url: str) -> None:
    """Send a JSON Lines log to the service, with the key in CHAN_LEDGER_KEY.

    Each line of FILE (- for standard input) is a transfer, a control, a whole batch, or an event
    with its table:

    \b
      {"id": "d1", "type": "deposit", "player": "linh", "amount": 100000}
      {"batch": "b1", "transfers": [{"id": "d2", "type": "deposit", ...}, ...]}
      {"table": "t1", "seq": 1, "type": "open", "game": "chan", "stake": 1000}

    Lines take effect in order, and the first that is refused stops the run. It is safe to run
    again: what is already stored is not stored twice.
    """
    with ledger_at(url) as ledger:
        posting = Posting(ledger)
        try:
            with watched(file, "Posting") as reading:
                for batch in batches(read_lines(reading)):
                    posting.send(batch)
        except BadLine as bad:
            raise _stopped(str(bad), _stored_around(bad.number, posting)) from None
        except AwaitsApproval as stop:
            cause = f"{stop}, since they may need money that awaits approval"
            raise _stopped(cause, "Run the same command again once it is approved.") from None
        except LedgerError as error:
            raise _stopped(explained(error), _stored_so_far(posting)) from None
        except KeyboardInterrupt:
            raise _stopped("interrupted", _stored_so_far(posting)) from None
        finally:
            click.echo(_summary(posting))


def _summary(posting: Posting) -> str:
    stored = count(posting.transfers, "transfer")
    if posting.controls:
        stored += f", {count(posting.controls, 'control')}"
    summary = f"Stored {stored} and {count(posting.events, 'event')}; "
    summary += f"{posting.duplicates:,} already there."
    if posting.awaiting:
        summary += (
            f"\nAwaiting approval by another name: {count(len(posting.awaiting), 'transfer')}, "
            f"from line {posting.awaiting[0]}. That money has not moved."
        )
    return summary


def _stored_around(number: int, posting: Posting) -> str:
    later = [stored for stored in posting.stored if stored > number]
    after = "That line and later lines were not stored."
    if later:
        after = (
            f"That line is not stored, but {count(len(later), 'later line')} (up to line "
            f"{max(later)}) "
            "that did not depend on it went into the ledger with the same request."
        )
    return f"Every line before it is stored. {after} Correct it, and run the same command again."


def _stored_so_far(posting: Posting) -> str:
    known = ""
    if posting.unconfirmed:
        known = f"Line {min(posting.unconfirmed)} is the first that is not known to be stored. "
    return f"{known}It is safe to run the same command again."


def _stopped(cause: str, stored: str) -> click.ClickException:
    return click.ClickException(f"{printable(cause)}\n{stored}")
