"""Compaction changes nothing that a caller sees, and hides no damage."""

import asyncio
from datetime import timedelta

import asyncpg
import pytest

from service.audit.links import AuditError
from service.audit.reader import Reader
from service.operations import compaction
from service.projections.chain import link
from service.store.connection import connected
from service.store.log import packing, scan, streams
from service.store.log.packs import PackRow, pack, unpack
from tests.audit.history import (
    compact,
    contents,
    edit_record,
    export,
    import_into,
    rebuild,
    tamper,
    verify,
    verify_export,
)
from tests.audit.test_restoring import carry_on, every_read, every_retry
from tests.client import ok, refused
from tests.deploy.programs import grant
from tests.rig import Database

SECOND = "(select seq from packs where table_id = 'refereed' order by seq offset 1 limit 1)"
OF_SECOND = f"table_id = 'refereed' and seq = {SECOND}"


@pytest.fixture(autouse=True)
def small_packs(monkeypatch):
    monkeypatch.setattr(compaction, "PACK_BYTES", 3_000)
    monkeypatch.setattr(compaction, "EVENTS_A_STEP", 60)


@pytest.fixture
def packed(ledger):
    assert compact(ledger).damage == {}
    return ledger


def rows_left(database):
    return [tuple(row) for row in database.sql("select table_id, seq from appends order by 1, 2")]


def test_every_answer_and_retry_is_as_it_was_and_play_goes_on(original, packed, serve):
    assert rows_left(packed) == [("bàn-1", seq) for seq in (8, 9, 10)]
    assert export(packed) == original.export
    assert verify(packed, original.checkpoint) == verify(original.database)

    answers = []
    for database in (original.database.copy(), packed):
        api = serve(database).api
        reads, retries = every_read(api), every_retry(api, original.requests)
        other = {"seq": 2, "type": "join", "player": "stranger"}
        conflicts = [refused(api.events(t, [other]), 409, "seq_conflict") for t in tables_in(reads)]
        collusion = api.read("/v1/reports/collusion")
        # Its chain ends in a pack.
        closing = [{"seq": reads["/v1/tables/capsa"]["next_seq"], "type": "close"}]
        closed = ok(api.events("capsa", closing))
        answers.append((reads, retries, conflicts, collusion, closed, carry_on(api)))
    assert answers[0] == answers[1]
    assert compact(packed).appends == 1
    verify(packed, original.checkpoint)


def tables_in(reads):
    return [table["table"] for table in reads["/v1/tables"]["items"]]


def test_only_what_is_old_enough_and_new_to_it_is_packed(ledger):
    assert ledger.command("compact").stdout == "Packed 0 events into 0 packs.\n"
    assert ledger.command("compact", "--older-than", 0).stdout.endswith(" into 5 packs.\n")
    assert ledger.sql("select count(*) = count(distinct table_id) from snapshots")[0][0]
    before = contents(ledger)
    assert compact(ledger).packs == 0
    rebuild(ledger)
    assert contents(ledger) == before


def test_the_cut_off_is_by_each_rounds_end(ledger):
    [(time,)] = ledger.sql("select appended_at from appends where table_id = 'bàn-1' and seq = 6")

    async def runs(connection):
        return [run async for run in packing.finished_runs(connection, time)]

    # Its deal at seq 5 is old enough, and the void that ends that round is not.
    assert ledger.run(runs) == [("bàn-1", 1, 5)]


def test_one_that_is_cut_off_at_any_step_goes_on_the_next_time(original, ledger):
    def cut_off(appends):
        raise InterruptedError

    steps = 0
    while len(rows_left(ledger)) > 3:
        with pytest.raises(InterruptedError):
            ledger.run(lambda c: compaction.compact(c, timedelta(0), cut_off))
        assert export(ledger) == original.export
        steps += 1
    assert steps > 2
    verify(ledger, original.checkpoint)


async def test_two_at_once_take_turns(original, ledger):
    done = await asyncio.gather(*(asyncio.to_thread(compact, ledger) for _ in range(2)))
    assert [each.damage for each in done] == [{}, {}]
    assert export(ledger) == original.export


@pytest.mark.parametrize("read", ["scan", "holding"])
async def test_a_reader_misses_nothing_that_is_packed_between_its_statements(
    original, ledger, read
):
    async def everything(connection):
        if read == "holding":
            return await streams.holding(connection, [("refereed", 3, 150), ("score", 1, 1)])
        reader, links = Reader(connection, await scan.end(connection)), []
        while page := await reader.page():
            links += page
        return links

    class Interrupted:
        def __init__(self, connection):
            self._connection = connection

        async def fetch(self, sql, *values):
            rows = await self._connection.fetch(sql, *values)
            if "from appends" in sql and rows:
                await asyncio.to_thread(compact, ledger)
            return rows

    async with connected(ledger.url) as connection:
        expected = await everything(connection)
        assert await everything(Interrupted(connection)) == expected
        assert await everything(connection) == expected


