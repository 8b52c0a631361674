"""A round, from its events to every read that shows it."""

from tests.api.scenes import BIG_HAND, Table, win
from tests.client import numbered, ok, refused, unique


def test_a_win_shows_in_the_reply_the_balances_and_the_table(api):
    table = Table(api)
    an, binh = table.players

    reply = table.post(*win(an))

    [result] = reply["rounds"]
    assert (result["outcome"], result["points"], result["ga"]) == ("win", 20, 2)
    assert (result["net"], result["fee"]) == ({an: 19_000, binh: -20_000}, 1_000)
    assert reply["stacks"] == {an: 119_000, binh: 80_000}
    assert table.totals() == [119_000, 80_000]
    shown = api.read(table.path)
    assert (shown["standings"], shown["next_seq"], shown["phase"]) == (result["net"], 8, None)
    assert shown["rules"]["kick_multiple"] == 15


def test_a_round_gives_its_working_and_its_entries(api):
    table = Table(api)
    [result] = table.post(*win(table.an))["rounds"]

    shown = api.read(f"{table.path}/rounds/1")

    assert result.items() <= shown.items()
    assert sorted(line["points"] for line in shown["working"]["count"]["lines"]) == [1, 7, 12]
    assert shown["stacks_before"] == dict.fromkeys(table.players, 100_000)
    assert shown["payments"][table.an]["fee"] == -1_000
    [entry] = shown["entries"]
    assert entry == api.read(f"/v1/entries/{entry['entry']}")
    assert sum(posting["amount"] for posting in entry["postings"]) == 0
    assert api.read(f"{table.path}/rounds")["items"] == [shown]
    refused(api.get(f"{table.path}/rounds/2"), 404, "not_found")


def test_a_statement_runs_from_the_deposit_to_the_balance(api):
    table = Table(api)
    table.post(*win(table.an), {"type": "close"})

    statement = api.read(f"/v1/players/{table.an}/statement")

    assert [(line["reason"], line["amount"], line["balance"]) for line in statement["items"]] == [
        ("deposit", 100_000, 100_000),
        ("buy_in", -100_000, 0),
        ("buy_in", 100_000, 100_000),
        ("win", 20_000, 120_000),
        ("fee", -1_000, 119_000),
        ("cash_out", -119_000, 0),
        ("cash_out", 119_000, 119_000),
    ]
    assert (statement["opening"], statement["closing"]) == (0, 119_000)
    assert api.balance(table.an)["wallet"] == 119_000


def test_stats_count_rounds_cuoc_and_faults(api):
    table = Table(api)
    deal, *rest = win(table.an)
    table.post(deal, {"type": "penalty", "player": table.binh, "fault": "Ăn treo tranh"}, *rest)

    winner, loser = (api.read(f"/v1/players/{player}/stats") for player in table.players)

    assert (winner["rounds"], winner["wins"], winner["net"]) == (1, 1, 19_000)
    assert winner["cuoc"] == dict.fromkeys(BIG_HAND, 1)
    assert (loser["points"], loser["faults"]) == (-20, {"an_treo_tranh": 1})


def test_the_pot_takes_an_ante_after_a_draw_and_goes_back_at_close(api):
    table = Table(api)
    table.post({"type": "deal"}, {"type": "round_result"}, {"type": "deal"})
    pot = api.read(f"{table.path}/pot")
    assert (pot["balance"], pot["contributors"]) == (4_000, dict.fromkeys(table.players, 2_000))

    table.post({"type": "round_result"}, {"type": "close"})

    moves = api.read(f"{table.path}/pot")["items"]
    assert [(move["reason"], move["balance"]) for move in moves] == [
        ("pot_in", 4_000),
        ("pot_return", 0),
    ]
    assert table.totals() == [100_000, 100_000]
    refused(table.offer({"type": "deal"}), 422, "table_closed")


def test_a_kicked_player_keeps_their_standing_and_may_still_leave(api):
    table = Table(api)
    for _ in range(5):
        reply = table.post(*win(table.an))

    assert reply["rounds"][0]["kicked"] == [table.binh]
    assert api.read(table.path)["standings"][table.binh] == -100_000
    table.post({"type": "leave", "player": table.binh})
    refused(table.offer({"type": "leave", "player": "nobody"}), 422, "not_seated")


def test_a_score_only_table_touches_no_wallet(api):
    table = Table(api, score_only=True)

    assert table.post(*win(table.an))["stacks"] == {table.an: 20_000, table.binh: -20_000}
    refused(api.get(f"/v1/players/{table.an}/balance"), 404, "not_found")
    assert api.read("/v1/entries", table=table.id)["items"] == []


