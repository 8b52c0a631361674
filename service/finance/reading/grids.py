"""From a file's bytes to rows of cells."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from functools import partial
from typing import NamedTuple

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from service.finance.reading.cells import Cell, phrase_of
from service.finance.reading.options import FileOptions
from service.finance.remarks import BadFile, bad_file, remark

MAX_ROWS = 1_000_000
# A million rows of ten columns are about 450 MB of XML, which packs about 10 to 1.
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_SWELLING = 100
SMALL_UNPACKED_BYTES = 20_000_000

_SEPARATORS = ",;\t|"
_ZIP, _OLE = b"PK", b"\xd0\xcf\x11\xe0"
_MARKUP = re.compile(r"(?i)\s*(<(\?xml|!|html|head|meta|body|style|div|table)|MIME-Version:)")


class Grid(NamedTuple):
    """A sheet, or a CSV file as one separator would split it."""

    sheet: str | None
    # From row 1 and column A, with the empty rows too.
    rows: Callable[[], Iterator[list[Cell]]]
    # No fewer than the rows that it has, and quick to know.
    most_rows: int


def grids_of(data: bytes, options: FileOptions) -> list[Grid]:
    if data.startswith((_ZIP + b"\x03\x04", _OLE)):
        return _sheets(data, options.sheet)
    if data.startswith(b"%PDF"):
        raise bad_file("not_a_table")
    encoding = options.encoding or json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError):
        raise bad_file("wrong_encoding", encoding=encoding) from None
    if not text.strip():
        raise bad_file("empty_file")
    if _MARKUP.match(text):
        raise bad_file("web_page")
    # As UTF-8, since Python's text in memory would take four bytes for each character.
    plain = text.replace("\0", "").encode(errors="replace")
    lines = plain.count(b"\n") + plain.count(b"\r") - plain.count(b"\r\n") + 1
    return [Grid(None, partial(_csv_rows, plain, each), lines) for each in _SEPARATORS]


def is_xls(data: bytes) -> bool:
    return data.startswith(_OLE)


def _csv_rows(data: bytes, separator: str) -> Iterator[list[Cell]]:
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    record: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            record.append(line)
            yield line

    reader = csv.reader(recorded(), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for row in reader:
            if len(record) > 1:
                # One stray quotation mark would take the rows after it into its cell, unseen.
                list(csv.reader(record, reader.dialect, strict=True))
            record.clear()
            yield [cell.strip() for cell in row]
            number += 1
    except csv.Error:
        raise BadFile([remark("bad_quotes").at(number)]) from None


@contextmanager
def refusing_damage() -> Iterator[None]:
    """The libraries for zip, XML and workbooks raise errors of many types at a damaged file."""
    try:
        yield
    except (BadFile, MemoryError):
        raise
    except Exception as error:
        is_too_large = str(error).startswith("Cell limit exceeded")
        raise bad_file("too_large" if is_too_large else "not_a_table") from None


def _sheets(data: bytes, wanted: str | None) -> list[Grid]:
    with refusing_damage():
        if data.startswith(_ZIP):
            _check_unpacked_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        listed = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            names = [s.name for s in listed if s.visible == SheetVisibleEnum.Visible]
        else:
            names = [s.name for s in listed if s.name == wanted]
            names = names or [s.name for s in listed if phrase_of(s.name) == phrase_of(wanted)]
            if not names:
                raise bad_file("no_sheet", value=wanted, sheets=", ".join(s.name for s in listed))
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    grids = [Grid(s.name, partial(_sheet_rows, s), s.end[0] + 1) for s in sheets if s.end]
    if not grids:
        raise bad_file("empty_file")
    return grids


def _check_unpacked_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        if size > min(MAX_UNPACKED_BYTES, max(SMALL_UNPACKED_BYTES, MAX_SWELLING * len(data))):
            raise bad_file("too_large")
        # A part that understates its size fails its checksum.
        if archive.testzip():
            raise bad_file("not_a_table")


def _sheet_rows(sheet: CalamineSheet) -> Iterator[list[Cell]]:
    # The library starts at row 1, but at the first column that is in use.
    margin: list[Cell] = [""] * (sheet.start or (0, 0))[1]
    for row in sheet.iter_rows(preserve_errors=True):
        yield margin + [v.strip() if type(v) is str and "\0" not in v else _cell(v) for v in row]


def _cell(value: object) -> Cell:
    if isinstance(value, float | date):
        return value
    if type(value) is int:
        return float(value)
    return value.value if isinstance(value, CellError) else str(value).replace("\0", "").strip()
