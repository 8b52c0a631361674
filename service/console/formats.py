"""Numbers, money and times, as a language writes them and in the ledger's zone."""

from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from zoneinfo import ZoneInfo

from babel import Locale, dates, numbers

MINUS = "−"


@lru_cache(maxsize=256)
def decimals(currency: str) -> int:
    """A room's own coin has none."""
    return numbers.get_currency_precision(currency) if _is_iso(currency) else 0


@lru_cache(maxsize=256)
def _is_iso(currency: str) -> bool:
    return numbers.is_currency(currency)


class Formats:
    """Each public method is a filter in the templates."""

    def __init__(self, locale: Locale, zone: ZoneInfo) -> None:
        self._locale = locale
        self._zone = zone

    def number(self, value: int | Decimal, signed: bool = False) -> str:
        return _sign(value, signed) + numbers.format_decimal(abs(value), locale=self._locale)

    def money(self, amount: int, currency: str, signed: bool = False) -> str:
        if not _is_iso(currency):
            return f"{self.number(amount, signed)}\N{NO-BREAK SPACE}{currency}"
        units = Decimal(abs(amount)).scaleb(-decimals(currency))
        return _sign(amount, signed) + numbers.format_currency(units, currency, locale=self._locale)

    def rounded(self, amount: int, currency: str) -> str:
        """For a chart's axis, where there is room for a few digits only."""
        units = Decimal(abs(amount)).scaleb(-decimals(currency))
        short = numbers.format_compact_decimal(units, locale=self._locale, fraction_digits=2)
        return _sign(amount, False) + short

    def rate(self, bps: int) -> str:
        fraction = Decimal(bps).scaleb(-4)
        return numbers.format_percent(fraction, locale=self._locale, decimal_quantization=False)

    def day(self, day: date) -> str:
        return dates.format_date(day, locale=self._locale)

    def day_and_month(self, day: date) -> str:
        return dates.format_skeleton("MMMd", day, locale=self._locale)

    def moment(self, moment: datetime) -> str:
        return dates.format_datetime(moment, tzinfo=self._zone, locale=self._locale)

    def clock(self, moment: datetime) -> str:
        return dates.format_time(moment, tzinfo=self._zone, locale=self._locale)


def _sign(value: int | Decimal, signed: bool) -> str:
    return MINUS if value < 0 else "+" if signed and value > 0 else ""
