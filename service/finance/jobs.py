"""Work on a file is done by a child process, whose memory and time are bounded.

So a file can neither exhaust the server nor hold up its event loop. `worker.py` is the child.
"""

import asyncio
import signal
import subprocess
import sys
from datetime import date
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
import structlog
from msgspec import Meta, Raw, Struct

from domain.ledger.money import DEFAULT_CURRENCY, Currency
from domain.refusal import Refusal
from domain.text import Id
from service.finance.reading.options import (
    BalanceOptions,
    Column,
    FileOptions,
    Name,
    StatementOptions,
)
from service.finance.reading.shown import PlayerRow, Reading, Sample
from service.finance.remarks import BadFile, Remark, bad_file

MAX_FILE_BYTES = 100 * 2**20
MAX_UPLOAD_S = 600
MAX_WORK_S = 600
OUT_OF_MEMORY = 3  # the child's exit status

# When to show how a statement would be read, and store nothing. It is the layout that may be new.
Previewing = Literal["never", "if new", "always"]
FileName = Annotated[Name, Meta(description="The file's name, to keep with the result.")]

# So that the server's memory has to allow for one child only.
_one_at_a_time = asyncio.Semaphore()


class StatementQuery(StatementOptions, kw_only=True, rename={"from_": "from"}):
    provider: Id
    currency: Currency = DEFAULT_CURRENCY
    from_: Annotated[date, Meta(description="By default, the file's first day.")] | None = None
    to: Annotated[date, Meta(description="Exclusive, unless it equals `from`.")] | None = None
    name: FileName | None = None
    forget_layout: Annotated[bool, Meta(description="Read it as if nothing were remembered.")] = (
        False
    )

    def check(self) -> None:
        if self.from_ and self.to and self.to < self.from_:
            raise Refusal("invalid_request", "`to` is before `from`; swap them", field="to")
        try:
            ZoneInfo(self.zone or "UTC")
        except (ZoneInfoNotFoundError, ValueError, OSError):
            detail = f"there is no zone {self.zone!r}; use an IANA name, such as Asia/Kuala_Lumpur"
            raise Refusal("invalid_request", detail, field="zone") from None


class BalancesQuery(BalanceOptions, kw_only=True):
    currency: Currency = DEFAULT_CURRENCY
    total: Annotated[Name, Meta(description="The sum to expect, written as the file's.")] | None = (
        None
    )
    allow_lookalikes: Annotated[bool, Meta(description="Ids may differ only in case.")] = False
    dry_run: bool = False
    wait: Annotated[bool, Meta(description="If false, answer before the rows are posted.")] = True
    name: FileName | None = None


class PayListQuery(FileOptions, kw_only=True):
    player_column: Column | None = None
    amount_column: Column | None = None
    name_column: Column | None = None
    currency_column: Column | None = None
    currency: Currency = DEFAULT_CURRENCY
    total: Name | None = None
    allow_lookalikes: bool = False
    # With no fund, the payments are bonuses.
    fund: Id | None = None
    reason: str = ""


class PayList(Struct):
    rows: list[PlayerRow]
    total: int
    columns: dict[str, str]
    reading: Reading
    sample: Sample
    passed_over: list[Remark]


class Job(Struct, kw_only=True, tag=True):
    database_url: str
    path: str
    decimals: int
    key_id: int
    key_name: str


class StatementJob(Job):
    query: StatementQuery
    zone: str
    preview: Previewing


class BalancesJob(Job):
    query: BalancesQuery


class PayListJob(Job):
    query: PayListQuery


AnyJob = StatementJob | BalancesJob | PayListJob


class Outcome(Struct, omit_defaults=True):
    """The job's result, or the file's problems, or another refusal."""

    result: Raw = Raw(b"null")
    problems: list[Remark] = []
    unlisted: int = 0
    sample: Sample | None = None
    code: str | None = None
    detail: str = ""
    field: str | None = None


async def run_job(job: Job, result_type: Any) -> Any:
    # -P keeps the working directory out of the child's import path.
    command = [sys.executable, "-P", "-m", "service.finance.worker"]

    def run() -> subprocess.CompletedProcess[bytes]:
        given = msgspec.json.encode(job)
        return subprocess.run(command, input=given, capture_output=True, timeout=MAX_WORK_S)

    try:
        async with _one_at_a_time:
            ended = await asyncio.to_thread(run)
    except subprocess.TimeoutExpired:
        raise bad_file("too_large") from None
    # Rust aborts when it cannot allocate, and the kernel kills when a container is full.
    if ended.returncode in (OUT_OF_MEMORY, -signal.SIGABRT, -signal.SIGKILL):
        raise bad_file("too_large")
    said = ended.stderr[-4000:].decode(errors="replace")
    if ended.returncode:
        raise RuntimeError(f"the file worker failed: {said}")
    if ended.stderr:
        structlog.get_logger().warning("file worker", said=said)
    outcome = msgspec.json.decode(ended.stdout, type=Outcome)
    if outcome.problems:
        raise BadFile(outcome.problems, outcome.unlisted, outcome.sample)
    if outcome.code:
        raise Refusal(outcome.code, outcome.detail, field=outcome.field)
    return msgspec.json.decode(outcome.result, type=result_type)
