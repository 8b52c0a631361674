"""Numbers, money and times, as a language writes them and in the ledger's zone."""

import re
import unicodedata
from copy import copy
from datetime import UTC, date, datetime, timedelta, tzinfo
from decimal import Decimal

from babel import Locale, dates, numbers

from domain.ledger.fees import WHOLE_BPS
from domain.ledger.money import MAX_AMOUNT
from domain.refusal import Refusal
from service.currencies import ISO_DECIMALS, decimals

MINUS = "−"

_ENGLISH, _VIETNAMESE = Locale("en"), Locale("vi")
_SIGNS = {"VND": ("₫", "đ", "d", "vnđ", "đồng"), "MYR": ("RM",), "IDR": ("Rp",), "USD": ("$",)}
_ZEROS_OF = {"k": 3, "nghìn": 3, "ngàn": 3, "rb": 3, "tr": 6, "triệu": 6, "jt": 6, "tỷ": 9}
# `1tr5` and `1tr500`. In `1tr50`, the 50 may be thousands or hundredths.
_SPLIT_MILLIONS = re.compile(r"^([0-9]+) ?(?:tr|triệu) ?([0-9]{3}|[0-9])(?![0-9.,]| ?[kn])")


class Formats:
    """Each public method is a filter in the templates."""

    def __init__(self, locale: Locale, zone: tzinfo) -> None:
        self._locale = locale
        self._zone = zone

    def number(self, value: int, signed: bool = False) -> str:
        return _sign(value, signed) + numbers.format_decimal(abs(value), locale=self._locale)

    def money(self, amount: int, currency: str, signed: bool = False) -> str:
        if currency not in ISO_DECIMALS:
            return f"{self.amount(amount, currency, signed)}\N{NO-BREAK SPACE}{currency}"
        units = Decimal(abs(amount)).scaleb(-decimals(currency))
        pattern = copy(self._locale.currency_formats["standard"])
        pattern.frac_prec = (decimals(currency),) * 2
        written = pattern.apply(units, self._locale, currency, currency_digits=False)
        return _sign(amount, signed) + str(written)

    def amount(self, amount: int, currency: str, signed: bool = False) -> str:
        """For a table of figures that names its currency once."""
        units, places = Decimal(abs(amount)).scaleb(-decimals(currency)), "0" * decimals(currency)
        pattern = f"#,##0.{places}" if places else None
        return _sign(amount, signed) + numbers.format_decimal(units, pattern, self._locale)

    def rounded(self, amount: int, currency: str | None) -> str:
        """For a chart's axis, where there is room for a few digits only. It may be a count."""
        units = Decimal(abs(amount)).scaleb(-decimals(currency) if currency else 0)
        short = numbers.format_compact_decimal(units, locale=self._locale, fraction_digits=2)
        return _sign(amount, False) + short

    def rate(self, bps: int) -> str:
        fraction = Decimal(bps).scaleb(-4)
        return numbers.format_percent(fraction, locale=self._locale, decimal_quantization=False)

    def day(self, day: date) -> str:
        return dates.format_date(day, locale=self._locale)

    def day_and_month(self, day: date) -> str:
        return dates.format_skeleton("Md", day, locale=self._locale)

    def month(self, day: date) -> str:
        return dates.format_date(day, "M/yy", locale=self._locale)

    def moment(self, moment: datetime) -> str:
        """The day first: Vietnamese would run the seconds and the day together."""
        return f"{self.day(moment.astimezone(self._zone).date())}, {self.clock(moment)}"

    def clock(self, moment: datetime) -> str:
        return dates.format_time(moment, tzinfo=self._zone, locale=self._locale)

    def since(self, moment: datetime) -> str:
        span = max(datetime.now(UTC) - moment, timedelta(seconds=1))
        return dates.format_timedelta(span, threshold=1, locale=self._locale)

    def ago(self, moment: datetime) -> str:
        since = min(moment - datetime.now(UTC), -timedelta(seconds=1))
        return dates.format_timedelta(since, threshold=1, add_direction=True, locale=self._locale)


def read_amount(
    text: str, currency: str, locale: Locale, field: str = "amount", least: int = 1
) -> int:
    """As the language writes it, or as the other does where that cannot be misread.

    So `1.000` in English is refused, and never taken for one đồng or for a thousand. It may
    be shortened as people say it: `50k`, `1tr` or `1tr5`.
    """
    signs = [currency, *_SIGNS.get(currency, ())]
    sign, word = f"({'|'.join(map(re.escape, signs))})?", f"({'|'.join(_ZEROS_OF)})?"
    written = rf"(?i){sign} ?([0-9](?:[0-9., ]{{0,30}}[0-9])?) ?{word} ?{sign}"
    plain = _SPLIT_MILLIONS.sub(_in_thousands, unicodedata.normalize("NFKC", text).lower())
    if found := re.fullmatch(written, plain):
        zeros = _ZEROS_OF.get(found[3], 0)
        # Only Vietnamese puts the đồng's sign last.
        is_vietnamese = currency == "VND" and found[4] and "." in found[2]
        for convention in (_VIETNAMESE if is_vietnamese else locale, _ENGLISH, _VIETNAMESE):
            digits = found[2].replace(" ", numbers.get_group_symbol(convention))
            try:
                units = numbers.parse_decimal(digits, convention, strict=True)
            except numbers.NumberFormatError:
                continue
            amount = int(units.scaleb(zeros + decimals(currency)))
            # Three decimals would be thousands in the other language.
            most_places = 2 if zeros else decimals(currency)
            if -int(units.as_tuple().exponent) <= most_places and least <= amount <= MAX_AMOUNT:
                return amount
            break
    example = Formats(locale, UTC).amount(5_000_000, currency)
    detail = f"{text[:40]!r} is not an amount; write it like {example}"
    raise Refusal("invalid_amount", detail, field=field, values={"example": example})


def _in_thousands(split: re.Match[str]) -> str:
    return f"{split[1]}{split[2]:0<3}k"


def read_rate(text: str, field: str) -> int:
    """A percentage, in basis points. It has no thousands, so either decimal mark will do."""
    if found := re.fullmatch(r"([0-9]{1,3}(?:[.,][0-9]{1,2})?) ?%?", text):
        bps = int(Decimal(found[1].replace(",", ".")).scaleb(2))
        if bps <= WHOLE_BPS:
            return bps
    raise Refusal("invalid_rate", f"{text[:40]!r} is not a percentage", field=field)


def _sign(value: int, signed: bool) -> str:
    return MINUS if value < 0 else "+" if signed and value > 0 else ""
