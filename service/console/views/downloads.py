"""A page's download is its own address with a `format`.

So it has the page's filters, and someone who has been signed out is asked to sign in.
"""

from typing import Literal

from service.console.pages import Page, redirect
from service.console.templating import url
from service.console.visits import Visit

FileFormat = Literal["csv", "xlsx"]


def download_asked(visit: Visit, path: str, /, **query: object) -> Page | None:
    """Call it after reading the filters: if one is wrong, the page is shown, and says so."""
    extension = visit.asked("format", FileFormat)
    if extension is None or visit.mistakes or any(len(p) > 1 for p in visit.meant.values()):
        return None
    return redirect(url(path, format=extension, **query))
