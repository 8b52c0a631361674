"""What a gateway shows one player."""

from collections import Counter
from contextlib import suppress
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from domain.chan.cards import DECK
from domain.chan.events import ChanDeal, Chiu, Discard, Draw, Eat
from domain.chan.game import CHAN
from domain.refusal import Refusal
from domain.table.facts import Facts
from service.simulate.evening import Evening
from tests.api.scenes import Table, win
from tests.client import ok, refused, unique
from tests.finance.reading import following, take

SECRETS = CHAN.secrets


def one_round(seed):
    """The events of a table's first round, whose deal fixes the nọc."""
    bots = Evening("t", "chan-refereed", seed, mischief=0.6, score_only=True)
    events = [*bots.open(), *bots.round()]
    deal = next(event for event in events if isinstance(event, ChanDeal))
    drawn = [event.card for event in events if isinstance(event, Draw)]
    rest = Counter(DECK) - Counter(drawn + [card for its in deal.hands.values() for card in its])
    deal.noc = (drawn + list(rest.elements()))[: len(DECK) - 39]
    return events, deal


def with_other_cards(events, deal, viewer, rng):
    """The same play, after shuffling together all the cards that the viewer never saw."""
    shown = {viewer, *(event.player for event in events if event.type == "u")}
    played = {player: Counter() for player in deal.hands}
    for event in events:
        if isinstance(event, Discard | Eat | Chiu):
            card = event.own if isinstance(event, Eat) else event.card
            played[event.player][card] += 3 if isinstance(event, Chiu) else 1
    unseen = {p: Counter(its) - played[p] for p, its in deal.hands.items() if p not in shown}
    draws = sum(isinstance(event, Draw) for event in events)
    pool = deal.noc[draws:] + [card for its in unseen.values() for card in its.elements()]
    rng.shuffle(pool)
    hands = deal.hands | {
        p: [*played[p].elements(), *(pool.pop() for _ in range(its.total()))]
        for p, its in unseen.items()
    }
    other = replace(deal, hands=hands, noc=deal.noc[:draws] + pool)
    return [other if event is deal else event for event in events]


def fold(events, viewer=None):
    """What the viewer is shown after each event, and what was announced to everyone."""
    table, facts, seen, announced = CHAN.new_table(events[0]), Facts(), [], []
    facts.visits = {event.player: True for event in events if event.type == "join"}
    for event in events:
        ruling = CHAN.decide(table, event, facts)
        CHAN.evolve(table, event, ruling)
        announced.append(table.bao and [f for f in table.round.faults if f.fault_class == "bao"])
        if viewer:
            of_ruling = SECRETS.ruling(
                msgspec.convert(ruling or {}, CHAN.ruling, from_attributes=True), viewer
            )
            live = SECRETS.live(CHAN.live(table), viewer)
            seen.append(
                msgspec.json.encode([SECRETS.event(event, ruling, viewer), of_ruling, live])
            )
    return seen, announced


def pairs(seeds):
    for seed in seeds:
        rng, (events, deal) = Random(seed), one_round(seed)
        viewer = rng.choice(list(deal.hands))
        # Under some house rules, báo tells of a hand. After a stop, moves are not checked.
        with suppress(Refusal):
            other = with_other_cards(events, deal, viewer, rng)
            if other != events and fold(other)[1] == fold(events)[1]:
                yield viewer, events, other


def test_changing_the_cards_that_a_player_could_not_see_changes_nothing_that_they_are_shown():
    tried = list(pairs(range(60)))

    for viewer, events, other in tried:
        assert fold(events, viewer) == fold(other, viewer)
    assert len(tried) > 40


