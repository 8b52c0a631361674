"""`make bench`, or `python -m tests.bench --help`."""

import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import click

from service.store.cluster import private_cluster
from tests.bench import report
from tests.bench.lab import Lab, Options, say
from tests.bench.scenarios import reads, writes
from tests.bench.servers import Spoiled

USUAL = {
    "event": writes.event,
    "round": writes.round_,
    "reported": writes.reported,
    "many": writes.many,
    "balances": reads.balances,
    "connection": writes.connection,
    "workers": writes.workers,
}
LONG = {}
SCENARIOS = USUAL | LONG

_FOLDER = click.Path(file_okay=False, path_type=Path)
_LISTED = "\b\n" + "\n".join(
    f"{name + '*' * (name in LONG):11} {run.__doc__.splitlines()[0]}"
    for name, run in SCENARIOS.items()
)


@click.command(epilog=_LISTED, context_settings={"show_default": True})
@click.argument("names", nargs=-1, type=click.Choice(SCENARIOS), metavar="[SCENARIO]...")
@click.option("--seconds", default=4, type=click.IntRange(2), help="The length of a run.")
@click.option("--runs", default=3, type=click.IntRange(1), help="Runs to take the median of.")
@click.option(
    "--events",
    type=click.IntRange(10_000),
    help="The size of the large ledger: a million, or ten million for growth.",
)
@click.option("--soak-seconds", default=600, type=click.IntRange(10), help="The soak's length.")
@click.option("--peers/--no-peers", default=True, help="Leave them out while tuning.")
@click.option("--keep", type=_FOLDER, help="Keep the large ledgers here, and use them again.")
@click.option("--profile", type=_FOLDER, help="Put py-spy's folded stacks of each run here.")
def main(names, keep, **options):
    """Time the ledger beside its peers, and print the results as Markdown.

    With no SCENARIO, it runs all but the long ones (*). A missed target is only reported. The exit
    status is 1 if a run was spoiled: by a refusal, or by events that were counted but not stored.
    """
    if not shutil.which("wrk"):
        raise click.ClickException("install wrk, which sends the load")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with tempfile.TemporaryDirectory(prefix="chan-ledger-bench-") as scratch:
        data_dir = keep or Path(scratch)
        with private_cluster(data_dir) as cluster:
            lab = Lab(cluster.url, data_dir, Path(scratch), Options(**options))
            machine = report.machine(lab)
            found, spoiled = _run(lab, names or USUAL)
    click.echo(machine)
    if found:
        click.echo(f"\n{report.figures_table(found)}")
    if lab.timings:
        click.echo(f"\nCPU is for each request.\n\n{report.timings_table(lab.timings)}")
    if spoiled:
        raise click.ClickException("\n".join(spoiled))


def _run(lab, names):
    found, spoiled = [], []
    for name in names:
        say(name)
        started = time.monotonic()
        try:
            found += list(SCENARIOS[name](lab))
        except Spoiled as error:
            spoiled.append(f"{name} was spoiled: {error}")
            say(spoiled[-1])
        say(f"  took {time.monotonic() - started:.0f} s")
    return found, spoiled


main()
