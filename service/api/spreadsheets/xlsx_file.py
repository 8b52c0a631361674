"""A sheet as an xlsx workbook, zipped and sent as its rows are read.

XlsxWriter and openpyxl give nothing until a workbook is whole, which for a million rows is a minute
of silence and a gigabyte of temporary files.
"""

import re
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from datetime import date, datetime, timedelta, tzinfo
from io import BytesIO, UnsupportedOperation
from itertools import count
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from service.api.spreadsheets import xlsx_parts
from service.api.spreadsheets.sheet import Kind, Sheet, cells, in_units
from service.api.spreadsheets.xlsx_parts import DAY, HEADING, MONEY, TEXT, TIME

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# Excel's limit, with the heading.
MAX_SHEET_ROWS = 1_048_576
# A larger part of a zip needs ZIP64 headers, which must be chosen before its size is known.
MAX_SHEET_BYTES = 2_000_000_000
# A spreadsheet would round any more.
EXACT_DIGITS = 15

_DAY_ZERO = date(1899, 12, 30)
_ONE_DAY = timedelta(days=1)
# What XML cannot hold is written _xHHHH_, and so the `_` of any text that looks like that is too.
_UNWRITABLE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\ufffe\uffff]")


class _Outbox(BytesIO):
    """Since it cannot seek, `zipfile` never goes back to what may have been sent."""

    def tell(self) -> int:
        raise UnsupportedOperation

    def take(self) -> bytes:
        taken = self.getvalue()
        self.seek(0)
        self.truncate()
        return taken


async def write_xlsx(sheet: Sheet, zone: tzinfo) -> AsyncGenerator[bytes]:
    """What does not fit goes on to further sheets. Cut short, it is no zip file, and won't open."""
    outbox, batches = _Outbox(), _written(sheet, zone)
    heading = [_text(name, HEADING) for name in sheet.columns]
    rows: list[str] | None = await anext(batches)
    with ZipFile(outbox, "w", ZIP_DEFLATED, compresslevel=1) as workbook:
        for sheets in count(1):
            with workbook.open(xlsx_parts.sheet_path(sheets), "w") as part:
                size = part.write(xlsx_parts.sheet_start(sheet.columns.values()).encode())
                size += part.write(_numbered(["".join(heading)], 1))
                used = 1
                while rows is not None and size < MAX_SHEET_BYTES:
                    room = MAX_SHEET_ROWS - used
                    size += part.write(_numbered(rows[:room], used + 1))
                    yield outbox.take()
                    if len(rows) > room:
                        rows = rows[room:]
                        break
                    used += len(rows)
                    rows = await anext(batches, None)
                part.write(xlsx_parts.SHEET_END.encode())
            if rows is None:
                for path, content in xlsx_parts.package(sheet.title, sheets).items():
                    workbook.writestr(path, content)
                break
    yield outbox.take()


async def _written(sheet: Sheet, zone: tzinfo) -> AsyncIterator[list[str]]:
    writers: dict[Kind, Callable[..., str]] = {
        "text": _text,
        "count": "<c><v>{}</v></c>".format,
        "money": _money,
        "time": lambda moment: _time(moment.astimezone(zone)),
        "day": lambda day: f'<c s="{DAY}"><v>{(day - _DAY_ZERO).days}</v></c>',
    }
    async for rows in sheet.batches:
        yield list(map("".join, cells(sheet, rows, writers, "<c/>")))


def _numbered(rows: list[str], first: int) -> bytes:
    return "".join([f'<row r="{n}">{row}</row>' for n, row in enumerate(rows, first)]).encode()


def _text(text: str, style: int = TEXT) -> str:
    written = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text))
    spaces = ' xml:space="preserve"' if " " in text else ""
    return f'<c s="{style}" t="inlineStr"><is><t{spaces}>{written}</t></is></c>'


def _money(amount: int, places: int) -> str:
    if abs(amount) >= 10**EXACT_DIGITS:
        return _text(in_units(amount, places))
    return f'<c s="{MONEY + places}"><v>{in_units(amount, places)}</v></c>'


def _time(local: datetime) -> str:
    midnight = local.replace(hour=0, minute=0, second=0, microsecond=0)
    days = (local.date() - _DAY_ZERO).days + (local - midnight) / _ONE_DAY
    return f'<c s="{TIME}"><v>{days}</v></c>'
