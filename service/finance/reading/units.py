"""What a file says that its amounts count: its currency, and perhaps thousands of it."""

import re
from collections.abc import Iterator

from service.currencies import ISO_DECIMALS
from service.finance.reading.cells import phrase_of, text_of
from service.finance.reading.options import Unit
from service.finance.reading.table import Table
from service.finance.remarks import remark

_UNITS: dict[Unit, str] = {
    "millions": r"trieu|tr|millions?|mn|juta(an)?|jt|(x ?)?1? ?000 ?000",
    "thousands": r"nghin|ngan|thousands?|ribu(an)?|rb|k|(x ?)?1? ?000s?",
    "billions": r"ty|ti|billions?|bn|bilion|mil[iy]ar(an)?",
    "cents": r"cents?|sen|minor units?",
}
_NAME = r"(dong|d|vnd|vn d|rupiah|rp|idr|ringgit|rm|myr|dollars?|usd|sgd|eur|chips?|xu)"
_ENDS_IN = {
    unit: re.compile(rf"(^| ){_NAME}? ?({words})( of)? ?{_NAME}?$")
    for unit, words in _UNITS.items()
}
# All that may stand before the unit in a note. So an amount in words is no such note.
_INTRODUCES = re.compile(
    r"((don vi( tinh| tien( te)?)?|dvt|units?|satuan|loai tien( te)?|tien te|currency|mata [uw]ang"
    r"|valuta|kode|so tien|so du|tinh bang|all|amounts?|figures|balances?|are|in|dalam|nilai|angka"
    r"|amaun|dinyatakan|stated|1)( |$))*"
)
_BRACKETED = re.compile(r"[(\[（](.*?)[)\]）]")
_CODE_AT_END = re.compile(r"\b([A-Z]{3})\W*$")


def unit_of(
    table: Table, currency: str, given: Unit | None, usual: Unit | None = None
) -> tuple[Unit, str]:
    """The unit, and the words that name it. Refuses a file that names another currency."""
    named: dict[Unit, str] = {}
    for row, text, is_heading in _remarks_on_amounts(table):
        for part in (text, *_BRACKETED.findall(text), *text.splitlines()):
            phrase = phrase_of(part)
            for unit, form in _ENDS_IN.items():
                found = form.search(phrase)
                if found and (is_heading or _introduces(phrase[: found.start()], part is text)):
                    named.setdefault(unit, " ".join(text.split()))
                    break
        code = _CODE_AT_END.search(text)
        if code and code[1] in ISO_DECIMALS and code[1] != currency:
            is_about_amounts = is_heading or _introduces(phrase_of(text[: code.start()]), True)
            if is_about_amounts and "currency" not in table.heading.columns:
                other = remark("file_currency", value=code[1], currency=currency)
                raise table.refusal(other.at(row))
    if given:
        return given, named.get(given, given)
    if len(named) > 1:
        raise table.refusal(remark("several_units", value="; ".join(named.values())))
    return next(iter(named.items()), (usual or "ones", usual or ""))


def _introduces(phrase: str, needs_words: bool) -> bool:
    return bool(_INTRODUCES.fullmatch(phrase)) and bool(phrase.strip("1 ") or not needs_words)


def _remarks_on_amounts(table: Table) -> Iterator[tuple[int, str, bool]]:
    """The headings of the amounts, and the text of every row that has no amount."""
    heading = table.heading
    for column in table.money_columns:
        yield heading.row, heading.labels[column], True
    for number, row in table.notes():
        texts = [text_of(cell)[:200] for cell in row if cell != ""]
        # A label and its value may be in two cells.
        for text in (*texts, *map(" ".join, zip(texts, texts[1:], strict=False))):  # noqa: RUF007
            yield number, text, False
        if number == heading.row + 1:
            for column in table.money_columns:
                yield number, text_of(row[column]), True
