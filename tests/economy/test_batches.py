"""A batch is all or nothing: when it posts, waits, is refused or is reversed."""

from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial

import msgspec
import pytest

from domain.ledger.command import OPERATOR
from domain.ledger.context import Context
from domain.ledger.decide import decide
from domain.ledger.transfers import TransferBatch
from service.queries import transfers
from service.queries.transfers import TransfersQuery
from service.store.connection import Database
from service.store.log import journal
from service.store.log.store import reading
from service.writing.prefetch import open_journal, prefetch
from tests.client import ok, refused, unique
from tests.economy.given import bonus, failed, post, posted, send, transfer


def exchange(room, player, price=30_000):
    return [send(player, room.shop, price), send(room.shop, player, 300, "XU")]


def last_entry(api):
    return api.read("/v1/checkpoint")["entry"]


def test_its_entries_are_consecutive_name_their_place_and_share_one_time(room, api, an):
    batch, before = unique("b"), last_entry(api)
    answers = posted(room.cashier.batch(*exchange(room, an), batch=batch))

    entries = api.every("/v1/entries", after=before)
    assert (
        [e["entry"] for e in entries] == [a["entry"] for a in answers] == [before + 1, before + 2]
    )
    assert [(e["batch"], e["batch_place"], e["batch_size"]) for e in entries] == [
        *((batch, 1, 2), (batch, 2, 2))
    ]
    assert api.every("/v1/entries", transfer=batch) == entries
    then = datetime.fromisoformat(entries[0]["recorded_at"])
    for as_of, held in {then - timedelta.resolution: [100_000, 0], then: [70_000, 300]}.items():
        assert [room.holds(an, c, as_of=as_of.isoformat()) for c in ("VND", "XU")] == held
    view = api.read(f"/v1/transfers/{batch}")
    assert (view["type"], view["status"]) == ("batch", "posted")
    assert view["totals"] == {"VND": 30_000, "XU": 300}


def test_balances_through_an_entry_inside_it_stop_before_it(room, api, an):
    before = last_entry(api)
    posted(api.batch(bonus(an, 1), bonus(an, 20), bonus(an, 300)))

    found = [api.every("/v1/balances", player=an, through=before + n)[0] for n in range(4)]

    assert [(balance["wallet"], balance["entry"]) for balance in found] == [
        *[(100_000, before)] * 3,
        (100_321, before + 3),
    ]


def test_each_transfer_sees_those_before_it(room, api):
    new, deposit = unique("new"), {"type": "deposit", "amount": 5, "provider": "VCB"}
    lookalike = bonus(new.upper(), 1)
    answers = posted(api.batch(bonus(new, 9), send(new, room.cup, 9), lookalike))
    assert api.read(f"/v1/entries/{answers[2]['entry']}")["flags"] == ["lookalike"]
    failed(
        api.batch(bonus(new, 9), send(new, room.cup, 5), send(new, room.cup, 5)),
        "insufficient_funds",
    )
    failed(api.batch(send(room.cup, new, 5), send(room.cup, new, 5)), "insufficient_funds")
    twice = [deposit | {"id": unique("d"), "player": new, "reference": new} for _ in "12"]
    failed(api.batch(*twice), "duplicate_reference")
    ok(api.control("limit", player=new, kind="deposit", period="day", amount=9))
    failed(
        api.batch(*({**d, "id": unique("d"), "reference": None} for d in twice)), "limit_reached"
    )
    assert (room.holds(new), room.holds(room.cup)) == (0, 9)


def test_a_refusal_names_the_transfer_posts_nothing_and_is_final(room, api, an):
    batch, before = unique("b"), last_entry(api)
    parts = [bonus(an, 1), *exchange(room, an, 200_000)]

    error = failed(api.batch(*parts, batch=batch), "insufficient_funds")

    assert parts[1]["id"] in error["detail"] and error["field"] == "transfers[1]"
    assert (last_entry(api), room.holds(an)) == (before, 100_000)
    api.deposit(an, 500_000)
    assert failed(api.batch(*parts, batch=batch), "insufficient_funds") == error
    failed(api.batch(*parts), "id_conflict")
    for part in parts:
        refused(post(api, part), 409, "id_conflict")
    assert api.read(f"/v1/transfers/{parts[0]['id']}")["batch"] == batch
    assert api.read(f"/v1/transfers/{batch}")["status"] == "refused"


