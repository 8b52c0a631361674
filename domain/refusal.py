"""The ways in which a request fails."""


class Failure(Exception):
    """A request that is not carried out. `detail` names the cause and the cure.

    `values` holds the names and figures in `detail`, so that a page can say it in another language.
    """

    def __init__(
        self,
        code: str,
        detail: str,
        *,
        field: str | None = None,
        seq: int | None = None,
        next_seq: int | None = None,
        values: dict[str, str | int] | None = None,
    ) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.field = field
        self.seq = seq
        self.next_seq = next_seq
        self.values = values or {}


class Refusal(Failure):
    """The ledger says no."""


class TemporaryFailure(Failure):
    """The ledger cannot answer now, and the same request should be sent again."""


class Malformed(ValueError):
    """A field that makes no sense at any table. Raised while decoding, which adds the path."""

    def __init__(self, field: str, detail: str) -> None:
        super().__init__(detail)
        self.field = field
