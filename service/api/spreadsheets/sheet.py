"""What a spreadsheet holds, whichever format it is written in."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from service.currencies import decimals

Kind = Literal["text", "count", "money", "time", "day"]
Row = tuple[Any, ...]
T = TypeVar("T")


class Sheet(NamedTuple):
    title: str
    # One of them is `currency`, which says how to read that row's money.
    columns: Mapping[str, Kind]
    # A few rows at a time. There is always a first batch, though it may be empty.
    batches: AsyncIterator[list[Row]]


def cells(
    sheet: Sheet,
    rows: list[Row],
    writers: Mapping[Kind, Callable[..., str]],
    blank: str,
) -> Iterable[Sequence[str]]:
    """Each row as its writers write it. The writer of money is also given the decimals."""
    if not rows:
        return ()
    columns = dict(zip(sheet.columns, zip(*rows, strict=True), strict=True))
    places = _each_once(decimals, columns["currency"], 0)
    written = []
    for name, kind in sheet.columns.items():
        write, column = writers[kind], columns[name]
        if kind == "money":
            amounts = zip(column, places, strict=True)
            written.append([blank if v is None else write(v, p) for v, p in amounts])
        else:
            written.append(_each_once(write, column, blank))
    return zip(*written, strict=True)


def _each_once(write: Callable[[Any], T], column: Row, blank: T) -> list[T]:
    """An entry's rows repeat its time and its table, and many columns have one value or none."""
    written = {value: blank if value is None else write(value) for value in set(column)}
    if len(written) == 1:
        return [*written.values()] * len(column)
    return list(map(written.__getitem__, column))


def in_units(amount: int, places: int) -> str:
    """Exactly: 50 with two places is 0.50."""
    if not places:
        return str(amount)
    units, rest = divmod(abs(amount), 10**places)
    return f"{'-' if amount < 0 else ''}{units}.{rest:0{places}}"
