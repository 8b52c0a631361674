"""One Jinja environment for each language, which knows its messages and its formats."""

from functools import cache
from pathlib import Path
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from service.console.actions.catalogue import ACTIONS
from service.console.formats import Formats
from service.console.languages import LOCALES, NAMES, translations
from service.console.refusals import in_words
from service.console.words import WORDS

FOLDER = Path(__file__).parent

# The ledger keeps a room's own cước as a code, without its accents and spaces.
_FOLDED_KINDS = ("term", "won_with chan")


def url(path: str, /, **query: object) -> str:
    """Ids go in the query, because browsers resolve a path's `.` and `..` however it is escaped.

    `from_` stands for `from`.
    """
    given = {name.rstrip("_"): value for name, value in query.items() if value is not None}
    return f"{path}?{urlencode(given)}" if given else path


@cache
def environment(language: str, zone: ZoneInfo) -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(sorted(FOLDER.glob("**/templates"))),
        autoescape=True,
        auto_reload=False,
        extensions=["jinja2.ext.i18n"],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    messages = translations(language)
    jinja.install_gettext_callables(  # type: ignore[attr-defined]
        lambda message: messages.get(message, message),
        lambda one, many, count: messages.get(one, one if count == 1 else many),
        newstyle=True,
    )
    formats = Formats(LOCALES[language], zone)
    jinja.filters |= {name: getattr(formats, name) for name in vars(Formats) if name[0] != "_"}

    def word(code: str, kind: str) -> str:
        """A code with no word of ours, such as a room's own special hand, stands as it is."""
        if english := WORDS[kind].get(code):
            return messages.get(english, english)
        return code.replace("_", " ").capitalize() if kind in _FOLDED_KINDS else code

    jinja.filters["word"] = word
    jinja.filters["translated"] = lambda english: messages.get(english, english)
    jinja.filters["builtins"] = msgspec.to_builtins
    jinja.filters["in_words"] = lambda refusal, own: in_words(refusal, own, messages, formats)
    jinja.globals |= {"language": language, "language_names": NAMES, "url": url, "zone": zone}
    jinja.globals["actions"] = ACTIONS
    return jinja
