"""Whether every server could store a write, which a server that answers does not show."""

import asyncpg

from service.store.connection import IS_CITUS, Connection

# With so little memory, these rows go to a temporary file of 1 MiB. Any role can make one, and it
# leaves no log and nothing to vacuum.
_TAKE_SPACE = """
    select count(*)
    from unnest(array_fill(repeat(set_config('work_mem', '64kB', true), 2048), array[128]))
"""
_FAILED_WORKERS = "select result from run_command_on_workers($1::text) where not success"
_ASYNCHRONOUS = """
    select current_setting('synchronous_standby_names') = ''
       and exists (select from pg_stat_replication)
"""


async def has_only_asynchronous_standbys(connection: Connection) -> bool:
    return bool(await connection.fetchval(_ASYNCHRONOUS))


async def obstacle(connection: Connection) -> str | None:
    """What would make a write fail, in words that anyone may read."""
    try:
        is_citus = await connection.fetchval(f"select {IS_CITUS} from ({_TAKE_SPACE}) as taken")
    except asyncpg.DiskFullError:
        return "the database's disk is full"
    except asyncpg.ConfigurationLimitExceededError:  # `temp_file_limit` allows no such test
        is_citus = await connection.fetchval(f"select {IS_CITUS}")
    if is_citus and await connection.fetch(_FAILED_WORKERS, _TAKE_SPACE):
        return "a Citus worker is down, or its disk is full"
    return None
