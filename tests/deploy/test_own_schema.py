"""An owner with a schema of their own name, which PostgreSQL searches before `public`."""

import pytest

from service.store.migrate import migrate
from tests.deploy.programs import grant
from tests.rig import Database

SCHEMA = "select schemaname from pg_tables where tablename = 'journal_head'"


@pytest.fixture
def owner(postgres):
    database = postgres.database(migrated=False)
    yield database
    database.drop()


def count_keys(database, role="postgres"):
    as_role = Database(database.url.replace("//postgres@", f"//{role}@"))
    return as_role.run(lambda connection: connection.fetchval("select count(*) from api_keys"))


def test_a_new_ledger_goes_where_every_role_finds_it(owner):
    owner.sql("create schema postgres")
    owner.run(migrate)
    grant(owner)
    assert owner.sql(SCHEMA)[0][0] == "public"
    assert count_keys(owner, "chan_ledger_service") == 0


def test_a_ledger_that_is_in_the_owners_schema_already_opens_for_every_role(owner):
    owner.sql("create schema elsewhere")
    Database(f"{owner.url}&options=-csearch_path%3Delsewhere").run(migrate)
    assert owner.sql(SCHEMA)[0][0] == "elsewhere"
    owner.sql("alter schema elsewhere rename to postgres")
    owner.key()
    grant(owner)
    assert owner.run(migrate) == []
    assert count_keys(owner) == count_keys(owner, "chan_ledger_service") == 1
