"""A file of opening balances, as callers get it."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from service.finance.reading.shown import PlayerRow, Reading, Sample
from service.finance.remarks import Remark

ID_PREFIX = "balances-"
ROWS_IN_A_CHUNK = 200

FileStatus = Literal["awaiting_approval", "rejected", "posting", "posted"]


class OpeningFileView(Struct):
    id: Annotated[str, Meta(description="The transfer to approve, if the file awaits approval.")]
    status: FileStatus
    entry: int | None
    currency: str
    count: int
    total: int
    opened: Annotated[int, Meta(description="The rows that are in the ledger by now.")]
    name: str | None
    sha256: str
    uploaded_by: str
    uploaded_at: datetime
    refused: Annotated[
        list[Remark], Meta(description="Rows that the ledger refused after the check.")
    ] = []


class CheckedFile(Struct):
    id: str
    currency: str
    decimals: int
    count: int
    total: int
    amount: Annotated[int, Meta(description="The sum of the balances, ignoring their signs.")]
    already: Annotated[int, Meta(description="The rows that were in the ledger before.")]
    debts: Annotated[int, Meta(description="The rows below zero.")]
    columns: Annotated[dict[str, str], Meta(description="The heading read for each role.")]
    reading: Reading
    sample: Sample
    first_rows: list[PlayerRow]
    passed_over: Annotated[list[Remark], Meta(description="The first 1,000.")]
    needs_approval: bool = False
    file: Annotated[
        OpeningFileView | None, Meta(description="Null on a dry run, or if nothing is new.")
    ] = None
