"""Passing the replication protocol between the server and pg_receivewal, to see what is flushed."""

import select
import socket
import struct
from collections.abc import Callable

_CHUNK_BYTES = 256 * 1024
# CopyData, its length, "standby status update", and the positions written and flushed.
_STATUS = struct.Struct(">cIcQQ")


def relay(server: socket.socket, receiver: socket.socket, on_flush: Callable[[int], None]) -> None:
    """Until either end closes. The server hears of a flush only after `on_flush` has returned."""
    # The first message of a connection is the only one with no type before its length.
    length = receiver.recv(4, socket.MSG_WAITALL)
    server.sendall(length + receiver.recv(max(int.from_bytes(length) - 4, 0), socket.MSG_WAITALL))
    pending = b""
    while True:
        ready, _, _ = select.select([server, receiver], [], [])
        if receiver in ready:
            if not (received := receiver.recv(_CHUNK_BYTES)):
                return
            pending += received
            while len(pending) >= 5 and len(pending) >= (end := 1 + int.from_bytes(pending[1:5])):
                message, pending = pending[:end], pending[end:]
                if message[:1] == b"d" and message[5:6] == b"r":
                    on_flush(_STATUS.unpack_from(message)[-1])
                server.sendall(message)
        if server in ready:
            if not (received := server.recv(_CHUNK_BYTES)):
                return
            receiver.sendall(received)
