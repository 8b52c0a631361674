"""The operations guide's restore, by its own commands, while callers send again in any order."""

import json
import os
import re
import subprocess
from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

import pytest

from service.cli.keys import keys
from service.cli.recovery import recovery
from service.localdb.programs import find_programs
from tests.api.scenes import win
from tests.cli.test_wrong_ledger import invoke
from tests.client import Client, numbered, ok, refused
from tests.deploy.programs import ROOT
from tests.rig import COMMAND, Database, environment, serving, wait_until

GUIDE = (ROOT / "docs/operations.md").read_text("utf-8")
BLOCKS = [dedent(block) for block in re.findall(r"(?ms)^ *```sh\n(.*?)^ *```", GUIDE)]
# Each wins 19,000 after the backup, and withdraws everything.
WINNERS = ("early", "late", "once", "lost")
OTHERS = ("loser", "frozen", "swapped", "console", "pending", "poor", "excluded")
OTHERS += ("closed", "reused")


def guides(start):
    [block] = [block for block in BLOCKS if re.search(start, block)]
    return block


def shell(script, folder, database, **variables):
    path = os.pathsep.join(map(str, [Path(COMMAND).parent, find_programs().folder, os.defpath]))
    env = environment(database_url=database.url) | {"PATH": path, "PASSWORD": "p"} | variables
    return subprocess.run(
        ["sh", "-eu"], input=script, env=env, cwd=folder, capture_output=True, text=True
    )


def withdrawal(player, amount, **fields):
    body = {"id": f"w-{player}", "type": "withdrawal", "player": player, "amount": amount}
    return "/v1/transfers", body | fields


def control(kind, player, /, **fields):
    return "/v1/controls", {"id": f"{kind}-{player}", "type": kind, "player": player, **fields}


def play(winner):
    joins = [{"type": "join", "player": p, "buy_in": 100_000} for p in (winner, "loser")]
    events = [{"type": "open", "game": "chan", "stake": 1_000}, *joins, *win(winner)]
    return f"/v1/tables/{winner}/events", {"events": numbered([*events, {"type": "close"}])}


CONFIRM = "/v1/transfers", {"id": "c-pending", "type": "confirm", "transfer": "w-pending"}
PENDING = withdrawal("pending", 30_000, pending=True)
NEWCOMER = "/v1/transfers", {"id": "d-new", "type": "deposit", "player": "new", "amount": 9}
GIFT = "/v1/transfers", {"id": "d-late", "type": "deposit", "player": "excluded", "amount": 9}
LOOSE, TIGHT = (
    control("limit", "poor", id=f"limit-{amount}", kind="loss", period="day", amount=amount)
    for amount in (500, 100)
)
OLD_REFUSAL = withdrawal("nobody", 1)


def send(client, request):
    return client.post(request[0], json=request[1])


@pytest.fixture(scope="module")
def lost(postgres, tmp_path_factory):
    """Both backups, and the log of a service that went on after them."""
    folder, database = tmp_path_factory.mktemp("backups"), postgres.database()
    (folder / "deploy").symlink_to(ROOT / "deploy")
    with serving(database, tmp_path_factory) as service:
        api = service.api
        for player in (*WINNERS, *OTHERS):
            api.deposit(player, 500_000 if player == "loser" else 100_000)
        ok(api.control("freeze", player="swapped", reason="A first suspicion"))
        old_refusal = send(api, OLD_REFUSAL).json()
        checkpoint = "{entry}:{hash}".format(**api.read("/v1/checkpoint"))
        script = guides("pg_dump") + "chan-ledger export ledger.jsonl\n"
        assert shell(script, folder, database, OWNER_URL=database.url).returncode == 0

        for request in [
            *map(play, WINNERS),
            *(withdrawal(player, 119_000) for player in WINNERS),
            withdrawal("frozen", 40_000),
            control("freeze", "frozen", reason="A cheat"),
            control("unfreeze", "swapped", reason="Cleared"),
            control("freeze", "swapped", reason="A second suspicion"),
            PENDING,
            CONFIRM,
            NEWCOMER,
            control("freeze", "new", reason="A stolen card"),
            GIFT,
            LOOSE,
            TIGHT,
            control("exclude", "excluded"),
            control("freeze", "console", reason="Free text"),
            control("limit", "console", kind="deposit", period="day", amount=7),
            control("exclude", "console"),
            control("open", "unsent"),
            control("freeze", "unsent", reason="A lookalike"),
            withdrawal("closed", 100_000),
            control("close", "closed", reason="Left"),
            control("freeze", "reused", reason="A cheat"),
        ]:
            ok(send(api, request))
    assert "Free text" not in service.log
    (folder / "service.log").write_text(service.log.replace('{"control"', 'pod-1 | {"control"'))
    return SimpleNamespace(folder=folder, checkpoint=checkpoint, key=api.key, old=old_refusal)


