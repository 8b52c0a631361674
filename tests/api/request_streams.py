"""Random byte streams of HTTP requests."""

from itertools import pairwise

DECOY = b"0\r\n\r\nGET /smuggled HTTP/1.1\r\nhost: a\r\n\r\n"
TARGETS = [b"/", b"/a/b?c=d&e", b"/%C4%90%2Fx", b"//a/../b;c", b"/?" + b"q" * 3_000]
FIELDS = [
    b"Accept: */*",
    b"X-Empty:",
    b"x-padded: \t a  b \t",
    b"X-Twice: 1\r\nX-Twice: 2",
    b"X-Name: " + "Đào".encode(),
    b"Cookie: " + b"c" * 5_000,
    b"Expect: 100-continue",
    b"Connection: keep-alive",
    b"Connection: Upgrade\r\nUpgrade: h2c",
]
BAD_FIELDS = [
    b"Host: other",
    b"Content-Length: 1\r\nContent-Length: 2",
    b"Content-Length: +1",
    b"Content-Length: 0x1",
    b"Content-Length : 1",
    b"Transfer-Encoding: gzip",
    b"Transfer-Encoding: gzip, chunked",
    b"Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked",
    b"Transfer-Encoding: xchunked",
    b"No colon",
    b": no name",
    b"X-Nul: a\0b",
    b"X-Return: a\rb",
]


def request(rng, *extra_fields):
    is_old = rng.random() < 0.03
    body = rng.choice([b"", b"{}", DECOY, rng.randbytes(rng.randrange(5_000))])
    fields = [rng.choice([b"Host: ledger", b"host:[::1]:80"]), *extra_fields]
    fields += rng.sample(FIELDS, rng.randrange(4))
    if rng.random() < 0.03:
        fields.append(b"Connection: TE, Close")
    if not is_old and rng.random() < 0.4:
        fields.append(rng.choice([b"Transfer-Encoding: chunked", b"transfer-encoding:CHUNKED "]))
        body = _in_chunks(rng, body)
    elif body or rng.random() < 0.5:
        fields.append(b"Content-Length: %0*d" % (rng.randrange(6), len(body)))
    rng.shuffle(fields)
    method, target = rng.choice([b"GET", b"HEAD", b"POST", b"OPTIONS"]), rng.choice(TARGETS)
    return b"\r\n".join([b"%b %b HTTP/1.%d" % (method, target, not is_old), *fields, b"", body])


def valid(rng):
    return b"".join(request(rng) for _ in range(rng.choice([1, 2, 3, 20])))


def with_a_bad_request(rng):
    return request(rng) + request(rng, rng.choice(BAD_FIELDS)) + request(rng)


def cut_short(rng):
    stream = valid(rng)
    return stream[: rng.randrange(len(stream))]


def damaged(rng):
    """One byte is added, dropped or changed, near the end of a line."""
    stream = request(rng) + request(rng)
    ends = [at for at, byte in enumerate(stream) if byte == ord("\n")]
    at = max(0, rng.choice(ends) + rng.randint(-12, 4))
    byte = rng.choice([b"", b"\r", b"\n", b" ", b"\t", b"\0", b":", b";", b",", b"1", b"\xff"])
    return stream[:at] + byte + stream[at + rng.randrange(2) :]


def in_pieces(rng, stream):
    count = min(len(stream), rng.choice([0, 1, 5, 100]))
    cuts = [0, *sorted(rng.sample(range(len(stream)), count)), len(stream)]
    return [stream[start:end] for start, end in pairwise(cuts) if start < end]


def _in_chunks(rng, body):
    sizes = [b"%x", b"%X", b"00%x", b"%x;a=b", b'%x;a="b;c"']
    chunks = [b"%b\r\n%b\r\n" % (rng.choice(sizes) % len(p), p) for p in in_pieces(rng, body)]
    return b"".join(chunks) + b"0\r\n" + rng.choice([b"", b"X-Sum: 1\r\n"]) + b"\r\n"
