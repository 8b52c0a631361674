"""What a file says that its amounts count: its currency, and perhaps thousands of it."""

import re
from collections.abc import Iterator
from itertools import pairwise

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
_NAME = r"(?:dong|d|vnd|vn d|rupiah|rp|idr|ringgit|rm|myr|dollars?|usd|sgd|eur|chips?|xu)"
_ENDS_IN = {
    unit: re.compile(rf"(?:^| )(?P<first>{_NAME} ?)?(?P<unit>{words})(?P<last>( of)? ?{_NAME})?$")
    for unit, words in _UNITS.items()
}
_LEAD = r"\b(don vi( tinh| tien( te)?)?|dvt|units?|satuan|tinh (bang|theo)|dalam|in)( la| 1)?"
_BEFORE_UNIT = re.compile(rf"{_LEAD}$")
_SCALE = r"(nghin|ngan|van|trieu|ty|(thousand|million|billion)s?|(ribu|juta|mil[iy]ar)(an)?)"
_COUNTED = re.compile(
    rf"\b(\d+|mot|hai|ba|bon|tu|nam|lam|sau|bay|tam|chin|muoi|tram|cong|ratus|puluh)( {_SCALE})+\b"
)
_SAYS_SCALE = re.compile(rf"{_LEAD} ((chuc|tram|10+)( ?{_NAME})?|{_SCALE}|ng)\b")
_HAS_SCALE = re.compile(rf"\b({_SCALE} (of )?{_NAME}|{_NAME} ({_SCALE}|000))\b")
_ANY_SCALE = re.compile(rf"\b({_SCALE}|000)\b")
_BEFORE_CURRENCY = re.compile(
    rf"{_BEFORE_UNIT.pattern}|\b(loai tien( te)?|tien te|currency|mata [uw]ang|valuta)$"
)
_BRACKETED = re.compile(r"[(\[（](.*?)[)\]）]")
_UNDER_A_HEADING = re.compile(r"\D+(000\W?)?")
_CODE_AT_END = re.compile(r"\b([A-Z]{3})\W*$")


def unit_of(
    table: Table, currency: str, given: Unit | None, usual: Unit | None = None
) -> tuple[Unit, str]:
    """The unit, and the words that name it. Refuses a file that names another currency."""
    named: dict[Unit, str] = {}
    unclear: dict[int, str] = {}
    for row, text, is_heading in _remarks_on_amounts(table):
        for part in (text, *_BRACKETED.findall(text), *text.splitlines()):
            if unit := _unit_in(phrase_of(part), is_heading=is_heading):
                named.setdefault(unit, " ".join(text.split()))
        if (named and table.is_scaled) or _may_name_unit(phrase_of(text), is_heading=is_heading):
            unclear.setdefault(row, " ".join(text.split()))
        code = _CODE_AT_END.search(text)
        if code and code[1] in ISO_DECIMALS and code[1] != currency:
            is_of_amounts = is_heading or _BEFORE_CURRENCY.search(phrase_of(text[: code.start()]))
            if is_of_amounts and "currency" not in table.heading.columns:
                other = remark("file_currency", value=code[1], currency=currency)
                raise table.refusal(other.at(row))
    if given:
        return given, named.get(given, given)
    if len(named) > 1:
        raise table.refusal(remark("several_units", value="; ".join(named.values())))
    for row, text in () if usual or (named and not table.is_scaled) else unclear.items():
        raise table.refusal(remark("unclear_unit", value=text).at(row))
    return next(iter(named.items()), (usual or "ones", usual or ""))


def _unit_in(phrase: str, *, is_heading: bool) -> Unit | None:
    """Not in `công ty`, in a balance of `1.000 đ`, or in a total of `hai triệu đồng`."""
    for unit, form in _ENDS_IN.items():
        if found := form.search(phrase):
            before, has_name = phrase[: found.start()], found["first"] or found["last"]
            is_word = found["unit"].isalpha()
            if is_heading:
                is_plain = not before or has_name or not is_word
            else:
                is_plain = not before and has_name and is_word
            return unit if is_plain or _BEFORE_UNIT.search(before) else None
    return None


def _may_name_unit(phrase: str, *, is_heading: bool) -> bool:
    """Anywhere in a sentence. This is only a reason to ask."""
    if is_heading:
        return bool(_ANY_SCALE.search(phrase))
    return bool(_SAYS_SCALE.search(phrase) or _HAS_SCALE.search(_COUNTED.sub("#", phrase)))


def _remarks_on_amounts(table: Table) -> Iterator[tuple[int, str, bool]]:
    """The headings of the amounts, and the text of every row that has no amount."""
    heading = table.heading
    for column in table.money_columns:
        yield heading.row, heading.labels[column], True
    number = heading.row + 1
    for cell in (table.rows[number][at] for at in table.money_columns if number in table.rows):
        if _UNDER_A_HEADING.fullmatch(text_of(cell)):
            yield number, text_of(cell), True
    for column in heading.unread():
        if _BEFORE_UNIT.fullmatch(phrase_of(heading.labels[column])):
            yield from ((heading.row, text_of(cell), True) for cell in set(table.column(column)))
    for number, row in table.notes():
        texts = [text_of(cell)[:200] for cell in row if cell != ""]
        # A label and its value may be in two cells.
        for text in (*texts, *map(" ".join, pairwise(texts))):
            yield number, text, False
