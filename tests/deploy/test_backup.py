"""The operations guide's backup and restore."""

import asyncpg
import pytest

from tests.client import Client, ok
from tests.deploy.programs import grant, run
from tests.rig import Database


def test_a_restored_dump_verifies_answers_retries_and_carries_on(
    deployed, postgres, serve, tmp_path
):
    deposit = {"id": "before-the-dump", "type": "deposit", "player": "an", "amount": 5}
    answer = ok(deployed.api.post("/v1/transfers", json=deposit))
    checkpoint = deployed.api.read("/v1/checkpoint")
    balances = deployed.api.every("/v1/balances")
    dump, restored = tmp_path / "ledger.dump", postgres.database(migrated=False)

    run("pg_dump", "--format=custom", "--file", dump, deployed.owner.url)
    options = ["--single-transaction", "--no-owner", "--no-privileges"]
    run("pg_restore", *options, "--dbname", restored.url, dump)
    grant(restored)
    verified = restored.command("verify", "--checkpoint", "{entry}:{hash}".format(**checkpoint))

    assert verified.returncode == 0, verified.stderr
    service = serve(Database(restored.url.replace("//postgres@", "//chan_ledger_service@")))
    with Client(service.url, deployed.api.key) as api:
        assert api.every("/v1/balances") == balances
        assert ok(api.post("/v1/transfers", json=deposit)) == answer | {"duplicate": True}
        assert api.deposit("an", 1)["entry"] == checkpoint["entry"] + 1
    with pytest.raises(asyncpg.RaiseError, match="append-only"):
        restored.sql("delete from entries")
