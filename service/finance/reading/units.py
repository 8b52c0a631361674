"""What a file says that its amounts count: its currency, and perhaps thousands of it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from service.currencies import ISO_DECIMALS
from service.finance.reading.cells import Cell, phrase_of, text_of
from service.finance.reading.id_formats import literal_of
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
# `Bỏ 3 số 0`, `000s omitted`, `multiply by 1,000` or `1 điểm = 1.000 đ`.
_IN_OTHER_WORDS = re.compile(
    r"\b(([36]|ba|sau) (chu )?so (0|khong)|([36]|three|six|tiga|enam) (angka )?(zeroe?s|nol|sifar)"
    r"|(bo|bot|luoc|omit\w*|without|tanpa)( di)? 000|000 ?s|000 (omitted|dihilangkan)"
    r"|(x|nhan (voi|them|len)|chia|times|(multipl|divid)\w+( \w+){0,3} by"
    r"|(di)?(kali|bagi|darab)(kan)?)"
    r"( cho| dengan)? ?1 ?000(?! ?\d)d?"
    r"|1 (diem|chip|point|poin|don vi) (la |bang |is )?1 ?000d?"
    r"|thousands|millions|ribuan|jutaan|hang (nghin|ngan|trieu))\b"
)
# A format that shows a figure in thousands, as `#,##0,` does, while its cell holds it in full.
SCALES = re.compile(r"[0#],(?![0#])")
_BEFORE_CURRENCY = re.compile(
    rf"{_BEFORE_UNIT.pattern}|\b(loai tien( te)?|tien te|currency|mata [uw]ang|valuta)$"
)
# Without their accents, these names would be `vạn` and `ngàn`.
_NAMES = re.compile(r"(?i)\b(văn|vân|ngân|pham van)\b")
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
    for text in () if usual or named else _units_elsewhere(table):
        raise table.refusal(remark("unclear_unit", value=text))
    return next(iter(named.items()), (usual or "ones", usual or ""))


def writes_unit(code: str) -> bool:
    """Whether a number format shows a figure as more than its cell holds."""
    phrase = phrase_of(literal_of(code))
    has_unit = _unit_in(phrase, is_heading=True) or _ANY_SCALE.search(phrase) or phrase == "m"
    return (
        bool(has_unit)
        and ("0" in code or "#" in code or "General" in code)
        and not SCALES.search(code)
    )


def _units_elsewhere(table: Table) -> Iterator[str]:
    """Nothing shows that these are about the table's amounts, so they are only a reason to ask."""
    yield from table.unit_formats
    for text in (text for row in table.elsewhere for text in _texts_in(row)):
        phrase = phrase_of(text)
        if _unit_in(phrase, is_heading=False) or _may_name_unit(phrase, is_heading=False):
            yield " ".join(text.split())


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
    is_said = _SAYS_SCALE.search(phrase) or _IN_OTHER_WORDS.search(phrase)
    return bool(is_said or _HAS_SCALE.search(_COUNTED.sub("#", phrase)))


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
        yield from ((number, text, False) for text in _texts_in(row))


def _texts_in(row: list[Cell]) -> list[str]:
    """A label and its value may be in two cells."""
    texts = [_NAMES.sub("…", text_of(cell)[:200]) for cell in row if cell != ""]
    return [*texts, *map(" ".join, pairwise(texts))]
