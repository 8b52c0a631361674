"""A sheet as CSV that Excel opens."""

import csv
import re
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from datetime import date, tzinfo
from io import StringIO

from service.api.spreadsheets.sheet import Kind, Sheet, cells, in_units

MEDIA_TYPE = "text/csv"
CUT_SHORT = "INCOMPLETE: this download failed part of the way through. Download it again."

# Where a spreadsheet would start a formula. In Vietnam and elsewhere, `;` starts a cell too.
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠]|')""")


async def write_csv(sheet: Sheet, zone: tzinfo) -> AsyncGenerator[bytes]:
    writers: dict[Kind, Callable[..., str]] = {
        "text": lambda text: _FORMULA.sub(r"\1'", text),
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


def _lines(rows: Iterable[Sequence[str]]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
