"""The collusion report: ordered pairs by score, and the short stacks."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from functools import partial
from heapq import nlargest
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta, Struct, field

from domain.collusion.evidence import Pair, Player, played
from domain.collusion.scoring import Losses, SignSeen, Suspicion, suspicions
from domain.collusion.signs import Sign
from domain.ledger.money import DEFAULT_CURRENCY, Currency
from domain.refusal import Refusal
from domain.text import Id
from service.projections.background.collusion.steps import in_steps
from service.queries.paging import Moment, Query
from service.queries.ranges import ONE_DAY, SHORT_READ, Day, RangeQuery, on_the_calendar, start_of
from service.queries.reports.collusion.days import Days
from service.store.connection import Database, Record
from service.store.log import journal
from service.store.reads import collusion as store
from service.store.reads import gifts

USUAL_DAYS = 30
LEAST_DEBTS = 2
LINKS_A_LINE = 10
LINKS_OF_ONE_PAIR = 1_000
PLAYERS_A_STEP = 1_000
PAIR_ROUNDS_A_STEP = 5_000
# Scoring a pair takes as long as going through this many of its rounds.
PAIR_WEIGHT = 20


class CollusionQuery(Query, kw_only=True):
    currency: Currency = DEFAULT_CURRENCY
    from_: (
        Annotated[Moment, Meta(description="Inclusive. By default, 30 days before the end.")] | None
    ) = None
    to: Annotated[Moment, Meta(description="Exclusive. A day means its start.")] | None = None
    day: Day | None = None
    player: Annotated[Id, Meta(description="Only lines that name this player.")] | None = None
    opponent: (
        Annotated[Id, Meta(description="With `player`: only these two, with more `links`.")] | None
    ) = None
    limit: Annotated[int, Meta(ge=1, le=1_000, description="Of each of the lists.")] = 100


class RoundLink(Struct, gc=False):
    """A round to look at: `/v1/tables/{table}/rounds/{round}`."""

    table: str
    round: int
    recorded_at: datetime
    amount: Annotated[int, Meta(description="Paid to the winner, or left unpaid by a short stack.")]
    signs: list[Sign]


class SuspectPair(Struct, gc=False):
    loser: str
    winner: str
    rounds: Annotated[int, Meta(description="That they played together.")]
    amount: Annotated[
        int, Meta(description="What the loser paid the winner, less what came back. No fee or pot.")
    ]
    score: Annotated[float, Meta(description="About one honest pair in 1,000 reaches 3.")]
    losses: Losses
    signs: list[SignSeen]
    links: Annotated[list[RoundLink], Meta(description="Those with signs, then the largest.")]
    given: Annotated[int, Meta(description="In gifts, by the loser to the winner.")] = 0
    given_back: Annotated[int, Meta(description="In gifts, by the winner to the loser.")] = 0


class Gifts(Struct, gc=False):
    """What one player has sent to another, whether or not they have played together."""

    giver: str
    receiver: str
    times: int
    amount: int
    entries: Annotated[list[int], Meta(description="The largest.")]


class ShortStack(Struct, gc=False):
    """A player whose stack has more than once been too small to pay what they lost."""

    player: str
    rounds: Annotated[int, Meta(description="All that they played.")]
    times: int
    unpaid: int
    links: list[RoundLink]


class CollusionReport(Struct, kw_only=True):
    currency: str
    from_: datetime = field(name="from")
    to: datetime | None
    pairs: Annotated[int, Meta(description="How many ordered pairs were compared.")]
    items: list[SuspectPair]
    short_stacks: list[ShortStack]
    gifts: list[Gifts]


async def collusion(database: Database, query: CollusionQuery) -> CollusionReport:
    if query.opponent and not query.player:
        raise Refusal("invalid_request", "`opponent` needs `player`; give both", field="opponent")
    zone = ZoneInfo((await database.run(journal.head)).zone)
    start, end = RangeQuery(from_=query.from_, to=query.to, day=query.day).moments(zone)
    start = start or start_of(_first_day(end, zone), zone)
    days = Days(database, query.currency)
    entries = await database.run(RangeQuery(from_=start, to=end).entry_range)
    await days.read(*entries)

    players = await days.players()
    room, debtors = await _room_and_debtors(players.values(), query)
    compared, ranked = await _rank(days, players, room, query)
    most = LINKS_OF_ONE_PAIR if query.opponent else LINKS_A_LINE
    items = [await _suspect_pair(database, suspicion, most) for suspicion in ranked]
    return CollusionReport(
        currency=query.currency,
        from_=start,
        to=end,
        pairs=compared,
        items=items,
        short_stacks=[await _short_stack(database, debtor, most) for debtor in debtors],
        gifts=await _gifts(database, query, entries, items, most),
    )


async def _gifts(
    database: Database,
    query: CollusionQuery,
    entries: tuple[int, int],
    items: list[SuspectPair],
    most: int,
) -> list[Gifts]:
    """The largest. Each of `items` is also told its own, however small."""
    suspects = [player for item in items for player in (item.loser, item.winner)]
    rows = await database.run(lambda c: gifts.among(c, query.currency, entries, suspects))
    given = {(row["giver"], row["receiver"]): int(row["amount"]) for row in rows}
    for item in items:
        item.given = given.get((item.loser, item.winner), 0)
        item.given_back = given.get((item.winner, item.loser), 0)
    named = [name for name in (query.player, query.opponent) if name]
    rows = await database.run(
        lambda c: gifts.largest(c, query.currency, entries, most, named, query.limit)
    )
    return [Gifts(giver, to, times, int(amount), some) for giver, to, times, amount, some in rows]


def _first_day(end: datetime | None, zone: ZoneInfo) -> date:
    """With no end, today is the last of the usual days."""
    if end is None:
        return datetime.now(UTC).astimezone(zone).date() - (USUAL_DAYS - 1) * ONE_DAY
    return on_the_calendar(end.date()) - USUAL_DAYS * ONE_DAY


async def _room_and_debtors(
    players: Iterable[Player], query: CollusionQuery
) -> tuple[Player, list[Player]]:
    room, debtors = Player(""), []
    async for step in in_steps(players, PLAYERS_A_STEP):
        for player in step:
            room.add(player)
            if len(player.debts) >= LEAST_DEBTS and query.player in (None, player.name):
                debtors.append(player)
        debtors = nlargest(query.limit, debtors, lambda p: (len(p.debts), _unpaid(p), p.name))
    return room, debtors


async def _rank(
    days: Days, players: dict[str, Player], room: Player, query: CollusionQuery
) -> tuple[int, list[Suspicion]]:
    named = {name for name in (query.player, query.opponent) if name}
    compared = 0
    ranked: list[Suspicion] = []
    async for pairs in days.pairs():
        compared += 2 * len(pairs)
        if named:
            pairs = [pair for pair in pairs if named <= {pair.first, pair.second}]
        async for step in in_steps(pairs, PAIR_ROUNDS_A_STEP, _weight):
            lowest = ranked[-1].score if len(ranked) == query.limit else 0
            found = [each for pair in step for each in suspicions(pair, players, room, lowest)]
            if found:
                ranked = sorted(ranked + found, key=_order)[: query.limit]
    return compared, ranked


def _weight(pair: Pair) -> int:
    return PAIR_WEIGHT + len(pair.entries)


def _order(suspicion: Suspicion) -> tuple[float, str, str]:
    return -suspicion.score, suspicion.loser, suspicion.winner


async def _suspect_pair(database: Database, suspicion: Suspicion, most: int) -> SuspectPair:
    pair, amounts = suspicion.pair, suspicion.amounts
    signs: dict[int, list[Sign]] = {}
    for incident in pair.incidents:
        if incident.player == suspicion.loser and incident.paid_the_other:
            signs.setdefault(incident.entry, []).append(incident.sign)
    paid = {entry: amount for entry, amount in zip(pair.entries, amounts, strict=True) if amount}
    telling = nlargest(most, paid, lambda entry: (entry in signs, paid[entry], entry))
    return SuspectPair(
        suspicion.loser,
        suspicion.winner,
        played(pair.rounds),
        sum(amounts),
        suspicion.score,
        suspicion.losses,
        suspicion.signs,
        await _links(database, {entry: paid[entry] for entry in telling}, signs),
    )


async def _short_stack(database: Database, player: Player, most: int) -> ShortStack:
    largest = nlargest(most, player.debts, lambda debt: (debt.unpaid, debt.entry))
    links = await _links(database, {debt.entry: debt.unpaid for debt in largest}, {})
    return ShortStack(player.name, played(player.rounds), len(player.debts), _unpaid(player), links)


def _unpaid(player: Player) -> int:
    return sum([debt.unpaid for debt in player.debts])


async def _links(
    database: Database, amounts: dict[int, int], signs: dict[int, list[Sign]]
) -> list[RoundLink]:
    """In the order of `amounts`, whose keys are entries."""
    places: dict[int, Record] = {}
    async for entries in in_steps(amounts, SHORT_READ):
        rows = await database.run(partial(store.places, entries=entries))
        places |= {row["entry"]: row for row in rows}
    return [
        RoundLink(row["table_id"], row["round"], row["recorded_at"], amount, signs.get(entry, []))
        for entry, amount in amounts.items()
        if (row := places.get(entry))
    ]
