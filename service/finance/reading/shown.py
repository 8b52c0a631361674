"""How a file was read, as callers get it."""

from typing import Annotated

from msgspec import Meta, Struct

from service.finance.reading.options import DecimalMark, Unit


class Reading(Struct, kw_only=True):
    sheet: str | None
    letters: Annotated[dict[str, str], Meta(description="The column read for each role.")]
    unit: Unit
    decimal_mark: Annotated[DecimalMark | None, Meta(description="Null if no amount has one.")]
    date_order: Annotated[str | None, Meta(description="Null if the dates leave no doubt.")] = None
    zone: Annotated[str | None, Meta(description="Of the times that name none.")] = None
    balances_checked: Annotated[int, Meta(description="Those that the rows lead to.")] = 0
    totals_checked: Annotated[int, Meta(description="Those that the rows add up to.")] = 0
    remembered: Annotated[
        dict[str, str], Meta(description="The options that came from a remembered layout.")
    ] = {}


class PlayerRow(Struct, gc=False):
    row: int
    player: str
    amount: int
    name: str | None


class SampleColumn(Struct):
    letter: str
    heading: str
    # `ignore` for one that the caller left out.
    role: str | None
    cells: list[str]


class Sample(Struct):
    """A file's first rows, for a person to say what each column is."""

    numbers: list[int]
    columns: list[SampleColumn]
