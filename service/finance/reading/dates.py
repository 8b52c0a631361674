"""Dates, whose order of day and month is settled from the whole column and the currency."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from service.finance.reading.cells import Cell, text_of
from service.finance.reading.options import DateOrder
from service.finance.remarks import BadCell

DAY_FIRST_CURRENCIES = ("VND", "MYR", "IDR")

_MONTH_NAMES = (
    "jan feb|peb mar|mac|mrt apr may|mei jun jul aug|ogo|agu|ags|agt sep oct|okt nov|nop "
    "dec|dis|des"
)
_MONTHS = {n: i for i, names in enumerate(_MONTH_NAMES.split(), 1) for n in names.split("|")}
# Abbreviations that mean one thing. PST, for one, is used in both California and Manila.
_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "ICT": 7, "WIB": 7, "WITA": 8, "MYT": 8, "SGT": 8, "WIT": 9}
_ZONE = rf"(?:UTC|GMT)? ?[+-]\d\d?(?::?\d\d)?(?![\d:])|(?:{'|'.join(_HOURS)})\b"
_TIME = (
    r"(?P<hour>\d\d?)[:.h](?P<minute>\d\d)(?:[:.]\d\d(?:[.,]\d+)?)?(?!\d)"
    rf"(?: ?(?P<half>[AP]\.?M|SA|CH)\b\.?)?(?: ?(?P<zone>{_ZONE}|(?-i:[A-Z]{{1,2}}[SDE]T)\b))?"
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
_LEAD_IN = re.compile(r"'?(?:[^\d,]{3,10}, )?")
_TIME_ALONE = re.compile(rf"(?i)'?{_TIME}")
_TIME_BEFORE = re.compile(rf"(?i){_TIME}[\s,-]+")
_ZONE_IN_HEADING = re.compile(r"(?i)(?:UTC|GMT) ?[+-]\d\d?(?::?\d\d)?|\b(?:UTC|GMT|WIB|WITA?)\b")
# A short word may join them, such as `at`, `lúc` or `pukul`.
_TIME_AFTER = re.compile(rf"(?i)(?:T|[\s,-]+(?:[^\W\d]{{1,5}} )?){_TIME}")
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
        file_zone: tzinfo | None,
        ledger_zone: tzinfo,
        near: date | None,
    ) -> None:
        self._file_zone, self._ledger_zone, self._near = file_zone, ledger_zone, near
        self._order = given or _order_shown(cells) or usual
        if self._order is None and currency in DAY_FIRST_CURRENCIES:
            self._order = "day-first"
        self._days: dict[str, date] = {}
        # The order of the dates that have been read, unless they had no need of one.
        self.order_used: str | None = None

    def read(self, cell: Cell, time: Cell = "", zone: Cell = "") -> tuple[date, str]:
        """The day, and whatever follows it in the cell. The time and zone may have cells too."""
        try:
            moment, clock, rest = (cell, None, "") if isinstance(cell, date) else self._parse(cell)
            if moment.year not in _YEARS:
                raise ValueError
            if time != "" and not clock:
                clock = _clock_in(time)
            named = (clock and clock["zone"]) or text_of(zone)
            # The time matters only where it could change the day.
            if clock and (named or self._file_zone):
                moment = _at(moment, clock)
        except (ValueError, KeyError, OverflowError):
            raise BadCell("not_a_date", value=f"{text_of(cell)} {text_of(time)}".strip()) from None
        if not isinstance(moment, datetime):
            return moment, rest
        own = moment.tzinfo or (named and zone_named(named)) or self._file_zone
        if named and not own:
            raise BadCell("unknown_zone", value=named)
        if own:
            moment = moment.replace(tzinfo=own).astimezone(self._ledger_zone)
        return moment.date(), rest

    def _parse(self, cell: Cell) -> tuple[date, re.Match[str] | None, str]:
        text = unicodedata.normalize("NFKC", text_of(cell))
        if _NUMBER.fullmatch(text):
            return _from_number(float(text)), None, ""
        before, found = _find(text)
        if not found:
            raise ValueError
        if (day := self._days.get(found[0])) is None:
            day = self._days[found[0]] = self._day(found.groupdict(), text)
        if "hour" in found.re.groupindex and found["hour"]:
            before = _clock_in(f"{found['hour']}:{found['minute']}")
        after = None if before else _TIME_AFTER.match(text, found.end())
        return day, before or after, text[(after or found).end() :].strip(" \t\r\n/|,;-")

    def _day(self, fields: Fields, text: str) -> date:
        if "first" in fields:
            day, month = int(fields["first"] or 0), int(fields["second"] or 0)
            if self._order is None and day != month:
                raise BadCell("unclear_date", value=text)
            if self._order == "month-first":
                day, month = month, day
            self.order_used = self._order
        else:
            if (fields.get("year") or "?") == text.lstrip("'")[:4]:
                self.order_used = self.order_used or "year-first"
            day = int(fields["day"] or 0)
            month = int(fields.get("month") or _MONTHS[(fields.get("name") or "").lower()])
        if year := fields.get("year"):
            return date(int(year) + (2000 if len(year) == 2 else 0), month, day)
        if self._near is None:
            raise BadCell("no_year", value=text)
        return date(self._near.year + round((self._near.month - month) / 12), month, day)


def is_date(cell: Cell) -> bool:
    """Whether it is nothing but a date or a time. Bare digits could be anything."""
    if not isinstance(cell, str):
        return isinstance(cell, date)
    _, found = _find(cell)
    if not found or cell.isdigit():
        return is_time(cell)
    return found.end() == len(cell) or bool(_TIME_AFTER.fullmatch(cell, found.end()))


def is_time(cell: Cell) -> bool:
    return 0 <= cell < 1 if isinstance(cell, float) else bool(_TIME_ALONE.fullmatch(str(cell)))


def zone_in(heading: str) -> tzinfo | None:
    found = _ZONE_IN_HEADING.search(heading.replace("_", " "))
    return zone_named(found[0]) if found else None


@lru_cache(maxsize=256)
def zone_named(name: str) -> tzinfo | None:
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        if name.upper() in _HOURS:
            return timezone(timedelta(hours=_HOURS[name.upper()]))
        if found := _OFFSET.search(name):
            shift = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
            return timezone(-shift if found[1] == "-" else shift)
        if "/" in name:
            return ZoneInfo(name)
    return None


def _find(text: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    """A time that stands before the date, and the date. A day of the week may lead both."""
    lead = _LEAD_IN.match(text)
    start = lead.end() if lead else 0
    for before in (None, _TIME_BEFORE.match(text, start)):
        for form in _FORMS:
            if found := form.match(text, before.end() if before else start):
                return before, found
    return None, None


def _order_shown(cells: Iterable[Cell]) -> DateOrder | None:
    """By the first date that can be read one way only. Any that disagrees is then no date."""
    for cell in cells:
        found = _find(cell)[1] if isinstance(cell, str) else None
        if found and "first" in found.re.groupindex:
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


def _clock_in(cell: Cell) -> re.Match[str]:
    """A spreadsheet keeps a time as a part of a day."""
    text = text_of(cell)
    if isinstance(cell, float) and cell < 1:
        text = str(timedelta(seconds=round(cell * 86_400)))
    elif text.isdigit():
        text = f"{text.zfill(6)[:2]}:{text.zfill(6)[2:4]}" if len(text) > 4 else text
    if not (found := _TIME_ALONE.search(text)):
        raise ValueError
    return found


def _at(day: date, clock: re.Match[str]) -> datetime:
    hour = int(clock["hour"])
    if half := clock["half"]:
        hour = hour % 12 + (12 if half[0] in "PpCc" else 0)
    return datetime(day.year, day.month, day.day, hour, int(clock["minute"]))  # noqa: DTZ001
