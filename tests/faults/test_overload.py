"""More than the service can take. It has little memory to spare, and would die of keeping it."""

import asyncio
from collections import Counter

import asyncpg
import pytest

from service.web.bodies import MAX_BODY_BYTES
from service.web.edge import MAX_IN_FLIGHT
from service.web.http.heads import MAX_HEAD_BYTES
from tests.client import ok, unique
from tests.faults.crowd import crowd, head_of, request
from tests.faults.memory import capped_service, needs_a_cap

SPARE_BYTES = 200 * 2**20
GET = b"GET /healthz HTTP/1.1\r\nhost: ledger\r\n"

pytestmark = needs_a_cap


@pytest.fixture(scope="module")
def capped(databases, tmp_path_factory):
    with capped_service(databases.database(), tmp_path_factory, SPARE_BYTES) as service:
        yield service


async def codes_for(service, messages):
    async with crowd(service.url, len(messages)) as send:
        return Counter(map(code_of, await asyncio.gather(*send(messages))))


def chunked_head(service):
    head = head_of("/v1/events", service.api.key, 0)
    return head.replace(b"content-length: 0", b"transfer-encoding: chunked")


def code_of(answer):
    return answer.body.get("code", "ok") if answer else "cut off"


async def test_a_full_queue_turns_requests_away_and_books_the_rest(service):
    player, extra = unique("an"), 100
    deposits = [
        {"id": f"{player}-{n}", "type": "deposit", "player": player, "amount": 1}
        for n in range(MAX_IN_FLIGHT + extra)
    ]
    requests = [request("/v1/transfers", service.api.key, deposit) for deposit in deposits]
    blocker = await asyncpg.connect(service.database.url)
    async with crowd(service.url, len(requests)) as send:
        await blocker.execute("begin; select from journal_head for update")
        answers = send(requests)
        first = await next(asyncio.as_completed(answers))
        ok(await asyncio.to_thread(service.api.get, "/readyz"))
        await blocker.close()
        codes = Counter(map(code_of, await asyncio.gather(*answers)))
    assert (first.status, code_of(first)) == (503, "overloaded")
    assert "retry-after: 1" in first.head.lower()
    assert codes.keys() == {"ok", "overloaded"}
    assert service.api.balance(player)["wallet"] == codes["ok"]


async def test_a_body_declared_too_large_is_refused_unread(service):
    head = head_of("/v1/events", service.api.key, 2**40)
    assert await codes_for(service, [head]) == {"body_too_large": 1}


async def test_a_body_of_no_declared_length_is_refused_at_the_limit(service):
    chunks = (b"100000\r\n" + b" " * 2**20 + b"\r\n") * 5
    assert await codes_for(service, [chunked_head(service) + chunks]) == {"body_too_large": 1}


async def test_large_bodies_are_turned_away_once_too_many_are_held(service):
    unfinished = head_of("/v1/events", service.api.key, MAX_BODY_BYTES) + b" " * 3 * 2**20
    async with crowd(service.url, 100) as send:
        answers = asyncio.as_completed(send([unfinished] * 100))
        assert {code_of(await next(answers)) for _ in range(80)} == {"overloaded"}
        await asyncio.to_thread(service.api.deposit, "an", 1)


async def test_the_bodies_of_refused_requests_are_not_kept(service):
    stranger = head_of("/v1/events", "", MAX_BODY_BYTES).replace(b"Bearer", b"Basic")
    async with crowd(service.url, 3000) as send:
        for _ in range(60):
            answers = await asyncio.gather(*send([stranger + b" " * 200_000] * 50))
            assert set(map(code_of, answers)) == {"unauthorized"}


@pytest.mark.parametrize(
    "head",
    [
        GET + b"x: " + b"y" * MAX_HEAD_BYTES + b"\r\n\r\n",
        GET + b"x: y\r\n" * 1_000 + b"\r\n",
        GET + b"x: y\r\n" * 1_000,
        b"GET /" + b"x" * MAX_HEAD_BYTES,
        GET.replace(b"healthz", b"healthz?" + b"x" * 2**16) + b"\r\n",
    ],
    ids=["one header", "many headers", "endless headers", "endless URL", "URL"],
)
async def test_a_head_that_is_too_large_is_refused(service, head):
    assert await codes_for(service, [head]) == {"headers_too_large": 1}


async def test_a_length_may_have_any_number_of_leading_zeros(service):
    head = head_of("/v1/transfers", service.api.key, "0" * 5_000 + "1")
    assert await codes_for(service, [head + b"{"]) == {"invalid_json": 1}


async def test_large_heads_are_turned_away_once_too_many_are_held(service):
    unfinished = GET + b"x: " + b"y" * 200_000
    async with crowd(service.url, 1500) as send:
        answers = asyncio.as_completed(send([unfinished] * 1500))
        assert {code_of(await next(answers)) for _ in range(1300)} <= {"overloaded", "cut off"}
        await asyncio.to_thread(service.api.deposit, "an", 1)


async def test_endless_trailers_are_refused(service):
    message = chunked_head(service) + b"0\r\n" + b"x: y\r\n" * 2**20
    assert await codes_for(service, [message] * 8) == {"headers_too_large": 8}


async def test_slow_senders_are_cut_off_and_delay_nobody(service):
    stalled = [b"", GET, head_of("/v1/transfers", service.api.key, 100) + b"{"] * 200
    async with crowd(service.url, len(stalled)) as send:
        answers = send(stalled)
        await asyncio.to_thread(service.api.deposit, "an", 1)
        assert not any(answer.done() for answer in answers)
        assert set(map(code_of, await asyncio.gather(*answers))) == {"too_slow"}
