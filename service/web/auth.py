"""Finding a request's credential: a bearer key, or the console's cookie instead."""

import re
from functools import lru_cache
from hashlib import sha256
from hmac import compare_digest

from domain.refusal import Refusal
from service.access.keys import key_hash, unauthorized

SESSION_COOKIE = "chan_ledger_session"

_SESSION = re.compile(rf"(?:^|; *){SESSION_COOKIE}=([\w-]+)".encode())


def credential(method: str, headers: dict[bytes, bytes]) -> bytes:
    """The hash by which the keyring knows the caller."""
    if (authorization := headers.get(b"authorization")) is not None:
        return _bearer_hash(authorization)
    session = session_of(headers)
    if method not in ("GET", "HEAD"):
        if (token := headers.get(b"x-csrf-token")) is None:
            raise Refusal(
                "forbidden",
                "a console sign-in may only read this API; "
                "to write, send 'Authorization: Bearer KEY'",
            )
        check_csrf(session, token)
    return key_hash(session.encode())


@lru_cache(maxsize=32)
def _bearer_hash(authorization: bytes) -> bytes:
    scheme, _, key = authorization.partition(b" ")
    if scheme.lower() != b"bearer":
        raise unauthorized()
    return key_hash(key.strip())


def session_of(headers: dict[bytes, bytes]) -> str:
    if (cookie := _SESSION.search(headers.get(b"cookie", b""))) is None:
        raise unauthorized()
    return cookie[1].decode()


def csrf_token(session: str) -> str:
    """Only a page that was served to this session can know it."""
    return sha256(f"csrf {session}".encode()).hexdigest()


def check_csrf(session: str, token: bytes) -> None:
    if not compare_digest(token, csrf_token(session).encode()):
        raise Refusal("forbidden", "the CSRF token is missing or has expired; reload the page")
