"""Finding the entries that a filter may take: by a player's or a table's own, and by bitmaps."""

from collections.abc import Iterable

from msgspec import Struct

from domain.ledger.accounts import ACCOUNTS
from service.store.background import BITMAP_WIDTH
from service.store.connection import Connection
from service.store.filters import Filters
from service.store.log.compression import unpack
from service.store.log.journal import ordered
from service.store.reads.balances import StoredChange

# Block 0 is entries 1 to 1,024.
BLOCK = BITMAP_WIDTH
# How many of a player's or a table's entries one read takes, when a page is not enough.
LOOK_AHEAD = 4_000

_PLAYERS_ACCOUNTS = [account for account, terms in ACCOUNTS.items() if terms.owner == "player"]


class Kind(Struct, kw_only=True):
    """The columns of `posting_groups`."""

    currency: str | None = None
    game: str | None = None
    fee_bps: int | None = None
    key_id: int | None = None
    account: str | None = None
    side: str | None = None
    movement: str | None = None

    def filters(self) -> Filters:
        where = Filters()
        for name in self.__struct_fields__:
            where.add(f"{name} = {{}}", getattr(self, name))
        return where


class Search(Struct):
    after: int
    through: int
    kind: Kind
    newest_first: bool = False
    # Its postings, and the controls of its account.
    player: str | None = None
    table: str | None = None
    transfer: str | None = None
    fund: str | None = None

    @property
    def is_narrow(self) -> bool:
        """Whether it has an index of its own."""
        return bool(self.player or self.table or self.transfer or self.fund)


async def candidates(
    connection: Connection, search: Search, indexed: int, limit: int
) -> tuple[Iterable[int], int | None]:
    """The next that may match, and the entry to go on from if the range may have more.

    The bitmaps go through entry `indexed`. Any later entry may match.
    """
    has_kind, step = bool(search.kind.filters().values), -1 if search.newest_first else 1
    entries = range(search.after + 1, search.through + 1)[::step]
    if search.is_narrow:
        # A player's own index is by currency.
        has_kind &= not (search.player and search.kind == Kind(currency=search.kind.currency))
        limit = LOOK_AHEAD if has_kind else limit
        numbers = await _of_its_own(connection, search, limit)
        reached = numbers[-1] if len(numbers) == limit else None
        if has_kind:
            blocks = list({(n - 1) // BLOCK for n in numbers})
            bits = dict(await _bitmaps(connection, search, "block = any({})", blocks, None))
            numbers = [n for n in numbers if n > indexed or _has(bits, n)]
        return numbers, reached
    if not has_kind:
        return entries, None
    if entries[0] > indexed:
        plain = range(max(search.after, indexed) + 1, search.through + 1)[::step]
        return plain, plain[-1]
    within = range(search.after + 1, min(search.through, indexed) + 1)
    ends = [(n - 1) // BLOCK for n in (within[0], within[-1])]
    among = "block between ({0}::bigint[])[1] and ({0}::bigint[])[2]"
    found = await _bitmaps(connection, search, among, ends, limit)
    reached = within[::step][-1]
    if len(found) == limit:
        reached = found[-1][0] * BLOCK + (1 if search.newest_first else BLOCK)
        reached = min(max(reached, within[0]), within[-1])
    return (n for each in found for n in _numbers(*each)[::step] if n in within), reached


async def totals(connection: Connection, kind: Kind, blocks: range) -> dict[str, int]:
    """By currency. With no account, only what was posted to players."""
    where = kind.filters()
    where.add("account = any({})", None if kind.account else _PLAYERS_ACCOUNTS)
    sql = f"""
        select currency, sum(total) from posting_groups where {where}
        and block >= {where.value(blocks.start)} and block < {where.value(blocks.stop)} group by 1
    """
    return {currency: int(total) for currency, total in await connection.fetch(sql, *where.values)}


async def changes(
    connection: Connection, player: str, currency: str, numbers: list[int], newest_first: bool
) -> list[StoredChange]:
    """Those of these entries that touched the player."""
    sql = f"""
        select entry, wallet, in_play, held, (select record from entries where entry = b.entry)
        from balances b where player = $1 and currency = $2 and entry = any($3)
        order by {ordered(["entry"], newest_first)}
    """
    rows = await connection.fetch(sql, player, currency, numbers)
    return [StoredChange._make((*row, unpack(frame))) for *row, frame in rows]


async def _of_its_own(connection: Connection, search: Search, limit: int) -> list[int]:
    values = Filters()
    within = f"entry > {values.value(search.after)} and entry <= {values.value(search.through)}"
    first = f"order by {ordered(['entry'], search.newest_first)} limit {values.value(limit)}"
    # `offset 0` keeps the planner from walking the whole journal in the hope of a match.
    lists = [
        f"select entry from {source.format(values.value(value))} and {within} offset 0"
        for source, value in (
            ("entries where table_id = {}", search.table),
            ("entries where (transfer_id = {0} or batch_id = {0})", search.transfer),
            ("fund_balances where fund = {}", search.fund),
        )
        if value
    ]
    if search.player:
        player, currency = values.value(search.player), values.value(search.kind.currency)
        lists.append(f"""
            select b.entry from players p, lateral (
                select entry from balances where player = p.player and currency = p.currency
                and {within} {"" if lists else first}
            ) b where p.player = {player} and p.currency = coalesce({currency}, p.currency)
            union all select entry from accounts where player = {player} and by_control and {within}
        """)
    sql = f"select array(select entry from (({') intersect ('.join(lists)})) e {first})"
    numbers: list[int] = await connection.fetchval(sql, *values.values)
    return numbers


async def _bitmaps(
    connection: Connection, search: Search, among: str, blocks: list[int], limit: int | None
) -> list[tuple[int, int]]:
    """Each block that has a match, with a bit for each entry that does."""
    where = search.kind.filters()
    where.add(among, blocks)
    sql = f"""
        select block, bit_or(entries) from posting_groups where {where} group by block
        order by {ordered(["block"], search.newest_first)} limit {where.value(limit)}
    """
    return [(block, bits.to_int()) for block, bits in await connection.fetch(sql, *where.values)]


def _has(bitmaps: dict[int, int], entry: int) -> bool:
    block, place = divmod(entry - 1, BLOCK)
    return bool(bitmaps.get(block, 0) >> place & 1)


def _numbers(block: int, bits: int) -> list[int]:
    numbers = []
    while bits:
        lowest = bits & -bits
        numbers.append(block * BLOCK + lowest.bit_length())
        bits ^= lowest
    return numbers
