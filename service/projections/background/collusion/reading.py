"""From a range of the journal to its evidence.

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
from domain.chan.rulings import ChanRuling
from domain.collusion import signs
from domain.collusion.evidence import Evidence, Round
from domain.collusion.scoring import imbalance
from domain.collusion.signs import Move
from domain.games import GAMES
from domain.ledger.entries import Entry
from service.projections.background.collusion.steps import in_steps, pause
from service.projections.background.projection import Run
from service.projections.records import Append, codec, decode_entry
from service.store.citus import let_workers_catch_up
from service.store.reads import collusion as store
from service.store.reads.collusion import RoundWanted, StoredRound

# Of one day. A replay costs several times all the rest of a round.
MOST_REPLAYS = 3_000
# What it costs to find that a round has no cards to replay.
FETCH_AS_REPLAYS = 0.25
ENTRIES_A_STEP = 250
REPLAYS_A_STEP = 25
LOOKS_A_STEP = 100
PAIR_ROUNDS_A_STEP = 20_000


class _Settled(NamedTuple):
    round: Round
    wanted: RoundWanted

    @classmethod
    def of(cls, round_: Round, entry: Entry, whole: bool) -> "_Settled":
        return cls(round_, RoundWanted(entry.table or "", entry.round or 0, entry.seq or 0, whole))


class _Events(Struct):
    events: list[Raw]


_decode_events = Decoder(_Events).decode
_decode_open = Decoder(ChanOpen).decode
_decode_moves = Decoder(Append[Move, ChanRuling]).decode


async def read_evidence(run: Run, currency: str, after: int, through: int, as_of: int) -> Evidence:
    evidence = Evidence()
    with_more: list[_Settled] = []
    read = partial(store.round_entries, currency=currency, as_of=as_of)
    for start in range(after, through, ENTRIES_A_STEP):
        end = min(start + ENTRIES_A_STEP, through)
        for number, record in await run(partial(read, after=start, through=end)):
            entry = decode_entry(record)
            if (round_ := Round.of(number, entry)) is None:
                continue
            evidence.add_round(round_)
            if signs.is_plain(entry):
                continue
            evidence.add_acts(round_, signs.fouls(entry))
            if signs.needs_ruling(entry):
                with_more.append(_Settled.of(round_, entry, signs.needs_moves(entry)))
        if len(with_more) >= LOOKS_A_STEP:
            await _add_from_the_tables(run, with_more, evidence)
            with_more = []
        await pause()
    await _add_from_the_tables(run, with_more, evidence)
    await _replay(run, evidence)
    return evidence


async def _add_from_the_tables(run: Run, rounds: list[_Settled], evidence: Evidence) -> None:
    async for step in in_steps(rounds, LOOKS_A_STEP):
        stored = await _appends(run, step)
        for round_, wanted in step:
            if wanted.whole:
                evidence.add_acts(round_, signs.fed_chiu_u(*_moves(stored[wanted], wanted.seq)))
            settlement = codec(GAMES[round_.game]).ruling(stored[wanted].records[-1], wanted.seq)
            evidence.add_acts(round_, signs.faults(settlement))
            evidence.add_debts(round_, settlement)


async def _replay(run: Run, evidence: Evidence) -> None:
    """Look for wins let go."""
    rules: dict[str, ChanRules] = {}
    replays = 0.0
    async for numbers in in_steps(await _most_one_sided_first(evidence), REPLAYS_A_STEP):
        replays += len(numbers) * FETCH_AS_REPLAYS
        records = await run(partial(store.entries, numbers=numbers))
        step = [
            _Settled.of(round_, entry, whole=True)
            for entry in map(decode_entry, records)
            if entry.game == CHAN.name and (round_ := Round.of(entry.entry, entry))
        ]
        stored = await _appends(run, step)
        if new := {wanted.table_id for _, wanted in step} - rules.keys():
            opened = await run(partial(store.openings, table_ids=new))
            for table_id, record in opened.items():
                rules[table_id] = _decode_open(_decode_events(record).events[0]).rules
        for round_, wanted in step:
            acts = signs.wins_let_go(*_moves(stored[wanted], wanted.seq), rules[wanted.table_id])
            if acts is not None:
                evidence.add_replay(round_, acts)
                replays += 1 - FETCH_AS_REPLAYS
        if replays >= MOST_REPLAYS:
            return


async def _most_one_sided_first(evidence: Evidence) -> Iterator[int]:
    """The entries of the pairs that played Chắn, each once."""
    queue: list[tuple[float, str, str]] = []
    pairs = evidence.pairs.values()
    async for step in in_steps(pairs, PAIR_ROUNDS_A_STEP, lambda pair: 10 + len(pair.entries)):
        for pair in step:
            if CHAN.name in pair.rounds:
                heappush(queue, (-imbalance(pair), pair.first, pair.second))

    def in_turn() -> Iterator[int]:
        given: set[int] = set()
        while queue:
            entries = evidence.pairs[heappop(queue)[1:]].entries
            yield from (number for number in entries if number not in given)
            given.update(entries)

    return in_turn()


async def _appends(run: Run, step: list[_Settled]) -> dict[RoundWanted, StoredRound]:
    read = partial(store.appends, wanted=[wanted for _, wanted in step])
    stored = await run(read) if step else {}
    # On Citus, an entry can be seen a moment before its events.
    if len(stored) < len(step):
        await run(let_workers_catch_up)
        stored = await run(read)
    return stored


def _moves(stored: StoredRound, last_seq: int) -> tuple[list[Move], dict[int, ChanRuling]]:
    moves: list[Move] = []
    rulings: dict[int, ChanRuling] = {}
    for append in map(_decode_moves, stored.records):
        moves += append.events
        rulings |= append.rulings
    start = moves[0].seq
    return moves[stored.first_seq - start : last_seq - start + 1], rulings
