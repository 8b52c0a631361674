"""The manual keeps up with the code."""

import ast
import re
from pathlib import Path
from typing import get_args

from domain.ledger.players import Restriction
from service.web.problems import REFUSED, STATUS_OF

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# The calls that make a refusal. Its code is their first string.
REFUSING = (
    *("Refusal", "Failure", "TemporaryFailure"),
    *("impossible", "super().__init__", "context.waiting_entry"),
)
# Their refusals reach a page or a terminal.
NOT_THE_API = {"audit", "console"}
# These are made from an account's status.
OF_STATUS = {f"account_{status}" for status in get_args(Restriction)}


def codes_in(source):
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in REFUSING:
            is_wait = ast.unparse(node.func) == "context.waiting_entry"
            arguments = node.args[-1:] if is_wait else node.args[:-1]
            yield from [a.value for a in arguments if isinstance(a, ast.Constant)][:1]


def test_every_error_code_is_listed_with_its_status():
    sources = [*(ROOT / "domain").rglob("*.py"), *(ROOT / "service").rglob("*.py")]
    answering = [s for s in sources if NOT_THE_API.isdisjoint(s.relative_to(ROOT).parts)]
    raised = {code for source in answering for code in codes_in(source)}

    errors = (ROOT / "docs/api.md").read_text("utf-8").partition("## Errors")[2]
    listed = re.findall(r"(?m)^\| `(\w+)` \|(?: (\d{3}) \|)?", errors)

    assert {code: int(status or REFUSED) for code, status in listed} == {
        code: STATUS_OF.get(code, REFUSED) for code in raised | OF_STATUS
    }


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {path}#{anchor}"


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text("utf-8")

    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
