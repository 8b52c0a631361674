"""What a statement's rows are read into."""

from datetime import date

from msgspec import Struct

from service.finance.reading.labels import Label
from service.finance.remarks import Remark

# Between the cells of `Line.text`. No cell has it, so no reference is found across two.
CELL_END = "\0"


class Line(Struct, gc=False):
    """A row of a payment. `amount` is below zero for money out, and is net of `refund`."""

    row: int
    day: date | None = None
    reference: str = ""
    memo: str = ""
    amount: int = 0
    refund: int = 0
    # What the provider kept, by a column of fees or of net amounts.
    fee: int = 0
    balance: int | None = None
    # Every cell that may hold a reference.
    text: str = ""
    # Nothing in the file has shown which way the money went.
    is_assumed: bool = False
    # What its first column of types says, and whether any calls it a fee.
    kind: str = ""
    is_fee: bool = False


class Aside(Struct, gc=False):
    """A row that is not compared. It has a `line` if it has an amount in the run's currency."""

    why: Remark
    line: Line | None = None
    # Otherwise perhaps this: a currency, and an amount in its smallest unit.
    foreign: tuple[str, int] | None = None


class Stated(Struct, gc=False):
    """A balance or a total that the file gives."""

    label: Label
    row: int
    cell: str
    # Beside a total there may be a count of its rows. Nothing says which is which.
    figures: list[int]
    # It stands in a column of signed amounts, so its own sign counts too.
    is_signed: bool = False


class Unknown(Struct, gc=False):
    """A figure outside the rows, whose label does not say which balance it is, if it is one."""

    row: int
    cell: str
    amount: int
    # As in `Balance as of 31/12`.
    is_dated_balance: bool
