"""Cước as rooms write them: `Đôi lèo`, `Có ăn bòn`, `8 đỏ 2 lèo`, `Chì bạch thủ`."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from domain.chan.terms import plain
from domain.refusal import Malformed

# Words that may come before a cước, and that add nothing to it.
FILLERS = ("có", "ăn", "ù", "cước", "và", "với", ",", "+")
TIMES = ("x", "×", "*")
COUNTS = {str(count): count for count in range(1, 6)} | {
    "một": 1,
    "đôi": 2,
    "cặp": 2,
    "kép": 2,
    "hai": 2,
    "ba": 3,
    "bốn": 4,
    "năm": 5,
}

_WORD = re.compile(r"\d+|[^\W\d_]+|[^\s_-]")

Codes = tuple[str, ...]


def words_of(text: str) -> list[str]:
    """
    >>> words_of("Lèo x2, bạch_thủ")
    ['lèo', 'x', '2', ',', 'bạch', 'thủ']
    """
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold().replace("ð", "đ"))


def _spellings(word: str) -> set[str]:
    """Accents may be left out. Where they are typed, they tell chì from chi, and bốn from bòn."""
    return {word, plain(word) or word}


_FILLERS = {typed for word in FILLERS for typed in _spellings(word)}
_COUNTS = {typed: count for word, count in COUNTS.items() for typed in _spellings(word)}


class PhraseReader:
    """Reads a run of names, each of which may have filler words and a count."""

    def __init__(self, names: Iterable[tuple[str, str]], repeatable: Collection[str]) -> None:
        self._repeatable = repeatable
        self._by_first_word: dict[str, list[tuple[list[set[str]], str]]] = defaultdict(list)
        for code, name in names:
            spellings = [_spellings(word) for word in words_of(name)]
            for typed in spellings[0]:
                self._by_first_word[typed].append((spellings, code))

    def read(self, words: list[str], field: str) -> Codes:
        """The reading with the fewest parts, so that a long name is not split. Empty if none."""
        # For each place at which a cước can end: the fewest parts up to there, and their readings.
        best: dict[int, tuple[int, list[Codes]]] = {0: (0, [()])}
        for start in range(len(words)):
            if start not in best:
                continue
            parts_before, readings = best[start]
            for end, parts, codes in self._terms(words, start):
                parts += parts_before
                if end not in best or parts < best[end][0]:
                    best[end] = (parts, [])
                if parts == best[end][0]:
                    _add_rivals(best[end][1], [reading + codes for reading in readings])
        first, *rivals = best[len(words)][1] if len(words) in best else [()]
        if rivals:
            raise Malformed(
                field,
                f"{' '.join(words)!r} could be {', '.join(first)} or else {', '.join(rivals[0])}; "
                "list each cước as its own item",
            )
        if any(first.count(code) > 1 and code not in self._repeatable for code in first):
            return ()
        return first

    def _terms(self, words: list[str], start: int) -> Iterator[tuple[int, int, Codes]]:
        """Each way to read one cước from here: where it ends, its parts, and its codes."""
        for at in range(start, len(words)):
            fillers = at - start
            for end, code in self._names(words, at):
                yield end, fillers + 1, (code,)
                if code in self._repeatable and (after := _count_after(words, end)):
                    yield after[0], fillers + 2, (code,) * after[1]
            if count := _COUNTS.get(words[at]):
                has_sign = at + 1 < len(words) and words[at + 1] in TIMES
                for end, code in self._names(words, at + 1 + has_sign):
                    if code in self._repeatable or count == 1:
                        yield end, fillers + 2, (code,) * count
            if words[at] not in _FILLERS:
                return

    def _names(self, words: list[str], at: int) -> Iterator[tuple[int, str]]:
        for spellings, code in self._by_first_word.get(words[at], []) if at < len(words) else []:
            end = at + len(spellings)
            if end <= len(words) and all(map(set.__contains__, spellings, words[at:end])):
                yield end, code


def _count_after(words: list[str], at: int) -> tuple[int, int] | None:
    """`lèo x2` anywhere, but `lèo đôi` only last, since `tôm đôi lèo` has two lèo."""
    match words[at : at + 2]:
        case [sign, count] if sign in TIMES and count in _COUNTS:
            return at + 2, _COUNTS[count]
        case [count] if count in _COUNTS:
            return at + 1, _COUNTS[count]
    return None


def _add_rivals(readings: list[Codes], more: list[Codes]) -> None:
    """Two that differ are enough to refuse a phrase, and more would only take time."""
    for reading in more:
        if not readings or (len(readings) == 1 and sorted(reading) != sorted(readings[0])):
            readings.append(reading)
