"""HTTP to any of a ledger's instances, with retries."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple, TypeVar, overload
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec
import tenacity
from yarl import URL

from chan_ledger_client.errors import (
    TRY_AGAIN,
    LedgerError,
    Unavailable,
    closed,
    error_of,
    unexpected,
)

T = TypeVar("T")
Query = Mapping[str, object]

JSON = "application/json"
CONNECT_TIMEOUT_S = 5
NETWORK_ERRORS = (aiohttp.ClientError, TimeoutError)

_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")
_jitter = tenacity.wait_random_exponential(multiplier=0.05, max=2)


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    content: bytes

    @overload
    def json(self) -> Any: ...
    @overload
    def json(self, shape: type[T]) -> T: ...
    def json(self, shape: Any = Any) -> Any:
        return decode(self.content, shape)


def decode(content: bytes | msgspec.Raw, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise unexpected(error) from None


class Instance(NamedTuple):
    url: str
    proxy: str | None

    @classmethod
    def at(cls, address: str) -> "Instance":
        url = URL(address)
        if url.scheme not in ("http", "https") or not url.host or url.query or url.user:
            raise ValueError("write the ledger's URL like http://127.0.0.1:8000")
        # A key meant for this machine must not leave it by way of HTTP_PROXY.
        is_direct = url.host in _THIS_MACHINE or proxy_bypass(url.host)
        proxy = None if is_direct else getproxies().get(url.scheme)
        return cls(str(url.with_fragment(None)).rstrip("/"), proxy)


class Transport:
    """It stays with one instance until that fails, since an instance caches its tables."""

    def __init__(
        self, urls: Sequence[str], key: str, timeout_s: float, retry_for_s: float | None
    ) -> None:
        if not urls:
            raise ValueError("give one URL of the ledger at least")
        if not (key and key.isascii() and key.isprintable()):
            raise ValueError("this is not an API key; `chan-ledger keys create` makes one")
        self._instances = [Instance.at(url) for url in urls]
        self._current = 0
        self._key = key
        self._timeout_s = timeout_s
        self._retry_for_s = retry_for_s
        self._session: aiohttp.ClientSession | None = None
        self.is_closed = False

    async def close(self) -> None:
        self.is_closed = True
        if self._session is not None:
            await self._session.close()

    async def retry(self, attempt: Callable[[Instance], Awaitable[T]], *, once: bool = False) -> T:
        """Call `attempt` on one instance after another, while it raises Unavailable."""

        async def at_current_instance() -> T:
            instance = self._instances[self._current]
            try:
                return await attempt(instance)
            except Unavailable:
                self.move_on_from(instance)
                raise

        seconds = 0 if once else self._retry_for_s
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(self._may_retry),
            stop=tenacity.stop_never if seconds is None else tenacity.stop_before_delay(seconds),
            wait=self._pause,
            reraise=True,
        )
        return await retrying(at_current_instance)

    def move_on_from(self, instance: Instance) -> None:
        # Many requests fail together, and only the first of them should move on.
        if self._instances[self._current] is instance:
            self._current = (self._current + 1) % len(self._instances)

    async def send(
        self,
        instance: Instance,
        method: str,
        path: str,
        query: Query,
        body: bytes | None = None,
        content_type: str = JSON,
        timeout_s: float | None = None,
    ) -> Response:
        """One try. Any status but 2xx is raised."""
        limits = aiohttp.ClientTimeout(
            total=timeout_s or self._timeout_s, sock_connect=CONNECT_TIMEOUT_S
        )
        response = await self.start(instance, method, path, query, limits, body, content_type)
        return Response(response.status, response.headers, await _read(response, instance))

    async def start(
        self,
        instance: Instance,
        method: str,
        path: str,
        query: Query,
        limits: aiohttp.ClientTimeout,
        body: bytes | None = None,
        content_type: str = JSON,
    ) -> aiohttp.ClientResponse:
        """One try, as far as the headers of a 2xx."""
        # As encoded, or else an id such as `..` would be taken for a step in the path.
        url = URL(f"{instance.url}/{path.removeprefix('/')}", encoded=True)
        try:
            response = await self._open_session().request(
                method,
                url,
                params=_parameters(query),
                data=None
                if body is None
                else aiohttp.BytesPayload(body, content_type=content_type),
                timeout=limits,
                proxy=instance.proxy,
                allow_redirects=False,
            )
        except NETWORK_ERRORS as error:
            raise _unanswered(error, instance) from error
        if response.status >= 300:
            raise _error_in(response, await _read(response, instance))
        return response

    def _open_session(self) -> aiohttp.ClientSession:
        """At first use, since a session needs a running loop."""
        if self.is_closed:
            raise closed()
        if self._session is None:
            self._session = aiohttp.ClientSession(
                headers={"Authorization": f"Bearer {self._key}"},
                cookie_jar=aiohttp.DummyCookieJar(),
            )
        return self._session

    def _may_retry(self, error: BaseException) -> bool:
        return isinstance(error, Unavailable) and not self.is_closed

    def _pause(self, state: tenacity.RetryCallState) -> float:
        """`Retry-After` is one instance's word, so it counts once all have been tried."""
        error = state.outcome.exception() if state.outcome else None
        if isinstance(error, Unavailable) and state.attempt_number >= len(self._instances):
            return error.retry_after_s + _jitter(state)
        return _jitter(state)


def _parameters(query: Query) -> list[tuple[str, str]]:
    """`from_` stands for `from`, None is left out, and a list repeats its name."""
    return [
        (name.removesuffix("_"), _as_text(value))
        for name, given in query.items()
        for value in (given if isinstance(given, list | tuple) else [given])
        if value is not None
    ]


def _as_text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else str(value)


async def _read(response: aiohttp.ClientResponse, instance: Instance) -> bytes:
    try:
        return await response.read()
    except NETWORK_ERRORS as error:
        raise _unanswered(error, instance) from error


def _unanswered(error: Exception, instance: Instance) -> Unavailable:
    if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
        return Unavailable("unreachable", f"cannot connect to {instance.url}: {error}")
    return Unavailable("no_answer", f"no answer from {instance.url}: {str(error) or 'timed out'}")


def _error_in(response: aiohttp.ClientResponse, content: bytes) -> LedgerError:
    asked = response.headers.get("Retry-After", "")
    retry_after_s = int(asked) if asked.isdecimal() else 0
    if response.content_type == "application/problem+json":
        return error_of(decode(content, object), retry_after_s)
    # The rest come from a proxy, or from some other service.
    cause = f"status {response.status}"
    if response.status in TRY_AGAIN:
        return Unavailable("no_answer", f"no answer from the ledger: {cause}", retry_after_s)
    if response.status == 413:
        detail = "the request is too large for a proxy; split it"
        return error_of({"status": 413, "code": "body_too_large", "detail": detail})
    return unexpected(cause)
