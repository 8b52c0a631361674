"""A sheet as CSV that Excel opens."""

import re
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from datetime import date, tzinfo

from service.api.spreadsheets.sheet import Kind, Sheet, cells, in_units

MEDIA_TYPE = "text/csv"
CUT_SHORT = "INCOMPLETE: this download failed part of the way through. Download it again."

# Where a spreadsheet would start a formula. In Vietnam and elsewhere, `;` starts a cell too.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠]|')""")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


async def write_csv(sheet: Sheet, zone: tzinfo) -> AsyncGenerator[bytes]:
    writers: dict[Kind, Callable[..., str]] = {
        "text": _text,
        "count": str,
        "money": in_units,
        "time": lambda moment: moment.astimezone(zone).isoformat(timespec="microseconds"),
        "day": date.isoformat,
    }
    # Without the byte order mark, Excel reads UTF-8 as the machine's own code page.
    heading = "\ufeff".encode() + _lines([list(sheet.columns)])
    try:
        async for rows in sheet.batches:
            yield heading + _lines(cells(sheet, rows, writers, ""))
            heading = b""
    except Exception:
        # The connection breaks too, but curl keeps what it got, and a proxy may hide the break.
        if not heading:
            yield _lines([[CUT_SHORT]])
        raise


def _text(text: str) -> str:
    """Quoted here, once for all the rows that repeat it. `csv` would look at every cell."""
    if text.isalnum():
        return text
    text = _FORMULA.sub(r"\1'", text)
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


def _lines(rows: Iterable[Sequence[str]]) -> bytes:
    return "\r\n".join([*map(",".join, rows), ""]).encode()
