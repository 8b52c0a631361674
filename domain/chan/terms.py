"""The game's own words, read as people type them: in any case, with or without accents."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from domain.refusal import Malformed

# Room for the longest name with every accent typed apart.
MAX_TERM_LENGTH = 100

_GAPS = re.compile(r"[\s_,-]+")
_ACCENTS = re.compile("[\u0300-\u036f]")


def check_length(text: str, field: str) -> None:
    if len(text) > MAX_TERM_LENGTH:
        raise Malformed(field, f"{field} has {len(text)} characters; use a code or a short name")


def squeezed(text: str, field: str) -> str:
    """In lower case, with no gaps, and each accent apart from its letter."""
    check_length(text, field)
    return _GAPS.sub("", unicodedata.normalize("NFKD", text).casefold())


def plain(text: str, field: str = "name") -> str:
    """
    >>> plain("Bạch Định"), plain("bach_dinh")
    ('bachdinh', 'bachdinh')
    """
    # Eth (Ð) looks the same as Đ, and older Vietnamese keyboards and pages use it.
    return _ACCENTS.sub("", squeezed(text, field)).replace("đ", "d").replace("ð", "d")


def suggestion(text: str, spelt: Mapping[str, str]) -> str | None:
    """The code that a typing slip must have meant. A name that is merely alike is another thing.

    >>> spelt = {"bachthu": "bach_thu", "thapthanh": "thap_thanh"}
    >>> suggestion("bach tu", spelt), suggestion("thập hồng", spelt)
    ('bach_thu', None)
    """
    typed = plain(text)
    if any(map(str.isdigit, typed)):
        return None
    as_long = [name for name in spelt if abs(len(name) - len(typed)) <= 1]
    close = {spelt[name] for name in get_close_matches(typed, as_long, cutoff=0.85)}
    return close.pop() if len(close) == 1 else None


class Vocabulary:
    """Some codes, and the other spellings that stand for them."""

    def __init__(self, noun: str, *spellings: Iterable[tuple[str, str]]) -> None:
        self._noun = noun
        pairs = [pair for group in spellings for pair in group]
        self._codes = {code: code for code, _ in pairs}
        self._spelt = {plain(text): code for code, name in pairs for text in (code, name)}

    def read(self, text: str, field: str) -> str:
        if code := self._codes.get(text) or self._spelt.get(plain(text, field)):
            return code
        meant = suggestion(text, self._spelt)
        cure = f"did you mean {meant}?" if meant else "/docs lists them all"
        raise Malformed(field, f"{text!r} is not a {self._noun}; {cure}")
