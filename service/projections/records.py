"""The log's records, and the JSON that they are stored and hashed as."""

from datetime import datetime
from functools import cache
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.json import Decoder, Encoder

from domain.ledger.entries import Entry, RefusedCommand
from domain.ledger.players import PlayerAccount
from domain.ledger.policy import Policy
from domain.table.events import Event
from domain.table.game import Game
from domain.table.ruling import Ruling
from domain.table.state import Table

E = TypeVar("E")
R = TypeVar("R")
T = TypeVar("T")


class Append(Struct, Generic[E, R], omit_defaults=True, gc=False):
    """A run of one table's events from one request. It ends wherever a round does."""

    table: str
    recorded_at: datetime
    posted_by: str
    events: list[E]
    # By `seq`. Most moves have none.
    rulings: dict[int, R] = {}
    # The id of the key named in `posted_by`.
    key: int | None = None


class Snapshot(Struct, Generic[T], gc=False):
    hash: bytes
    table: T


class _Rulings(Struct, Generic[R], gc=False):
    rulings: dict[int, R] = {}


class Codec:
    """One game's decoders."""

    def __init__(self, game: Game) -> None:
        event: Any = game.event
        ruling: Any = game.ruling
        table: Any = game.table
        self.events: Decoder[list[Event]] = Decoder(list[event])
        self.append: Decoder[Append[Event, Ruling]] = Decoder(Append[event, ruling])
        self.snapshot: Decoder[Snapshot[Table]] = Decoder(Snapshot[table])
        self._rulings: Decoder[_Rulings[Ruling]] = Decoder(_Rulings[ruling])

    def ruling(self, record: bytes, seq: int) -> Ruling:
        """One ruling of an append, without the cost of decoding its events."""
        return self.rulings(record)[seq]

    def rulings(self, record: bytes) -> dict[int, Ruling]:
        return self._rulings.decode(record).rulings


codec = cache(Codec)
encode = Encoder().encode
decode_account = Decoder(PlayerAccount).decode
decode_policy = Decoder(Policy).decode
decode_entry = Decoder(Entry).decode
decode_refusal = Decoder(RefusedCommand).decode
