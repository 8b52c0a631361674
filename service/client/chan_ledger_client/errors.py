"""Why a call failed. Every error has a `code` for programs, and a `detail` for people."""

from typing import Any

# A write that got one of these may or may not be stored, and is safe to send again.
# From 520 on, they are what proxies say of a server that they could not get an answer from.
TRY_AGAIN = frozenset({408, 429, 500, 502, 503, 504, *range(520, 600)})


class LedgerError(Exception):
    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


class Refused(LedgerError):
    """The ledger said no. `problem` is its whole answer."""

    def __init__(self, problem: dict[str, Any]) -> None:
        super().__init__(problem["code"], problem["detail"])
        self.args = (problem,)  # so that it can be copied and pickled
        self.problem = problem
        self.status: int = problem["status"]
        self.field: str | None = problem.get("field")
        self.seq: int | None = problem.get("seq")
        self.next_seq: int | None = problem.get("next_seq")


class Unavailable(LedgerError):
    """No try got a final answer, so a write may or may not be stored.

    `code` is the ledger's own, or `unreachable`, `no_answer`, `bad_certificate`, `proxy_refused`
    or `closed`.
    """

    def __init__(self, code: str, detail: str, retry_after_s: int = 0) -> None:
        super().__init__(code, detail)
        self.retry_after_s = retry_after_s


class UnexpectedReply(LedgerError):
    """Something answered, but not as a ledger does. The URL is probably wrong."""


def unexpected(cause: object) -> UnexpectedReply:
    return UnexpectedReply("unexpected_reply", f"the answer is not a ledger's: {cause}")


def closed() -> Unavailable:
    return Unavailable("closed", "the client is closed")


def error_of(problem: Any, retry_after_s: int = 0) -> LedgerError:
    """The exception for an RFC 9457 problem."""
    match problem:
        case {"status": int(status), "code": str(code), "detail": str(detail)}:
            if status in TRY_AGAIN:
                return Unavailable(code, detail, retry_after_s)
            return Refused(problem)
    return unexpected("its error has no code")
