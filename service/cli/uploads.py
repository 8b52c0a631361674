"""What `open-balances` and `reconcile` share: the options for reading a file, and sending it."""

from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, get_args

import click
import msgspec

from chan_ledger_client import BlockingLedger, Refused
from service.cli.terminal import count, printable, progress_bar
from service.finance.jobs import MAX_FILE_BYTES, MAX_UPLOAD_S, MAX_WORK_S
from service.finance.reading.options import DecimalMark, FileOptions
from service.finance.remarks import Remark

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")


def file_options(kind: type[FileOptions]) -> Callable[[F], F]:
    options = [
        click.option(
            "--currency",
            default="VND",
            show_default=True,
            callback=lambda context, option, code: code.upper(),
            help="The currency of the amounts.",
        ),
        click.option("--sheet", help="The sheet to read, if several hold a table."),
        click.option("--encoding", help="For CSV that is not Unicode, such as cp1258."),
        click.option(
            "--decimal-mark",
            type=click.Choice(get_args(DecimalMark), case_sensitive=False),
            help="Where the amounts leave it in doubt.",
        ),
        *(
            click.option(f"--{role}-column", metavar="HEADING", help="A heading, or a letter.")
            for role in kind.roles()
        ),
    ]

    def decorate(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def send_file(
    ledger: BlockingLedger, path: str, file: BinaryIO, query: dict[str, Any], reply: type[T]
) -> T:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise click.ClickException(f"the file is over {MAX_FILE_BYTES >> 20} MB; split it")
    name = printable(Path(str(file.name)).name)[:200]
    try:
        with progress_bar() as progress:
            progress.add_task(f"Checking {len(data) / 2**20:.1f} MB", total=None)
            return ledger.request(
                "POST",
                path,
                query=query | {"name": name},
                body=data,
                content_type="application/octet-stream",
                timeout_s=MAX_UPLOAD_S + MAX_WORK_S,
            ).json(reply)
    except Refused as refused:
        if refused.code != "bad_file":
            raise
        problems = msgspec.convert(refused.problem["rows"], list[Remark])
        unlisted = refused.problem["unlisted"]
        found = count(len(problems) + unlisted, "problem")
        lines = [f"the file has {found}, and nothing was stored.", *map(str, problems)]
        if unlisted:
            lines.append(f"The other {unlisted:,} are not listed.")
        raise click.ClickException("\n".join(lines)) from None


def money(amount: int, decimals: int) -> str:
    return f"{Decimal(amount).scaleb(-decimals):,f}"


def columns_read(columns: dict[str, str]) -> str:
    return printable("Columns: " + ", ".join(f"{role} “{name}”" for role, name in columns.items()))
