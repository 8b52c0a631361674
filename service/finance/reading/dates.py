"""Dates, whose order of day and month is settled from the whole column and the currency."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, tzinfo

from service.finance.reading.cells import Cell, text_of
from service.finance.reading.options import DateOrder
from service.finance.remarks import BadCell

DAY_FIRST_CURRENCIES = ("VND", "MYR")

_MONTH_NAMES = "jan feb mar|mac apr may|mei jun jul aug|ogo sep oct|okt nov dec|dis"
_MONTHS = {n: i for i, names in enumerate(_MONTH_NAMES.split(), 1) for n in names.split("|")}
_TIME = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d(?:[.,]\d+)?)?(?: ?(?P<half>AM|PM|SA|CH)\b)?"
    r"(?: ?(?P<offset>(?:UTC|GMT)? ?[+-]\d\d?(?::?\d\d)?(?!\d)|Z\b|UTC\b|GMT\b))?"
)
_FORMS = [
    re.compile(rf"(?i){form}(?![\d:])")
    for form in (
        r"(?P<first>\d\d?)[/.-](?P<second>\d\d?)[/.-](?P<year>\d{4}|\d\d)",
        r"(?P<year>\d{4})[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)",
        r"(?P<day>\d\d?)[ /-]?(?P<name>[a-z]{3})[a-z]*[ /,.-]*(?P<year>\d{4}|\d\d)",
        r"(?P<name>[a-z]{3})[a-z]*\.? (?P<day>\d\d?),? (?P<year>\d{4})",
        r"(?:ngày )?(?P<day>\d\d?) (?:tháng|thg) (?P<month>\d\d?),? (?:năm )?(?P<year>\d{4})",
        r"(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:(?P<hour>\d\d)(?P<minute>\d\d)\d\d)?",
        r"(?P<first>\d\d?)/(?P<second>\d\d?)(?![/.-])",
    )
]
_TIME_BEFORE = re.compile(rf"(?i){_TIME}[\s,-]+")
_TIME_AFTER = re.compile(rf"(?i)(?:T|[\s,-]+){_TIME}")
_OFFSET = re.compile(r"([+-])(\d\d?):?(\d\d)?$")
_NUMBER = re.compile(r"\d{5}(\.\d+)?|1\d{9}(\.\d+)?|1\d{12}")
_SERIAL_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001
_YEARS = range(1990, 2200)

Fields = dict[str, str | None]


class DateReader:
    """Gives the ledger's day for a time in the file's zone. A date with no time is that day."""

    def __init__(
        self,
        cells: Iterable[Cell],
        currency: str,
        *,
        given: DateOrder | None,
        usual: DateOrder | None,
        file_zone: tzinfo,
        ledger_zone: tzinfo,
        near: date | None,
    ) -> None:
        self._file_zone, self._ledger_zone, self._near = file_zone, ledger_zone, near
        self._order = given or _order_shown(cells) or usual
        if self._order is None and currency in DAY_FIRST_CURRENCIES:
            self._order = "day-first"
        self._days: dict[str, date] = {}

    def read(self, cell: Cell) -> tuple[date, str]:
        """The day, and whatever follows it in the cell."""
        try:
            moment, rest = (cell, "") if isinstance(cell, date) else self._parse(text_of(cell))
            if moment.year not in _YEARS:
                raise ValueError
        except (ValueError, KeyError, OverflowError):
            raise BadCell("not_a_date", value=text_of(cell)) from None
        if isinstance(moment, datetime):
            if moment.tzinfo or self._file_zone is not self._ledger_zone:
                aware = moment.replace(tzinfo=moment.tzinfo or self._file_zone)
                moment = aware.astimezone(self._ledger_zone)
            moment = moment.date()
        return moment, rest

    def _parse(self, text: str) -> tuple[date, str]:
        text = unicodedata.normalize("NFKC", text).removeprefix("'")
        if _NUMBER.fullmatch(text):
            return _from_number(float(text)), ""
        before = _TIME_BEFORE.match(text)
        start = before.end() if before else 0
        for form in _FORMS:
            if found := form.match(text, start):
                break
        else:
            raise ValueError
        if (day := self._days.get(found[0])) is None:
            day = self._days[found[0]] = self._day(found.groupdict(), text)
        after = _TIME_AFTER.match(text, found.end())
        rest = text[(after or found).end() :].strip(" \t\r\n/|,;-")
        time = before or after
        # The time matters only where it could change the day.
        if self._file_zone is self._ledger_zone and not (time and time["offset"]):
            return day, rest
        return _with_time(day, (time or found).groupdict()), rest

    def _day(self, fields: Fields, text: str) -> date:
        if "first" in fields:
            day, month = int(fields["first"] or 0), int(fields["second"] or 0)
            if self._order is None and day != month:
                raise BadCell("unclear_date", value=text)
            if self._order == "month-first":
                day, month = month, day
        else:
            day = int(fields["day"] or 0)
            month = int(fields.get("month") or _MONTHS[(fields.get("name") or "").lower()])
        if year := fields.get("year"):
            return date(int(year) + (2000 if len(year) == 2 else 0), month, day)
        if self._near is None:
            raise BadCell("no_year", value=text)
        return date(self._near.year + round((self._near.month - month) / 12), month, day)


def _order_shown(cells: Iterable[Cell]) -> DateOrder | None:
    """By the first date that can be read one way only. Any that disagrees is then no date."""
    for cell in cells:
        if isinstance(cell, str):
            before = _TIME_BEFORE.match(cell)
            start = before.end() if before else 0
            if found := _FORMS[0].match(cell, start) or _FORMS[-1].match(cell, start):
                first, second = int(found["first"]), int(found["second"])
                if min(first, second) <= 12 < max(first, second):
                    return "day-first" if first > 12 else "month-first"
    return None


def _from_number(number: float) -> date:
    """A spreadsheet's count of days, or Unix time in seconds or milliseconds."""
    if number >= 1e9:
        return datetime.fromtimestamp(number / 1000 if number >= 1e12 else number, UTC)
    moment = _SERIAL_ZERO + timedelta(seconds=round(number * 86_400))
    return moment.date() if number.is_integer() else moment


def _with_time(day: date, fields: Fields) -> date:
    if not (written := fields.get("hour")):
        return day
    hour = int(written)
    if half := fields.get("half"):
        hour = hour % 12 + (12 if half.upper() in ("PM", "CH") else 0)
    moment = datetime(day.year, day.month, day.day, hour, int(fields["minute"] or 0))  # noqa: DTZ001
    if not (offset := fields.get("offset")):
        return moment
    if found := _OFFSET.search(offset):
        shift = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        moment += shift if found[1] == "-" else -shift
    return moment.replace(tzinfo=UTC)
