"""HTTP to any of a ledger's instances, with retries."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple, TypeVar, overload

import aiohttp
import msgspec
import tenacity
from yarl import URL

from chan_ledger_client.errors import Unavailable, closed, unexpected
from chan_ledger_client.failures import LASTING, NETWORK_ERRORS, error_in, unanswered
from chan_ledger_client.proxies import Proxy, proxy_for

T = TypeVar("T")
Query = Mapping[str, object]

JSON = "application/json"
CONNECT_TIMEOUT_S = 5
# The feed has a heartbeat every 5 s.
SILENCE_S = 30

_jitter = tenacity.wait_random_exponential(multiplier=0.05, max=2)


class _Pool(NamedTuple):
    max_connections: int


_CALLS = _Pool(100)
# A stream keeps its connection, so it must not wait for one, nor make a call wait. 0 is no limit.
_STREAMS = _Pool(0)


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
    proxy: Proxy | None

    @classmethod
    def at(cls, address: str) -> "Instance":
        url = URL(address)
        if url.scheme not in ("http", "https") or not url.host or url.query or "@" in url.authority:
            raise ValueError("write the ledger's URL like http://127.0.0.1:8000")
        return cls(str(url.with_fragment(None)).rstrip("/"), proxy_for(url))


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
        self._sessions: dict[_Pool, aiohttp.ClientSession] = {}
        self.is_closed = False

    async def close(self) -> None:
        self.is_closed = True
        for session in self._sessions.values():
            await session.close()

    async def retry(self, attempt: Callable[[Instance], Awaitable[T]], *, once: bool = False) -> T:
        """Call `attempt` on one instance after another, while it raises Unavailable."""
        hopeless: set[str] = set()

        async def at_current_instance() -> T:
            instance = self._instances[self._current]
            try:
                return await attempt(instance)
            except Unavailable as error:
                if error.code in LASTING:
                    hopeless.add(instance.url)
                self.move_on_from(instance)
                raise

        def may_retry(error: BaseException) -> bool:
            has_hope = any(instance.url not in hopeless for instance in self._instances)
            return isinstance(error, Unavailable) and has_hope and not self.is_closed

        seconds = 0 if once else self._retry_for_s
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception(may_retry),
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
        payload = None if body is None else aiohttp.BytesPayload(body, content_type=content_type)
        response = await self._start(_CALLS, instance, method, path, query, limits, payload)
        return Response(response.status, response.headers, await _read(response, instance))

    async def stream(self, instance: Instance, path: str, query: Query) -> aiohttp.ClientResponse:
        """One try at a response that does not end, as far as its headers."""
        limits = aiohttp.ClientTimeout(sock_connect=CONNECT_TIMEOUT_S, sock_read=SILENCE_S)
        return await self._start(_STREAMS, instance, "GET", path, query, limits)

    async def _start(
        self,
        pool: _Pool,
        instance: Instance,
        method: str,
        path: str,
        query: Query,
        limits: aiohttp.ClientTimeout,
        payload: aiohttp.Payload | None = None,
    ) -> aiohttp.ClientResponse:
        # As encoded, or else an id such as `..` would be taken for a step in the path.
        url = URL(f"{instance.url}/{path.removeprefix('/')}", encoded=True)
        # Not a default of the session, since aiohttp gives those to the proxy too.
        headers = {"Authorization": f"Bearer {self._key}"}
        proxy, for_proxy = instance.proxy or (None, {})
        try:
            response = await self._session(pool).request(
                method,
                url,
                params=_parameters(query),
                data=payload,
                # With TLS the proxy reads only the CONNECT, and without it only the request.
                headers=headers if url.scheme == "https" else headers | for_proxy,
                proxy=proxy,
                proxy_headers=for_proxy,
                timeout=limits,
                allow_redirects=False,
            )
        except NETWORK_ERRORS as error:
            # Without its cause, which holds the request's headers.
            raise unanswered(error, instance.url) from None
        if response.status >= 300:
            raise error_in(response, await _read(response, instance))
        return response

    def _session(self, pool: _Pool) -> aiohttp.ClientSession:
        """Made at first use, since a session needs a running loop."""
        if self.is_closed:
            raise closed()
        if pool not in self._sessions:
            self._sessions[pool] = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=pool.max_connections),
                cookie_jar=aiohttp.DummyCookieJar(),
            )
        return self._sessions[pool]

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
        raise unanswered(error, instance.url) from None
