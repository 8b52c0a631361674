"""Naming a download, so that two players' files never get the same name."""

import re
import unicodedata
from hashlib import sha256
from urllib.parse import quote

# File systems allow a name 255 bytes, and a letter may take four.
_LONGEST_WORD = 40
# Unicode treats these as letters of their own, and not as a letter with an accent.
_STROKED = str.maketrans("đĐ", "dD")


def attachment(words: list[str], extension: str) -> str:
    """RFC 6266: the name in UTF-8, and in ASCII for clients such as curl that read only that."""
    full = "_".join(_marked(word, _safe(word)) for word in words)
    plain = "_".join(_marked(word, _ascii(_safe(word))) for word in words)
    return (
        f"attachment; filename=\"{plain}.{extension}\"; filename*=UTF-8''{quote(full)}.{extension}"
    )


def _safe(word: str) -> str:
    return re.sub(r"[^\w-]+", "-", word)[:_LONGEST_WORD]


def _ascii(word: str) -> str:
    return unicodedata.normalize("NFD", word.translate(_STROKED)).encode("ascii", "ignore").decode()


def _marked(word: str, written: str) -> str:
    """A word that could not be written as it is ends in a hash of itself."""
    if written == word:
        return word
    return f"{written}-{sha256(word.encode()).hexdigest()[:8]}".lstrip("-")