def test_its_id_is_a_transfer_id(room, api, an):
    batch, parts = unique("b"), exchange(room, an)
    posted(api.batch(*parts, batch=batch, dry_run=True))
    first = posted(api.batch(*parts, batch=batch))

    again = posted(api.batch(*parts, batch=batch))
    assert again == [answer | {"duplicate": True} for answer in first]
    for other in (
        parts[:1],
        parts[::-1],
        [*parts, bonus(an, 1)],
        [parts[0], parts[1] | {"amount": 1}],
    ):
        failed(api.batch(*other, batch=batch), "id_conflict")
    failed(room.finance.batch(*parts, batch=batch), "id_conflict")
    refused(post(api, bonus(an, 1, id=batch)), 409, "id_conflict")
    refused(post(api, parts[0]), 409, "id_conflict")
    failed(api.batch(bonus(an, 1), batch=parts[0]["id"]), "id_conflict")
    ok(post(api, alone := bonus(an, 1)))
    assert failed(api.batch(bonus(an, 1), alone), "id_conflict")["field"] == "transfers[1].id"
    failed(api.batch(bonus(an, 1), batch=alone["id"]), "id_conflict")
    assert room.holds(an) == 70_001


@pytest.mark.parametrize(
    ("part", "field"),
    [
        (transfer("withdrawal", player="an", amount=1, pending=True), "pending"),
        (transfer("confirm", transfer="w"), "type"),
        (transfer("cancel", transfer="w"), "type"),
        (transfer("reversal", transfer="w"), "type"),
        (bonus("an", 1, id="first"), "id"),
        (bonus("an", 1, id="whole"), "id"),
        (bonus("an", 0), "amount"),
        (send("an", "an", 1), "to"),
        (send("an", {}, 1), "to.player"),
    ],
    ids=range(9),
)
def test_bad_input_is_named_and_uses_no_id(service, part, field):
    reply = service.api.batch(bonus("an", 1, id="first"), part, batch="whole")
    assert refused(reply, 400, "invalid_request")["field"] == f"transfers[1].{field}"
    refused(service.api.get("/v1/transfers/whole"), 404, "not_found")


def test_each_part_needs_its_own_right(room, an):
    paying, batch = send(an, room.cup, 5), unique("b")
    problem = refused(room.cashier.batch(paying, bonus(an, 1), batch=batch), 403, "forbidden")
    assert problem["field"] == "transfers[1]"
    failed(room.cashier.batch(paying, send(room.cup, an, 5), batch=batch), "forbidden")
    posted(room.cashier.batch(paying, batch=batch))


def test_if_any_part_needs_approval_the_whole_waits_for_one(room, api, an):
    lan, batch = room.new_name(over=500, currency="XU"), unique("b")
    parts = [*exchange(room, an), *exchange(room, an)]

    waiting = posted(lan.batch(*parts, batch=batch), "awaiting_approval")

    assert (room.holds(an), room.holds(an, "XU")) == (100_000, 0)
    [item] = [each for each in api.every("/v1/transfers", currency="XU") if each["id"] == batch]
    assert (item["totals"], item["cannot_be_approved"]) == ({"VND": 60_000, "XU": 600}, None)
    assert not {each["id"] for each in api.every("/v1/transfers")} & {p["id"] for p in parts}
    for part in parts[:2]:
        refused(post(lan, part), 409, "id_conflict")
        for verdict in ("approve", "reject"):
            refused(api.control(verdict, transfer=part["id"]), 422, "not_awaiting_approval")
    refused(api.transfer("reversal", transfer=batch, reason="x"), 422, "not_reversible")
    refused(lan.control("approve", transfer=batch), 403, "forbidden")

    ok(api.control("approve", transfer=batch))

    assert (room.holds(an), room.holds(an, "XU")) == (40_000, 600)
    done = posted(lan.batch(*parts, batch=batch))
    assert [each["postings"] for each in done] == [each["proposed"] for each in waiting]
    refused(api.control("approve", transfer=batch), 422, "not_awaiting_approval")
    room.set(approval_over={})
    ok(api.transfer("reversal", transfer=batch, reason="x"))
    assert (room.holds(an), api.read(f"/v1/transfers/{batch}")["status"]) == (100_000, "reversed")


def test_an_approval_posts_all_or_none_and_a_rejection_ends_every_part(room, api, an):
    lan, batch = room.new_name(over=5), unique("b")
    parts = [bonus(an, 9), send(an, room.cup, 100_009)]
    posted(lan.batch(*parts, batch=batch), "awaiting_approval")
    ok(api.transfer("withdrawal", player=an, amount=1))

    assert api.read(f"/v1/transfers/{batch}")["cannot_be_approved"]["code"] == "insufficient_funds"
    refused(api.control("approve", transfer=batch), 422, "insufficient_funds")
    ok(api.control("reject", transfer=batch))

    failed(lan.batch(*parts, batch=batch), "rejected")
    for name in (batch, parts[1]["id"]):
        assert api.read(f"/v1/transfers/{name}")["status"] == "rejected"
    assert batch not in [each["id"] for each in api.every("/v1/transfers")]
    assert room.holds(an) == 99_999


