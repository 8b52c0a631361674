"""Display names, and finding players."""

import re
import subprocess
import sys
import unicodedata
from uuid import uuid4

import pytest

from service.audit.links import AuditError
from service.queries.names import MAX_FOUND
from service.store.papers.names import names_of, set_names
from tests.audit.history import export, import_into, rebuild, verify_export
from tests.client import ok, refused, unique
from tests.deploy.programs import ROOT
from tests.finance.past import deposit, write_past
from tests.finance.reading import download


def name(api, player, text):
    return api.post(f"/v1/players/{player}/profile", json={"name": text})


def named(api, text, player=None):
    api.deposit(player := player or uuid4().hex, 1)
    ok(name(api, player, text))
    return player


def found(api, q, **query):
    return [item["player"] for item in api.every("/v1/players", q=q, **query)]


@pytest.fixture
def clan():
    """A word that no other test's names have."""
    return f"z{uuid4().hex[:8]}"


@pytest.mark.parametrize(
    "typed",
    [
        "huong",
        "HƯƠNG",
        "huo",
        "dang thi",
        "Hương  Đặng",
        "d t h",
        "h huong",
        "07",
        "hanoi_0",
        "hanoi huong",
    ],
)
def test_any_words_start_finds_a_player_in_any_case_and_accents(api, clan, typed):
    player = named(api, f"Đặng Thị Hương {clan}", f"{clan}.hanoi_07")
    named(api, f"Lê Văn Nam {clan}", f"{clan}.x")

    for form in ("NFC", "NFD"):
        assert found(api, unicodedata.normalize(form, f"{typed} {clan}")) == [player]


def test_only_the_start_of_a_word_matches_and_nothing_is_a_wildcard(api, clan):
    named(api, f"Hương {clan}")

    for typed in (f"uong {clan}", f"huongg {clan}", "%", "_", "\\", "'"):
        assert found(api, typed) == []


def test_an_id_is_found_with_no_name_or_no_letter_and_comes_first_if_typed_whole(api, clan):
    for player in (f"Ân {clan}", clan, "♠♥"):
        api.deposit(player, 1)

    assert found(api, f"an {clan}") == [f"Ân {clan}"]
    assert found(api, clan) == [clan, f"Ân {clan}"]
    assert found(api, "♠") == ["♠♥"]


def test_names_sort_as_vietnamese_does_across_pages(api, clan):
    in_order = "An Anh Ánh Ăn Ân Ba Bà Bả Bã Bá Bạ Dung Đào em Ê Oanh Ông Ơn Uyên Ưng"
    for each in sorted(in_order.split()):
        named(api, f"{each} {clan}")

    listed = api.every("/v1/players", q=clan, limit=7)

    assert " ".join(item["name"].split()[0] for item in listed) == in_order


def test_a_search_says_when_it_has_left_matches_out(api, shared, clan):
    many = {f"{clan}{n}": f"{clan} {clan}a {'odd' * (n % 2)}" for n in range(MAX_FOUND + 1)}
    shared.database.run(lambda connection: set_names(connection, many))
    try:
        assert api.read("/v1/players", q=clan)["truncated"]
        assert not api.read("/v1/players", q=f"{clan} odd")["truncated"]
        assert len(found(api, f"{clan} odd", limit=1_000)) == MAX_FOUND // 2
    finally:
        shared.database.run(lambda connection: set_names(connection, dict.fromkeys(many)))


def test_a_name_is_replaced_and_erased_without_an_entry(api, shared, clan):
    player = named(api, f" Old\u00a0 {clan}")
    before = api.read("/v1/checkpoint")
    assert api.read(f"/v1/players/{player}")["name"] == f"Old {clan}"

    ok(name(api, player, f"New {clan}"))
    assert (found(api, f"old {clan}"), found(api, f"new {clan}")) == ([], [player])
    assert ok(name(api, player, None)) == {"player": player, "name": None}

    assert (found(api, clan), found(api, player)) == ([], [player])
    assert api.read("/v1/checkpoint") == before
    for table in ("names", "name_words"):
        assert not shared.database.sql(f"select from {table} where player = '{player}'")
    assert clan not in shared.log


@pytest.mark.parametrize("text", ["", "  ", "x" * 129, "a\u200bb", "a\x00", 5])
def test_a_bad_name_is_refused(api, an, text):
    assert refused(name(api, an, text), 400, "invalid_request")["field"] == "name"


def test_a_name_needs_an_account_and_an_empty_body_erases_nothing(api, an):
    refused(name(api, unique("nobody"), "An"), 404, "not_found")
    refused(api.post(f"/v1/players/{an}/profile", json={}), 400, "invalid_request")


def test_a_download_of_balances_has_names_only_for_those_who_may_see_them(shared):
    player = named(shared.api, "=Hương")

    for role, shown in {"cashier": "'=Hương", "dashboard": "", "game": ""}.items():
        [row, _] = download(shared.client(role), "/v1/balances", "csv", player=player)
        assert row["name"] == shown


def test_names_survive_a_rebuild_and_an_export_and_stay_out_of_the_chain(
    postgres, database, tmp_path
):
    write_past(database, [deposit("2026-03-01T10:00+07:00", p, 5) for p in ("an", "binh")])
    unnamed = verify_export(export(database))
    database.run(lambda connection: set_names(connection, {"an": "Ân", "binh": "Bình"}))
    database.run(lambda connection: set_names(connection, {"binh": None}))

    rebuild(database)
    data, copy = export(database), postgres.database()
    import_into(copy, data)

    assert verify_export(data) == unnamed
    assert copy.run(lambda connection: names_of(connection, ["an", "binh"])) == {"an": "Ân"}
    assert copy.sql("select * from name_words") == database.sql("select * from name_words")
    [script] = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/proof.md").read_text("utf-8"))
    (file := tmp_path / "ledger.jsonl").write_bytes(data)
    [(sealed,)] = copy.sql("select entry || ':' || encode(hash, 'hex') from journal_head")
    subprocess.run([sys.executable, "-c", script, file, sealed], check=True)
    *links, line, trailer = data.splitlines(keepends=True)
    with pytest.raises(AuditError, match="counts 1 names"):
        verify_export(b"".join([*links, trailer]))
    with pytest.raises(AuditError, match="has a name but no account"):
        verify_export(b"".join([*links, line.replace(b'"an"', b'"chi"'), trailer]))