@pytest.mark.parametrize("restore", ["pg_restore", "chan-ledger import"])
def test_in_any_order_every_paid_withdrawal_is_debited_and_nobody_is_unfrozen(
    lost, postgres, serve, restore
):
    database = postgres.database(migrated=False)

    def run(script):
        return shell(script, lost.folder, database, CHECKPOINT=lost.checkpoint)

    restored = run(guides(restore))
    assert restored.returncode == 0 and "in recovery" in restored.stdout, restored.stderr
    if restore == "pg_restore":
        assert run("chan-ledger keys resume 1").returncode == 0
        limited = Database(database.url.replace("//postgres@", "//chan_ledger_service@"))
        service, key = serve(limited), lost.key
    else:
        service, key = serve(database), database.key()
    api = Client(service.url, key)
    wait_until(lambda: "chan_ledger_in_recovery 1" in api.get("/metrics").text)
    assert send(api, OLD_REFUSAL).json() == lost.old

    # The cashier before the game server, and after it.
    for player in ("early", "once", "lost"):
        problem = refused(send(api, withdrawal(player, 119_000)), 422, "insufficient_funds")
        assert "with the same id" in problem["detail"] and "new id" not in problem["detail"]
    for player in ("early", "late", "once"):
        ok(send(api, play(player)))
    for player in ("early", "late"):
        ok(send(api, withdrawal(player, 119_000)))
    # Restrictions before the payments that came first, and before the account that they need.
    ok(send(api, control("freeze", "frozen", reason="A cheat")))
    refused(send(api, withdrawal("frozen", 40_000)), 422, "account_frozen")
    ok(send(api, control("exclude", "excluded")))
    refused(send(api, GIFT), 422, "account_excluded")
    refused(send(api, control("freeze", "new", reason="A stolen card")), 422, "unknown_player")
    ok(send(api, NEWCOMER))
    ok(send(api, control("freeze", "swapped", reason="A second suspicion")))
    ok(send(api, control("unfreeze", "swapped", reason="Cleared")))
    ok(send(api, TIGHT))
    ok(send(api, LOOSE))
    refused(send(api, CONFIRM), 422, "unknown_transfer")
    ok(send(api, PENDING))
    # These are really new.
    ok(send(api, control("open", "somebody", id="freeze-reused")))
    refused(send(api, withdrawal("poor", 100_001)), 422, "insufficient_funds")

    before = api.read("/v1/checkpoint")
    listed = run(guides(r"end --log service.log\n"))
    paid = ["w-once", "w-lost", "w-frozen", "d-late", "c-pending"]
    assert listed.returncode == 1 and "6 ids still refused" in listed.stderr
    assert re.findall(r'"id":"(.*?)"', listed.stdout) == [*paid, "w-poor"]
    assert api.read("/v1/checkpoint") == before

    settling = guides("--post").replace("w-17", " --post ".join(paid)).replace("w-18", "w-poor")
    ended = run(settling)
    assert ended.returncode == 0, ended.stderr

    totals = {player: api.balance(player)["total"] for player in (*WINNERS, *OTHERS[1:])}
    assert totals == {
        "early": 0,
        "late": 0,
        "once": 0,
        "lost": -19_000,
        "frozen": 60_000,
        "swapped": 100_000,
        "console": 100_000,
        "pending": 70_000,
        "poor": 100_000,
        "excluded": 100_009,
        "closed": 100_000,
        "reused": 100_000,
    }
    for player in ("frozen", "swapped", "new", "console", "unsent", "closed", "reused"):
        refused(api.transfer("withdrawal", player=player, amount=1), 422, "account_frozen")
    refused(api.transfer("deposit", player="console", amount=1), 422, "account_excluded")
    assert [limit["amount"] for limit in api.read("/v1/players/console")["limits"]] == [7]
    [state] = database.sql("select state from accounts where player = 'poor' order by entry")[-1]
    assert [(each["amount"], each.get("looser")) for each in json.loads(state)["limits"]] == [
        (100, None)
    ]
    exceptions = api.every("/v1/reports/exceptions", kind="recovered")
    assert [each["transfer"] for each in exceptions] == ["w-lost", "w-frozen", "d-late"]

    # Late retries get the settled answers, and refusals are final again.
    assert ok(send(api, withdrawal("lost", 119_000)))["duplicate"]
    ok(send(api, control("freeze", "console", reason="Free text")))
    final = withdrawal("late", 5, id="after")
    refused(send(api, final), 422, "insufficient_funds")
    for player, request in (("poor", withdrawal("poor", 100_001)), ("late", final)):
        api.deposit(player, 5)
        refused(send(api, request), 422, "insufficient_funds")
    api.close()
    verified = database.command("verify")
    assert verified.returncode == 0, verified.stderr


def test_a_ledger_that_was_only_moved_is_not_in_recovery(lost, postgres):
    database = postgres.database(migrated=False)
    imported = database.command("import", lost.folder / "ledger.jsonl", "--complete")
    assert imported.returncode == 0 and "recovery" not in imported.stdout
    assert "give --log" in database.command("recovery", "end").stderr
    assert "not in recovery" in database.command("recovery", "end", "--no-log").stderr


def test_no_key_outlives_a_restore_unless_it_is_resumed(database, serve):
    def run(command, *arguments):
        return invoke(database, command, *arguments).output

    made = [database.key() for _ in range(4)]
    run(keys, "revoke", 1)
    assert "Every API key is suspended" in run(recovery, "start")
    assert run(keys, "list").count("suspended") == 3
    run(keys, "revoke", 2)
    for revoked in (1, 2):
        assert f"key {revoked} is revoked" in run(keys, "resume", 3, revoked)
    assert "Resumed 1 key" in run(keys, "resume", 4)
    with Client(serve(database).url) as api:
        replies = [api.get("/v1/keys", headers={"Authorization": f"Bearer {k}"}) for k in made]
    assert [reply.status_code for reply in replies] == [401, 401, 401, 200]
    assert "Revoked key 3, which" in run(recovery, "end", "--no-log")
    assert "key 3 is revoked" in run(keys, "resume", 3)
