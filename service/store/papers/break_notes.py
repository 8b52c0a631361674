"""What finance has said about breaks. A break's last note is the one that counts."""

from uuid import UUID

from service.store.connection import Connection, Record

_LAST_NOTES = """
    select distinct on (fingerprint) fingerprint, status, partners, note, noted_by, noted_at
    from break_notes order by fingerprint, id desc
"""
_OF_RUNS = f"""
    select n.*, i.run, i.record
    from ({_LAST_NOTES}) n join reconciliation_items i using (fingerprint)
    where n.status <> 'open' and i.run = any($1)
"""
_MATCHES = f"""
    select n.*, 0 as run, i.record from ({_LAST_NOTES}) n, lateral (
        select run, record from reconciliation_items where fingerprint = n.fingerprint limit 1
    ) i
    where n.status = 'matched' and (select provider from reconciliations where id = i.run) = any($1)
"""


async def of_runs(connection: Connection, runs: list[int]) -> list[Record]:
    """Each with its item's `record`, once for each of these runs that has the break."""
    return await connection.fetch(_OF_RUNS, runs)


async def matches(connection: Connection, providers: list[str]) -> list[Record]:
    """As if one run had found all of these providers' breaks."""
    return await connection.fetch(_MATCHES, providers)


async def lock(connection: Connection) -> None:
    """Until the transaction ends, so that two people cannot put one break in two matches."""
    await connection.execute("select pg_advisory_xact_lock(hashtext('chan-ledger break notes'))")


async def add(
    connection: Connection,
    fingerprint: UUID,
    status: str,
    partners: list[UUID],
    note: str | None,
    noted_by: str,
) -> None:
    sql = """
        insert into break_notes (fingerprint, status, partners, note, noted_by)
        values ($1, $2, $3, $4, $5)
    """
    await connection.execute(sql, fingerprint, status, partners, note, noted_by)
