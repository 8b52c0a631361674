"""The languages of the pages. Messages are written in English, and translated in `.po` files."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from babel import Locale
from babel.messages.pofile import read_po

LANGUAGE_COOKIE = "chan_ledger_language"

# British English, whose dates put the day first as the other two do.
LOCALES = {"en": Locale("en", "GB"), "vi": Locale("vi"), "ms": Locale("ms")}
EVERY_LANGUAGE = tuple(LOCALES)
CONSOLE_LANGUAGES = ("en", "vi")
NAMES = {"en": "English", "vi": "Tiếng Việt", "ms": "Bahasa Melayu"}


def N_(message: str) -> str:  # noqa: N802
    """Marks a message for translation where it is written, away from where it is shown."""
    return message


@cache
def translations(language: str) -> dict[str, str]:
    """Vietnamese and Malay have one form for every number, so a message has one translation."""
    found = {}
    for path in sorted(Path(__file__).parent.glob(f"**/messages/*.{language}.po")):
        with path.open("rb") as file:
            for message in read_po(file, language):
                english, translated = message.id, message.string
                if english and translated:
                    found[_first(english)] = _first(translated)
    return found


def _first(forms: str | Sequence[str]) -> str:
    return forms if isinstance(forms, str) else forms[0]


def choose(offered: Sequence[str], chosen: str | None, accept_language: str) -> str:
    """Browsers list their languages best first."""
    accepted = (re.split("[-;]", tag.strip().lower())[0] for tag in accept_language.split(","))
    return next((each for each in (chosen or "", *accepted) if each in offered), "en")
