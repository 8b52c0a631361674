"""Ended rounds, with the arithmetic from points to postings."""

from itertools import groupby
from typing import Annotated

from msgspec import Meta, Struct

from domain.games import GAMES
from domain.ledger.money import Ordinal
from domain.ledger.postings import Reason, net_of, standing
from domain.table.game import Game
from domain.table.ruling import Result, Ruling, Working
from service.access.roles import Caller
from service.projections.records import codec
from service.queries.journal import EntryView, entry_view
from service.queries.paging import Page, cursor_of, not_found, page
from service.queries.tables import OrderedQuery, readable_table
from service.store.connection import Connection, Database, one_snapshot
from service.store.log import journal, streams
from service.store.log.streams import StoredVersion

# A round may be corrected any number of times. It shows its first version, and this many more.
LATEST_VERSIONS = 50
# A page ends early rather than hold more.
MAX_VERSIONS = 2_500


class Payment(Struct, gc=False):
    """One player's round. Each figure is signed, and the last four of these sum to `net`."""

    due: Annotated[int, Meta(description="By the points alone.")]
    cap: Annotated[int, Meta(description="`paid` less `due`: what short stacks changed.")]
    paid: int
    pot_in: int
    pot_award: int
    fee: int
    net: int


class Version(Struct, gc=False):
    """A round as one event left it. Its events are `first_seq` to `seq`."""

    first_seq: int
    seq: int
    outcome: str
    net: dict[str, int]


class RoundView(Struct):
    """A round's latest version."""

    result: Result
    working: Working
    payments: dict[str, Payment]
    stacks_before: dict[str, int]
    stacks_after: Annotated[dict[str, int], Meta(description="Before leavers and the kick.")]
    versions: list[Version]
    entries: list[EntryView]
    reversed: bool
    omitted_versions: Annotated[
        int, Meta(description="Those after the first that are only in the table's events.")
    ]


async def rounds(
    database: Database, caller: Caller, table_id: str, query: OrderedQuery
) -> Page[RoundView]:
    last_seen, newest_first = query.position(Ordinal), query.order == "newest_first"

    async def read(connection: Connection) -> tuple[list[RoundView], bool]:
        if newest_first:
            last = last_seen - 1 if last_seen else await streams.last_round(connection, table_id)
        else:
            last = (last_seen or 0) + 1 + query.limit
        return await _read(connection, caller, table_id, last - query.limit, last, newest_first)

    views, is_cut_short = await database.run(read)
    if is_cut_short:
        return Page(views, cursor_of(views[-1].result.round))
    return page(views, query.limit, lambda view: view.result.round)


async def one_round(database: Database, caller: Caller, table_id: str, number: int) -> RoundView:
    found, _ = await database.run(lambda c: _read(c, caller, table_id, number, number))
    if not found:
        raise not_found(f"round {number} at {table_id}", "a round shows once it has ended")
    return found[0]


async def _read(
    connection: Connection,
    caller: Caller,
    table_id: str,
    first: int,
    last: int,
    newest_first: bool = False,
) -> tuple[list[RoundView], bool]:
    """Also returns whether it stopped short of the last round that there is among these."""
    async with one_snapshot(connection):
        table = await readable_table(connection, caller, table_id)
        rows = await streams.versions(
            connection, table_id, first, last, LATEST_VERSIONS, MAX_VERSIONS, newest_first
        )
        if not rows:
            return [], False
        if is_cut_short := len(rows) == MAX_VERSIONS:
            rows = [row for row in rows if row.round != rows[-1].round]
        first, last = sorted((rows[0].round, rows[-1].round))
        entry_rows = await journal.of_rounds(connection, table_id, first, last, LATEST_VERSIONS)
    entries: dict[int | None, list[EntryView]] = {}
    for row in entry_rows:
        entry = entry_view(row, caller)
        entries.setdefault(entry.round, []).append(entry)
    game = GAMES[table["game"]]
    views = [
        _view(game, list(versions), entries.get(number, []))
        for number, versions in groupby(rows, lambda row: row.round)
    ]
    return views, is_cut_short


def _view(game: Game, rows: list[StoredVersion], entries: list[EntryView]) -> RoundView:
    versions = [(row.first_seq, row.seq, codec(game).ruling(row.record, row.seq)) for row in rows]
    ruling = versions[-1][2]
    result, working = ruling.result, ruling.working
    if result is None or working is None:
        raise ValueError("a round's ruling has no result")
    return RoundView(
        result,
        working,
        payments_of(ruling, result, working),
        *stacks_around(ruling, working),
        [Version(a, b, r.result.outcome, r.result.net) for a, b, r in versions if r.result],
        entries,
        any(entry.transfer is not None for entry in entries),
        rows[0].of - len(rows),
    )


def stacks_around(ruling: Ruling, working: Working) -> tuple[dict[str, int], dict[str, int]]:
    """Before and after one version of a round."""
    change = ruling.standings_change()
    after = {player: stack for player, stack in working.stacks.items() if player in change}
    return {player: stack - change[player] for player, stack in after.items()}, after


def payments_of(ruling: Ruling, result: Result, working: Working) -> dict[str, Payment]:
    postings = standing(ruling.postings)

    def total(*reasons: Reason) -> dict[str, int]:
        return net_of([p for p in postings if p.reason in reasons], result.net)

    paid, awards, fees = total("win", "loss"), total("pot_award"), total("fee")
    payments = {}
    for player, net in result.net.items():
        due = working.due.get(player, 0)
        pot_in = net - paid[player] - awards[player] - fees[player]
        payments[player] = Payment(
            due, paid[player] - due, paid[player], pot_in, awards[player], fees[player], net
        )
    return payments
