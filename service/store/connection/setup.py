"""What every connection sets for itself, and requires of its server."""

from service.settings import SetupError
from service.store.connection.driver import Connection

# The schema that holds the ledger, whichever role asks. A new ledger never goes in the role's own
# schema, which PostgreSQL would prefer, because other roles do not look there.
_SCHEMA = """
    coalesce(
        (select relnamespace::regnamespace::text from pg_class
         where relname = 'journal_head' and relkind = 'r' and relpersistence = 'p'
           and (pg_table_is_visible(oid)
                or relowner in (select relowner from pg_class where relname = '_pogo_migration'))
         order by pg_table_is_visible(oid) desc limit 1),
        quote_ident((array_remove(current_schemas(false), current_user))[1]),
        'public')
"""
# Each is set even if it has this value already, so that a reload of the server cannot change it.
# PostgreSQL reports a commit that its standby lacks with only a warning, which must reach us.
# Compiling a query costs more than any of ours takes to run.
# Citus hides shards from the catalog, which makes each of asyncpg's type lookups take 0.5 s.
_SETTINGS = f"""
    select set_config('synchronous_commit',
                      case current_setting('synchronous_commit')
                      when 'remote_apply' then 'remote_apply' else 'on' end, false),
           set_config('client_min_messages', 'warning', false),
           set_config('default_transaction_isolation', 'read committed', false),
           set_config('array_nulls', 'on', false),
           set_config('jit', 'off', false),
           set_config('citus.override_table_visibility', 'off', false),
           set_config('search_path', {_SCHEMA}, false),
           current_setting('fsync') as fsync,
           current_setting('server_encoding') as encoding,
           current_setting('server_version_num')::int as version
"""


async def set_up(connection: Connection) -> None:
    [server] = await connection.fetch(_SETTINGS)
    if server["fsync"] != "on":
        raise SetupError("PostgreSQL has fsync off, so a crash could lose money; turn it on")
    if server["encoding"] != "UTF8":
        raise SetupError(
            f"the database's encoding is {server['encoding']}; use a database with UTF8 encoding"
        )
    if server["version"] < 15_00_00:
        raise SetupError("this PostgreSQL is too old; use version 15 or later")
