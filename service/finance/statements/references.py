"""Which of the ledger's references and ids a row of a statement names.

Banks drop a reference's punctuation, and put spaces into it. So only its letters and digits count,
and they must fill whole words of a cell: `NAP 7001` names `NAP-7001`, and `NAP70011` does not.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import accumulate

from service.finance.reading.cells import WORD
from service.finance.statements.lines import CELL_END, Line

_WORD_OR_END = re.compile(f"{WORD.pattern}|{CELL_END}")
_HEAD = 4
# A shorter word of a memo, such as a year, could be some old payment's id by chance.
_SHORTEST_SOUGHT = 5
_MOST_WORDS_SOUGHT = 5


def key_of(reference: str) -> str:
    """
    >>> key_of("NẠP-7001"), key_of("nạp 70.01")
    ('nạp7001', 'nạp7001')
    """
    if reference.isascii() and reference.isalnum():
        return reference.lower()
    return "".join(WORD.findall(_folded(reference))) or reference


class References:
    def __init__(self, spellings: Mapping[str, str]) -> None:
        """Each reference as the ledger spells it, by its key."""
        self._spellings = spellings
        self._heads = {key[:length] for key in spellings for length in range(1, _HEAD + 1)}
        self._longest = max(map(len, spellings), default=0)

    def named_by(self, line: Line) -> list[str]:
        """Its own reference comes first. A short one, such as 12, may be there by chance."""
        words = _WORD_OR_END.findall(_folded(line.text))
        heads, found, taken = self._heads, [], 0
        for at, word in enumerate(words):
            if word[:_HEAD] in heads and at >= taken and (spans := self._spans(words, at)):
                # In `NAP7001 1`, the last digit is likelier to be a word of its own.
                sure = (end for end in spans[::-1] if self._splits_no_number(words[at:end]))
                taken = next(sure, spans[-1]) if len(spans) > 1 else spans[0]
                found.append("".join(words[at:taken]))
        own = key_of(line.reference)
        first = [own] if own in self._spellings else []
        return list(dict.fromkeys(first + sorted(found, key=len, reverse=True)))

    def _spans(self, words: list[str], start: int) -> list[int]:
        """Where each reference that starts here ends."""
        key, ends = "", []
        for at in range(start, len(words)):
            key += words[at]
            if len(key) > self._longest or key[:_HEAD] not in self._heads:
                break
            if key in self._spellings:
                ends.append(at + 1)
        return ends

    def _splits_no_number(self, words: list[str]) -> bool:
        key = "".join(words)
        own = WORD.findall(_folded(self._spellings[key]))
        cuts = set(accumulate(map(len, words))) - set(accumulate(map(len, own)))
        return not any(key[cut - 1 : cut + 1].isdigit() for cut in cuts)


def names_in(line: Line) -> Iterator[str]:
    """What to look for among the payments of other days."""
    yield line.reference
    for cell in line.text.split(CELL_END):
        words = WORD.findall(cell)
        for start in range(len(words)):
            for name in accumulate(words[start : start + _MOST_WORDS_SOUGHT]):
                if len(name) >= _SHORTEST_SOUGHT and not name.isalpha():
                    yield name
        yield from (word for word in cell.split() if len(word) >= _SHORTEST_SOUGHT and "-" in word)


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else unicodedata.normalize("NFKC", text).casefold()
