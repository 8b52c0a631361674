"""`make bench`, or `python -m tests.bench --help`."""

import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import click

from service.localdb.cluster import private_cluster
from tests.bench import chart, report
from tests.bench.lab import Lab, Options, say
from tests.bench.scenarios import (
    audit,
    backup,
    batches,
    citus,
    client,
    collusion,
    dashboards,
    files,
    growth,
    keeping,
    reads,
    search,
    size,
    starving,
    wide,
    writes,
)
from tests.bench.servers import Spoiled

USUAL = {
    "event": writes.event,
    "round": writes.round_,
    "reported": writes.reported,
    "moves": writes.moves,
    "many": writes.many,
    "batches": batches.batches,
    "client": client.client,
    "balances": reads.balances,
    "connection": writes.connection,
    "workers": writes.workers,
    "port": writes.shared_port,
    "serial": writes.serial,
    "others": writes.others,
    "disk": size.disk,
    "memory": size.memory,
    "proof": audit.proof,
    "history": growth.four_reads,
    "feed": audit.feed,
}
WIDE = {
    "routes": wide.routes,
    "oddities": wide.oddities,
    "commands": wide.commands,
}
STARVING = {
    "costly": starving.requests,
    "crowd": starving.crowd,
    "reading": starving.reads,
    "uploading": starving.uploads,
}
GROUPS = {"wide": WIDE, "starving": STARVING}
LONG = WIDE | STARVING
LONG |= {
    "soak": size.soak,
    "growth": growth.growth,
    "slow": writes.slow_disk,
    "pools": writes.pools,
    "citus": citus.citus,
    "cheats": collusion.cheats,
    "search": search.search,
    "files": files.files,
    "collusion": collusion.collusion,
    "dashboards": dashboards.dashboards,
    "projecting": dashboards.projecting,
    "backup": backup.cost,
    "restore": backup.restore,
    "packing": keeping.packing,
    "daily": keeping.daily,
}
SCENARIOS = USUAL | LONG

_FOLDER = click.Path(file_okay=False, path_type=Path)
_LISTED = "\b\n" + "\n".join(
    f"{name + '*' * (name in LONG):11} {run.__doc__.splitlines()[0]}"
    for name, run in SCENARIOS.items()
)


@click.command(epilog=_LISTED, context_settings={"show_default": True})
@click.argument(
    "names", nargs=-1, type=click.Choice([*SCENARIOS, *GROUPS]), metavar="[SCENARIO]..."
)
@click.option("--seconds", default=4, type=click.IntRange(2), help="The length of a run.")
@click.option("--runs", default=3, type=click.IntRange(1), help="Runs to take the median of.")
@click.option(
    "--events",
    type=click.IntRange(100_000),
    help="The size of the large ledger: a million, or ten million for growth.",
)
@click.option("--packed", is_flag=True, help="Compact the year's ledgers before they are timed.")
@click.option("--soak-seconds", default=600, type=click.IntRange(10), help="The soak's length.")
@click.option("--peers/--no-peers", default=True, help="Leave them out while tuning.")
@click.option("--earlier", type=_FOLDER, help="Time this other checkout too: writes and proof.")
@click.option("--keep", type=_FOLDER, help="Keep the large ledgers here, and use them again.")
@click.option("--profile", type=_FOLDER, help="Put py-spy's folded stacks of each run here.")
@click.option("--svg", type=click.Path(dir_okay=False, path_type=Path), help="Draw the chart here.")
def main(names, keep, svg, **options):
    """Time the ledger beside its peers, and print the results as Markdown.

    With no SCENARIO, it runs all but the long ones (*). `wide` stands for routes, oddities and
    commands. `starving` stands for costly, crowd, reading and uploading.

    A missed target is only reported. The exit status is 1 if a run was spoiled: by a refusal, or
    by events that were counted but not stored.
    """
    if not shutil.which("wrk"):
        raise click.ClickException("install wrk, which sends the load")
    names = [each for name in names or USUAL for each in GROUPS.get(name, [name])]
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    with tempfile.TemporaryDirectory(prefix="chan-ledger-bench-") as scratch:
        data_dir = keep or Path(scratch)
        with private_cluster(data_dir) as cluster:
            lab = Lab(cluster.url, data_dir, Path(scratch), Options(**options))
            machine = report.machine(lab)
            found, spoiled = _run(lab, names)
    click.echo(machine)
    if found:
        click.echo(f"\n{report.figures_table(found)}")
    if lab.timings:
        click.echo(f"\nCPU is for each request.\n\n{report.timings_table(lab.timings)}")
    if svg and (groups := chart.rates(found)):
        svg.parent.mkdir(parents=True, exist_ok=True)
        svg.write_text(chart.svg(groups))
    elif svg:
        say("No chart was drawn, since no peer's writes were timed.")
    if spoiled:
        raise click.ClickException("\n".join(spoiled))


def _run(lab, names):
    found, spoiled = [], []
    for name in names:
        say(name)
        started = time.monotonic()
        try:
            found += SCENARIOS[name](lab)
        except (Spoiled, ConnectionError) as error:
            spoiled.append(f"{name} was spoiled: {error}")
            say(spoiled[-1])
        say(f"  took {time.monotonic() - started:.0f} s")
    return found, spoiled


main()
