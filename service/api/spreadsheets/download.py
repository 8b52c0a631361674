"""Sending a sheet as a file."""

from collections.abc import AsyncIterator
from datetime import date, datetime, timedelta

from service.api.calls import Call
from service.api.spreadsheets import csv_file, xlsx_file
from service.api.spreadsheets.file_names import attachment
from service.api.spreadsheets.sheet import Row, Sheet
from service.queries.names import names_of
from service.queries.ranges import ONE_DAY, on_the_calendar
from service.web.quotas import per_role
from service.web.streaming import Streamed

MEDIA_TYPES = (csv_file.MEDIA_TYPE, xlsx_file.MEDIA_TYPE)
MAX_DOWNLOADS = 4

_DOWNLOADS = per_role(MAX_DOWNLOADS, "downloads")
_WRITERS = {
    "csv": (csv_file.write_csv, csv_file.MEDIA_TYPE),
    "xlsx": (xlsx_file.write_xlsx, xlsx_file.MEDIA_TYPE),
}


class Download(Streamed):
    """A handler that may return one is documented as offering CSV and xlsx."""


def download(
    call: Call, sheet: Sheet, extension: str, *about: str | date | None, to: date | None = None
) -> Download:
    """The file is named after the sheet, whichever of `about` are given, and its last day.

    `to` is the end of its range, and is not in it.
    """
    write, media_type = _WRITERS[extension]
    if "player" in sheet.columns and "name" not in sheet.columns:
        sheet = Sheet(sheet.title, {**sheet.columns, "name": "text"}, _with_names(call, sheet))
    zone = call.ledger.zone
    if isinstance(to, datetime):
        about = (*about, to - timedelta.resolution)
    elif to is not None:
        about = (*about, on_the_calendar(to) - ONE_DAY)
    words = [w.astimezone(zone).date() if isinstance(w, datetime) else w for w in about if w]
    title = sheet.title.lower().replace(" ", "-")
    chunks = write(sheet._replace(batches=_while_trusted(call, sheet.batches)), zone)
    headers = {"Content-Disposition": attachment([title, *map(str, words)], extension)}
    return Download(chunks, _DOWNLOADS[call.caller.role], media_type, headers)


async def _with_names(call: Call, sheet: Sheet) -> AsyncIterator[list[Row]]:
    at = list(sheet.columns).index("player")
    async for rows in sheet.batches:
        names = await names_of(call.database, call.caller, (row[at] for row in rows))
        yield [(*row, names.get(row[at])) for row in rows]


async def _while_trusted(call: Call, batches: AsyncIterator[list[Row]]) -> AsyncIterator[list[Row]]:
    async for rows in batches:
        await call.ledger.keyring.caller(call.credential)
        yield rows
