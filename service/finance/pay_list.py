"""Paying a list of bonuses, or of prizes from a fund, as one batch."""

import hashlib
from itertools import count
from pathlib import Path

import msgspec
from msgspec import Struct

from domain.ledger.transfers import Bonus, Party, Send, Transfer, TransferBatch
from domain.refusal import Malformed, Refusal
from domain.text import read_note
from service.access.roles import Caller
from service.currencies import decimals
from service.finance.jobs import PayList, PayListJob, PayListQuery, run_job
from service.finance.reading.shown import PlayerRow
from service.queries import transfers
from service.queries.transfer_views import TransferView
from service.store.connection import Database
from service.wiring import Ledger


class Paid(Struct):
    listed: PayList
    batch: str
    needs_approval: bool = False
    # The same list, if it is in the ledger already.
    earlier: TransferView | None = None


async def pay(
    ledger: Ledger, caller: Caller, path: Path, query: PayListQuery, *, dry_run: bool
) -> Paid:
    try:
        reason = read_note(query.reason.strip())
    except Malformed as error:
        raise Refusal("invalid_request", str(error), field="reason") from None
    job = PayListJob(
        database_url=ledger.database.url,
        path=str(path),
        decimals=decimals(query.currency),
        key_id=caller.key_id,
        key_name=caller.name,
        query=query,
    )
    listed: PayList = await run_job(job, PayList)
    amounts = sorted((row.player, row.amount) for row in listed.rows)
    batch_id, earlier = await _id_of(ledger.database, (query.fund, query.currency, reason, amounts))
    if earlier:
        return Paid(listed, batch_id, earlier=earlier)

    def part(row: PlayerRow) -> Transfer:
        part_id, currency = f"{batch_id}-{row.row}", query.currency
        if query.fund is None:
            return Bonus(part_id, row.player, row.amount, reason, currency)
        source, to = Party(fund=query.fund), Party(row.player)
        return Send(
            part_id, from_=source, to=to, amount=row.amount, currency=currency, reason=reason
        )

    batch = TransferBatch(batch_id, list(map(part, listed.rows)))
    reply = await ledger.writer.post_command(caller, batch, dry_run=dry_run)
    return Paid(listed, batch_id, reply.status == "awaiting_approval")


async def _id_of(database: Database, content: object) -> tuple[str, TransferView | None]:
    """The same payments for the same reason have one id, so that a second upload pays nothing.

    The next id is taken once that batch is refused, rejected or reversed.
    """
    first = f"list-{hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:24]}"
    ids = (first if number == 1 else f"{first}.{number}" for number in count(1))
    while True:
        earlier = await transfers.find(database, batch_id := next(ids))
        if earlier is None or earlier.status in ("posted", "awaiting_approval"):
            return batch_id, earlier
