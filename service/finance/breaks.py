"""The result of a reconciliation, as callers get it."""

from datetime import date, datetime
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from service.finance.reading.shown import Reading, Sample
from service.finance.remarks import Remark

Kind = Literal["amount_differs", "only_in_file", "only_in_ledger", "duplicates", "passed_over"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Status = Literal["open", "matched", "explained"]


class Item(Struct, gc=False):
    """A break, or a row that was passed over. Money out is below zero."""

    kind: Kind
    number: int = 0
    reference: Annotated[str, Meta(description="Or else the id, or the memo.")] | None = None
    row: int | None = None
    day: date | None = None
    memo: str | None = None
    file_amount: int | None = None
    ledger_amount: int | None = None
    entry: int | None = None
    transfer: str | None = None
    player: str | None = None
    why: str | None = None
    cause: Annotated[str, Meta(description="`why`, as a code.")] | None = None
    values: dict[str, str] | None = None
    suggestion: Annotated[int, Meta(description="An item with the same amount.")] | None = None
    status: Annotated[Status, Meta(description="What finance has done with a break.")] | None = None
    pair: Annotated[int, Meta(description="The item that it was matched with.")] | None = None
    pairs: Annotated[list[int], Meta(description="All the others of its match.")] | None = None
    note: str | None = None
    noted_by: str | None = None

    @property
    def side(self) -> str | None:
        """For a break that has one side only."""
        if self.kind in ("amount_differs", "passed_over"):
            return None
        return "ledger" if self.row is None else "file"

    @property
    def amount(self) -> int:
        """Of a break that has one side."""
        return self.file_amount or self.ledger_amount or 0

    @property
    def difference(self) -> int:
        """Its part of the file less the ledger."""
        return (self.file_amount or 0) - (self.ledger_amount or 0)

    def explain(self, why: Remark) -> None:
        self.why, self.cause, self.values = why.detail, why.cause, why.values or None


class SetAside(Struct):
    """The rows with money that were passed over for one cause."""

    cause: str
    currency: str
    decimals: int
    count: int
    amount: int


class Result(Struct, rename={"from_": "from"}):
    """The totals cover the matches and the breaks, and not the rows that were passed over."""

    name: Annotated[str, Meta(description="The file's name.")] | None
    currency: str
    decimals: Annotated[int, Meta(description="How many the currency has.")]
    from_: date
    to: Annotated[date, Meta(description="Exclusive.")]
    columns: Annotated[dict[str, str], Meta(description="The heading read for each role.")]
    matched: int
    file_total: int
    ledger_total: int
    counts: Annotated[dict[str, int], Meta(description="How many items there are of each kind.")]
    reading: Annotated[Reading | None, Meta(description="Null in a run of release 2.0.0.")] = None
    layout: Annotated[str | None, Meta(description="The id that its layout is kept under.")] = None
    set_aside: list[SetAside] = []
    fees: Annotated[int, Meta(description="What the file's column of fees adds up to.")] = 0
    hints: list[Remark] = []


class Reconciliation(Result, kw_only=True):
    """One run of a provider's statement against the ledger."""

    id: int
    provider: str
    sha256: str
    run_by: str
    run_at: datetime
    open: Annotated[int, Meta(description="The breaks that nobody has matched or explained.")]
    explained: Annotated[int, Meta(description="The file less the ledger, in the other breaks.")]


class Preview(Struct):
    """A run that has not been stored."""

    result: Result
    sample: Sample
    first_rows: list[Item]
