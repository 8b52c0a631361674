"""The Python client of chan-ledger.

async with Ledger(url, key) as ledger:
    reply = await ledger.table("t1").post({"type": "open", "game": "chan", "stake": 1000})
"""

from chan_ledger_client.blocking import BlockingLedger, BlockingTable
from chan_ledger_client.errors import LedgerError, Refused, Unavailable, UnexpectedReply
from chan_ledger_client.ledger import Ledger, Table
from chan_ledger_client.transport import Response

__all__ = [
    "BlockingLedger",
    "BlockingTable",
    "Ledger",
    "LedgerError",
    "Refused",
    "Response",
    "Table",
    "Unavailable",
    "UnexpectedReply",
]
