"""The report through the API. Each test has a currency of its own, and so a room of its own."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from service.projections.background.runner import catch_up
from service.simulate.season import Season
from tests.browser.given import WAITING_ON_TAM
from tests.client import numbered, ok, refused, unique
from tests.domain.chan.given import filled
from tests.finance.reading import own_currency
from tests.rig import TRIGGERS_OFF

PATH = "/v1/reports/collusion"


class Table:
    def __init__(self, api, players, game="chan", currency=None, buy_in=1_000_000, **rules):
        self.api, self.id, self.seq = api, unique("bàn"), 1
        self.currency = currency or own_currency(api)
        self.post(type="open", game=game, stake=1_000, currency=self.currency, rules=rules)
        for player in players:
            self.join(player, buy_in)

    def post(self, *events, **event):
        events = numbered(events or [event], self.seq)
        self.seq += len(events)
        return ok(self.api.events(self.id, events))

    def join(self, player, buy_in):
        self.api.deposit(player, 2 * buy_in, currency=self.currency)
        self.post(type="join", player=player, buy_in=buy_in)

    def win(self, player, *moves, cuoc=("xuong",), called=None):
        self.post(
            {"type": "deal"},
            *moves,
            {"type": "u", "player": player, "cuoc": cuoc},
            {"type": "xuong", "player": player, "cuoc": called or cuoc},
            {"type": "round_result"},
        )

    def reverse(self, number):
        entry = self.api.read(f"/v1/tables/{self.id}/rounds/{number}")["entries"][-1]["entry"]
        ok(self.api.transfer("reversal", entry=entry, reason="Posted by mistake"))

    def report(self, **query):
        return self.api.read(PATH, currency=self.currency, **query)

    def line(self, loser, winner, **query):
        items = self.report(**query)["items"]
        return next((i for i in items if (i["loser"], i["winner"]) == (loser, winner)), None)

    def signs(self, loser, winner):
        line = self.line(loser, winner)
        return {seen["sign"]: seen["times"] for seen in line["signs"]} if line else {}


def places(*best_first):
    return {
        player: {"places": dict.fromkeys(("front", "middle", "back"), place)}
        for place, player in enumerate(best_first, 1)
    }


def test_ten_straight_wins_stand_out_and_link_to_their_rounds(api):
    table = Table(api, ["mule", "boss"])
    others = Table(api, ["lan", "mai", "nam", "nga"], currency=table.currency)
    for winner in Random(1).choices(["lan", "mai", "nam", "nga"], k=20):
        others.win(winner)
    for _ in range(10):
        table.win("boss")

    first, second, *_ = table.report()["items"]

    assert (first["loser"], first["winner"], first["rounds"]) == ("mule", "boss", 10)
    assert (first["amount"], first["losses"]["in_a_row"]) == (20_000, 10)
    assert first["score"] > 4 > 2 * second["score"]
    assert [(link["table"], link["round"], link["amount"]) for link in first["links"]] == [
        (table.id, number, 2_000) for number in range(10, 0, -1)
    ]
    assert table.report(player="boss")["items"] == [first]
    assert table.report(player="boss", opponent="lan")["items"] == []
    assert table.report(limit=1)["items"] == [first]
    assert table.report(to="2020-01-01")["items"] == []


def test_bao_counts_towards_the_winner_alone_and_a_wrong_call_towards_all(api):
    table = Table(api, ["mule", "boss", "lan"])
    for _ in range(4):
        table.win("boss", {"type": "penalty", "player": "mule", "fault": "danh_doi_chan"})
        table.win("lan", called=["tom"])
    table.win("boss", {"type": "penalty", "player": "mule", "fault": "bo_u"})

    assert table.signs("mule", "boss") == {"bao": 4, "bo_u": 1}
    assert table.signs("mule", "lan") == {}
    assert table.signs("lan", "mule") == table.signs("lan", "boss") == {"wrong_call": 4}
    assert table.line("mule", "boss")["amount"] == 4 * 4_000 + 2_000


def test_a_reported_chiu_u_counts_against_whoever_is_said_to_have_put_the_card_down(api):
    table = Table(api, ["mule", "boss", "lan"])
    for _ in range(3):
        table.win("boss", {"type": "discard", "player": "mule", "card": "3m"}, cuoc=["chiu_u"])
    table.win("boss", cuoc=["chiu_u"])

    assert table.signs("mule", "boss") == {"fed_chiu_u": 3}
    assert table.signs("lan", "boss") == {}


def test_the_replay_finds_a_win_let_go_and_who_fed_the_chiu_u(api):
    table = Table(api, ["mule", "boss"])
    waiting_to_chiu = "2c*2 3c*2 5s*2 5m*2 8c*2 8m*2 8s*2 9m*2 2m*3"
    hands = filled(mule=f"{WAITING_ON_TAM} 2m", boss=waiting_to_chiu)
    moves = [
        {"type": "deal", "hands": hands},
        {"type": "discard", "player": "mule", "card": "2m"},
        {"type": "u", "player": "boss"},
        {"type": "xuong", "player": "boss", "cuoc": ["chiu_u"]},
        {"type": "round_result"},
    ]
    table.post(*moves)
    table.post(*moves)
    for move in moves:
        table.post(move)
    assert table.signs("mule", "boss") == {"fed_chiu_u": 3}

    hands = filled(
        mule=f"{WAITING_ON_TAM} 2s", boss="2c*2 3c*2 5s*2 5m*2 8c*2 8m*2 8s*2 2m*2 4m 4s 9m"
    )
    for _ in range(2):
        table.post(
            {"type": "deal", "hands": hands},
            {"type": "discard", "player": "mule", "card": "2s"},
            {"type": "draw", "player": "boss", "card": "3s"},
            {"type": "pass", "player": "boss"},
            {"type": "draw", "player": "mule", "card": "9s"},
            {"type": "u", "player": "boss"},
            {"type": "xuong", "player": "boss", "cuoc": ["xuong"]},
            {"type": "round_result"},
        )
    assert table.signs("mule", "boss") == {"fed_chiu_u": 3, "win_let_go": 2}


def test_capsa_rounds_count_as_they_now_stand(api):
    table = Table(api, ["mule", "boss"], "capsa")
    fouled = places("boss") | {"mule": {"foul": True}}
    for _ in range(10):
        table.post(type="showdown", hands=fouled)
    assert table.signs("mule", "boss") == {"foul": 10}

    table.post(type="delete_round", round=1)
    table.post(type="amend_round", round=2, hands=places("mule", "boss"))
    table.post(type="amend_round", round=3, hands=places("boss", "mule"))
    table.reverse(3)
    table.reverse(4)
    table.post(type="delete_round", round=5)
    table.post(type="undo")

    line = table.line("mule", "boss")
    assert (line["rounds"], line["amount"]) == (7, 5 * 6_000)
    assert line["losses"] | {"score": 0} == {"lost": 6, "won": 1, "in_a_row": 6, "score": 0}
    assert [link["round"] for link in line["links"]] == [10, 9, 8, 7, 6, 5, 2]
    assert table.signs("mule", "boss") == {"foul": 6}


def test_a_round_in_progress_or_void_shows_nothing(api):
    table = Table(api, ["mule", "boss"])
    for _ in range(4):
        table.win("boss")
    before = table.report()
    moves = [
        {"type": "deal"},
        {"type": "chiu", "player": "boss", "card": "3m", "from": "mule"},
        {"type": "penalty", "player": "mule", "fault": "danh_doi_chan"},
        {"type": "u", "player": "boss", "cuoc": ["xuong"]},
    ]

    table.post(*moves)
    assert table.report() == before
    table.post(type="void", reason="A misdeal")
    assert table.report() == before


def test_a_short_stack_is_listed_once_it_has_left_two_debts(api):
    table = Table(api, ["boss"], kick_multiple=1)
    for listed in (0, 1, 1):
        table.join("short", 1_500)
        table.win("boss")
        assert len(table.report()["short_stacks"]) == listed

    [short] = table.report()["short_stacks"]
    assert [short[key] for key in ("player", "rounds", "times", "unpaid")] == ["short", 3, 3, 1_500]
    assert [link["round"] for link in short["links"]] == [3, 2, 1]
    assert table.report(player="boss")["short_stacks"] == []


@pytest.mark.parametrize(
    "query", [{"opponent": "an"}, {"from": "2026-02-01", "to": "2026-01-01"}, {"limit": 0}]
)
def test_a_question_that_makes_no_sense_is_refused(api, query):
    refused(api.get(PATH, params=query), 400, "invalid_request")


def test_a_finished_day_is_kept_until_one_of_its_rounds_changes(fresh):
    def age(days):
        fresh.database.sql(
            "begin",
            *TRIGGERS_OFF,
            f"update entries set recorded_at = recorded_at - interval '{days} days'",
            "update projections set version = 0",
            "commit",
        )

    def kept():
        """Each day's rows change together."""
        sql = "select distinct day, xmin::text from collusion_days order by day"
        return [version for _, version in fresh.database.sql(sql)]

    table = Table(fresh.api, ["mule", "boss"], "capsa")
    for days in (28, 3, 0):
        for _ in range(4):
            table.post(type="showdown", hands=places("boss", "mule"))
        age(days)
    since = (datetime.now(UTC) - timedelta(days=40)).date()

    fresh.database.run(catch_up)
    assert table.line("mule", "boss")["losses"]["in_a_row"] == 8
    assert table.line("mule", "boss", from_=since)["losses"]["in_a_row"] == 12
    oldest, newer = kept()

    table.post(type="delete_round", round=6)
    assert table.line("mule", "boss")["rounds"] == 7
    table.post(type="undo")
    assert table.line("mule", "boss")["rounds"] == 8
    table.reverse(7)
    from_what_was_kept = table.report(from_=since)
    assert from_what_was_kept["items"][0]["rounds"] == 11
    assert kept() == [oldest, newer]

    # Once today is over too, the day that it changed is made again.
    shift = "update entries set recorded_at = recorded_at - interval '1 day'"
    shift += " where recorded_at > now() - interval '1 hour'"
    fresh.database.sql("begin", *TRIGGERS_OFF, shift, "commit")
    fresh.api.deposit("an", 1)
    fresh.database.run(catch_up)
    assert (kept()[0], newer in kept()) == (oldest, False)
    assert table.report(from_=since)["items"][0]["rounds"] == 11


def test_planted_pairs_rise_to_the_top_of_a_room_of_honest_bots(api):
    currency = own_currency(api)
    season = Season(
        101,
        players=40,
        evenings=20,
        tricks=["win_let_go", "bao", "short_stack"],
        currency=currency,
    )
    for table, recorded in season.evenings():
        api.play(table, recorded)

    report = api.read(PATH, currency=currency)

    *pairs, short = season.plots
    top = [(item["loser"], item["winner"]) for item in report["items"][:5]]
    assert report["pairs"] > 200
    assert set(top) >= {(plot.loser, plot.winner) for plot in pairs}
    assert report["short_stacks"][0]["player"] == short.loser