def test_nor_does_it_change_the_replies(shared):
    host, gateway, differed = shared.client("game"), shared.client("dashboard"), Counter()

    def replies(events, viewer):
        table, half = unique("table"), len(events) // 2
        path, query = f"/v1/tables/{table}", {"as_player": viewer, "limit": 1_000}
        ok(host.events(table, events[:half]))
        seen = [host.read(f"{path}/live", as_player=viewer), host.read(f"{path}/events", **query)]
        refused(gateway.get(f"{path}/live", params={"as_player": viewer}), 403, "forbidden")
        assert "hands" not in str(gateway.read(f"{path}/events", **query))
        ok(host.events(table, events[half:]))
        seen.append(gateway.read(f"{path}/events", **query))
        [played] = gateway.read(f"/v1/players/{viewer}/rounds", limit=1)["items"]
        for event in seen[1]["items"] + seen[2]["items"]:
            del event["recorded_at"]
        return [*seen, played["result"]], gateway.read(f"{path}/rounds/1")["faults"]

    for viewer, events, other in pairs(range(12)):
        if len(events) > 20:
            (seen, faults), (seen_too, others) = replies(events, viewer), replies(other, viewer)
            assert seen == seen_too
            [deal] = [event for event in seen[2]["items"] if event["type"] == "deal"]
            assert list(deal["hands"]) == [viewer]
            differed[faults != others] += 1
    assert differed[True]


def test_a_reported_fault_is_its_players_secret_unless_it_is_bao(shared):
    table = Table(shared.api)
    faults = [{"type": "penalty", "player": table.binh, "fault": f} for f in ("bo_u", "u_lao")]
    table.post({"type": "deal"}, *faults, {"type": "void", "reason": "a restart"})

    def seen_by(player):
        events = shared.api.read(f"{table.path}/events", as_player=player, after=4)["items"]
        return [event.get("fault") or event.get("reason") or event["type"] for event in events]

    assert seen_by(table.an) == ["hidden", "u_lao", "void"]
    assert seen_by(table.binh) == ["bo_u", "u_lao", "void"]


@pytest.mark.parametrize("limit", [1, 4, 100])
def test_a_players_rounds_come_latest_first_across_their_tables(shared, limit):
    player, rng, played = unique("an"), Random(limit), []
    tables = [Table(shared.api, score_only=True) for _ in range(3)]
    for table in tables:
        table.post({"type": "join", "player": player})
    for _ in range(12):
        table, is_in = rng.choice(tables), rng.random() < 0.7
        deal = {"type": "deal", "players": [table.an, player if is_in else table.binh]}
        reply = table.post(*[deal, {"type": "round_result"}] * rng.choice([1, 2, 30]))
        played += [(table.id, result["round"]) for result in reply["rounds"] if is_in]
    query = {"limit": limit}

    page = shared.client("dashboard").read(f"/v1/players/{player}/rounds", **query)
    listed = page["items"]
    while page["next"] and len(listed) < 40 * limit:
        page = shared.api.read(f"/v1/players/{player}/rounds", cursor=page["next"], **query)
        listed += page["items"]

    found = [(each["table"], each["result"]["round"]) for each in listed]
    assert found == played[::-1][: 40 * limit]


def test_a_reversed_round_says_so_and_a_stranger_has_none(shared):
    table = Table(shared.api)
    table.post(*win(table.an), *win(table.binh))
    ok(shared.api.transfer("reversal", table=table.id, round=1, reason="x", allow_debt=True))

    listed = shared.api.read(f"/v1/players/{table.an}/rounds")["items"]

    assert [each["reversed"] for each in listed] == [False, True]
    refused(shared.api.get(f"/v1/players/{unique('nobody')}/rounds"), 404, "not_found")


@pytest.mark.parametrize("role", ["dashboard", "finance"])
def test_a_players_feed_is_their_part_of_the_journal(shared, role):
    reader, table = shared.client(role), Table(shared.api)

    def go_on():
        shared.api.deposit(table.binh, 1)
        ok(shared.api.control("allow", player=table.an, host="hall", amount=1))
        table.post(*win(table.an))

    go_on()
    with following(reader, player=table.an) as lines:
        past = reader.every("/v1/entries", player=table.an)
        assert take(lines, len(past)) == past
        go_on()
        new = reader.every("/v1/entries", player=table.an, after=past[-1]["entry"])
        assert take(lines, len(new)) == new
    assert len(new) == (1 if role == "dashboard" else 2)
