"""`chan-ledger post`, against a real service."""

import json
import socket
import unicodedata
from itertools import zip_longest

import msgspec
import pytest
from click.testing import CliRunner

from domain.table.events import Event
from service.cli.post import post as command
from service.simulate.evening import STYLES, Evening
from tests.client import numbered, unique
from tests.rig import run_command


@pytest.fixture
def post(shared, tmp_path):
    def run(content, key=shared.api.key, url=shared.url):
        file = tmp_path / "log.jsonl"
        file.write_bytes(content if isinstance(content, bytes) else saved(content).encode())
        arguments, env = [str(file), "--url", url], {"CHAN_LEDGER_KEY": key}
        return CliRunner().invoke(command, arguments, env=env, catch_exceptions=False)

    return run


def saved(lines):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


def deposit(player, amount=100_000):
    return {"id": unique("nạp"), "type": "deposit", "player": player, "amount": amount}


def one_round(table, winner, loser):
    """Two deposits and seven events, which leave the winner with 119,000."""
    cuoc = ["Chì", "Thập Thành", "Bạch Định"]
    events = [
        {"type": "open", "game": "chan", "stake": 1000},
        {"type": "join", "player": winner},
        {"type": "join", "player": loser},
        {"type": "deal"},
        {"type": "u", "player": winner, "cuoc": cuoc},
        {"type": "xuong", "player": winner, "cuoc": cuoc},
        {"type": "round_result"},
    ]
    return [deposit(winner), deposit(loser), *({"table": table, **e} for e in numbered(events))]


def evening(table, style, seed):
    bots = Evening(table, style, seed)
    return [
        msgspec.to_builtins(item) | ({"table": table} if isinstance(item, Event) else {})
        for item in [*bots.open(), *bots.round(), *bots.round(), *bots.close()]
    ]


def test_a_log_posted_twice_takes_effect_once(shared, api):
    log = saved(one_round(unique("t"), an := unique("an"), unique("binh")))
    runs = [run_command("post", "-", "--url", shared.url, stdin=log, key=api.key) for _ in "12"]
    assert [(run.returncode, run.stdout) for run in runs] == [
        (0, "Stored 2 transfers and 7 events; 0 already there.\n"),
        (0, "Stored 0 transfers and 0 events; 9 already there.\n"),
    ]
    assert api.balance(an)["total"] == 119_000


@pytest.mark.parametrize(
    "as_saved",
    [
        pytest.param(lambda text: "\ufeff" + text, id="byte-order mark"),
        pytest.param(lambda text: text.replace("\n", "\r\n"), id="CRLF"),
        pytest.param(lambda text: "\n" + text.replace("\n", "\n \t\n"), id="blank lines"),
        pytest.param(str.rstrip, id="no last newline"),
        pytest.param(lambda text: unicodedata.normalize("NFD", text), id="decomposed accents"),
    ],
)
def test_how_the_file_was_saved_changes_nothing(api, post, as_saved):
    log = one_round(unique("bàn"), winner := unique("Tuấn"), unique("Bình"))
    assert post(as_saved(saved(log)).encode()).exit_code == 0
    assert api.balance(winner)["total"] == 119_000
    assert "9 already there" in post(log).stdout


def test_entries_come_in_the_order_of_the_lines_however_tables_are_mixed(api, post):
    logs = [evening(unique("t"), style, seed) for seed, style in enumerate([*STYLES, *STYLES])]
    lines = [line for turn in zip_longest(*logs) for line in turn if line]
    before = api.read("/v1/checkpoint")["entry"]
    assert post(lines).exit_code == 0
    numbers = {line.get("id") or (line["table"], line["seq"]): n for n, line in enumerate(lines)}
    order = [
        numbers[(entry["table"], entry["seq"]) if entry.get("table") else entry["transfer"]]
        for entry in api.every("/v1/entries", after=before)
    ]
    assert len(order) > 50
    assert order == sorted(order)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (b'{"table": "t", "seq": 5,', "one JSON object a line"),
        (b"[1, 2]", "one JSON object a line"),
        (b'{"seq": 5, "type": "deal"}', "table"),
        (b'{"id": "\xe2n"}', "UTF-8"),
        (b'{"id": "x", "type": "deposit", "player": "an", "amount": "5"}', "amount"),
        (b'{"table": "TABLE", "seq": 5, "type": "u", "player": "who", "cuoc": []}', "who"),
        (b'{"table": "TABLE", "seq": 9, "type": "round_result"}', "seq_gap"),
        (b'{"table": "TABLE", "seq": 5, "type": "deal", "\\u001b[2J": 1}', "\\x1b[2J"),
    ],
)
def test_a_bad_line_is_named_and_all_before_it_is_stored(api, post, bad, cause):
    log = one_round(table := unique("t"), unique("an"), unique("binh"))
    bad = bad.replace(b"TABLE", table.encode())
    run = post(saved(log[:6]).encode() + b"\n" + bad + b"\n" + saved(log[6:]).encode())
    assert run.exit_code == 1
    assert "line 8: " in run.stderr
    assert cause in run.stderr
    assert api.read(f"/v1/tables/{table}")["next_seq"] == 5
    assert "3 events; 6 already there" in post(log).stdout


