"""A peer that dropped its work would look fast."""

import pytest

from tests.bench import evenings
from tests.bench.peers.plain import FEE, PAYMENT
from tests.bench.servers import Peer

STORED = {
    "plain": "select body from events where table_id = 't1' order by seq",
    "eventsourcing": "select state from stored_events order by originator_version",
}


def play_a_round(database, name):
    played = evenings.recording("chan-reported", 0)
    peer = Peer(database, name)
    try:
        peer.post_all([evenings.many_tables([(b"t1", played.opening, evenings.STEM)])])
        peer.post_all([evenings.one_table(b"t1", played.round(0))])
    finally:
        peer.stop()
    return played.opening + played.round(0)


@pytest.mark.parametrize("name", STORED)
def test_a_peer_stores_every_event_as_it_was_sent(postgres, name):
    if name == "eventsourcing":
        pytest.importorskip("eventsourcing", reason="only the bench extra installs it")
    database = postgres.database(migrated=False)
    sent = play_a_round(database, name)
    assert [row[0] for row in database.sql(STORED[name])] == sent


def test_plain_moves_four_stacks_and_the_fee_account_at_a_settlement(postgres):
    database = postgres.database(migrated=False)
    play_a_round(database, "plain")
    low, *others, high = sorted(row[0] for row in database.sql("select amount from stacks"))
    assert (others, high - low) == ([low, low], 4 * PAYMENT - FEE)
    assert database.sql("select amount from fees")[0][0] == FEE
