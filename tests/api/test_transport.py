import asyncio

from service.web.http.transport import WRITE_BUFFER_BYTES, Transport


class Wire:
    def __init__(self):
        self.packets, self.is_closed = [], False

    def set_write_buffer_limits(self, high):
        pass

    def write(self, data):
        assert not self.is_closed
        self.packets.append(data)

    def close(self):
        self.is_closed = True

    abort = close

    def is_closing(self):
        return self.is_closed


def corked():
    return (wire := Wire()), Transport(wire)


async def test_each_connections_head_and_body_leave_in_one_packet():
    connections = [corked(), corked()]
    for part in (b"head", b"body"):
        for _, transport in connections:
            transport.write(part)
    await asyncio.sleep(0)
    assert [wire.packets for wire, _ in connections] == [[b"headbody"]] * 2


async def test_a_large_reply_is_not_held_and_keeps_its_order():
    wire, transport = corked()
    for part in (b"head", bytes(WRITE_BUFFER_BYTES), b"tail"):
        transport.write(part)
    assert wire.packets == [b"head" + bytes(WRITE_BUFFER_BYTES)]
    await asyncio.sleep(0)
    assert wire.packets[1:] == [b"tail"]


async def test_closing_sends_what_is_held_and_aborting_drops_it():
    (closed, closing), (aborted, aborting) = corked(), corked()
    closing.write(b"goodbye")
    aborting.write(b"goodbye")
    closing.close()
    aborting.abort()
    await asyncio.sleep(0)
    assert (closed.packets, aborted.packets) == ([b"goodbye"], [])
