"""The error for a try that got no answer, or an answer that is not a success."""

from contextlib import suppress

import aiohttp
import msgspec

from chan_ledger_client.errors import (
    TRY_AGAIN,
    LedgerError,
    Unavailable,
    UnexpectedReply,
    error_of,
    unexpected,
)

NETWORK_ERRORS = (aiohttp.ClientError, TimeoutError)
# No later try at the same instance would do better.
LASTING = ("bad_certificate", "proxy_refused")


def unanswered(error: Exception, url: str) -> Unavailable:
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        detail = f"the certificate for {url} is not trusted: {error.certificate_error}"
        return Unavailable("bad_certificate", f"{detail}; renew it, or set SSL_CERT_FILE")
    if isinstance(error, aiohttp.ClientHttpProxyError) and error.status not in TRY_AGAIN:
        return _proxy_refused(error.status)
    if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
        return Unavailable("unreachable", f"cannot connect to {url}: {error}")
    return Unavailable("no_answer", f"no answer from {url}: {str(error) or 'timed out'}")


def error_in(response: aiohttp.ClientResponse, content: bytes) -> LedgerError:
    asked = response.headers.get("Retry-After", "")
    retry_after_s = int(asked) if asked.isdecimal() else 0
    if response.content_type == "application/problem+json":
        with suppress(msgspec.DecodeError, UnicodeDecodeError):
            error = error_of(msgspec.json.decode(content), retry_after_s)
            if not isinstance(error, UnexpectedReply):
                return error
    # The rest come from a proxy, or from some other service.
    cause = f"status {response.status}"
    if response.status in TRY_AGAIN:
        return Unavailable("no_answer", f"no answer from the ledger: {cause}", retry_after_s)
    if response.status == 407:
        return _proxy_refused(response.status)
    if response.status == 413:
        detail = "the request is too large for a proxy; split it"
        return error_of({"status": 413, "code": "body_too_large", "detail": detail})
    return unexpected(cause)


def _proxy_refused(status: int) -> Unavailable:
    cure = "check its user and password, or put the ledger in NO_PROXY"
    return Unavailable("proxy_refused", f"the proxy refuses with status {status}; {cure}")
