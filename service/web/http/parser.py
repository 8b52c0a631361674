"""From a connection's bytes to its requests."""

from collections import deque
from time import monotonic
from urllib.parse import unquote

import httptools

from service.web.http import heads
from service.web.http.exchange import Exchange
from service.web.http.limits import SMALL_INPUT_BYTES
from service.web.http.rejections import Rejection, invalid
from service.web.http.transport import Transport

# httptools cannot be paused, and does not say where it is. So it is given this much at a time,
# which bounds both the requests that one call makes, and the error in `unfinished_bytes`.
SLICE_BYTES = 2 * 1024

_ASGI = {"version": "3.0", "spec_version": "2.3"}
_NOT_HTTP = "this is not valid HTTP/1.1; check that the URL is percent-encoded"


class Parser:
    """It adds a request to `queue` when the head is whole, and then passes the body to it."""

    def __init__(self, transport: Transport, queue: deque[Exchange]) -> None:
        self._transport = transport
        self._server, self._client = transport.addresses()
        self._queue = queue
        # Of the request that is arriving: since when, and its exchange once it has one.
        self.began: float | None = monotonic()
        self.arriving: Exchange | None = None
        self._url = b""
        self._fields: heads.Fields = []
        # Of its head, or of a chunk's framing, or of its trailers.
        self.unfinished_bytes = 0
        self._restart()

    @property
    def method(self) -> bytes:
        """Of the request that is arriving, if that is known."""
        return self._httptools.get_method() if self._url else b""

    def feed(self, data: bytes) -> None:
        """At most a slice. After a Rejection, the rest of the input means nothing."""
        while data:
            self.unfinished_bytes += len(data)
            try:
                self._httptools.feed_data(data)
                break
            except httptools.HttpParserUpgrade as upgrade:
                data = self._without_upgrade() + data[upgrade.args[0] :]
            except httptools.HttpParserError as error:
                cause = error.__context__
                raise (cause if isinstance(cause, Rejection) else invalid(_NOT_HTTP)) from None
        if self.began is None:
            self.unfinished_bytes = 0
        else:
            heads.check_size(self._url, self._fields, self.unfinished_bytes - SLICE_BYTES)

    def close(self) -> None:
        # It points back here, and the collector frees a cycle late.
        del self._httptools

    # What httptools calls.

    def on_message_begin(self) -> None:
        self.began = monotonic()

    def on_url(self, url: bytes) -> None:
        self._url += url

    def on_header(self, name: bytes, value: bytes) -> None:
        if self.arriving is None:  # or it is a trailer
            self._fields.append((name.lower(), value.rstrip(b" \t")))

    def on_headers_complete(self) -> None:
        parser, fields = self._httptools, self._fields
        if self.unfinished_bytes > SMALL_INPUT_BYTES or len(fields) > heads.MAX_HEADERS:
            heads.check_size(self._url, fields, heads.size_of(self._url, fields))
        if parser.should_upgrade():
            return
        version, headers = parser.get_http_version(), dict(fields)
        if len(headers) < len(fields):
            headers = heads.combined(fields)
        heads.check_host(version, headers.get(b"host"))
        if b"transfer-encoding" in headers:
            heads.check_coding(version, headers[b"transfer-encoding"])
        url = httptools.parse_url(self._url)
        if url.host is not None:
            fields = heads.with_host_of(self._url, version, fields)
            headers = heads.combined(fields)
        raw_path = url.path or b"/"
        path = raw_path.decode("ascii")
        scope = {
            "type": "http",
            "asgi": _ASGI,
            "http_version": version,
            "server": self._server,
            "client": self._client,
            "scheme": "http",
            "method": parser.get_method().decode(),
            "root_path": "",
            "path": unquote(path) if "%" in path else path,
            "raw_path": raw_path,
            "query_string": url.query or b"",
            "headers": fields,
        }
        keep_alive = version != "1.0" and parser.should_keep_alive()
        self.arriving = Exchange(self._transport, scope, headers, keep_alive)
        self._queue.append(self.arriving)
        self.unfinished_bytes = 0

    def on_body(self, body: bytes) -> None:
        self.unfinished_bytes = 0
        if self.arriving is not None:
            self.arriving.add_body(body)

    def on_message_complete(self) -> None:
        if self.arriving is not None:  # or it offers an upgrade, and is parsed again
            self.arriving.end_body()
            self.arriving = self.began = None
            self._url, self._fields, self.unfinished_bytes = b"", [], 0

    def _restart(self) -> None:
        self._url, self._fields, self.unfinished_bytes = b"", [], 0
        self._httptools = httptools.HttpRequestParser(self)
        self._httptools.set_dangerous_leniencies(
            # RFC 9112 allows these spaces before an extension, and RFC 9110 a later HTTP/1.x.
            lenient_spaces_after_chunk_size=True,
            lenient_version=True,
        )

    def _without_upgrade(self) -> bytes:
        """The request's head without its `Upgrade`, to be parsed afresh.

        Java's client and `curl --http2` offer HTTP/2 in this way. httptools assumes that the offer
        is accepted, and does not read the body.
        """
        if self.method == b"CONNECT":
            raise invalid("the ledger is not a proxy; send the request itself")
        version = self._httptools.get_http_version().encode()
        fields = [b"%b: %b\r\n" % field for field in self._fields if field[0] != b"upgrade"]
        head = b"%b %b HTTP/%b\r\n%b\r\n" % (self.method, self._url, version, b"".join(fields))
        self._restart()
        return head
