"""A match by hand lasts only while it is true."""

from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest

from domain.refusal import Refusal
from service.finance import reconciling, settling
from service.finance.jobs import StatementJob, StatementQuery
from service.finance.settling import BreakNote
from service.finance.statements import job
from tests.client import ok, refused
from tests.files.given import Bank
from tests.files.samples import FIRST, ZONE, Paid, as_csv, plain

NEXT_DAY = FIRST + timedelta(1)


@pytest.fixture
def bank(shared):
    return Bank(shared)


def reverse(bank, entry):
    ok(bank.finance.transfer("reversal", entry=entry, reason="a mistake", allow_debt=True))


def test_one_row_is_matched_with_several_entries_and_opened_as_one(bank):
    bank.post([Paid("A", 5, FIRST), Paid("B", 7, FIRST), Paid("C", 1, FIRST)])
    run = bank.reconcile(plain(Paid("A", 13, FIRST)))

    refused(bank.note(run, 1, "matched", pair=2), 422, "note_needed")
    refused(bank.note(run, 2, "matched", pair=[3]), 422, "not_a_pair")
    noted = ok(bank.note(run, 1, "matched", pair=[3, 2]))["items"]

    assert [item["pairs"] for item in noted] == [[2, 3], [1, 3], [1, 2]]
    assert bank.now(run)["open"] == 0
    ok(bank.note(run, 3, "open"))
    assert bank.now(run)["open"] == 3


def test_a_match_ends_when_its_deposit_is_reversed(bank):
    [entry], data = bank.post([Paid("A", 5, FIRST)]), plain(Paid("typo", 5, FIRST))
    run = bank.reconcile(data)
    ok(bank.note(run, 1, "matched", pair=2))

    reverse(bank, entry)

    assert (bank.now(run)["open"], bank.reconcile(data)["open"]) == (2, 1)
    assert bank.items(run, status="open")[0]["cause"] == "match_ended"
    refused(bank.note(run, 1, "matched", pair=2), 422, "not_a_pair")


def test_one_deposit_never_settles_two_rows(bank):
    deposit, typo = Paid("A", 5, NEXT_DAY), Paid("typo", 5, FIRST)
    bank.post([deposit])
    run = bank.reconcile(plain(typo), **{"from": "2026-03-02", "to": "2026-03-04"})
    ok(bank.note(run, 1, "matched", pair=2))

    assert bank.reconcile(plain(typo))["open"] == 0
    assert [i["cause"] for i in bank.items(bank.reconcile(plain(deposit)))] == ["matched_before"]
    assert (bank.reconcile(plain(typo, deposit))["open"], bank.now(run)["open"]) == (1, 2)


class Desk:
    """Reconciles without starting a process for each file."""

    def __init__(self, bank, connection):
        self.bank, self.connection = bank, connection

    async def reconcile(self, rows):
        days = {"from_": FIRST.date(), "to": FIRST.date()}
        query = StatementQuery(provider=self.bank.provider, **days)
        about = {"database_url": "", "path": "", "decimals": 0, "key_id": 0, "key_name": "mai"}
        heading = ["Date", "Reference", "Debit", "Credit", "Status"]
        cells = ([f"{FIRST:%F}", ref, max(-n, 0), max(n, 0), status] for ref, n, status in rows)
        work = StatementJob(query=query, zone=ZONE.key, preview="never", **about)
        return await job.reconcile(self.connection, work, as_csv([heading, *cells]))

    async def run(self, work):
        return await work(self.connection)

    async def settle(self, run, rng):
        """Matches or explains what is open, as it comes. The ledger refuses what cannot be."""
        query = reconciling.ItemsQuery(status="open")
        for _ in range(12):
            if not (found := (await reconciling.items(self, run, query)).items):
                return
            first, *others = (i.number for i in rng.sample(found, min(len(found), 3)))
            note = BreakNote(first, "explained", note="so it is")
            if others and rng.random() < 0.8:
                partners = others[: rng.randint(1, 2)]
                note = BreakNote(first, "matched", partners, rng.choice([None, None, "near"]))
            with suppress(Refusal):
                await settling.add_note(self.connection, run, note, "mai")


@pytest.mark.parametrize("seed", range(6))
def test_with_nothing_to_look_into_the_file_less_the_ledger_is_set_aside_or_explained(
    shared, bank, seed, monkeypatch
):
    monkeypatch.setattr(job.memory, "cap", lambda *limit: None)
    rng, ledger, gone, rows = Random(seed), {}, set(), []

    def change():
        """A payment on either side or both, a row that goes, or a reversal."""
        reference, amount = f"R{rng.randrange(10**6)}", rng.choice([500, 500, 700, -500])
        match rng.choice(["both", "typo", "typo", "ledger", "again", "fee", "lost", "reversed"]):
            case "both" | "typo" | "ledger" as kind:
                [entry] = bank.post([Paid(reference, amount, FIRST)])
                ledger[entry] = (reference, amount)
                if kind != "ledger":
                    rows.append((reference + "x" * (kind == "typo"), amount, "paid"))
            case "again" if ledger:
                rows.append((*rng.choice(list(ledger.values())), rng.choice(["paid", "failed"])))
            case "fee" if rows:
                rows.append((rng.choice(rows)[0], -7, "paid"))
            case "lost" if rows:
                rows.remove(rng.choice(rows))
            case "reversed" if ledger:
                reverse(bank, entry := rng.choice(list(ledger)))
                gone.add(entry)
                del ledger[entry]

    async def check(desk, run, in_file, in_ledger):
        found = await reconciling.reconciliation(desk, run)
        items = (await reconciling.items(desk, run, reconciling.ItemsQuery(limit=1_000))).items
        by_hand = [item for item in items if item.status == "matched"]
        assert not gone & {item.entry for item in by_hand if item.ledger_amount}
        if found.open == 0:
            explained = sum(item.difference for item in items if item.note)
            assert in_file - in_ledger == sum(each.amount for each in found.set_aside) + explained
            assert found.explained == explained
        return found.open == 0

    async def play(connection):
        desk, runs, clean = Desk(bank, connection), [], 0
        for _ in range(8):
            for _ in range(2):
                change()
            sums = (sum(row[1] for row in rows), sum(amount for _, amount in ledger.values()))
            runs.append((await desk.reconcile(rows), *sums))
            await check(desk, *runs[-1])
            await desk.settle(runs[-1][0], rng)
            clean += sum([await check(desk, *run) for run in runs])
        return clean

    assert shared.database.run(play) > 3
