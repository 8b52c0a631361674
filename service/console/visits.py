"""A signed-in person's request."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

from domain.ledger.money import Ordinal
from domain.ledger.players import Restriction
from domain.refusal import Refusal
from domain.text import Id
from service.access.keys import key_hash
from service.access.roles import Caller
from service.api.parameters import Parameter
from service.console.pages import AnyRequest, HtmlResponse, render
from service.queries.accounts import restricted
from service.queries.entry_states import EntryState, states_of
from service.queries.entry_views import EntryView
from service.queries.names import names_of
from service.store.connection import Database
from service.web.auth import check_csrf, session_of
from service.web.quotas import admit, begin_read
from service.web.state import state_of
from service.wiring import Ledger

MAX_FORM_BYTES = 16 * 1024


@dataclass(frozen=True)
class Visit:
    request: AnyRequest
    ledger: Ledger
    caller: Caller
    session: str
    # What was wrong with the filters. The page is shown all the same, with these above it.
    mistakes: list[Refusal] = field(default_factory=list)
    # By filter: the players whom its text could mean, when it is nobody's id.
    meant: dict[str, list[str]] = field(default_factory=dict)
    # By id. A page shows these beside its players.
    display_names: dict[str, str] = field(default_factory=dict)
    restricted: dict[str, list[Restriction]] = field(default_factory=dict)
    # By number. A page shows these beside its entries.
    states: dict[int, EntryState] = field(default_factory=dict)

    @property
    def database(self) -> Database:
        return self.ledger.database

    def page(self, template: str, /, **context: Any) -> HtmlResponse:
        context.setdefault("status", 400 if self.mistakes else 200)
        return render(
            self.request,
            template,
            may=self.caller.may,
            mistakes=self.mistakes,
            meant=self.meant,
            display_names=self.display_names,
            restricted=self.restricted,
            states=self.states,
            posted=self.asked("posted", Ordinal),
            **context,
        )

    async def learn_names(self, players: Iterable[str | None]) -> None:
        """With their restrictions. A key that may not read accounts learns neither."""
        wanted = {player for player in players if player}
        self.display_names.update(await names_of(self.database, self.caller, wanted))
        self.restricted.update(await restricted(self.database, self.caller, wanted))

    async def learn_states(self, numbers: Iterable[int | None]) -> None:
        self.states.update(await states_of(self.database, numbers))

    async def learn_names_in(self, entries: Sequence[EntryView]) -> None:
        """All that a list of entries shows besides the entries themselves."""
        await self.learn_states(entry.entry for entry in entries)
        posted_to = [p.player for entry in entries for p in entry.postings + entry.proposed]
        await self.learn_names(posted_to + [getattr(e.control, "player", None) for e in entries])

    def asked(self, name: str, kind: Any) -> Any:
        """A parameter, read as the API reads it. A form sends the fields left blank, too."""
        text = self.request.query_params.get(name)
        if not text:
            return None
        try:
            return Parameter(name, kind, self.ledger.zone).one(text)
        except Refusal as error:
            typed: dict[str, str | int] = {"typed": text[:80]}
            self.mistakes.append(Refusal("unreadable_filter", error.detail, values=typed))
            self.read_as(**{name: None})
            return None

    def read_as(self, **filters: object) -> None:
        """The page shows these in place of what its address says, and so its links must too."""
        state = state_of(self.request.scope)
        state.read_as = (state.read_as or {}) | filters

    def needs(self, name: str, kind: Any) -> Any:
        if (value := self.asked(name, kind)) is None:
            raise Refusal("invalid_request", f"the address needs a valid `{name}`")
        if kind in (Id, Ordinal):
            page = self.request.scope["path"].lstrip("/")
            self.log_subject(page if name in ("id", "n") else name, value)
        return value

    def log_subject(self, kind: str, id_: object) -> None:
        """Say in the request's log line whose data is read. Never give it text to search for."""
        if id_ is not None:
            state = state_of(self.request.scope)
            state.about = (state.about or {}) | {kind: id_}

    async def form(self, max_bytes: int = MAX_FORM_BYTES) -> dict[str, str]:
        """The only way to a signed-in form's fields, so that none can skip its CSRF token."""
        fields = await read_form(self.request, max_bytes)
        check_csrf(self.session, fields.pop("csrf", "").encode())
        return fields


async def visit_of(request: AnyRequest) -> Visit:
    """Handlers get this by taking a `visit`."""
    state, ledger = state_of(request.scope), request.app.state.ledger
    session = session_of(state.headers)
    caller = await ledger.keyring.caller(key_hash(session.encode()))
    state.session = session
    admit(state, caller)
    if request.method == "GET":
        await begin_read(state)
    return Visit(request, ledger, caller, session)


async def read_form(request: AnyRequest, max_bytes: int = MAX_FORM_BYTES) -> dict[str, str]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_bytes:
            detail = f"this form takes at most {max_bytes // 1024:,} KiB; shorten what you typed"
            raise Refusal("body_too_large", detail)
    return dict(parse_qsl(body.decode(errors="replace")))
