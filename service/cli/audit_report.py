"""Telling what a replay of the log has found."""

import click

from domain.ledger.units import Units
from service.audit.report import Report
from service.cli.terminal import count, printable
from service.currencies import published_decimals


def tell(done: str, report: Report, *, with_owed: bool = False) -> None:
    entry, chain = report.checkpoint
    entries_before, refusals_before = report.after or (0, 0)
    if report.why_all:
        click.echo(f"Everything was checked again, because {report.why_all}.")
    click.echo(
        f"{done} {count(report.events, 'event')} at {count(report.tables, 'table')}, "
        f"{count(entry - entries_before, 'entry', 'entries')} and "
        f"{count(report.refusals - refusals_before, 'refused transfer')}"
        f"{f', added since entry {entries_before}' if report.after else ''}.\n"
        f"Checkpoint: {entry}:{chain}"
    )
    for number, amounts in report.owed if with_owed else ():
        shown = [
            Units(code, report.decimals.get(code, published_decimals(code))).show(amount)
            for code, amount in amounts.items()
        ]
        click.echo(printable(f"At entry {number}, the room owes {'; '.join(shown) or 'nothing'}."))
    _list(
        f"Today's rules give a different result in {count(report.difference_count, 'place')}. "
        "The stored rulings are final:",
        [
            f"table {each.table!r}{f', round {each.round}' if each.round else ''}, "
            f"seq {each.seq} ({each.type}): {each.how}"
            for each in report.differences
        ],
        report.difference_count,
    )
    _list(
        f"Today's checks would refuse {count(report.breach_count, 'entry', 'entries')} that an "
        "earlier release or time zone accepted. They stand:",
        [f"entry {each.entry} ({each.code}): {each.detail}" for each in report.breaches],
        report.breach_count,
    )


def _list(heading: str, lines: list[str], total: int) -> None:
    if total:
        click.echo(heading)
    for line in lines:
        click.echo(printable(f"  {line}"))
    if unlisted := total - len(lines):
        click.echo(f"  and {unlisted:,} more")
