"""What the pages that take a file share. `upload.js` sends the file, and shows the answer."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from domain.refusal import Failure, Refusal
from service.api.routes.files import FILE
from service.console.languages import N_, translations
from service.console.pages import HtmlResponse, language_of
from service.console.views.filters import currency_asked
from service.console.visits import Visit
from service.finance.reading.headings import IGNORE
from service.finance.reading.options import FileOptions
from service.finance.remarks import BadFile
from service.finance.wording import wording_of
from service.web.auth import check_csrf
from service.web.problems import problem_for

Options = TypeVar("Options", bound=FileOptions)

# The form's fields and their choices, by the names that the commands have for them.
LABELS = {
    "currency": N_("Currency"),
    "total": N_("Expected total"),
    "reason": N_("Reason"),
    "from": N_("First day"),
    "to": N_("Last day"),
    "sheet": N_("Sheet"),
    "encoding": N_("Encoding"),
    "decimal-mark": N_("Decimal mark"),
    "point": N_("Point: 1,250.50"),
    "comma": N_("Comma: 1.250,50"),
    "date-order": N_("Order of dates"),
    "day-first": N_("Day first"),
    "month-first": N_("Month first"),
    "zone": N_("Time zone"),
    "paid-status": N_("Status that means paid"),
    "unpaid-status": N_("Status that means not paid"),
    "credit-word": N_("Word for money in"),
    "debit-word": N_("Word for money out"),
    "opening-balance": N_("Balance before the oldest row"),
    "forget-layout": N_("Choose the columns afresh"),
    "allow-lookalikes": N_("Ids may differ only in letter case"),
    "year-first": N_("Year first"),
    "unit": N_("Unit"),
    "ones": N_("Whole units"),
    "thousands": N_("Thousands"),
    "millions": N_("Millions"),
    "billions": N_("Billions"),
    "cents": N_("Cents"),
    "ignore-columns": N_("Leave out"),
    "time-column": N_("Time column"),
    "zone-column": N_("Time zone column"),
    "fee-column": N_("Fee column"),
    "net-column": N_("Net amount column"),
    "player-column": N_("Player column"),
    "balance-column": N_("Balance column"),
    "name-column": N_("Name column"),
    "date-column": N_("Date column"),
    "reference-column": N_("Reference column"),
    "memo-column": N_("Memo column"),
    "amount-column": N_("Amount column"),
    "debit-column": N_("Debit column"),
    "credit-column": N_("Credit column"),
    "direction-column": N_("Debit-or-credit column"),
    "refund-column": N_("Refund column"),
    "status-column": N_("Status column"),
    "kind-column": N_("Type column"),
    "currency-column": N_("Currency column"),
}
_WORDINGS = {
    "body_too_large": N_("The file is over 100 MB. Split it."),
    "invalid_request": N_("“%(field)s” could not be read. Check it."),
}
_CHOSEN_TWICE = {"invalid_request": N_("Two columns are both “%(field)s”. Change one of them.")}
_COLUMN = re.compile(r"column-([A-Z]{1,2})")
_OPTION = re.compile(r"--([a-z-]+)(?: (point|comma|day-first|month-first)\b)?")


def file_page(visit: Visit, template: str, /, **context: Any) -> HtmlResponse:
    messages = translations(language_of(visit.request))
    labels = {name: messages.get(label, label) for name, label in LABELS.items()}
    say = partial(_in_words, messages, labels)
    return visit.page(template, labels=labels, say=say, max_bytes=FILE.max_bytes, **context)


def _in_words(
    messages: dict[str, str], labels: dict[str, str], cause: str, values: dict[str, str] | None
) -> str:
    """Where a command would name its option, a page names its field."""

    def with_labels(text: str) -> str:
        return _OPTION.sub(lambda found: f"“{labels[found[2] or found[1]]}”", text)

    filled = {k: with_labels(v) if k.startswith("option") else v for k, v in (values or {}).items()}
    wording = wording_of(cause, filled)
    return with_labels(messages.get(wording, wording)) % filled


async def currency_fields(visit: Visit) -> dict[str, Any]:
    currency, currencies = await currency_asked(visit)
    return {"currency": currency, "currencies": currencies}


def options_asked(visit: Visit, kind: type[Options], **given: Any) -> Options:
    fields = (field for field in msgspec.structs.fields(kind) if field.name not in given)
    asked = {field.name: visit.asked(field.name, field.type) for field in fields}
    if visit.mistakes:
        raise visit.mistakes.pop()
    asked |= _columns_chosen(visit, kind.roles())
    return kind(**{name: value for name, value in asked.items() if value is not None}, **given)


def has_columns(visit: Visit) -> bool:
    """Whether the form had the lists over the columns."""
    return any(map(_COLUMN.fullmatch, visit.request.query_params))


def _columns_chosen(visit: Visit, roles: list[str]) -> dict[str, str]:
    """As the options that a command would give."""
    chosen: dict[str, str] = {}
    for name, role in visit.request.query_params.items():
        if (found := _COLUMN.fullmatch(name)) is None:
            continue
        if role == IGNORE:
            others = chosen.get("ignore_columns")
            chosen["ignore_columns"] = f"{others},${found[1]}" if others else f"${found[1]}"
        elif (
            role in roles and chosen.setdefault(f"{role}_column", f"${found[1]}") != f"${found[1]}"
        ):
            raise Refusal("invalid_request", "two columns have one role", field=f"{role}_column")
    return chosen


async def take_file(
    visit: Visit, roles: list[str], work: Callable[[Path], Awaitable[HtmlResponse]]
) -> HtmlResponse:
    check_csrf(visit.session, visit.request.headers.get("x-csrf-token", "").encode())
    try:
        async with FILE.receive(visit.request) as path:
            return await work(path)
    except Failure as refusal:
        if label := LABELS.get((refusal.field or "").replace("_", "-")):
            refusal.values["field"] = translations(language_of(visit.request)).get(label, label)
        return file_page(
            visit,
            "files/refused.html",
            status=problem_for(visit.request, refusal).status,
            refusal=refusal,
            wordings=_CHOSEN_TWICE if (refusal.field or "").endswith("_column") else _WORDINGS,
            roles=roles,
            bad=refusal if isinstance(refusal, BadFile) else None,
        )
