"""Keys that expire, the list of keys, and what the request log says."""

import json
from contextlib import closing
from datetime import datetime, timedelta

import pytest
from click.testing import CliRunner

from service.cli.keys import keys
from tests.api.scenes import Table, win
from tests.browser.given import signed_in
from tests.client import Client, ok, refused, unique
from tests.rig import wait_until

TRACE = "4bf92f3577b34da6a3ce929d0e0e4736"


def create(service, *arguments):
    env = {"CHAN_LEDGER_DATABASE_URL": service.database.url}
    return CliRunner().invoke(keys, ["create", "--role", "auditor", *arguments], env=env)


def line_of(service, reply):
    mark = f'"{reply.headers["x-request-id"]}"'
    [line] = wait_until(lambda: [x for x in service.log.split("\n")[:-1] if mark in x])
    return json.loads(line)


def test_a_key_and_its_sign_in_work_until_it_expires(shared):
    name = unique("audit")
    key = create(shared, "--name", name, "--expires", "30").stdout.strip()
    with Client(shared.url, key) as api, Client(shared.url) as visitor:
        visitor.post("/", data={"key": key})
        [listed] = [each for each in visitor.every("/v1/keys", limit=50) if each["name"] == name]
        made, ends = (datetime.fromisoformat(listed.pop(f)) for f in ("created_at", "expires_at"))
        labels = f'{{key="{name}",key_id="{listed.pop("id")}"}}'
        metrics = dict(line.rsplit(" ", 1) for line in api.get("/metrics").text.splitlines())

        assert ends - made == timedelta(days=30)
        assert listed == {"name": name, "role": "auditor", "any_wallet": False, "revoked_at": None}
        assert (
            float(metrics[f"chan_ledger_key_expires_timestamp_seconds{labels}"]) == ends.timestamp()
        )
        assert f"chan_ledger_key_used_timestamp_seconds{labels}" in metrics

        shared.database.sql(f"update api_keys set expires_at = now() where name = '{name}'")

        wait_until(lambda: {c.get("/v1/keys").status_code for c in (api, visitor)} == {401})
        assert "expired" in refused(api.get("/v1/keys"), 401, "unauthorized")["detail"]
        assert visitor.post("/", data={"key": key}).status_code == 401


@pytest.mark.parametrize("days", ["0", "-1", "soon", "99999999999"])
def test_a_key_lasts_a_number_of_days(shared, days):
    run = create(shared, "--name", "audit", "--expires", days)
    assert (run.exit_code, "--expires" in run.stderr) == (2, True)


def test_the_log_says_whose_data_was_read(shared):
    table, name = Table(shared.api), unique("Hương").replace("-", "")
    table.post(*win(table.an))
    ok(shared.api.post(f"/v1/players/{table.an}/profile", json={"name": name}))
    about = {
        f"/player?id={table.an}": {"player": table.an},
        f"/journal?player={name}": {"player": table.an},
        "/journal?player=Nobody+Atall": None,
        f"/round?table={table.id}&n=1": {"table": table.id, "round": 1},
        f"/v1/entries?player={table.an}": {"player": table.an},
        f"/v1/balances?player={table.an}&player={table.binh}": {"player": table.players},
        f"{table.path}/events?as_player={table.an}": {"as_player": table.an},
        f"/v1/players?q={name}": None,
    }
    with closing(signed_in(shared)) as visitor:
        assert {path: line_of(shared, visitor.get(path)).get("about") for path in about} == about


def test_the_log_says_who_asked(shared):
    headers = {
        "traceparent": f"00-{TRACE}-00f067aa0ba902b7-01",
        "X-Forwarded-For": "Lan, 192.0.2.7",
    }
    with Client(shared.url) as visitor:
        key = shared.client("auditor").key
        line = line_of(shared, visitor.post("/", data={"key": key}, headers=headers))
        untraced = line_of(shared, visitor.get("/v1/policy", headers={"traceparent": "Lan"}))

    assert (line["key"], line["key_id"]) == ("auditor", untraced["key_id"])
    assert (line["forwarded_for"], line["trace_id"]) == (["192.0.2.7"], TRACE)
    assert line["address"] == "127.0.0.1"
    assert "trace_id" not in untraced
    assert key not in shared.log
