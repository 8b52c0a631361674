"""Ids and free text, in the one form in which they are stored and compared."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, TypeVar

from msgspec import Meta

from domain.refusal import Malformed, Refusal

T = TypeVar("T")

MAX_ID_LENGTH = 64
MAX_LABEL_LENGTH = 128
MAX_NOTE_LENGTH = 500

# Lengths count after NFC, so the readers below check them and the schema only states them.
Id = Annotated[
    str,
    Meta(
        description="Any Unicode but control characters and `/`. Compared exactly, after NFC. "
        "A new one may have no invisible character, and no space at either end.",
        extra_json_schema={"minLength": 1, "maxLength": MAX_ID_LENGTH},
    ),
]
Note = Annotated[
    str,
    Meta(
        description="Free text with no control characters.",
        extra_json_schema={"minLength": 1, "maxLength": MAX_NOTE_LENGTH},
    ),
]

Label = Annotated[
    str,
    Meta(extra_json_schema={"minLength": 1, "maxLength": MAX_LABEL_LENGTH}),
]

KEY_NAME = re.compile(r"[A-Za-z0-9_-]{1,60}")

_WORD = re.compile(r"[^\W_]+")
# Letters and marks that show as nothing. Unicode's categories give the other invisible ones.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u2800\u3164\ufe00-\ufe0f\uffa0"
    r"\ufff0-\ufff8\U000e0000-\U000e0fff]"
)
# The second is Icelandic, and is often typed for the first.
_PLAIN_D = str.maketrans("đð", "dd")
# Vietnamese has ă â ê ô ơ ư and đ as letters of their own, each just after the plain letter.
_LETTER_MARKS = "\u0306\u0302\u031b\u0335"
# Huyền, hỏi, ngã, sắc, nặng.
_TONES = "\u0300\u0309\u0303\u0301\u0323"
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def read_one_off_id(text: str, field: str) -> str:
    """A player's, table's or transfer's id. Never folded: `an`, `An` and `ân` are three."""
    normal = _read(text, field, MAX_ID_LENGTH)
    if "/" in normal:
        raise Malformed(field, f"{field} {normal!r} has a '/'; choose an id without one")
    return normal


# The same players and tables come again and again. A transfer's own id would only push them out.
read_id = lru_cache(maxsize=1 << 16)(read_one_off_id)


def read_note(text: str, field: str = "reason") -> str:
    return _read(text, field, MAX_NOTE_LENGTH)


def read_label(text: str, field: str) -> str:
    """A name or number that another system gave, such as a bank's reference."""
    normal = _read(text, field, MAX_LABEL_LENGTH)
    if fault := hidden_in(normal):
        raise Malformed(field, f"{field} {fault}")
    return normal


def read_name(text: str, field: str = "name") -> str:
    """A person's name. Spaces of any kind and number count as one, as they do on a page."""
    return read_label(" ".join(text.split()), field)


def check_new_id(text: str, field: str) -> None:
    """Two ids that look the same would double a deposit or split a wallet. Stored ids stand."""
    if fault := hidden_in(text):
        raise Refusal("invalid_request", f"{field} {fault}", field=field)


def check_not_blank(note: str | None, field: str = "reason") -> None:
    if note is not None and all(map(_is_invisible, note)):
        raise Refusal("invalid_request", f"{field} is blank; write the reason", field=field)


def hidden_in(text: str) -> str | None:
    """What cannot be seen in an id, if anything.

    >>> hidden_in("Lan Anh"), hidden_in("Tuan\\u200b")
    (None, "'Tuan\\\\u200b' has U+200B (zero width space), which cannot be seen; remove it")
    """
    if text[0] == " " or text[-1] == " ":
        return f"{text!r} has U+0020 (space) at one end; remove it"
    if text.isascii():
        return None
    for char in text:
        if char != " " and _is_invisible(char):
            name = unicodedata.name(char, "unnamed").lower()
            cure = "use a plain space" if char.isspace() else "remove it"
            return f"{text!r} has U+{ord(char):04X} ({name}), which cannot be seen; {cure}"
    return None


def fold(text: str) -> str:
    """For search and for spotting lookalikes, never for telling ids apart.

    >>> fold("Đặng Thị  Hương")
    'dang thi huong'
    """
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN_D)
        text = "".join([c for c in parts if unicodedata.category(c) not in ("Mn", "Cf")])
    return " ".join(text.lower().split())


def words_of(text: str) -> list[str]:
    """
    >>> words_of("Nguyễn_Hương-07")
    ['nguyen', 'huong', '07']
    """
    return _WORD.findall(fold(text))


def alphabetical(text: str) -> tuple[str, str]:
    """A key that sorts as a Vietnamese dictionary does: by letters first, and then by tones.

    >>> " ".join(sorted("Đào Ân bà Ánh Dung Anh Ăn ba Ưng Uyên".split(), key=alphabetical))
    'Anh Ánh Ăn Ân ba bà Dung Đào Uyên Ưng'
    """
    ranks = list(map(_rank, unicodedata.normalize("NFC", text.lower())))
    return "".join([letter for letter, _ in ranks]), "".join([tone for _, tone in ranks])


@lru_cache(maxsize=1 << 12)
def _rank(char: str) -> tuple[str, str]:
    parts = "d\u0335" if char in "đð" else unicodedata.normalize("NFD", char)
    base, marks = parts[0], parts[1:]
    letter = max((_LETTER_MARKS.find(mark) + 1 for mark in marks), default=0)
    tone = max((_TONES.find(mark) + 1 for mark in marks), default=0)
    return f"{base}{letter}", str(tone)


def _is_invisible(char: str) -> bool:
    return unicodedata.category(char) in ("Cf", "Zs", "Zl", "Zp") or bool(_BLANK.match(char))


def read_keys(given: dict[str, T], field: str, read: Callable[[str, str], str]) -> dict[str, T]:
    """Two spellings of one key would otherwise leave the last to win, unseen."""
    normal: dict[str, T] = {}
    for text, value in given.items():
        if (key := read(text, field)) in normal:
            raise Malformed(field, f"{field} names {key} twice; keep one of them")
        normal[key] = value
    return normal


def _read(text: str, field: str, longest: int) -> str:
    # No character composes from more than four, and normalising a long run of accents is slow.
    normal = unicodedata.normalize("NFC", text) if len(text) <= 4 * longest else text
    if not 1 <= len(normal) <= longest:
        raise Malformed(field, f"{field} has {len(normal)} characters; use 1 to {longest}")
    if _CONTROL.search(normal):
        raise Malformed(field, f"{field} {normal!r} has a control character; remove it")
    return normal
