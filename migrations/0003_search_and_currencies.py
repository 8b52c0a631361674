"""Index the ids of the players that there are, and fix the decimals of the currencies in use"""

from service.currencies import published_decimals
from service.projections.inline.words import word_rows
from service.store.connection import Connection
from service.store.log.writes import write_money
from service.store.reads import currencies, players
from service.store.rows import MoneyRows

__depends__ = ["0002_accounts"]

PAGE = 20_000


async def apply(connection: Connection) -> None:
    after = ""
    while ids := await players.ids(connection, after, PAGE):
        words = [row for player in ids for row in word_rows(player, entry=0)]
        await write_money(connection, MoneyRows(player_words=words))
        after = ids[-1]
    await currencies.fix_those_in_use(connection, published_decimals)


async def rollback(connection: Connection) -> None:
    """The tables go with the migration that made them."""