def rewritten(database):
    """A pack that is sound in itself."""
    [stored] = database.sql(f"select * from packs where {OF_SECOND}")
    appends, chain = unpack(PackRow(*stored)), stored["previous"]
    for append in appends:
        append.record = append.record.replace(b'"admin"', b'"other"')
        append.hash = chain = link(chain, append.record)
    made = pack(stored["previous"], appends)
    values = f"records = '\\x{made.records.hex()}', hash = '\\x{made.hash.hex()}'"
    return f"update packs set {values} where {OF_SECOND}"


def swapped(*columns):
    return f"""
        update packs p set {", ".join(f"{name} = o.{name}" for name in columns)}
        from (select * from packs where table_id = 'refereed' order by seq offset 1 limit 2) o
        where p.table_id = 'refereed' and p.seq <> o.seq and p.seq in (
            select seq from packs where table_id = 'refereed' order by seq offset 1 limit 2
        )
    """


DAMAGED = "seq {1}: the pack that starts here is damaged"
DAMAGE = {
    "one byte": (
        f"update packs set records = set_byte(records, 99, get_byte(records, 99) # 1)"
        f" where {OF_SECOND}",
        DAMAGED,
    ),
    "its hash": (f"update packs set hash = sha256(hash) where {OF_SECOND}", DAMAGED),
    "its length": (f"update packs set next_seq = next_seq + 1 where {OF_SECOND}", DAMAGED),
    "rewritten": (rewritten, "seq {2}: it does not match its hash"),
    "dropped": (f"delete from packs where {OF_SECOND}", "seq {2}: seq {1} should come here"),
    "two swapped": (swapped("records"), DAMAGED),
    "two swapped with their hashes": (swapped("records", "previous", "hash"), DAMAGED),
    "a row put over it": (
        f"insert into appends select 'refereed', {SECOND}, 999, now(), '', '{{}}'",
        "seq {1}: it does not match its hash",
    ),
}


@pytest.mark.parametrize(("statement", "named"), DAMAGE.values(), ids=DAMAGE)
def test_damage_to_a_pack_is_named_and_is_never_rebuilt_on(packed, statement, named):
    seqs = packed.sql("select seq from packs where table_id = 'refereed' order by seq")
    named = "table 'refereed', " + named.format(*(seq for (seq,) in seqs))
    tamper(packed, statement)
    for read in (verify, rebuild, lambda database: verify_export(export(database))):
        with pytest.raises(AuditError, match=named):
            read(packed)


def test_a_dropped_last_pack_is_named_by_the_entries_that_seal_it(packed):
    last = "select max(seq) from packs where table_id = 'refereed'"
    tamper(packed, f"delete from packs where table_id = 'refereed' and seq = ({last})")
    with pytest.raises(AuditError, match=r"the log has no seq \d+ of table 'refereed'"):
        verify(packed)


@pytest.mark.parametrize(
    "damage",
    [
        edit_record("appends", "table_id = 'bàn-1' and seq = 6", "mất điện", "gian lận"),
        "delete from appends where table_id = 'bàn-1' and seq = 1",
        "update appends set hash = sha256(hash) where table_id = 'bàn-1' and seq = 3",
    ],
    ids=["edited", "removed", "a hash"],
)
def test_damaged_rows_stay_as_evidence_and_other_tables_are_packed(ledger, damage):
    tamper(ledger, damage)
    before = export(ledger)
    assert list(compact(ledger).damage) == ["bàn-1"]
    assert {table for table, _ in rows_left(ledger)} == {"bàn-1"}
    assert export(ledger) == before


def test_the_database_guards_packs_and_what_they_hold(original, packed):
    for change in ("update packs set hash = ''", "delete from packs", "truncate packs"):
        with pytest.raises(asyncpg.RaiseError, match="append-only"):
            packed.sql(change)
    with pytest.raises(asyncpg.RaiseError, match="only what a pack holds"):
        packed.sql("delete from appends where seq = 8")
    held = "insert into appends values ('score', 1, 2, now(), '', '')"
    with pytest.raises(asyncpg.PostgresError, match="a pack holds seq 1"):
        packed.sql(held)

    tamper(packed, held)
    grant(packed)
    packed.sql("grant delete on appends to chan_ledger_service")
    service = Database(packed.url.replace("//postgres@", "//chan_ledger_service@"))
    with pytest.raises(asyncpg.RaiseError, match="only its owner"):
        service.sql("delete from appends where table_id = 'score'")
    assert "only the ledger's owner may compact it" in service.command("compact").stderr
    packed.sql("delete from appends where table_id = 'score'")
    assert export(service) == original.export


def test_a_ledger_that_has_only_packs_is_not_empty(original, packed):
    tamper(packed, *(f"delete from {log}" for log in ("appends", "entries", "refusals")))
    with pytest.raises(AuditError, match="this ledger is not empty"):
        import_into(packed, original.export)


def test_release_2_0_0_can_store_no_event(shared):
    with pytest.raises(asyncpg.UndefinedColumnError):
        shared.database.sql("insert into appends (recorded_at) values (now())")
