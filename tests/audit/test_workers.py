"""A replay that is spread over processes finds what one process does, and leaves none behind."""

import multiprocessing
import signal
import subprocess
import sys

import psutil
import pytest

from service.audit import workers
from service.audit.links import AuditError
from service.audit.verify import verify_database
from service.settings import SetupError
from tests.audit.history import (
    contents,
    edit_record,
    import_into,
    rebuild,
    tamper,
    verify,
    verify_export,
)
from tests.rig import environment, wait_until

WITH_WORKERS = """
from service.audit import exports, workers
from service.cli import main
exports.PAGE, workers.START_AFTER_BYTES, workers.usable_cores = 2, 0, lambda: 2
main()
"""


@pytest.fixture
def spread(monkeypatch):
    """They start in the middle of a table, after a page that this process has replayed."""
    monkeypatch.setattr(workers, "START_AFTER_BYTES", 10_000)
    monkeypatch.setattr(workers, "usable_cores", lambda: 3)


def test_a_small_ledger_starts_no_process(original):
    children = []
    watch = lambda links: children.extend(multiprocessing.active_children())  # noqa: E731
    original.database.run(lambda connection: verify_database(connection, [], watch))
    assert children == []


def test_workers_make_the_same_rows_and_the_same_report(original, ledger, database, request):
    alone = verify_export(original.export)
    request.getfixturevalue("spread")
    assert rebuild(ledger) == import_into(database, original.export) == alone
    assert contents(ledger) == contents(database) == contents(original.database)
    assert multiprocessing.active_children() == []


def test_the_first_fault_in_the_logs_order_is_named_whichever_is_found_first(ledger, spread):
    last = "(table_id, seq) = (select table_id, seq from appends order by 1 desc, 2 desc limit 1)"
    tamper(ledger, edit_record("entries", "entry = 1", "admin", "other"))
    tamper(ledger, edit_record("appends", last, "posted_by", "posted_at"))
    with pytest.raises(AuditError, match=r"^table .*: it does not match its hash"):
        verify(ledger)


def test_a_worker_that_is_killed_fails_the_command(original, spread):
    def kill_workers(links):
        for child in multiprocessing.active_children():
            child.kill()

    with pytest.raises(SetupError, match="a worker process was killed"):
        original.database.run(lambda connection: verify_database(connection, [], kill_workers))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill"])
def test_no_process_outlives_the_command(original, ending):
    with subprocess.Popen(
        [sys.executable, "-c", WITH_WORKERS, "verify", "--file", "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment(),
    ) as command:
        command.stdin.writelines(original.export.splitlines(keepends=True)[:-1])
        command.stdin.flush()
        # Two workers, and the process with which Python tracks their semaphores.
        wait_until(lambda: len(psutil.Process(command.pid).children()) == 3)
        children = psutil.Process(command.pid).children()
        # A terminal sends Ctrl-C to all of them.
        for process in [command, *(children if ending == signal.SIGINT else ())]:
            process.send_signal(ending)
        # Each child holds this pipe open until it ends.
        command.wait(60)
        said = command.stderr.read().decode()
    assert command.returncode != 0
    assert ending == signal.SIGKILL or said.strip() == "Aborted!"
