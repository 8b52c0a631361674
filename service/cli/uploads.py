"""What `open-balances` and `reconcile` share: the options for reading a file, and sending it."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, get_args

import click
import msgspec

from chan_ledger_client import BlockingLedger, Refused
from service.cli.terminal import count, printable, progress_bar
from service.finance.jobs import MAX_FILE_BYTES, MAX_UPLOAD_S, MAX_WORK_S
from service.finance.reading.options import DecimalMark, FileOptions, Unit
from service.finance.reading.shown import Reading
from service.finance.remarks import Remark

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

_TO_FORGET = "To drop them, give --forget-layout."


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
        click.option(
            "--unit",
            type=click.Choice(get_args(Unit), case_sensitive=False),
            help="What the amounts count, if the file does not say.",
        ),
        click.option("--ignore-columns", metavar="HEADINGS", help="Columns to give no role."),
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


def as_read(columns: dict[str, str], reading: Reading, currency: str) -> Iterator[str]:
    named = (f"{role} {reading.letters[role]} “{name}”" for role, name in columns.items())
    sheet = f" of the sheet “{reading.sheet}”" if reading.sheet else ""
    yield printable(f"Columns{sheet}: {', '.join(named)}.")
    unit = currency if reading.unit == "ones" else f"{reading.unit} of {currency}"
    mark = f", with a decimal {reading.decimal_mark}" if reading.decimal_mark else ""
    yield f"Unit: {unit}{mark}."
    if reading.zone:
        yield f"Date order: {reading.date_order or 'not in doubt'}. Time zone: {reading.zone}."
    if reading.remembered:
        options = (f"--{name.replace('_', '-')} “{v}”" for name, v in reading.remembered.items())
        yield printable(f"Remembered for these headings: {' '.join(options)}. ") + _TO_FORGET
    balances, totals = reading.balances_checked, reading.totals_checked
    checks = [count(n, noun) for n, noun in ((balances, "balance"), (totals, "total")) if n]
    if checks:
        yield f"The rows agree with {' and '.join(checks)}."
    else:
        yield "There is no total or running balance to check the rows against."
