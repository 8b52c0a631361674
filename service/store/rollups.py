"""Adding to the sums by day, and knowing how far through the journal they go."""

from operator import add
from typing import NamedTuple

from domain.ledger.accounts import ACCOUNTS
from service.settings import SetupError
from service.store.bulk_insert import Write, Writes, add_to, execute
from service.store.connection import Connection
from service.store.rows import DAY_SUMS, Rollups

_PLAYER_DAYS = add_to("player_days", "player text, currency text, day date, game text", DAY_SUMS)
_PLAYER_COUNTS = add_to(
    "player_counts",
    "player text, currency text, day date, game text, kind text, name text",
    ["count"],
)
_FEE_DAYS = add_to("fee_days", "currency text, day date, game text, bps integer", ["fees"])
_ACCOUNT_DAYS = add_to("account_days", "currency text, day date", ACCOUNTS)
_HEAD = Write("entry bigint", "update rollups_head set entry = r.entry from {rows}")


class Progress(NamedTuple):
    # The last entry that the rollups count, and the journal's last.
    rolled_up: int
    last: int
    zone: str


async def progress(connection: Connection) -> Progress:
    sql = "select r.entry, j.entry, j.zone from rollups_head r, journal_head j"
    if (row := await connection.fetchrow(sql)) is None:
        raise SetupError("a head row of the ledger is missing; run `chan-ledger rebuild`")
    return Progress(*row)


async def lock(connection: Connection) -> None:
    await connection.execute("select from rollups_head for update")


async def write(connection: Connection, rows: Rollups, through: int | None = None) -> None:
    """The caller holds the lock."""
    writes: Writes = {
        _HEAD: [] if through is None else [(through,)],
        _PLAYER_DAYS: list(map(add, rows.player_days, map(tuple, rows.player_days.values()))),
        _PLAYER_COUNTS: [(*key, n) for key, n in rows.player_counts.items()],
        _FEE_DAYS: [(*key, fees) for key, fees in rows.fee_days.items()],
        _ACCOUNT_DAYS: [(*key, *sums) for key, sums in rows.account_days.items()],
    }
    await execute(connection, writes)
