"""The exceptions report: entries in the journal's order, then the tables stale now."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from typing import Annotated, Any, Literal, get_args
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct
from msgspec.json import decode

from domain.games import GAMES
from domain.ledger.entries import Entry, Flag
from domain.ledger.money import DEFAULT_CURRENCY, Currency, Holding
from domain.ledger.policy import Policy
from domain.ledger.postings import net_of
from domain.table.events import Open
from service.projections.records import codec, decode_entry
from service.queries.entry_states import ExceptionReview, reviews_of
from service.queries.paging import Key, Page, page
from service.queries.ranges import RangeQuery
from service.queries.tables import STALE_AFTER
from service.store.connection import Connection, Database
from service.store.log import journal, streams
from service.store.reads import players, reports, table_search, waiting
from service.store.reads.waiting import WaitingFilter

Kind = Literal[Flag, "stale_withdrawal", "stale_table"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Status = Literal["open", "reviewed"]

PENDING_TOO_LONG = timedelta(days=1)


class ExceptionsQuery(RangeQuery, kw_only=True):
    currency: Currency = DEFAULT_CURRENCY
    kind: Annotated[list[Kind], Meta(description="Only these. It may be repeated.")] = []
    status: Status | None = None

    @property
    def is_reviewed(self) -> bool | None:
        return None if self.status is None else self.status == "reviewed"


class Threshold(Struct, gc=False):
    """Null is no threshold."""

    currency: str
    before: int | None
    after: int | None


class Finding(Struct, kw_only=True, gc=False):
    """Something that finance should look at. An entry is listed once for each of its kinds."""

    kind: Kind
    recorded_at: Annotated[datetime, Meta(description="For a stale table, of its last event.")]
    currency: str
    entry: int | None = None
    table: str | None
    game: str | None
    round: int | None = None
    seq: int | None
    posted_by: Annotated[str, Meta(description="For a stale table, who opened it.")]
    player: Annotated[
        str | None,
        Meta(description="Whom a command names, who gained by a gift, or who fell furthest short."),
    ] = None
    amount: Annotated[
        int | None,
        Meta(description="A shortfall, or what `player` got or asked to withdraw (negative)."),
    ] = None
    net: Annotated[
        dict[str, int], Meta(description="What the entry moved; for a mismatch, the whole round.")
    ] = {}
    expected: Annotated[
        dict[str, int] | None, Meta(description="For a mismatch, the game server's `net`.")
    ] = None
    fee_bps: Annotated[int | None, Meta(description="The rate of a table with custom fees.")] = None
    transfer: str | None = None
    reason: str | None = None
    undoes: int | None = None
    approved_by: str | None = None
    status: Status = "open"
    reviewed_by: str | None = None
    reviewed_at: datetime | None = None
    review_reason: str | None = None
    reviews: Annotated[
        list[ExceptionReview], Meta(description="All of them. The fields above are the last.")
    ] = []
    like: Annotated[list[str], Meta(description="For a lookalike, the ids that it resembles.")] = []
    approval_over: Annotated[
        list[Threshold], Meta(description="For `approval_changed`, those that changed.")
    ] = []

    @property
    def position(self) -> tuple[int, str | None]:
        return (self.entry, self.kind) if self.entry else (0, self.table)


async def findings(database: Database, query: ExceptionsQuery) -> Page[Finding]:
    last_seen, kinds = query.position(tuple[Holding, Key]), query.kind or KINDS
    past_entry = last_seen if last_seen and last_seen[0] else None
    past_table = last_seen[1] if last_seen and not last_seen[0] else None

    async def read(connection: Connection) -> Page[Finding]:
        flagged, stale = [], []
        if past_table is None or query.newest_first:
            flagged = await _of_entries(connection, query, kinds, past_entry)
        wants_tables = "stale_table" in kinds and not query.is_reviewed
        if wants_tables and (past_entry is None or not query.newest_first):
            stale = await _stale(connection, query, past_table)
        found = stale + flagged if query.newest_first else flagged + stale
        listed = page(found, query.limit, lambda finding: finding.position)
        await _add_reviews(connection, listed.items)
        for finding in listed.items:
            if finding.kind in ("shortfall", "mismatch", "void", "rescue", "custom_fees"):
                await _add_from_the_table(connection, finding)
            elif finding.kind == "lookalike" and finding.player:
                finding.like = await players.resembling(connection, finding.player)
            elif finding.kind == "approval_changed":
                finding.approval_over = await _thresholds(connection, finding.entry or 0)
        return listed

    return await database.run(read)


async def _of_entries(
    connection: Connection,
    query: ExceptionsQuery,
    kinds: Collection[Kind],
    past: tuple[int, str] | None,
) -> list[Finding]:
    flags, size = set(kinds).intersection(get_args(Flag)), query.limit + 2
    after, through = await query.entry_range(connection)
    # A page may end within an entry, so the next starts by reading that entry again.
    start = 0
    if past and query.newest_first:
        through = min(through, past[0])
    elif past:
        start = past[0] - 1
    records = await reports.flagged(
        connection,
        query.currency,
        flags,
        query.is_reviewed,
        max(after, start),
        through,
        size,
        query.newest_first,
    )
    found = [
        _finding(entry, flag)
        for entry in map(decode_entry, records)
        for flag in sorted(flags.intersection(entry.flags))
    ]
    # Like a stale table, it is listed in every range in which it was stale, not only in its own.
    if "stale_withdrawal" in kinds and (moment := await _last_moment(connection, query)):
        wanted = WaitingFilter(
            status="pending",
            currency=query.currency,
            after=max(query.after, start),
            through=through,
            before=moment - PENDING_TOO_LONG,
            is_reviewed=query.is_reviewed,
        )
        records = await waiting.records(connection, wanted, size, query.newest_first)
        found += [_finding(decode_entry(record), "stale_withdrawal") for record in records]
        found.sort(key=lambda finding: finding.entry or 0, reverse=query.newest_first)
    return [x for x in found if not (past and x.entry == past[0] and x.kind <= past[1])]


def _finding(entry: Entry, kind: Kind) -> Finding:
    command, net = entry.command, net_of(entry.postings)
    player, amount = getattr(command, "player", None), None
    if command and not entry.table and net:
        # Only a gift has two players.
        player, amount = max(net.items(), key=itemgetter(1))
    if kind == "stale_withdrawal":
        amount = entry.postings[0].amount
    return Finding(
        kind=kind,
        recorded_at=entry.recorded_at,
        currency=entry.currency,
        entry=entry.entry,
        table=entry.table,
        game=entry.game,
        round=entry.round,
        seq=entry.seq,
        posted_by=entry.posted_by,
        player=player,
        amount=amount,
        net=net,
        transfer=entry.transfer.id if entry.transfer else None,
        reason=command.reason if command else None,
        undoes=entry.undoes,
        approved_by=entry.approved_by,
    )


async def _add_reviews(connection: Connection, found: list[Finding]) -> None:
    reviews = await reviews_of(connection, {x.entry for x in found if x.entry})
    for finding in found:
        if its := reviews.get(finding.entry or 0):
            finding.status, finding.reviews, last = "reviewed", its, its[-1]
            finding.reviewed_by, finding.reviewed_at = last.reviewed_by, last.reviewed_at
            finding.review_reason = last.reason


async def _thresholds(connection: Connection, entry: int) -> list[Threshold]:
    records = await reports.policies_around(connection, entry)
    after, before = (decode(record, type=Policy).approval_over for record in records)
    changed = sorted({currency for currency, _ in before.items() ^ after.items()})
    return [Threshold(currency, before.get(currency), after.get(currency)) for currency in changed]


async def _add_from_the_table(connection: Connection, finding: Finding) -> None:
    """What no posting holds. Never why refereeing stopped, which may name a live round's cards."""
    game, seq = GAMES[finding.game or ""], finding.seq or 0

    async def at(seq: int) -> tuple[Any, Any]:
        [record] = await streams.records(connection, finding.table or "", seq, seq)
        append = codec(game).append.decode(record)
        return append.events[seq - append.events[0].seq], append.rulings.get(seq)

    event, ruling = await at(seq)
    result = ruling.result
    if isinstance(event, Open):
        finding.fee_bps = game.new_table(event).fee_bps
    elif finding.kind in ("void", "rescue"):
        finding.reason = getattr(event, "reason", None)
    elif result and finding.kind == "shortfall":
        opening, _ = await at(1)
        if (paid_at := ruling.working.paid_at(seq)) != seq:
            _, ruling = await at(paid_at)
        reasons = game.reasons(game.new_table(opening), ruling)
        short = {r.player: r.before - r.after for r in reasons if r.cause == "short_stack"}
        finding.player = max(short, key=short.__getitem__, default=None)
        finding.amount = result.shortfall
    elif result:
        finding.net, finding.expected = result.net, getattr(event, "expect", None)


async def _last_moment(connection: Connection, query: ExceptionsQuery) -> datetime | None:
    """Of the range so far, or None if the range has not begun."""
    zone = ZoneInfo((await journal.head(connection)).zone)
    now, (start, end) = datetime.now(UTC), query.moments(zone)
    return None if start is not None and start > now else min(now, end or now)


async def _stale(connection: Connection, query: ExceptionsQuery, past: str | None) -> list[Finding]:
    """Those stale now that were so at some time in the range, however long ago they fell silent."""
    if (moment := await _last_moment(connection, query)) is None:
        return []
    wanted = table_search.TableFilter(
        after=past, currency=query.currency, silent_since=moment - STALE_AFTER
    )
    return [
        Finding(
            kind="stale_table",
            recorded_at=row["last_event_at"],
            currency=row["currency"],
            table=row["table_id"],
            game=row["game"],
            seq=row["next_seq"] - 1,
            posted_by=row["opened_by"],
        )
        for row in await table_search.tables(connection, wanted, query.limit + 1)
    ]
