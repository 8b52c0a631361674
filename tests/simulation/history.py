"""Compaction and `verify`, for the database in memory."""

from math import inf
from unittest.mock import patch

from msgspec import Raw

from service.audit import workers
from service.audit.links import AppendLink, AuditError, EntryLink, RefusalLink, without_lines
from service.audit.replay import replaying
from service.operations.compaction import packs_of
from service.projections.chain import GENESIS
from service.store.log.packs import DamagedPack
from service.store.log.scratch import scratch_file


async def compact(world):
    """To the writer, only snapshots go. The contract test runs the real one at the same moments."""
    database = world.database
    for table_id, table in database.merged.tables.items():
        rounds = database.find("rounds", "table_id", table_id)
        finished = max(rounds, key=lambda row: (row.round, -row.seq)).seq if rounds else 0
        last = database.last_packs.get(table_id)
        rows = [
            row
            for row in database.find("appends", "table_id", table_id)
            if (table.closed or row.seq <= finished) and row.seq >= (last.next_seq if last else 1)
        ]
        saved = [row.next_seq for row in database.find("snapshots", "table_id", table_id)]
        try:
            packs = list(packs_of(last.hash if last else GENESIS, rows))
        except DamagedPack as damage:
            raise AssertionError(damage) from None
        for pack, _ in packs:
            database.last_packs[table_id] = pack
            within = [(table_id, seq) for seq in saved if pack.seq < seq <= pack.next_seq]
            database.dropped_snapshots.update(within[:-1])
    if database.trace is not None:
        database.trace.append((compact, None, None))


def check_verify_raises_no_alarm(world, log):
    """It checks limits and approvals again, with none of the instances' clocks or caches."""
    rows = world.database.rows
    play = [
        AppendLink(row.table_id, row.seq, **_link(row))
        for row in sorted(rows["appends"], key=lambda row: (row.table_id, row.seq))
    ]
    journal = {(row.entry, 0): EntryLink(row.entry, **_link(row)) for row in rows["entries"]}
    for row in rows["refusals"]:
        journal[row.after_entry, row.number] = RefusalLink(row.number, **_link(row))
    with (
        patch.object(workers, "START_AFTER_BYTES", inf),
        scratch_file() as scratch,
        replaying(scratch, world.database.head.zone, checks_rules=True) as replay,
    ):
        try:
            replay.follow_play(without_lines(play), {})
            replay.follow_journal(without_lines([journal[place] for place in sorted(journal)]))
            report = replay.finish()
        except AuditError as error:
            raise AssertionError(f"verify fails: {error}") from None
    assert (report.differences, report.breaches) == ([], [])


def _link(row):
    return {"hash": row.hash.hex(), "record": Raw(row.record)}
