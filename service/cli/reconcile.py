"""`chan-ledger reconcile`."""

import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, BinaryIO, get_args

import click
import msgspec

from service.cli.remote import ledger_at, url_option
from service.cli.terminal import count, printable
from service.cli.uploads import as_read, file_options, money, send_file
from service.finance.breaks import KINDS, Item, Kind, Reconciliation
from service.finance.reading.options import DateOrder, StatementOptions

BREAKS_FOUND, NOT_COMPARED = 1, 2
PASSED_OVER_SHOWN = 100

_DAY = click.DateTime(["%Y-%m-%d", "%d/%m/%Y"])
_WORDS: dict[str, Any] = {
    "metavar": "WORDS",
    "multiple": True,
    "callback": lambda context, option, words: ",".join(words) or None,
}
_CAUSES = {
    "not_paid": "not paid",
    "other_currency": "in another currency",
    "other_day": "of other days",
    "provider_fee": "of the provider's fees",
    "refunded": "refunded in full",
}
_TITLES: dict[Kind, str] = {
    "amount_differs": "Amount differs",
    "only_in_file": "Only in the file",
    "only_in_ledger": "Only in the ledger",
    "duplicates": "Duplicates",
    "passed_over": "Passed over",
}


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--provider", required=True, help="As the deposits and withdrawals name it.")
@click.option("--from", "from_", type=_DAY, metavar="DAY", help="By default, the file's first day.")
@click.option(
    "--to", type=_DAY, metavar="DAY", help="The day after the last, or the same day as --from."
)
@click.option("--json", "as_json", is_flag=True, help="Print the whole result as JSON.")
@url_option
@file_options(StatementOptions)
@click.option(
    "--date-order",
    type=click.Choice(get_args(DateOrder), case_sensitive=False),
    help="Where the dates leave it in doubt.",
)
@click.option("--zone", help="The time zone of the file's times, if it is not the ledger's.")
@click.option("--paid-status", help="A status that means that money moved.", **_WORDS)
@click.option("--unpaid-status", help="A status that means that none did.", **_WORDS)
@click.option("--credit-word", help="A type or direction that means money in.", **_WORDS)
@click.option("--debit-word", help="One that means money out.", **_WORDS)
@click.option("--opening-balance", metavar="AMOUNT", help="The balance before the oldest row.")
@click.option("--forget-layout", is_flag=True, help="Drop what is remembered for these headings.")
def reconcile(
    file: BinaryIO,
    url: str,
    from_: datetime | None,
    to: datetime | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Compare a provider's statement with its deposits and paid withdrawals.

    FILE is CSV, xlsx or xls, and the key is in CHAN_LEDGER_KEY. The options for reading the file
    are remembered for the provider's next statement with the same headings.

    Exits with 0 if all matches, 1 if there are breaks, and 2 if nothing could be compared.
    """
    query = options | {"from": from_ and from_.date(), "to": to and to.date()}
    try:
        run, items = _compared(url, file, query)
    except click.ClickException as error:
        error.show()
        sys.exit(NOT_COMPARED)
    if as_json:
        click.echo(msgspec.json.encode(msgspec.to_builtins(run) | items))
    else:
        click.echo("\n".join(_report(run, items)))
    if any(item.status not in (None, "matched") for each in items.values() for item in each):
        sys.exit(BREAKS_FOUND)


def _compared(
    url: str, file: BinaryIO, query: dict[str, Any]
) -> tuple[Reconciliation, dict[Kind, list[Item]]]:
    items: dict[Kind, list[Item]] = {kind: [] for kind in KINDS}
    with ledger_at(url) as ledger:
        run = send_file(ledger, "/v1/reconciliations", file, query, Reconciliation)
        for listed in ledger.items(f"/v1/reconciliations/{run.id}/items", limit=1_000):
            items[listed["kind"]].append(msgspec.convert(listed, Item))
    return run, items


def _report(run: Reconciliation, items: dict[Kind, list[Item]]) -> Iterator[str]:
    days = f"{run.from_} through {run.to - timedelta(days=1)}"
    yield printable(f"Reconciliation {run.id}: {run.provider}, {days}, in {run.currency}.")
    if run.reading:
        yield from as_read(run.columns, run.reading, run.currency)
    yield from (printable(hint.detail) for hint in run.hints)
    for kind, listed in items.items():
        shown = listed
        if kind == "passed_over":
            shown = sorted(listed, key=lambda item: item.file_amount is None)[:PASSED_OVER_SHOWN]
        if listed:
            yield f"\n{_TITLES[kind]}: {len(listed):,}"
        yield from (f"  {printable(_line(item, run.decimals))}" for item in shown)
        if len(listed) > len(shown):
            yield f"  --json lists the other {len(listed) - len(shown):,}."
    totals = (run.file_total, run.ledger_total, run.file_total - run.ledger_total)
    yield f"\n{run.matched:,} matched, and {run.open:,} to look into."
    yield "File {}, ledger {}, difference {}.".format(*(money(t, run.decimals) for t in totals))
    if run.explained:
        yield f"Of the difference, {money(run.explained, run.decimals)} is explained."
    for each in run.set_aside:
        amount = f"{money(each.amount, each.decimals)} {each.currency}"
        yield f"Set aside: {count(each.count, 'row')} {_CAUSES[each.cause]}, {amount}."
    if run.fees:
        yield f"The provider kept {money(run.fees, run.decimals)} in fees from the rows."


def _line(item: Item, decimals: int) -> str:
    sides = (("row", item.row, item.file_amount), ("entry", item.entry, item.ledger_amount))
    places = [
        f"{side} {number}" + ("" if amount is None else f" has {money(amount, decimals)}")
        for side, number, amount in sides
        if number
    ]
    settled = item.status not in (None, "open") and f"[{item.status} by {item.noted_by}]"
    parts = (item.reference and f"{item.reference}:", ", ".join(places) + ".", item.why, settled)
    return " ".join(part for part in (*parts, item.note) if part)
