from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from random import Random

import pytest

from service.simulate.evening import Evening
from tests.client import Client, refused, unique
from tests.finance.reading import FEED, away, following, head_of, own_currency, revoke, take
from tests.rig import serving, wait_until

ORIGIN = "https://floor.example"


@pytest.fixture(scope="module")
def pair(postgres, tmp_path_factory):
    """Two instances of one ledger. The first lets a dashboard on another origin in."""
    database = postgres.database()
    with (
        serving(database, tmp_path_factory, cors_origins=ORIGIN) as one,
        serving(database, tmp_path_factory) as two,
    ):
        yield [one, two]


def test_a_reader_that_reconnects_at_random_while_two_instances_write_sees_the_journal(pair):
    def play(service, style):
        evening = Evening(unique("table"), style, seed=1)
        service.api.play(evening.table_id, evening.open())
        for _ in range(60):
            service.api.play(evening.table_id, evening.round())

    def play_both():
        with ThreadPoolExecutor(2) as hosts:
            played = [hosts.submit(play, *each) for each in zip(pair, styles, strict=True)]
        pair[0].api.deposit(unique("an"), 1, reason="the end")
        return [each.result() for each in played]

    styles, rng, seen = ["chan-reported", "capsa"], Random(1), []
    apis = [service.api for service in pair]
    with ThreadPoolExecutor(1) as thread:
        playing = thread.submit(play_both)
        while not seen or seen[-1].get("reason") != "the end":
            last = str(seen[-1]["entry"] if seen else 0)
            resume = rng.choice([{"after": last}, {"headers": {"Last-Event-ID": last}}])
            with following(rng.choice(apis), **resume) as lines:
                for _ in range(rng.randint(1, 20)):
                    seen += take(lines, 1)
                    if seen[-1].get("reason") == "the end":
                        break
        playing.result()
    assert len(seen) > 120
    assert seen == apis[0].every("/v1/entries")


def test_last_event_id_overrides_the_after_in_the_url(api):
    first, second = (api.deposit(unique("an"), 1)["entry"] for _ in range(2))
    with following(api, {"Last-Event-ID": str(first)}, after=0) as lines:
        assert take(lines, 1)[0]["entry"] == second


def test_readers_of_one_feed_each_see_only_their_share(shared, api):
    currency, head = own_currency(api), api.deposit(unique("an"), 1)["entry"]
    with ExitStack() as streams:
        finance, dashboard, filtered = (
            streams.enter_context(following(shared.client(role), after=after, **only))
            for role, after, only in [
                ("finance", head, {}),
                ("dashboard", head, {}),
                ("dashboard", 0, {"currency": currency}),
            ]
        )
        api.deposit(unique("an"), 1, reason="private")
        api.deposit(unique("an"), 2, currency=currency, reason="private")
        whole, without = take(finance, 2), take(dashboard, 2)
        assert [entry.pop("reason") for entry in whole] == ["private"] * 2
        assert without == whole
        assert take(filtered, 1) == whole[1:]


@pytest.mark.parametrize("last_seen", ["x", "-1", "1.5", "9" * 40])
def test_a_last_event_id_that_is_no_entry_is_refused(api, last_seen):
    problem = refused(api.get(FEED, headers={"Last-Event-ID": last_seen}), 400, "invalid_request")
    assert problem["field"] == "Last-Event-ID"


def test_the_feed_is_for_those_who_may_read_the_journal(shared):
    refused(shared.client("game").get(FEED), 403, "forbidden")
    with Client(shared.url) as stranger:
        refused(stranger.get(FEED), 401, "unauthorized")


def test_a_revoked_keys_stream_ends(shared, api):
    name = unique("screen")
    with following(shared.client("dashboard", name), after=head_of(api)) as lines:
        revoke(shared, name)
        assert take(lines, 1) == []


def test_a_stream_beats_while_the_database_is_away_and_then_carries_on(pair):
    api = pair[0].api
    head = head_of(api)
    with following(api, after=head) as lines:
        with away(pair[0].database):
            assert ": heartbeat" in lines
        wait_until(lambda: all(s.api.get("/v1/checkpoint").status_code == 200 for s in pair))
        pair[1].api.deposit(unique("an"), 1)
        assert take(lines, 1)[0]["entry"] == head + 1


def preflight(service, origin):
    asking = {
        "Origin": origin,
        "Access-Control-Request-Method": "GET",
        "Access-Control-Request-Headers": "authorization,last-event-id",
    }
    with Client(service.url) as browser:
        return browser.options(FEED, headers=asking)


def test_a_listed_origin_may_bring_a_key_but_not_the_cookie(pair):
    asked = preflight(pair[0], ORIGIN)
    assert asked.status_code == 204
    with pair[0].api.stream("GET", FEED, headers={"Origin": ORIGIN}) as feed:
        problem = pair[0].api.get(FEED, params={"after": "x"}, headers={"Origin": ORIGIN})
        for reply in (asked, feed, problem):
            assert reply.headers["access-control-allow-origin"] == ORIGIN
            assert "access-control-allow-credentials" not in reply.headers


@pytest.mark.parametrize(
    "instance, origin",
    [(0, f"{ORIGIN}.example"), (0, "https://floorXexample"), (0, "null"), (1, ORIGIN)],
)
def test_no_other_origin_is_let_in_and_by_default_none_is(pair, instance, origin):
    service = pair[instance]
    read = service.api.get("/v1/entries", headers={"Origin": origin})
    for reply in (preflight(service, origin), read):
        assert "access-control-allow-origin" not in reply.headers
