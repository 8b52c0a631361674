"""A signed-in person's request."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from domain.refusal import Refusal
from service.access.keys import key_hash
from service.access.roles import Caller
from service.api.auth import check_csrf, session_of
from service.api.parameters import Parameter
from service.console.pages import AnyRequest, Page, render
from service.store.connection import Database
from service.wiring import Ledger

MAX_FORM_BYTES = 16 * 1024


@dataclass(frozen=True)
class Visit:
    request: AnyRequest
    ledger: Ledger
    caller: Caller
    session: str

    @property
    def database(self) -> Database:
        return self.ledger.database

    def page(self, template: str, /, **context: Any) -> Page:
        return render(self.request, template, may=self.caller.may, **context)

    def asked(self, name: str, kind: Any) -> Any:
        """A parameter, read as the API reads it. A form sends the fields left blank, too."""
        text = self.request.query_params.get(name)
        return Parameter(name, kind, self.ledger.zone).one(text) if text else None

    def needs(self, name: str, kind: Any) -> Any:
        if (value := self.asked(name, kind)) is None:
            raise Refusal("invalid_request", f"the address has no {name}; follow a link, or search")
        return value

    async def form(self) -> dict[str, str]:
        """The only way to a signed-in form's fields, so that none can skip its CSRF token."""
        fields = await read_form(self.request)
        check_csrf(self.session, fields.pop("csrf", "").encode())
        return fields


async def visit_of(request: AnyRequest) -> Visit:
    """Handlers get this by taking a `visit`."""
    state, ledger = request.scope["state"], request.app.state.ledger
    session = session_of(state["headers"])
    caller = await ledger.keyring.caller(key_hash(session.encode()))
    state.update(key=caller.name, caller=caller, session=session)
    return Visit(request, ledger, caller, session)


async def read_form(request: AnyRequest) -> dict[str, str]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_FORM_BYTES:
            raise Refusal("body_too_large", "a form takes at most 16 KiB; shorten what you typed")
    return dict(parse_qsl(body.decode(errors="replace")))
