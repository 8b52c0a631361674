from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from domain.refusal import Refusal
from service.console.charts import Scale
from service.console.formats import Formats, read_amount
from service.console.languages import LOCALES, translations
from service.console.refusals import in_words


def formats(language):
    return Formats(LOCALES[language], ZoneInfo("Asia/Ho_Chi_Minh"))


@pytest.mark.parametrize(
    ("language", "amount", "currency", "written"),
    [
        ("en", -1_234_000, "VND", "−₫1,234,000"),
        ("vi", 2**53 - 1, "VND", "9.007.199.254.740.991 ₫"),
        ("ms", 50, "MYR", "RM0.50"),
        ("en", 150_000, "IDR", "IDR1,500.00"),
        ("vi", 1_050, "GOLD", "1.050 GOLD"),
    ],
)
def test_money_has_its_currencys_decimals(language, amount, currency, written):
    assert formats(language).money(amount, currency).replace("\xa0", " ") == written


def test_times_are_in_the_ledgers_zone():
    late = datetime(2026, 2, 28, 17, 5, tzinfo=UTC)
    assert formats("en").moment(late) == "1 Mar 2026, 00:05:00"


@pytest.mark.parametrize(
    ("language", "typed", "currency", "amount"),
    [
        *(("vi", typed, "VND", 50_000) for typed in ("50.000", "50.000đ", "50 000 VNĐ")),
        *(("en", typed, "VND", 50_000) for typed in ("₫50,000", "50.000\xa0₫", "50 000")),
        ("vi", "1,500,000", "VND", 1_500_000),
        ("en", "1.500.000", "VND", 1_500_000),
        *(("en", typed, "VND", 50_000) for typed in ("50k", "50 K", "50 nghìn đồng", "0.05tr")),
        *(
            ("vi", typed, "VND", 1_500_000)
            for typed in ("1,5tr", "1.5 Triệu", "1tr5", "1tr500", "1.500k")
        ),
        ("vi", "1,5", "MYR", 150),
        ("vi", "RM500.50", "MYR", 50_050),
        ("en", "1.250,50", "MYR", 125_050),
    ],
)
def test_an_amount_is_read_as_its_language_writes_it(language, typed, currency, amount):
    assert read_amount(typed, currency, LOCALES[language]) == amount


@pytest.mark.parametrize(
    "typed", ["1.000", "1,00", "1e3", "NaN", "-5", "0", "", "5 00", "RM5", "9" * 17]
)
def test_an_amount_that_could_be_misread_is_refused(typed):
    with pytest.raises(Refusal, match="write it like 5,000,000"):
        read_amount(typed, "VND", LOCALES["en"])


def test_a_refusal_is_told_in_whole_units_or_without_its_figures():
    def told(**values):
        refusal = Refusal("insufficient_funds", "50050", values=values)
        return in_words(refusal, None, translations("vi"), formats("vi")).replace("\xa0", " ")

    said = told(player="Lan", currency="MYR", available=50_050, needed=60_000)
    assert said.startswith("Ví của Lan có 500,50 MYR, mà việc này cần 600,00 MYR.")
    assert told().startswith("Có ví không đủ tiền")


def test_a_charts_scale_takes_in_zero_and_every_value():
    assert list(Scale([-30, 170]).ticks) == [-50, 0, 50, 100, 150, 200]
    assert list(Scale([0]).ticks) == [0, 1]


@pytest.mark.parametrize("typed", ["1.500k", "1tr50", "k", "5kk", "1tr5k", "0k"])
def test_a_short_amount_that_could_be_misread_is_refused(typed):
    with pytest.raises(Refusal):
        read_amount(typed, "VND", LOCALES["en"])
