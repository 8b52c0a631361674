"""Exporting and verifying a ledger that takes writes between every two pages."""

import io
from itertools import cycle

import pytest

from service.audit.exports import export
from service.audit.links import Checkpoint
from service.audit.verify import verify_database
from service.simulate.evening import Evening
from tests.audit.history import import_into, verify, verify_export


@pytest.fixture
def busy(ledger, serve):
    """The service's client, and a function that plays on: at old tables, and at new ones."""
    api = serve(ledger).api
    # Before, among and after the tables that are there already.
    names = {"a": "capsa", "m": "chan-refereed", "z": "chan-reported"}
    evenings = [Evening(name, style, 7, mischief=0.5) for name, style in names.items()]
    for evening in evenings:
        api.play(evening.table_id, evening.open() + evening.round())
    turns, played = cycle(evenings), []

    def play_on(links):
        evening = next(turns)
        played.append(evening)
        api.play(evening.table_id, evening.round())
        if len(played) % 4 == 0:
            late = Evening(f"{evening.table_id}{len(played)}", "capsa", len(played))
            api.play(late.table_id, late.open() + late.round() + late.close())
            api.transfer("withdrawal", player="nobody", amount=1)

    return api, play_on


def test_an_export_is_the_ledger_at_one_entry_though_writes_go_on(ledger, busy, postgres):
    api, play_on = busy
    checkpoint = Checkpoint(**api.read("/v1/checkpoint"))
    acknowledged = {table["table"]: table["next_seq"] for table in api.every("/v1/tables")}
    file = io.BytesIO()
    ledger.run(lambda connection: export(connection, file, play_on))

    assert api.read("/v1/checkpoint")["entry"] > checkpoint.entry + 20
    assert verify_export(file.getvalue()).checkpoint == checkpoint
    restored = postgres.database()
    import_into(restored, file.getvalue())
    verify(restored, checkpoint)
    kept = dict(map(tuple, restored.sql("select table_id, max(next_seq) from appends group by 1")))
    assert all(kept[table] >= next_seq for table, next_seq in acknowledged.items())


def test_verify_raises_no_false_alarm_while_writes_go_on(ledger, busy):
    api, play_on = busy
    checkpoint = Checkpoint(**api.read("/v1/checkpoint"))
    report = ledger.run(lambda connection: verify_database(connection, [], play_on))
    assert (report.checkpoint, report.differences) == (checkpoint, [])
    assert verify(ledger, checkpoint).checkpoint.entry > checkpoint.entry + 20