def test_of_two_bad_lines_at_two_tables_the_earlier_is_named(post):
    first, second = (one_round(unique("t"), unique("an"), unique("binh")) for _ in "12")
    assert post(first[:5] + second[:5]).exit_code == 0
    stranger = {"seq": 5, "type": "pass", "player": "stranger"}
    run = post([first[5], second[5], second[5] | stranger, first[5] | stranger])
    assert "line 3: " in run.stderr


def test_a_refused_withdrawal_stops_the_lines_after_it(api, post):
    an = unique("an")
    run = post([deposit(an, 5), deposit(an, 6) | {"type": "withdrawal"}, deposit(an, 7)])
    assert "line 2: " in run.stderr
    assert "insufficient_funds" in run.stderr
    assert api.balance(an)["wallet"] == 5


def test_a_file_in_utf_16_is_refused_with_the_cure(post):
    assert "save the file as UTF-8" in post(saved([deposit("an")]).encode("utf-16")).stderr


@pytest.mark.parametrize("key", ["", "clk_unknown"])
def test_a_bad_key_is_not_blamed_on_a_line(post, key):
    run = post([deposit("an")], key=key)
    assert run.exit_code == 1
    assert "CHAN_LEDGER_KEY" in run.stderr


def test_an_address_with_no_ledger_is_named_as_the_cause(shared, post):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for url in (f"http://127.0.0.1:{deaf.getsockname()[1]}", f"{shared.url}/v2", "ledger"):
            run = post([deposit("an")], url=url)
            assert run.exit_code != 0
            assert "--url" in run.stderr


def test_a_reversal_names_a_transfer_or_a_round_whatever_else_the_ledger_holds(api, post):
    log = one_round(table := unique("t"), an := unique("an"), binh := unique("binh"))
    reversal = {"type": "reversal", "reason": "A mistake"}
    log += [
        {"table": table, "seq": 8, "type": "close"},
        {"id": unique("r"), "table": table, "round": 1, **reversal},
        {"id": unique("r"), "transfer": log[0]["id"], **reversal},
    ]
    assert post(log).stdout == "Stored 4 transfers and 8 events; 0 already there.\n"
    assert [api.balance(player)["total"] for player in (an, binh)] == [0, 100_000]


def test_a_reversal_by_number_takes_no_money_from_a_stranger(api, post):
    entry = api.deposit(stranger := unique("stranger"), 5_000_000)["entry"]
    reversal = {"id": unique("r"), "type": "reversal", "entry": entry, "reason": "A mistake"}
    run = post([deposit(unique("an")), reversal])
    assert (run.exit_code, "line 2: " in run.stderr, '"transfer"' in run.stderr) == (1, True, True)
    assert api.balance(stranger)["wallet"] == 5_000_000


def test_controls_take_effect_in_their_place(api, post):
    an = unique("an")
    log = [
        {"id": unique("c"), "type": "open", "player": an},
        deposit(an, 5),
        {"id": unique("c"), "type": "freeze", "player": an, "reason": "Under review"},
        deposit(an, 5) | {"type": "withdrawal"},
    ]
    run = post(log)
    assert run.stdout == "Stored 1 transfer, 2 controls and 0 events; 0 already there.\n"
    assert "line 4: " in run.stderr
    assert "account_frozen" in run.stderr
    assert "3 already there" in post(log[:3]).stdout
    assert "line 2: " in post([log[0], {"id": unique("c"), "type": "freeze", "player": an}]).stderr


def test_lines_that_may_need_money_which_awaits_approval_wait_for_it(fresh, post):
    bonus = {"type": "bonus", "amount": 500, "reason": "Tết"}
    log = [
        {"id": "p", "type": "policy", "policy": {"approval_over": {"VND": 100}}},
        {"id": "b1", "player": "an", **bonus},
        {"id": "b2", "player": "binh", **bonus},
        {"id": "w", "type": "withdrawal", "player": "an", "amount": 200},
    ]
    here = {"key": fresh.api.key, "url": fresh.url}
    for _ in "12":
        run = post(log, **here)
        assert "2 transfers, from line 2" in run.stdout
        assert (run.exit_code, "line 4 and those after it" in run.stderr) == (1, True)

    approvals = [{"id": f"ok-{b}", "type": "approve", "transfer": b} for b in ("b1", "b2")]
    assert post(approvals, key=fresh.client("finance").key, url=fresh.url).exit_code == 0

    assert post(log, **here).stdout == "Stored 1 transfer and 0 events; 3 already there.\n"
    assert fresh.api.balance("an")["wallet"] == 300
