"""Reading a list of bonuses or prizes. This runs in the worker."""

from domain.ledger.transfers import MAX_TRANSFERS
from service.finance import memory
from service.finance.jobs import PayList, PayListJob
from service.finance.reading.player_amounts import PlayerAmounts
from service.finance.reading.player_columns import players_and
from service.finance.remarks import bad_file, remark
from service.store.connection import Connection
from service.store.reads import players

AMOUNTS = players_and(
    "amount",
    "bonus, prize, rakeback, cashback, reward, payout, tiền thưởng, giải thưởng, thưởng, hoàn phí, "
    "hoàn trả, hadiah, ganjaran, rebat, amount, số tiền, amaun, jumlah, nominal",
)


async def read_pay_list(connection: Connection, job: PayListJob, data: bytes) -> PayList:
    query = job.query
    with memory.capped_for(data):
        file = PlayerAmounts(
            data,
            AMOUNTS,
            query.currency,
            job.decimals,
            query,
            query.total,
            allow_lookalikes=query.allow_lookalikes,
        )
    table, rows = file.table, [row for row in file.rows if row.amount]
    if len(rows) > MAX_TRANSFERS:
        raise bad_file("list_too_long")
    # A bonus would open an account for a mistyped id, and the real player would get nothing.
    found = await players.accounts(connection, [row.player for row in rows])
    unknown = {player for player, exists, _ in found if not exists}
    for row in file.rows:
        if row.amount < 0:
            table.problems.add(table.heading.at(remark("negative_payment"), row.row, "amount"))
        elif row.amount == 0:
            file.passed_over.add(remark("no_amount").at(row.row))
        elif row.player in unknown:
            why = remark("no_account", player=row.player)
            table.problems.add(table.heading.at(why, row.row, "player"))
    table.check()
    if not rows:
        raise bad_file("empty_file")
    columns, passed_over = table.heading.by_role(), file.passed_over.listed
    return PayList(rows, file.sum, columns, file.reading, table.sample(), passed_over)
