"""Making API keys, recognising them, and the sessions that stand in for them."""

import secrets
from datetime import timedelta
from hashlib import sha256
from time import monotonic

from domain.refusal import Refusal
from domain.text import KEY_NAME
from service import metrics
from service.access.roles import Caller, Role
from service.batcher import Batcher
from service.store import keys
from service.store.connection import Connection, Database, Unavailable

# How long a key is believed without asking again, and so how long a revoked one can go on.
TRUST_S = 2
# A working day. A scorekeeper's key can reach no money, and is a chore to type on a phone.
SESSION_LASTS = timedelta(hours=12)
SCOREKEEPER_SESSION_LASTS = timedelta(days=30)
# Keys are few, but sessions come and go.
MAX_KNOWN = 10_000

# By hash: whose it is, and until when it is believed.
Trust = dict[bytes, tuple[Caller, float]]


def key_hash(key: bytes) -> bytes:
    """A key is 256 random bits, so there is nothing for a slow hash to protect."""
    return sha256(key).digest()


async def create_key(
    connection: Connection,
    name: str,
    role: Role,
    any_wallet: bool | None = None,
    lasts: timedelta | None = None,
) -> str:
    """A game key takes `any_wallet` from a live one of its name, so that rotation keeps working."""
    if not KEY_NAME.fullmatch(name):
        raise Refusal("invalid_request", "a key's name is 1 to 60 letters, digits, - and _")
    if any_wallet and role != "game":
        raise Refusal("invalid_request", "--any-wallet is for game keys; leave it out")
    if any_wallet is None:
        any_wallet = role == "game" and await keys.takes_any_wallet(connection, name)
    key = f"clk_{secrets.token_urlsafe(32)}"
    await keys.add(connection, name, role, key_hash(key.encode()), any_wallet, lasts)
    return key


def unauthorized() -> Refusal:
    return Refusal(
        "unauthorized",
        "the key is missing, unknown, expired or revoked; send 'Authorization: Bearer KEY', "
        "with a key from `chan-ledger keys create`",
    )


class Keyring:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._connection = database.connection()
        self._batcher = Batcher("keys", self._look_up)
        # Only keys in force are kept, so strangers cannot fill it and a new key works at once.
        self._known: Trust = {}

    async def caller(self, hashed: bytes, *, even_if_down: bool = False) -> Caller:
        """`even_if_down` keeps a known key good while the database cannot be asked."""
        known = self._known.get(hashed)
        if known is not None and monotonic() < known[1]:
            return known[0]
        try:
            return await self._batcher.submit(hashed)
        except Unavailable:
            if known is not None and even_if_down:
                return known[0]
            raise

    def trust_of(self, hashed: bytes) -> Trust:
        """For another process of this machine to `adopt`, so that both give one answer."""
        return {hashed: self._known[hashed]} if hashed in self._known else {}

    def adopt(self, trust: Trust) -> None:
        if len(self._known) > MAX_KNOWN:
            self._known.clear()
        self._known |= trust

    async def sign_in(self, key: str) -> tuple[Caller, str, timedelta]:
        """Whose key it is, a new session's token, and how long that lasts."""
        hashed, session = key_hash(key.encode()), secrets.token_urlsafe(32)
        caller = await self.caller(hashed)
        lasts = SCOREKEEPER_SESSION_LASTS if caller.role == "scorekeeper" else SESSION_LASTS
        session_hash = key_hash(session.encode())
        # Only a key itself will do: a session that could start another would never end.
        if not await self._database.run(lambda c: keys.add_session(c, session_hash, hashed, lasts)):
            raise unauthorized()
        return caller, session, lasts

    async def sign_out(self, session: str) -> None:
        hashed = key_hash(session.encode())
        await self._database.run(lambda c: keys.end_session(c, hashed))
        self._known.pop(hashed, None)

    async def _look_up(self, hashes: list[bytes]) -> list[Caller | Exception]:
        until = monotonic() + TRUST_S
        rows = await self._connection.run(lambda c: keys.in_force(c, hashes), deadline_s=3)
        if len(self._known) > MAX_KNOWN:
            self._known.clear()
        for hashed in hashes:
            self._known.pop(hashed, None)
        for hashed, expires_at, *fields in rows:
            caller = Caller(*fields)
            self._known[hashed] = (caller, until)
            if expires_at is not None:
                metrics.KEY_EXPIRES.labels(caller.name, caller.key_id).set(expires_at.timestamp())
                metrics.KEY_USED.labels(caller.name, caller.key_id).set_to_current_time()
        return [self._known[h][0] if h in self._known else unauthorized() for h in hashes]
