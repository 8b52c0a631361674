"""An export carries what does not follow from the log, and a running service takes it in."""

import json
import unicodedata
from datetime import datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from service.audit.links import AuditError
from service.store import catalog
from tests.audit.history import AN, contents, export, import_into, rebuild, verify_export
from tests.client import ok
from tests.rig import serving

DECOMPOSED = unicodedata.normalize("NFD", "phí ngân hàng")


def reconcile(api, day):
    rows = f"Date,Reference,Amount\n{day},NAP-1,5000\n{day},STRAY,7000\n"
    query = {"provider": "Đông Á"}
    run = ok(api.post("/v1/reconciliations", content=rows.encode(), params=query))
    return run["id"], api.every(f"/v1/reconciliations/{run['id']}/items")


@pytest.fixture(scope="module")
def papered(postgres, tmp_path_factory):
    with serving(postgres.database(), tmp_path_factory) as service:
        api = service.api
        api.deposit(AN, 5000, provider="Đông Á", reference="NAP-1", at="2026-03-20T05:00:00Z")
        run, [stray] = reconcile(api, "2026-03-20")
        note = {"item": stray["number"], "status": "explained", "note": "phí"}
        ok(api.post(f"/v1/reconciliations/{run}/notes", json=note))
        ok(api.post("/v1/opening-files", content="Player,Balance,Name\nchi,9,Lê Chi\n".encode()))
    service.database.sql(f"update break_notes set note = '{DECOMPOSED}'")
    return SimpleNamespace(database=service.database, export=export(service.database))


def test_every_table_is_exported_or_rebuilt_or_knowingly_left_out(shared):
    tables = shared.database.sql("select tablename from pg_tables where schemaname = 'public'")
    listed = [*catalog.LOG, *catalog.REBUILT, *catalog.PAPERS, *catalog.EXPORTED_APART]
    assert sorted([*listed, *catalog.LEFT_OUT]) == sorted(name for (name,) in tables)


def test_a_copy_remembers_what_was_reconciled(papered, database, serve):
    import_into(database, papered.export)
    assert contents(database) == contents(papered.database)
    assert export(database) == papered.export
    run, items = reconcile(serve(database).api, "2026-03-21")
    assert (run, [item.get("cause") for item in items].count("matched_before")) == (2, 1)


def _without_a_paper(lines):
    del lines[-2]


def _edited(lines):
    lines[-2] = lines[-2].replace(b'"row":{', b'"row":{"more":1,')


def _moved(lines):
    lines.insert(1, lines.pop(-2))


def _of_another_table(lines):
    lines[-2] = json.dumps(json.loads(lines[-2]) | {"of": "api_keys"}).encode()


@pytest.mark.parametrize(
    ("spoil", "named"),
    [
        (_without_a_paper, "the papers do not match the trailer's hash"),
        (_edited, "the papers do not match|differ from this release's in 'more'"),
        (_moved, "line 3: it comes after the papers"),
        (_of_another_table, "'api_keys' is no kind of paper"),
    ],
)
def test_spoilt_papers_are_refused(papered, database, spoil, named):
    spoil(lines := papered.export.splitlines())
    empty = contents(database)
    for read in (verify_export, lambda data: import_into(database, data)):
        with pytest.raises(AuditError, match=named):
            read(b"\n".join(lines))
    assert contents(database) == empty


def test_a_running_service_cuts_days_in_the_zone_of_an_import_and_of_a_rebuild(
    original, database, serve
):
    api = serve(database, zone="Etc/GMT+12").api
    at = datetime.fromisoformat(
        json.loads(original.export.splitlines()[-2])["record"]["recorded_at"]
    )

    def is_on_its_day(zone):
        query = {"from_": (day := at.astimezone(ZoneInfo(zone)).date()), "to": day + timedelta(1)}
        return bool(api.read(f"/v1/players/{AN}/statement", **query)["items"])

    # These two are 26 hours apart, so no moment is on the same day in both.
    import_into(database, original.export.replace(b"Asia/Ho_Chi_Minh", b"Etc/GMT-14", 1))
    assert is_on_its_day("Etc/GMT-14")
    rebuild(database, "Etc/GMT+12")
    assert is_on_its_day("Etc/GMT+12")
