"""What RFC 9110 and 9112 ask of a request's head, beyond the syntax that httptools checks."""

import re
from functools import lru_cache

from domain.refusal import Refusal
from service.web.http.rejections import Rejection, invalid

Fields = list[tuple[bytes, bytes]]

MAX_HEAD_BYTES = 256 * 1024
MAX_URL_BYTES = 65_535  # all that httptools can parse
MAX_HEADERS = 100

_HOST = re.compile(rb"(\[[\w:.%~-]{2,255}\]|[\w.~%!$&'()*+,;=-]{0,255})(:\d{0,5})?")


def size_of(url: bytes, fields: Fields) -> int:
    return len(url) + sum([len(name) + len(value) for name, value in fields])


def check_size(url: bytes, fields: Fields, size: int) -> None:
    is_url_long = len(url) > MAX_URL_BYTES
    if is_url_long or size > MAX_HEAD_BYTES or len(fields) > MAX_HEADERS:
        detail = (
            f"a request may have at most {MAX_URL_BYTES:,} bytes of URL, {MAX_HEADERS} headers, "
            f"and {MAX_HEAD_BYTES:,} bytes of both together; send less"
        )
        raise Rejection(Refusal("headers_too_large", detail), 414 if is_url_long else None)


def combined(fields: Fields) -> dict[bytes, bytes]:
    """A repeated header is one list, so that nobody can choose between its lines."""
    headers: dict[bytes, bytes] = {}
    for name, value in fields:
        headers[name] = b"%b, %b" % (headers[name], value) if name in headers else value
    return headers


@lru_cache(maxsize=64)
def check_host(version: str, host: bytes | None) -> None:
    if not version.startswith("1."):
        raise invalid(f"this is HTTP/{version}; use HTTP/1.1")
    if not (version == "1.0" if host is None else _HOST.fullmatch(host)):
        raise invalid("give one `Host` header, such as `Host: ledger:8000`")


def check_coding(version: str, transfer_encoding: bytes) -> None:
    *others, last = transfer_encoding.lower().split(b",")
    if version == "1.0" or last.strip() != b"chunked":
        raise invalid("the body's length is not clear; give a `Content-Length` alone")
    if any(other.strip() for other in others):
        raise invalid("the only `Transfer-Encoding` that is understood is `chunked`", 501)


def with_host_of(absolute_url: bytes, version: str, fields: Fields) -> Fields:
    """The host in a request's URL overrules its `Host`."""
    host = re.split(rb"[/?#]", absolute_url)[2]
    check_host(version, host)
    return [(b"host", host), *(field for field in fields if field[0] != b"host")]
