"""`verify --state`: everything the first time, and then what was added and a share of the rest."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta

from domain.ledger.books import Books
from service.audit.added import AddedCheck
from service.audit.links import FAULTS, AuditError, Checkpoint, rewritten
from service.audit.reader import UNSEEN, TableEnds, ends_before
from service.audit.replay import Advance
from service.audit.report import Owed, Report, owed_in
from service.audit.rereading import Pass, reread
from service.audit.state import START_AGAIN, State, hash_of, stored_books
from service.audit.verify import Start, read_start, verify_from
from service.projections.chain import GENESIS
from service.store.connection import Connection, Record, one_snapshot
from service.store.log import added, appends, journal, scan
from service.store.log.blocking import Blocking
from service.store.log.scan import Position
from service.store.projections import CLOCK_CORRECTIONS
from service.store.reads import currencies

# A table's opening may commit this long after a later one's. If it takes longer, a count shows it.
_LATE = timedelta(minutes=1)


async def verify_since(
    connection: Connection,
    state: State | None,
    checkpoints: Collection[Checkpoint],
    advance: Advance,
) -> tuple[Report, State]:
    """Also returns the state to keep for the next time."""
    # Before the snapshot, in which a Citus worker may show one closed by an entry after its end.
    known = state.tables if state else dict.fromkeys(await added.open_tables(connection), UNSEEN)
    async with one_snapshot(connection):
        start = await read_start(connection)
        horizon = await added.horizon(connection, _LATE)
        opened_before = await added.count_opened_before(connection, horizon)
        since = min(horizon, state.horizon) if state else horizon
        tables = await added.tables(connection, since, known)
        if state:
            grown = [row for row in tables if _has_grown(row, state)]
            new = [row["table_id"] for row in grown if known.get(row["table_id"], UNSEEN) == UNSEEN]
            players = await added.table_players(connection, new)
            why_all = await _why_check_all(connection, state, start, tables)
    books = None
    if state:
        await _check_journal_kept(connection, state, start.end)
        await _check_tables_kept(connection, state, tables)
        if not why_all and (books := await _trusted_books(connection, state)) is None:
            why_all = "the stored balances, accounts or policy are not as they were last time"
    if state and books:
        earlier = sorted({each for each in checkpoints if each.entry < state.checkpoint.entry})
        owed = [await _owed_at(connection, checkpoint) for checkpoint in earlier]
        check = AddedCheck(Blocking(connection), state, start, grown, players)
        report, replay = await asyncio.to_thread(
            check.run, books, {*checkpoints} - {*earlier}, advance
        )
        report.owed[:0], report.decimals, report.after = owed, start.decimals, state.position
        moved_on, events = check.reader.moved_on, state.events + report.events
        rereading = await reread(connection, state.rereading, start.end, events)
    else:
        report, replay, moved_on = await verify_from(connection, start, checkpoints, advance)
        report.why_all = why_all if state else None
        events, rereading = report.events, Pass()
    ends = {
        row["table_id"]: (row["next_seq"], row["hash"].hex())
        for row in tables
        if not row["closed"] or row["opened_at"] >= horizon or row["table_id"] in moved_on
    }
    head, money = replay.head, replay.money
    return report, State(
        report.checkpoint,
        head.refusals,
        head.hash.hex(),
        head.recorded_at,
        money.edition,
        money.books.has_settled,
        hash_of(money.books),
        ends | await _before_later_entries(connection, ends, moved_on),
        horizon,
        opened_before,
        events,
        rereading,
    )


def _has_grown(row: Record, state: State) -> bool:
    if known := state.tables.get(row["table_id"]):
        return bool(row["next_seq"] != known[0])
    return bool(row["opened_at"] >= state.horizon)


async def _why_check_all(
    connection: Connection, state: State, start: Start, tables: Sequence[Record]
) -> str | None:
    if any(row[0] > state.checkpoint.entry for row in start.still_moving[CLOCK_CORRECTIONS]):
        return "a clock correction has changed the days of older entries"
    is_missed = any(
        not row["closed"]
        and row["opened_at"] < state.horizon
        and row["table_id"] not in state.tables
        for row in tables
    )
    opened_before = await added.count_opened_before(connection, state.horizon)
    if is_missed or opened_before != state.opened_before_horizon:
        return "the older tables are not as they were last time"
    return None


async def _check_journal_kept(connection: Connection, state: State, end: Position) -> None:
    entry, refusals = state.position
    links = await scan.journal(connection, Position(entry - 1, refusals - 1), state.position, 2)
    hashes = {bool(refusal): chain.hex() for _, refusal, chain, _ in links}
    last = links[-1][2] if links else GENESIS
    if end.entry < entry or end.refusals < refusals:
        cause = f"the journal ends at entry {end.entry}, so its end was removed"
    elif (hashes.get(False, GENESIS.hex()), last.hex()) != (state.checkpoint.hash, state.hash):
        cause = "the journal has another hash there, so its history was rewritten"
    else:
        return
    raise AuditError(f"the last check's checkpoint is at entry {entry}, and {cause}; {START_AGAIN}")


async def _check_tables_kept(
    connection: Connection, state: State, tables: Sequence[Record]
) -> None:
    """No entry may seal these events yet, so nothing else would show their loss."""
    found = {row["table_id"]: (row["next_seq"], (row["hash"] or b"").hex()) for row in tables}
    moved = {t: seq for t, (seq, _) in state.tables.items() if found.get(t) != state.tables[t]}
    found |= await ends_before(connection, moved)
    for table_id, (next_seq, chain) in state.tables.items():
        if found[table_id] != (next_seq, chain):
            raise AuditError(
                f"table {table_id!r}, seq {next_seq - 1}: the last check saw another hash here, so "
                f"the table was cut short or rewritten; {START_AGAIN}"
            )


async def _before_later_entries(
    connection: Connection, ends: TableEnds, moved_on: Mapping[str, int]
) -> TableEnds:
    """A Citus worker may have shown events whose entries come after the journal's end."""
    early = [(t, seq, seq) for t, seq in moved_on.items() if t in ends and seq < ends[t][0]]
    found = await appends.holding(connection, early)
    return await ends_before(connection, {row.table_id: row.seq for [row] in found})


async def _trusted_books(connection: Connection, state: State) -> Books | None:
    try:
        books = await stored_books(connection, state)
    except FAULTS:
        return None
    return books if hash_of(books) == state.books else None


async def _owed_at(connection: Connection, checkpoint: Checkpoint) -> Owed:
    """For a checkpoint that an earlier check has passed."""
    entry = checkpoint.entry
    stored = (await journal.hash_of(connection, entry) or b"") if entry else GENESIS
    if stored.hex() != checkpoint.hash:
        raise rewritten(Checkpoint(entry, stored.hex()))
    in_use = await currencies.fixed(connection)
    return owed_in(entry, await journal.totals_of(connection, in_use, entry))
