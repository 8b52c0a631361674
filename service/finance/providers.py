"""Providers' names, in which letter case means nothing.

Only Python folds them. What SQL's `lower()` does to `Đ` depends on the database's locale.
"""

from collections.abc import Iterable


def spellings(provider: str, known: Iterable[str]) -> list[str]:
    """
    >>> spellings("đông á", ["Đông Á", "Dong A", "ĐÔNG Á"])
    ['Đông Á', 'ĐÔNG Á']
    """
    return [name for name in known if name.casefold() == provider.casefold()]


def distinct(known: Iterable[str]) -> list[str]:
    """One spelling of each."""
    return [name for _, name in sorted({name.casefold(): name for name in known}.items())]
