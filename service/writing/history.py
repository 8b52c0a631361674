"""Fetching what tables' new events need of their own past."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.table.facts import Facts
from domain.table.game import Game
from domain.table.history import HistoryNeeds
from service.projections.records import codec
from service.store.log import streams
from service.store.log.store import Read


class Wanted(NamedTuple):
    table_id: str
    game: Game
    needs: HistoryNeeds
    facts: Facts


async def fetch_history(read: Read, wanted: Sequence[Wanted]) -> None:
    """Put it in each one's facts."""
    by_table = {each.table_id: each for each in wanted}
    if visits := [(w.table_id, player) for w in wanted for player in w.needs.visits]:
        made = await read(streams.visits, visits)
        for table_id, player in visits:
            by_table[table_id].facts.visits[player] = (table_id, player) in made
    if rounds := [(w.table_id, number) for w in wanted for number in w.needs.rounds]:
        for table_id, number, seq, record in await read(streams.latest_versions, rounds):
            _, game, _, facts = by_table[table_id]
            facts.rounds[number], facts.rulings[seq] = seq, codec(game).ruling(record, seq)
    if rulings := [(w.table_id, *asked) for w in wanted for asked in w.needs.rulings.items()]:
        for table_id, record in await read(streams.appends_up_to, rulings):
            _, game, _, facts = by_table[table_id]
            facts.rulings |= codec(game).rulings(record)
