"""Logs and metrics."""

import json

from prometheus_client.parser import text_string_to_metric_families

from tests.api.scenes import Table, win
from tests.client import refused, unique
from tests.rig import wait_until


def logged(service, request_id):
    def find():
        lines = map(json.loads, service.log.split("\n")[:-1])
        return [line for line in lines if line.get("request_id") == request_id]

    return wait_until(find)


def sample(api, name, **labels):
    families = text_string_to_metric_families(api.get("/metrics").text)
    samples = [s for family in families for s in family.samples if s.name == name]
    return sum(s.value for s in samples if labels.items() <= s.labels.items())


def test_a_request_is_one_json_line_under_the_id_in_its_reply(shared, api):
    reply = api.get("/v1/players/no%0Abody/balance")

    [line] = logged(shared, reply.headers["X-Request-ID"])

    assert (line["status"], line["code"], line["key"]) == (400, "invalid_request", "admin")
    assert line["path"] == "/v1/players/no\nbody/balance"
    assert api.key not in shared.log


def test_a_callers_own_request_id_is_kept_if_it_is_plain(api):
    def answered(given):
        return api.get("/v1/checkpoint", headers={"X-Request-ID": given}).headers["X-Request-ID"]

    assert answered("trace-1") == "trace-1"
    assert "<" not in answered("<b>")


def test_metrics_count_what_was_stored_and_hold_no_id(api):
    route = {"route": "/v1/tables/{table}/events", "method": "POST", "status": "200"}
    table = Table(api)
    requests = sample(api, "chan_ledger_request_seconds_count", **route)
    events = sample(api, "chan_ledger_events_total")

    table.post(*win(table.an))

    assert sample(api, "chan_ledger_request_seconds_count", **route) == requests + 1
    assert sample(api, "chan_ledger_events_total") == events + 4
    assert table.id not in api.get("/metrics").text


def test_a_fault_of_our_own_is_a_problem_whose_cause_is_only_in_the_log(fresh):
    fresh.database.sql("alter table players add constraint sabotage check (player <> 'cursed')")

    reply = fresh.api.transfer("deposit", player="cursed", amount=5)

    assert "sabotage" not in refused(reply, 500, "internal_error")["detail"]
    assert "sabotage" in logged(fresh, reply.headers["X-Request-ID"])[0]["exception"]
    assert fresh.api.deposit(unique("an"), 5)["entry"] == 1
