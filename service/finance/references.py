"""Which of the ledger's references and ids a row of a statement names."""

from collections.abc import Iterable

from service.finance.reading.cells import WORD
from service.finance.statement_file import Line


class References:
    """`keys` are case-folded."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = set(keys)
        self._by_words: dict[str, list[str]] = {}
        self._lengths: dict[str, list[int]] = {}
        self._is_indexed = False

    def named_by(self, line: Line) -> list[str]:
        if (reference := line.reference.casefold()) in self._keys:
            return [reference]
        if not self._is_indexed:
            self._index_words()
        text = f"{line.memo}\n{line.more}".casefold()
        words, found, taken = WORD.findall(text), [], 0
        for at, word in enumerate(words):
            for length in self._lengths.get(word, ()) if at >= taken else ():
                phrase = " ".join(words[at : at + length])
                if keys := [key for key in self._by_words.get(phrase, ()) if key in text]:
                    found += sorted(keys)
                    taken = at + length
                    break
        # A short one, such as 12, is the more likely to be there by chance.
        return sorted(found, key=len, reverse=True)

    def _index_words(self) -> None:
        """A reference such as `nap-0012` is several words, which must stand together."""
        self._is_indexed = True
        for key in self._keys:
            if words := WORD.findall(key):
                self._by_words.setdefault(" ".join(words), []).append(key)
                lengths = self._lengths.setdefault(words[0], [])
                if len(words) not in lengths:
                    lengths.append(len(words))
                    lengths.sort(reverse=True)
