"""`python -m tests.bench.peers NAME DATABASE_URL DESCRIPTOR [POOL]` serves a peer on a socket."""

import socket
import sys
from importlib import import_module

import uvicorn
from litestar import Litestar

from service.cli.server import duplicate_listeners
from service.gc_tuning import tune_gc

name, url, descriptor, *pool_size = sys.argv[1:]
peer = import_module(f"tests.bench.peers.{name}")
app = Litestar(
    **peer.application(url, *map(int, pool_size)), logging_config=None, openapi_config=None
)
# The collector and the server are set as the ledger sets its own.
tune_gc()
config = uvicorn.Config(
    app,
    loop="uvloop",
    http="httptools",
    ws="none",
    lifespan="on",
    log_level="warning",
    access_log=False,
    server_header=False,
    proxy_headers=False,
)
with duplicate_listeners(socket.socket(fileno=int(descriptor))) as sockets:
    uvicorn.Server(config).run(sockets)
