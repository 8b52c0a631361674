"""How many decimals each currency has."""

from collections.abc import Mapping

import iso4217
from babel.numbers import get_currency_precision, is_currency

# ISO's, not Babel's: those follow everyday use, which would show a sen as a rupiah.
ISO_DECIMALS = {currency.code: currency.exponent or 0 for currency in iso4217.Currency}

# The served ledger's own, which a process learns as it starts and keeps up to date.
_fixed: dict[str, int] = {}


def decimals(currency: str) -> int:
    """For pages and spreadsheets."""
    return _fixed[currency] if currency in _fixed else ISO_DECIMALS.get(currency, 0)


def learn(fixed: Mapping[str, int]) -> None:
    _fixed.update(fixed)


def learned() -> dict[str, int]:
    return _fixed.copy()


def published_decimals(currency: str) -> int:
    """For a currency that release 1.0.0 took. Babel keeps the codes that ISO has withdrawn."""
    if currency in ISO_DECIMALS:
        return ISO_DECIMALS[currency]
    return get_currency_precision(currency) if is_currency(currency) else 0
