"""A player's account: their status, what they may still do, and the controls that made it so."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from domain.ledger.books import Books
from domain.ledger.controls import LimitKind, Period
from domain.ledger.limits import left_of
from domain.ledger.money import DEFAULT_CURRENCY, Ordinal
from domain.ledger.needs import Needs
from domain.ledger.players import Allowance, Limit, Restriction, Status
from service.access.roles import Caller
from service.projections.records import decode_account, decode_entry
from service.queries.balances import no_such_player
from service.queries.entry_views import EntryView, view_of
from service.queries.paging import PageQuery, page
from service.store.connection import Connection, Database, one_snapshot
from service.store.log import journal
from service.store.log.store import reading
from service.store.log.streams import END
from service.store.papers import names
from service.store.reads import players
from service.writing.prefetch import open_journal, prefetch

NAME_CHANGES_SHOWN = 100
STATUSES_PER_READ = 1_000


class AccountQuery(PageQuery, kw_only=True):
    """The pages are those of `history`."""


class LimitView(Struct, gc=False):
    kind: LimitKind
    period: Period
    currency: str
    amount: int
    left: Annotated[int, Meta(description="What may still be deposited, or brought to tables.")]
    changes_at: Annotated[datetime | None, Meta(description="When a looser limit takes over.")]
    changes_to: Annotated[int | None, Meta(description="That limit. Null is no limit.")]


class NameChange(Struct, gc=False):
    """It never holds the name."""

    change: Literal["set", "erased"]
    recorded_at: datetime
    posted_by: str
    key: int
    file: Annotated[str | None, Meta(description="The file of opening balances that gave it.")]


class AccountView(Struct, kw_only=True):
    player: str
    name: str | None
    status: Status
    restrictions: Annotated[
        list[Restriction], Meta(description="All that hold now. `status` is the gravest.")
    ]
    excluded_until: Annotated[datetime | None, Meta(description="The year 9999 means for good.")]
    currencies: list[str]
    limits: list[LimitView]
    allowances: Annotated[list[Allowance], Meta(description="`amount` is what is left.")]
    history: Annotated[list[EntryView], Meta(description="The player's controls, newest first.")]
    next: str | None
    name_history: Annotated[list[NameChange], Meta(description="The latest 100, newest first.")]


async def account(database: Database, player: str, query: AccountQuery) -> AccountView:
    """Only for a key that may read accounts."""
    before = query.position(Ordinal) or END

    async def read(connection: Connection) -> AccountView:
        async with one_snapshot(connection):
            books, now = await _books_of(connection, player)
            if (state := books.accounts[player]) is None:
                raise no_such_player(player)
            name = (await names.names_of(connection, [player])).get(player)
            renamed = await names.changes(connection, player, NAME_CHANGES_SHOWN)
            wallets = await players.wallets_of(connection, [player])
            rows = await players.controls(connection, player, before, query.limit + 1)
        views = [view_of(decode_entry(row.record), row.hash, in_full=True) for row in rows]
        history = page(views, query.limit, lambda view: view.entry)
        restrictions = state.restrictions(now)
        limits = [_limit_view(limit, books, player, now) for limit in state.limits]
        return AccountView(
            player=player,
            name=name,
            status=state.status(now),
            restrictions=restrictions,
            excluded_until=state.excluded_until if "excluded" in restrictions else None,
            currencies=sorted(row["currency"] for row in wallets),
            limits=[limit for limit in limits if limit],
            allowances=[allowed for allowed in state.allowances if now < allowed.expires_at],
            history=history.items,
            next=history.next,
            name_history=[NameChange(*row) for row in renamed],
        )

    return await database.run(read)


async def restricted(
    database: Database, caller: Caller, wanted: Collection[str]
) -> dict[str, list[Restriction]]:
    """By id, what holds now. It is empty for a key that may not read accounts."""
    if not wanted or not caller.may("read accounts"):
        return {}
    rows, now = await database.run(lambda c: players.accounts(c, wanted)), datetime.now(UTC)
    return {player: decode_account(state).restrictions(now) for player, _, state in rows if state}


async def with_status(
    connection: Connection, after: str, limit: int, status: Restriction
) -> list[str]:
    """In order of id. Only for a key that may read accounts."""
    found: list[str] = []
    now = datetime.now(UTC)
    while len(found) < limit:
        rows = await players.latest_statuses(connection, after, STATUSES_PER_READ)
        found += [p for p, state in rows if status in decode_account(state).restrictions(now)]
        if len(rows) < STATUSES_PER_READ:
            break
        after = rows[-1]["player"]
    return found[:limit]


async def _books_of(connection: Connection, player: str) -> tuple[Books, datetime]:
    """As a write would see them, so that what is shown as left is what would be allowed."""
    as_it_is = await open_journal(reading(connection), await journal.head(connection))
    books, now = as_it_is.books, as_it_is.next_time(datetime.now(UTC))

    def ask(needs: Needs) -> None:
        needs.add_player(player, DEFAULT_CURRENCY)
        if state := books.accounts.get(player):
            for limit in state.limits:
                needs.add_player(player, limit.currency)

    await prefetch(reading(connection), as_it_is, now, ask)
    return books, now


def _limit_view(limit: Limit, books: Books, player: str, now: datetime) -> LimitView | None:
    whose = (player, limit.currency)
    amount = limit.at(now)
    left = left_of(limit, books.usage[whose][limit.period], books.wallets[whose], now)
    if amount is None or left is None:
        return None
    is_changing = limit.looser_from is not None and now < limit.looser_from
    change = (limit.looser_from, limit.looser) if is_changing else (None, None)
    return LimitView(limit.kind, limit.period, limit.currency, amount, left, *change)