def test_a_deposit_that_waits_with_its_batch_has_used_no_reference(room, api, an):
    room.set(approval_over={"VND": 0})
    approved, overtaken = unique("b"), unique("b")
    for batch in (approved, overtaken):
        deposit = transfer("deposit", player=an, amount=50, reference=batch)
        posted(api.batch(deposit, bonus(an, 5), batch=batch), "awaiting_approval")
    api.deposit(an, 50, reference=overtaken)

    ok(room.finance.control("approve", transfer=approved))
    refused(room.finance.control("approve", transfer=overtaken), 422, "duplicate_reference")
    assert room.holds(an) == 100_105


async def test_a_page_of_the_queue_ends_before_its_batches_are_too_many(room, api, an, monkeypatch):
    monkeypatch.setattr(transfers, "MAX_PER_PAGE", 5)
    lan, coin = room.new_name(over=0), api.declare("QUEUE")
    ids = [unique("b") for _ in range(3)]
    for batch in ids:
        posted(
            lan.batch(bonus(an, 1), bonus(an, 1, currency=coin), batch=batch), "awaiting_approval"
        )

    with closing(Database(room.service.database.url)) as database:
        first = await transfers.transfers(database, TransfersQuery(currency=coin))
        rest = await transfers.transfers(database, TransfersQuery(currency=coin, cursor=first.next))

    assert [[view.id for view in page.items] for page in (first, rest)] == [ids[:2], ids[2:]]
    assert rest.next is None


def test_a_reversal_takes_back_all_of_it_or_none(room, api, an):
    batch, parts = unique("b"), exchange(room, an)
    [first, _] = posted(api.batch(*parts, batch=batch))

    def reverse(**named):
        return api.transfer("reversal", reason="x", **named)

    refused(reverse(transfer=parts[0]["id"]), 422, "not_reversible")
    refused(reverse(entry=first["entry"]), 422, "not_reversible")
    ok(room.send(room.shop, room.cup, 1))
    assert parts[0]["id"] in refused(reverse(transfer=batch), 422, "insufficient_funds")["detail"]
    assert room.holds(an, "XU") == 300
    ok(room.send(room.cup, room.shop, 1))

    reversal = ok(reverse(transfer=batch))

    assert [part["currency"] for part in reversal["parts"]] == ["XU", "VND"]
    assert [room.holds(p, c) for p in (an, room.shop) for c in ("VND", "XU")] == [100_000, 0, 0, 0]
    assert ok(reverse(transfer=batch, id=reversal["id"]))["duplicate"]
    refused(reverse(transfer=batch), 422, "already_undone")
    refused(reverse(transfer=reversal["id"]), 422, "not_reversible")


def test_the_reversal_of_a_batch_may_wait_for_one_approval(room, api, an):
    batch = unique("b")
    posted(api.batch(bonus(an, 4), bonus(an, 4), batch=batch))
    reversal = transfer("reversal", transfer=batch)
    lan = room.new_name(over=5)

    assert post(lan, reversal).status_code == 202
    assert api.read(f"/v1/transfers/{reversal['id']}")["totals"] == {"VND": 8}
    ok(api.control("approve", transfer=reversal["id"]))

    assert (room.holds(an), ok(post(lan, reversal))["status"]) == (100_000, "posted")


def test_a_thousand_transfers_need_no_more_queries_than_two(room):
    room.set(approval_over={"XU": 5})

    async def queries(connection, size):
        asked, read = [], reading(connection)

        def counting(query, *arguments, **options):
            asked.append(query.__name__)
            return read(query, *arguments, **options)

        parts = [send(room.shop, unique("p"), 1, "XU") for _ in range(size)]
        batch = msgspec.convert({"id": "b", "transfers": parts}, TransferBatch)
        books = await open_journal(read, await journal.head(connection))
        now = datetime.now(UTC)
        await prefetch(counting, books, now, lambda needs: needs.add_command(batch, OPERATOR))
        assert len(decide(batch, Context(books.books, OPERATOR, now))) == size
        return asked

    few, many = (room.service.database.run(partial(queries, size=size)) for size in (2, 1_000))
    assert few == many
