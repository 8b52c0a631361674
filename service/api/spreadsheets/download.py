"""Sending a sheet as a file."""

import re
import unicodedata
from collections.abc import AsyncIterator
from datetime import date, datetime
from urllib.parse import quote

from service.api.calls import Call
from service.api.spreadsheets import csv_file, xlsx_file
from service.api.spreadsheets.sheet import Row, Sheet
from service.api.streaming import ConcurrencyLimit, Streamed

MEDIA_TYPES = (csv_file.MEDIA_TYPE, xlsx_file.MEDIA_TYPE)
MAX_DOWNLOADS = 4

_DOWNLOADS = ConcurrencyLimit(MAX_DOWNLOADS, "downloads")
_WRITERS = {
    "csv": (csv_file.write_csv, csv_file.MEDIA_TYPE),
    "xlsx": (xlsx_file.write_xlsx, xlsx_file.MEDIA_TYPE),
}


class Download(Streamed):
    """A handler that may return one is documented as offering CSV and xlsx."""


def download(call: Call, sheet: Sheet, extension: str, *about: str | date | None) -> Download:
    """The file is named after the sheet, and whichever of `about` are given."""
    write, media_type = _WRITERS[extension]
    zone = call.ledger.zone
    words = [w.astimezone(zone).date() if isinstance(w, datetime) else w for w in about if w]
    name = "_".join([sheet.title.lower(), *map(str, words)])
    chunks = write(sheet._replace(batches=_while_trusted(call, sheet.batches)), zone)
    headers = {"Content-Disposition": _attachment(name, extension)}
    return Download(chunks, _DOWNLOADS, media_type, headers)


async def _while_trusted(call: Call, batches: AsyncIterator[list[Row]]) -> AsyncIterator[list[Row]]:
    async for rows in batches:
        await call.ledger.keyring.caller(call.credential)
        yield rows


def _attachment(name: str, extension: str) -> str:
    """RFC 6266: the name in UTF-8, and without its accents for clients that know only ASCII."""
    name = re.sub(r"[^\w-]+", "-", name) + f".{extension}"
    plain = re.sub(r"[^\w.-]", "", unicodedata.normalize("NFD", name), flags=re.ASCII)
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"
