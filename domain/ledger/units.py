"""Amounts as people read them."""

from typing import NamedTuple


class Units(NamedTuple):
    """
    >>> Units("MYR", 2).show(150_050)
    '1,500.50 MYR'
    >>> Units("VND", 0).show(-20_000)
    '-20,000 VND'
    """

    currency: str
    decimals: int

    def show(self, amount: int) -> str:
        whole, part = divmod(abs(amount), 10**self.decimals)
        fraction = f".{part:0{self.decimals}}" if self.decimals else ""
        return f"{'-' * (amount < 0)}{whole:,}{fraction} {self.currency}"
