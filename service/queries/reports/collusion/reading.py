"""From a stretch of the journal to its evidence.

An entry says who paid whom. A table's own log is read only for a round that has more to tell.
"""

from collections.abc import Iterator
from functools import partial
from heapq import heappop, heappush
from typing import NamedTuple

from msgspec import Raw, Struct
from msgspec.json import Decoder

from domain.chan.events import ChanOpen
from domain.chan.game import CHAN
from domain.chan.rules import ChanRules
from domain.collusion import signs
from domain.collusion.evidence import Evidence, Round
from domain.collusion.scoring import imbalance
from domain.games import GAMES
from domain.ledger.entries import Entry
from domain.table.events import Event
from domain.table.ruling import Ruling
from service.projections.records import codec, decode_entry
from service.queries.ranges import SHORT_READ
from service.queries.reports.collusion.steps import in_steps, pause
from service.store import collusion as store
from service.store.citus import let_workers_catch_up
from service.store.collusion import RoundWanted
from service.store.connection import Database

# A replay costs several times all the rest. This is about 5,000 refereed rounds of a day.
MOST_EVENTS_REPLAYED = 250_000
LEAST_EVENTS_COUNTED = 25
LOOKS_A_STEP = 50
REPLAYS_A_STEP = 25
PAIR_ROUNDS_A_STEP = 10_000


class _Settled(NamedTuple):
    round: Round
    wanted: RoundWanted


class _Events(Struct):
    events: list[Raw]


_decode_events = Decoder(_Events).decode
_decode_open = Decoder(ChanOpen).decode


async def read_evidence(database: Database, currency: str, after: int, through: int) -> Evidence:
    evidence = Evidence()
    chan_rounds: dict[int, _Settled] = {}
    for start in range(after, through, SHORT_READ):
        end = min(start + SHORT_READ, through)
        read = partial(store.round_entries, currency=currency, after=start, through=end)
        with_more = []
        for number, record in await database.read(read):
            entry = decode_entry(record)
            if (round_ := Round.of(number, entry)) is None:
                continue
            evidence.add_round(round_)
            if round_.game == CHAN.name:
                chan_rounds[number] = _settled(round_, entry, whole=True)
            else:
                evidence.add_acts(round_, signs.fouls(entry))
            if (whole := signs.needs_moves(entry)) or signs.needs_ruling(entry):
                with_more.append(_settled(round_, entry, whole))
        await pause()
        async for step in in_steps(with_more, LOOKS_A_STEP):
            await _add_from_the_tables(database, step, evidence)
    await _replay(database, chan_rounds, evidence)
    return evidence


def _settled(round_: Round, entry: Entry, whole: bool) -> _Settled:
    return _Settled(round_, RoundWanted(entry.table or "", entry.round or 0, entry.seq or 0, whole))


async def _add_from_the_tables(
    database: Database, step: list[_Settled], evidence: Evidence
) -> None:
    stored = await _appends(database, step)
    for round_, wanted in step:
        first_seq, records = stored[wanted]
        if wanted.whole:
            events, rulings = _moves(round_.game, first_seq, wanted.seq, records)
            evidence.add_acts(round_, signs.fed_chiu_u(events, rulings))
        settlement = codec(GAMES[round_.game]).ruling(records[-1], wanted.seq)
        evidence.add_acts(round_, signs.faults(settlement))
        evidence.add_debts(round_, settlement)


async def _replay(database: Database, rounds: dict[int, _Settled], evidence: Evidence) -> None:
    """Look for wins let go: first in the rounds of the pairs whose payments are most one-sided."""
    queue: list[tuple[float, tuple[str, str]]] = []
    pairs = (pair for pair in evidence.pairs.values() if CHAN.name in pair.rounds)
    async for some in in_steps(pairs, PAIR_ROUNDS_A_STEP, lambda pair: 10 + len(pair.entries)):
        for pair in some:
            heappush(queue, (-imbalance(pair), (pair.first, pair.second)))

    def in_turn() -> Iterator[_Settled]:
        while queue and rounds:
            for number in evidence.pairs[heappop(queue)[1]].entries:
                if number in rounds:
                    yield rounds.pop(number)

    rules: dict[str, ChanRules] = {}
    events_left = MOST_EVENTS_REPLAYED
    async for step in in_steps(in_turn(), REPLAYS_A_STEP):
        if new := {wanted.table_id for _, wanted in step} - rules.keys():
            opened = await database.read(partial(store.openings, table_ids=new))
            for table_id, record in opened.items():
                rules[table_id] = _decode_open(_decode_events(record).events[0]).rules
        stored = await _appends(database, step)
        for round_, wanted in step:
            first_seq, records = stored[wanted]
            events, rulings = _moves(round_.game, first_seq, wanted.seq, records)
            if (acts := signs.wins_let_go(events, rulings, rules[wanted.table_id])) is not None:
                evidence.add_replay(round_, acts)
            # A reported round has few events, but takes as long to fetch.
            events_left -= max(len(events), LEAST_EVENTS_COUNTED)
        if events_left <= 0:
            return


async def _appends(
    database: Database, step: list[_Settled]
) -> dict[RoundWanted, tuple[int, list[bytes]]]:
    stored = await database.read(partial(store.appends, wanted=[wanted for _, wanted in step]))
    # On Citus, an entry can be seen a moment before its events.
    if len(stored) < len(step):
        await database.read(let_workers_catch_up)
        stored = await database.read(partial(store.appends, wanted=[wanted for _, wanted in step]))
    return stored


def _moves(
    game: str, first_seq: int, last_seq: int, records: list[bytes]
) -> tuple[list[Event], dict[int, Ruling]]:
    events: list[Event] = []
    rulings: dict[int, Ruling] = {}
    for append in map(codec(GAMES[game]).append.decode, records):
        events += append.events
        rulings |= append.rulings
    start = events[0].seq
    return events[first_seq - start : last_seq - start + 1], rulings
