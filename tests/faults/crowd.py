"""Many connections at once, on bare sockets, since an HTTP client is slower than the service."""

import asyncio
import json
import re
import resource
import socket
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest


class Answer(NamedTuple):
    status: int
    head: str
    body: dict


def head_of(path, key, length):
    lines = [f"POST {path} HTTP/1.1", "host: ledger", f"authorization: Bearer {key}"]
    return "\r\n".join([*lines, f"content-length: {length}", "", ""]).encode()


def request(path, key, body):
    content = json.dumps(body).encode()
    return head_of(path, key, len(content)) + content


@asynccontextmanager
async def crowd(url, size):
    """Connects first. Then `send(messages)` starts a task for each, which gives its answer."""
    allow_files(size + 500)
    address, answers = urlsplit(url), []

    def send(messages):
        tasks = [asyncio.create_task(_ask(next(unused), message)) for message in messages]
        answers.extend(tasks)
        return tasks

    with ExitStack() as stack:
        connect = partial(socket.create_connection, (address.hostname, address.port))
        sockets = await asyncio.to_thread(
            lambda: [stack.enter_context(connect()) for _ in range(size)]
        )
        unused = iter(sockets)
        try:
            yield send
        finally:
            for answer in answers:
                answer.cancel()
            await asyncio.gather(*answers, return_exceptions=True)


async def _ask(connection, message):
    """None if it was cut off with no answer."""
    loop, received = asyncio.get_running_loop(), b""
    connection.setblocking(False)
    with suppress(ConnectionError):
        await loop.sock_sendall(connection, message)
    with suppress(ConnectionError):
        while more := await loop.sock_recv(connection, 1 << 16):
            received += more
            head, _, body = received.partition(b"\r\n\r\n")
            length = re.search(rb"content-length: (\d+)", head)
            if length and len(body) >= int(length[1]):
                return Answer(
                    int(head.split()[1]), head.decode(), json.loads(body[: int(length[1])])
                )
    return None


def allow_files(number):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard != resource.RLIM_INFINITY and hard < number:
        pytest.skip(f"this needs {number} open files, and `ulimit -Hn` allows {hard}")
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, number), hard))
