"""A page's download is its own address with a `format`.

So it has the page's filters, and someone who has been signed out is asked to sign in.
"""

from typing import Literal

from service.access.keys import key_hash
from service.api.calls import Call
from service.console.pages import HtmlResponse, redirect
from service.console.templating import url
from service.console.visits import Visit

FileFormat = Literal["csv", "xlsx"]


def call_of(visit: Visit) -> Call:
    """For a download that the console serves itself."""
    return Call(visit.ledger, visit.caller, key_hash(visit.session.encode()), {})


def download_asked(visit: Visit, path: str, /, **query: object) -> HtmlResponse | None:
    """Call it after reading the filters: if one is wrong, the page is shown, and says so."""
    extension = visit.asked("format", FileFormat)
    if extension is None or visit.mistakes or any(len(p) > 1 for p in visit.meant.values()):
        return None
    return redirect(url(path, format=extension, **query))