def test_a_dry_run_gives_the_same_reply_and_stores_nothing(api):
    table = Table(api)
    events = [*win(table.an), {"type": "leave", "player": table.an}]
    events.append({"type": "join", "player": table.an})

    preview = ok(table.offer(*events, dry_run=True))

    assert table.totals() == [100_000, 100_000]
    assert api.read(table.path)["next_seq"] == 4
    assert table.post(*events) == preview


def test_a_dry_run_of_a_transfer_leaves_its_id_free(api):
    player, transfer_id = unique("an"), unique("w")
    withdrawal = {"id": transfer_id, "type": "withdrawal", "player": player, "amount": 5}
    refused(api.post("/v1/transfers?dry_run=true", json=withdrawal), 422, "insufficient_funds")
    api.deposit(player, 5)
    preview = ok(api.post("/v1/transfers?dry_run=true", json=withdrawal))

    assert ok(api.post("/v1/transfers", json=withdrawal))["postings"] == preview["postings"]


def test_many_transfers_go_in_order_as_far_as_the_first_refusal(api):
    player = unique("an")
    steps = [("deposit", 10), ("withdrawal", 7), ("withdrawal", 7), ("deposit", 100)]
    transfers = [{"id": unique("x"), "type": t, "player": player, "amount": n} for t, n in steps]

    for is_retry in (False, True):
        reply = ok(api.post("/v1/transfers/many", json={"transfers": transfers}))

        assert [done["duplicate"] for done in reply["transfers"]] == [is_retry] * 2
        assert reply["error"]["code"] == "insufficient_funds"
        assert api.balance(player)["total"] == 3


def test_currencies_are_kept_apart(api):
    player = unique("an")
    api.deposit(player, 500, currency="MYR")

    assert api.balance(player, currency="MYR")["total"] == 500
    assert api.balance(player)["total"] == 0


def test_money_that_javascript_could_not_read_is_refused_where_it_enters(api):
    api.deposit(unique("an"), 2**53 - 1, currency=api.declare("HUGE"))

    reply = api.transfer("deposit", player=unique("binh"), amount=1, currency="HUGE")

    refused(reply, 422, "too_much_money")


def test_each_table_of_a_request_stands_or_falls_alone_and_in_order(api):
    first, second, late = Table(api), Table(api), Table(api)
    parts = [
        (first.id, numbered([{"type": "leave", "player": first.an}], 4)),
        (late.id, numbered([{"type": "deal"}], 9)),
        ("a/b", numbered([{"type": "deal"}])),
        (second.id, numbered([{"type": "join", "player": first.an}], 4)),
        (second.id, numbered([{"type": "deal"}], 5)),
    ]

    body = {"tables": [{"table": table, "events": events} for table, events in parts]}
    left, gap, bad_id, joined, dealt = ok(api.post("/v1/events", json=body))["tables"]

    assert first.an not in left["stacks"]
    assert (gap["table"], gap["error"]["code"], gap["error"]["next_seq"]) == (late.id, "seq_gap", 4)
    assert bad_id["error"]["field"] == "table"
    assert (joined["stacks"][first.an], dealt["next_seq"]) == (100_000, 6)


def test_a_capsa_correction_and_its_undo_move_everything_at_once(api):
    table = Table(api, "capsa")
    an, binh = table.players
    an_sweeps = {
        an: {"places": {"front": 1, "middle": 1, "back": 1}},
        binh: {"places": {"front": 2, "middle": 2, "back": 2}},
    }
    binh_edges = {
        an: {"places": {"front": 1, "middle": 2, "back": 2}},
        binh: {"places": {"front": 2, "middle": 1, "back": 1}},
    }
    [scored] = table.post({"type": "showdown", "hands": an_sweeps})["rounds"]
    before = table.totals()
    assert ok(api.post("/v1/capsa/score", json={"hands": an_sweeps}))["points"] == scored["points"]

    table.post({"type": "amend_round", "round": 1, "hands": binh_edges})
    assert table.totals() == [99_000, 101_000]
    assert api.read(table.path)["standings"] == {binh: 1_000, an: -1_000}
    assert api.read(f"/v1/players/{an}/stats")["wins"] == 0

    assert table.post({"type": "undo"})["rounds"] == [scored]
    assert table.totals() == before
    assert len(api.read(f"{table.path}/rounds/1")["versions"]) == 3


def test_the_calculator_reads_vietnamese_names(api):
    body = {"called": ["Chì", "BẠCH THỦ"], "cuoc": ["chi", "bach thu", "tôm"]}

    score = ok(api.post("/v1/chan/score", json=body))

    assert (score["points"], score["ga"], score["right"]) == (5, 1, True)
