"""The room's policy, as it holds now."""

from msgspec.structs import replace

from domain.games import GAMES
from domain.ledger.policy import Policy
from service.currencies import ISO_DECIMALS
from service.store.connection import Connection, Database
from service.store.log import journal
from service.store.log.store import reading
from service.writing.prefetch import open_journal


async def policy(database: Database) -> Policy:
    """With every coin that is in use, and each game's own fees where it sets none."""

    async def read(connection: Connection) -> Policy:
        books = (await open_journal(reading(connection), await journal.head(connection))).books
        in_use = {code: n for code, n in books.decimals.items() if code not in ISO_DECIMALS}
        fees = {name: game.default_fees for name, game in GAMES.items()}
        return replace(
            books.policy, coins=books.policy.coins | in_use, fees=fees | books.policy.fees
        )

    return await database.run(read)
