"""A service that dies if it takes much more memory than it started with."""

import resource
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.rig import Service

needs_a_cap = pytest.mark.skipif(
    not hasattr(resource, "prlimit"), reason="only Linux can cap a running process's memory"
)


@contextmanager
def capped_service(database, tmp_path_factory, spare_bytes):
    service = Service(database, tmp_path_factory.mktemp("capped") / "serve.log")
    try:
        service.api.deposit("an", 1)
        pid = service.process.pid
        size = int(Path(f"/proc/{pid}/statm").read_text().split()[0]) * resource.getpagesize()
        resource.prlimit(pid, resource.RLIMIT_AS, (size + spare_bytes,) * 2)
        yield service
    finally:
        assert service.stop() == 0
