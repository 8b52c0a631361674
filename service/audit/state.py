"""The file in which `verify --state` keeps where its last good check ended.

It names no player and holds no amount. The balances are read from the database again, and the file
has their hash.
"""

import tempfile
from datetime import datetime
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from domain.ledger.books import Books
from domain.ledger.entries import NO_CURRENCY
from domain.ledger.players import PlayerAccount
from domain.ledger.policy import Policy
from domain.ledger.wallet import Wallet
from service.audit.files import replacing
from service.audit.links import AuditError, Checkpoint
from service.audit.rereading import Pass
from service.projections.records import decode_account, decode_policy
from service.store.connection import Connection
from service.store.log import added, journal
from service.store.log.scan import Position
from service.store.reads import currencies, funds

START_AGAIN = "if the ledger was restored, or is another one, delete the state file to start again"

_encode_sorted = msgspec.msgpack.Encoder(order="deterministic").encode


class State(Struct, tag_field="kind", tag="chan-ledger-state-1", forbid_unknown_fields=True):
    checkpoint: Checkpoint
    # The journal's end, which may be a refusal after the checkpoint.
    refusals: int
    hash: str
    recorded_at: datetime
    edition: int
    has_settled: bool
    books: str
    # The next `seq` and the last hash of each table that was open, or opened since the horizon.
    tables: dict[str, tuple[int, str]]
    horizon: datetime
    opened_before_horizon: int
    events: int
    rereading: Pass

    @property
    def position(self) -> Position:
        return Position(self.checkpoint.entry, self.refusals)


def read_state(path: Path) -> State | None:
    """None the first time. It fails now, and not after hours, if the file cannot be replaced."""
    try:
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
        if not path.exists() or not path.stat().st_size:
            return None
        return msgspec.json.decode(path.read_bytes(), type=State)
    except OSError as error:
        raise AuditError(f"cannot keep the state in {path}: {error.strerror}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise AuditError(
            f"{path} is not a state file of this release ({error}), so it was left as it is; "
            "name another file, or delete it to check everything again"
        ) from None


def save_state(path: Path, state: State) -> None:
    try:
        with replacing(path) as file:
            file.write(msgspec.json.encode(state) + b"\n")
    except OSError as error:
        raise AuditError(f"cannot keep the state in {path}: {error.strerror}") from None


async def stored_books(connection: Connection, state: State) -> Books:
    """As the projections say that they were at the checkpoint."""
    entry, books = state.checkpoint.entry, Books.empty()
    stored = await added.policy(connection, entry)
    books.policy, books.has_settled = (
        decode_policy(stored) if stored else Policy(),
        state.has_settled,
    )
    for player, currency, balance, in_play, held, debt in await added.wallets(connection, entry):
        books.wallets[player, currency] = Wallet(balance, in_play, held, debt, is_new=False)
        books.accounts[player] = PlayerAccount()
    for player, account in await added.accounts(connection, entry):
        books.accounts[player] = decode_account(account)
    in_use = {NO_CURRENCY, *await currencies.fixed(connection)}
    books.totals.update(await journal.totals_of(connection, in_use, entry))
    for fund, currency, balance in await funds.balances(
        connection, await funds.ever_used(connection), entry
    ):
        books.funds[fund][currency] = balance
    return books


def hash_of(books: Books) -> str:
    """Of all that a replay carries from one entry to the next, less what it merely looked at."""
    contents = (
        books.policy,
        {currency: totals for currency, totals in books.totals.items() if any(totals.values())},
        sorted((*key, wallet) for key, wallet in books.wallets.items() if not wallet.is_new),
        {player: account for player, account in books.accounts.items() if account},
        sorted((fund, *held) for fund, of in books.funds.items() for held in of.items() if held[1]),
    )
    return sha256(_encode_sorted(contents)).hexdigest()
