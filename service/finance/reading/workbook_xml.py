"""What calamine does not tell of a sheet: its formulas, and the formats of its cells."""

import io
import posixpath
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from service.finance.reading.cells import column_of
from service.finance.reading.id_formats import changes_ids
from service.finance.reading.units import SCALES, writes_unit

# A row's number, and a column's index.
Place = tuple[int, int]

_WORKBOOK = "xl/workbook.xml"
_FORMULA = re.compile(rb"[<:]f[ />]")
_CHUNK = 2**20


class Hidden(NamedTuple):
    uncalculated: list[Place]
    # Only of the columns asked for, and only where the format adds to the cell's value.
    formats: dict[Place, str]
    # Whether a format shows figures in thousands or millions, as `#,##0,` does.
    is_scaled: bool = False
    # Those of the amounts that write a unit.
    unit_formats: Collection[str] = ()


def hidden_in_sheet(
    data: bytes, sheet: str, id_columns: Collection[int], money_columns: Collection[int]
) -> Hidden:
    with ZipFile(io.BytesIO(data)) as archive:
        if _WORKBOOK not in archive.namelist():
            return Hidden([], {})
        book = fromstring(archive.read(_WORKBOOK))
        part = _part_of(archive, book, sheet)
        codes = _formats(archive)
        is_scaled = any(map(SCALES.search, codes.values()))
        styles = {style: code for style, code in codes.items() if id_columns and changes_ids(code)}
        units = {style: code for style, code in codes.items() if writes_unit(code)}
        if not (styles or units or _has_formulas(archive, part)):
            return Hidden([], {}, is_scaled)
        empty, zero, calculated, formats = [], [], set(), {}
        unit_formats = set()
        for place, cell in _cells(archive, part):
            if place[1] in money_columns and len(cell) and (code := units.get(cell.get("s", "0"))):
                unit_formats.add(code)
            if place[1] in id_columns and (code := styles.get(cell.get("s", "0"))):
                formats[place] = code
            if len(cell) and cell[0].tag.endswith("}f"):
                value = cell[1].text if len(cell) > 1 else None
                if value == "0":
                    zero.append(place)
                elif value or (len(cell) > 1 and cell.get("t") in ("str", "inlineStr")):
                    calculated.add(place[1])
                else:
                    empty.append(place)
    # A program that cannot calculate writes 0 for each formula, and leaves the work to Excel.
    if any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr")):
        empty += [place for place in zero if place[1] not in calculated]
    return Hidden(empty, formats, is_scaled, unit_formats)


def _part_of(archive: ZipFile, book: Element, sheet: str) -> str:
    listed = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == sheet)
    link = next(value for name, value in listed.items() if name.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    path = posixpath.normpath(posixpath.join("/xl", target))[1:].lower()
    return next(name for name in archive.namelist() if name.lower() == path)


def _formats(archive: ZipFile) -> dict[str, str]:
    """The number format of each style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = fromstring(archive.read("xl/styles.xml"))
    formats = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = {each.get("numFmtId"): each.get("formatCode", "") for each in formats}
    used = (codes.get(each.get("numFmtId"), "") for each in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number): code for number, code in enumerate(used)}


def _has_formulas(archive: ZipFile, part: str) -> bool:
    """Ten times as quick as parsing the sheet, and most have none."""
    with archive.open(part) as xml:
        last = b""
        while chunk := xml.read(_CHUNK):
            if _FORMULA.search(last + chunk):
                return True
            last = chunk[-2:]
    return False


def _cells(archive: ZipFile, part: str) -> Iterator[tuple[Place, Element]]:
    """A row or a cell with no address follows the one before it."""
    number = 0
    with archive.open(part) as xml:
        for _, row in iterparse(xml):
            if row.tag.endswith("}row"):
                number, column = int(row.get("r", number + 1)), -1
                for cell in row:
                    letters = cell.get("r", "").rstrip("0123456789")
                    column = column_of(letters) if letters else column + 1
                    yield (number, column), cell
                row.clear()
