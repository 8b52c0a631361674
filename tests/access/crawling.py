"""Asking for every route and page. They are found from the code, so a new one is asked for too."""

import re
from contextlib import closing
from datetime import date, timedelta
from html import unescape
from itertools import product

from service.console.site import PAGES
from tests.browser.given import signed_in

TODAY = date.today()  # noqa: DTZ011
DAYS = {"from": [TODAY - timedelta(days=1)], "to": [TODAY + timedelta(days=2)]}
# Each is tried with every route that takes it.
OPTIONS = ("format", "player", "as_player", "table", "transfer", "status", "by")


def routes(document):
    return {path: its["get"] for path, its in document["paths"].items() if "get" in its}


def pages(method="GET"):
    found = [route for router in PAGES for route in router.routes if method in route.methods]
    return sorted(route.path for route in found if not route.path_parameters)


def read_routes(client, document, ids):
    """Every reply, by its route. `ids` has the values to try, by the name of their parameter."""
    replies = {}
    for route, operation in routes(document).items():
        replies[route] = []
        for path, query in _requests(route, operation, ids | DAYS):
            replies[route].append(_read(client, path, query))
            if replies[route][-1][0] == 403 and "{table}" not in route:
                break
    return replies


def _requests(route, operation, ids):
    parameters = operation.get("parameters", [])

    def values(parameter):
        """A download's text can be searched only if it is not compressed."""
        choices = re.findall(r"'enum': \[(.*?)\]", str(parameter["schema"]))
        listed = [c for c in re.findall(r"'(\w+)'", str(choices)) if c not in ("json", "xlsx")]
        return listed or ids[parameter["name"]]

    needed = [each for each in parameters if each.get("required")]
    options = [each for each in parameters if each["name"] in OPTIONS and each not in needed]
    for chosen in product(*map(values, needed)):
        given = {each["name"]: value for each, value in zip(needed, chosen, strict=True)}
        query = {name: value for name, value in given.items() if f"{{{name}}}" not in route}
        yield route.format(**given), query
        for option in options:
            for value in values(option)[:3]:
                yield route.format(**given), query | {option["name"]: value}


def _read(client, path, query):
    with client.stream("GET", path, params=query) as reply:
        if reply.headers["content-type"].startswith("text/event-stream"):
            last = _last_line(client, query)
            return 200, _until(reply.iter_lines(), last) if last else ""
        return reply.status_code, reply.read().decode()


def _last_line(client, query):
    newest = client.read("/v1/entries", **query, order="newest_first", limit=1)["items"]
    return [f"id: {entry['entry']}" for entry in newest]


def _until(lines, last):
    text = []
    while text[-2:-1] != last:
        text.append(next(lines))
    return "\n".join(text)


def read_pages(service, role, name, subjects):
    """Every reply, by its page. A page that needs to be told of what is tried with each subject.

    Its links are followed too, one of each kind, and its downloads.
    """
    replies, kinds = {page: [] for page in pages()}, set()
    with closing(signed_in(service, role, name)) as visitor:

        def visit(address, query=None):
            reply = visitor.get(address, params=query, follow_redirects=True)
            replies[address.partition("?")[0]].append((reply.status_code, reply.text))
            return reply

        links = []
        for page in replies:
            found = [visit(page)]
            if found[0].status_code == 400 or page == "/search":
                found = [visit(page, subject) for subject in subjects]
            links += [link for reply in found for link in links_in(reply.text)]
        for link in links:
            kind = re.sub(r"=[^&]*", "", link)
            if link.partition("?")[0] in replies and kind not in kinds:
                kinds.add(kind)
                replies.setdefault("links", []).append((visit(link).status_code, link))
    return replies


def links_in(html):
    found = map(unescape, re.findall(r'<a [^>]*href="(/[^"#]*)', html))
    return [link for link in found if "xlsx" not in link and "lang=" not in link]
