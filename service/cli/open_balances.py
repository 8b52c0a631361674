"""`chan-ledger open-balances`."""

import time
from typing import Any, BinaryIO

import click

from chan_ledger_client import BlockingLedger
from service.cli.remote import ledger_at, url_option
from service.cli.terminal import count, printable, progress_bar
from service.cli.uploads import as_read, file_options, money, send_file
from service.finance.opening_views import CheckedFile, OpeningFileView
from service.finance.reading.options import BalanceOptions

ASK_EVERY_S = 0.2


@click.command("open-balances")
@click.argument("file", type=click.File("rb"))
@click.option("--total", metavar="AMOUNT", help="What the balances must add up to.")
@click.option("--dry-run", is_flag=True, help="Check the file, and store nothing.")
@click.option("--allow-lookalikes", is_flag=True, help="Ids may differ only in letter case.")
@url_option
@file_options(BalanceOptions)
def open_balances(file: BinaryIO, url: str, dry_run: bool, **options: Any) -> None:
    """Carry players' balances over from another system.

    FILE is CSV, xlsx or xls, with a player, a balance and perhaps a name in each row. The key is
    in CHAN_LEDGER_KEY. Nothing is stored unless every row is good, and it is safe to run again.
    """
    query = options | {"dry_run": dry_run, "wait": False}
    with ledger_at(url) as ledger:
        checked = send_file(ledger, "/v1/opening-files", file, query, CheckedFile)
        click.echo(_summary(checked))
        stored = checked.file and _until_posted(ledger, checked.file)
    new = count(checked.count - checked.already, "balance")
    if dry_run:
        approval = ", once another name has approved the file" if checked.needs_approval else ""
        click.echo(f"Nothing was stored. This would open {new}{approval}.")
    elif stored and stored.status == "awaiting_approval":
        click.echo(
            f"The file awaits approval as the transfer {stored.id}. "
            f"The ledger opens {new} as soon as a finance key of another name approves it."
        )
    else:
        opened = stored.opened - checked.already if stored else 0
        click.echo(f"Opened {count(opened, 'balance')}; {checked.already:,} already there.")
        if stored and stored.opened < stored.count:
            click.echo("\n".join(map(str, stored.refused)), err=True)
            raise click.ClickException(
                f"{count(stored.count - stored.opened, 'row')} passed the check and could not be "
                "opened; correct the problem, and run the same command again"
            )


def _summary(checked: CheckedFile) -> str:
    total = f"{money(checked.total, checked.decimals)} {checked.currency}"
    lines = [
        *as_read(checked.columns, checked.reading, checked.currency),
        *(printable(f"Passed over: {each}") for each in checked.passed_over),
        f"The file has {count(checked.count, 'balance')}, {checked.debts:,} below zero, "
        f"and they add up to {total}.",
    ]
    return "\n".join(lines)


def _until_posted(ledger: BlockingLedger, file: OpeningFileView) -> OpeningFileView:
    """The service does the posting, and goes on with it if this command is stopped."""
    with progress_bar() as progress:
        task = progress.add_task("Opening", total=file.count)
        while file.status == "posting":
            progress.update(task, completed=file.opened)
            time.sleep(ASK_EVERY_S)
            file = ledger.request("GET", f"/v1/opening-files/{file.id}").json(OpeningFileView)
    return file
