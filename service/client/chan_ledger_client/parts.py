"""`POST /v1/events`: one request of many parts, each of which stands or falls alone."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct

from chan_ledger_client.errors import Refused, Unavailable, error_of, unexpected
from chan_ledger_client.replies import TableReply
from chan_ledger_client.transport import Instance, Query, Transport, decode


class Part(Struct, gc=False):
    table: str
    # Numbered already.
    events: Any


class _Answers(Struct):
    tables: list[Raw]


class _Failure(Struct):
    error: Any = None


_read_reply = msgspec.json.Decoder(TableReply).decode


async def post_parts(
    transport: Transport,
    parts: Sequence[Part],
    query: Query,
    on_answer: Callable[[int, TableReply | Refused], None],
    on_failed_try: Callable[[Unavailable], None] = lambda _: None,
) -> None:
    """Report each part's answer, by its index, as soon as it is final. The rest are sent again."""
    unanswered = list(range(len(parts)))

    async def attempt(instance: Instance) -> None:
        body = msgspec.json.encode({"tables": [parts[index] for index in unanswered]})
        try:
            response = await transport.send(instance, "POST", "/v1/events", query, body)
            take(response.json(_Answers).tables)
        except Unavailable as error:
            on_failed_try(error)
            raise

    def take(answers: list[Raw]) -> None:
        if len(answers) != len(unanswered):
            raise unexpected(f"it has {len(answers)} parts, not {len(unanswered)}")
        sent, failures = unanswered.copy(), dict[str, Unavailable]()
        unanswered.clear()
        for index, answer in zip(sent, map(_answer_in, answers), strict=True):
            table = parts[index].table
            if isinstance(answer, Unavailable):
                failures[table] = answer
                unanswered.append(index)
            elif isinstance(answer, Refused) and table in failures:
                unanswered.append(index)  # refused only for want of the part before it
            else:
                on_answer(index, answer)
        if failures:
            raise next(iter(failures.values()))

    await transport.retry(attempt)


def _answer_in(part: Raw) -> TableReply | Refused | Unavailable:
    try:
        return _read_reply(part)
    except msgspec.ValidationError as invalid:
        problem = decode(part, _Failure).error
        error = unexpected(invalid) if problem is None else error_of(problem)
    if isinstance(error, Refused | Unavailable):
        return error
    raise error
