"""How `post` rides out a service that comes and goes."""

import httpx
import pytest

from service.cli import sender
from service.cli.batches import batches
from service.cli.sender import Sender, Unsent

OPEN = '{"table": "t", "seq": 1, "type": "open"}'
AWAY = {"status": 503, "code": "database_unavailable", "detail": "not answering"}


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(sender.time, "sleep", taken.append)
    return taken


def send(*answers):
    answers, bodies = iter(answers), []

    def answer(request):
        bodies.append(request.content)
        if isinstance(given := next(answers), Exception):
            raise given
        return given

    with httpx.Client(base_url="http://ledger", transport=httpx.MockTransport(answer)) as client:
        (posting := Sender(client)).send(*batches([(1, OPEN)]))
    return posting, bodies


def test_the_same_request_is_sent_until_it_is_answered(pauses):
    posting, bodies = send(
        httpx.Response(503, json=AWAY, headers={"Retry-After": "3"}),
        httpx.ReadError("reset"),
        httpx.Response(200, json={"tables": [{"error": AWAY}]}),
        httpx.Response(200, json={"tables": [{"duplicates": 1}]}),
    )
    assert bodies == bodies[:1] * 4
    assert pauses[0] == 3
    assert (posting.events, posting.duplicates) == (0, 1)


def test_it_gives_up_in_the_end(pauses):
    with pytest.raises(Unsent, match="still unavailable"):
        send(*(httpx.Response(503, json=AWAY) for _ in range(sender.ATTEMPTS)))
