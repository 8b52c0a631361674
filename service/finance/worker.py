"""The child process of `jobs.py`. It takes a job on standard input, and prints its outcome."""

import asyncio
import gc
import os
import resource
import sys
from pathlib import Path

import msgspec
from msgspec import Raw

from domain.refusal import Failure
from service.finance import memory
from service.finance.balances_job import check_balances
from service.finance.jobs import OUT_OF_MEMORY, AnyJob, Outcome, PayListJob, StatementJob
from service.finance.pay_list_job import read_pay_list
from service.finance.remarks import BadFile
from service.finance.statements.job import reconcile
from service.settings import SetupError
from service.store.connection import Unavailable, connected

# The server's writes come first, where the two share a core.
NICENESS = 10


async def _work(job: AnyJob, data: bytes) -> object:
    try:
        async with connected(job.database_url) as connection:
            if isinstance(job, StatementJob):
                return await reconcile(connection, job, data)
            if isinstance(job, PayListJob):
                return await read_pay_list(connection, job, data)
            return await check_balances(connection, job, data)
    except SetupError as error:
        print(error, file=sys.stderr)
        raise Unavailable from error


def _outcome(job: AnyJob) -> Outcome:
    try:
        result = asyncio.run(_work(job, Path(job.path).read_bytes()))
    except BadFile as bad:
        return Outcome(problems=bad.problems, unlisted=bad.unlisted, sample=bad.sample)
    except Failure as refusal:
        return Outcome(code=refusal.code, detail=refusal.detail, field=refusal.field)
    return Outcome(Raw(msgspec.json.encode(result)))


def main() -> None:
    memory.cap()
    # A core dump would be a copy of the file.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.nice(NICENESS)
    # Millions of rows would be searched for cycles again and again, and there are none.
    gc.disable()
    job = msgspec.json.decode(sys.stdin.buffer.read(), type=AnyJob)
    try:
        sys.stdout.buffer.write(msgspec.json.encode(_outcome(job)))
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)


if __name__ == "__main__":
    main()
