"""How many decimals pages and spreadsheets give a currency."""

import iso4217

# ISO's, not Babel's: those follow everyday use, which would show a sen as a rupiah.
ISO_DECIMALS = {currency.code: currency.exponent or 0 for currency in iso4217.Currency}


def decimals(currency: str) -> int:
    """A room's own coin has none."""
    return ISO_DECIMALS.get(currency, 0)
