"""What Citus costs, with all three of its nodes on this one machine."""

from functools import partial

from tests.bench.figures import beside_peers, column
from tests.bench.play import EVENT, MANY, REPORTED, ROUND
from tests.bench.servers import Spoiled
from tests.citus import citus_cluster, is_installed


def citus(lab):
    """A coordinator and two workers, beside one PostgreSQL."""
    if not is_installed():
        raise Spoiled("the Citus extension is not installed")
    with (
        citus_cluster() as cluster,
        lab.counting([cluster.coordinator, *cluster.workers]),
        lab.serving(cluster.database(), name="on Citus") as spread,
        lab.ledger(name="on one PostgreSQL") as plain,
    ):
        for play in (EVENT, ROUND, REPORTED, MANY):
            trials = {server.name: partial(lab.play, server, play) for server in (spread, plain)}
            rates = column(lab.compare(play.title, trials), "events_rate")
            yield from beside_peers(f"Citus: {play.title}", "events/s", rates, {})
