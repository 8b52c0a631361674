"""A row travels in one way alone and in another beside others. Both must store it as it is."""

from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.store.bulk_insert import execute, insert
from service.store.log.compression import pack

TABLE = """
    create table samples (
        place bigint, note text, amount bigint, total numeric, is_set boolean, at timestamptz,
        day date, hash bytea, state bytea, record bytea, flags text[], players text[],
        amounts bigint[], entries bit(4)
    )
"""
SAMPLES = insert(
    "samples",
    "place bigint, note text, amount bigint, total numeric, is_set boolean, at timestamptz,"
    " day date, hash hash, state bytea, record packed, flags words, players text[],"
    " amounts bigint[], entries varbit",
)
SYNTAX = ["null", "NULL", "", " ", *'{}[],"\\', "\\n", "\\u0041", "]\n[", "ân", "🀄"]
CONTROLS = "\n\r\t\b\f\x01\x1f\x7f\u2028"

ids = st.lists(st.sampled_from([text for text in SYNTAX if "\n" not in text])).map("".join)
notes = st.lists(st.sampled_from([*SYNTAX, *CONTROLS])).map("".join)
amounts = st.integers(-(2**63), 2**63 - 1)
rows = st.tuples(
    st.none() | notes,
    st.none() | amounts,
    st.integers(-(10**30), 10**30),
    st.none() | st.booleans(),
    st.timedeltas(timedelta(), timedelta(2_500_000)).map(datetime(1970, 1, 1, tzinfo=UTC).__add__),
    st.dates(date(1970, 1, 1), date(9000, 1, 1)),
    st.none() | st.binary(min_size=32, max_size=32),
    st.binary(),
    st.sampled_from([b"{}", b'{"events":"%b"}' % (b"x" * 2_000)]),
    st.sampled_from([None, "void", "void,rescue"]),
    st.none() | st.lists(st.none() | ids, min_size=1),
    st.none() | st.lists(amounts, min_size=1),
    st.sampled_from(["0000", "0110"]),
)


@pytest.fixture(scope="module")
def database(postgres):
    database = postgres.database()
    database.sql(TABLE)
    yield database
    database.drop()


@settings(max_examples=40)
@given(st.lists(rows, min_size=2, max_size=5))
def test_rows_are_stored_as_they_are_alone_or_together(database, given_rows):
    numbered = [(place, *row) for place, row in enumerate(given_rows)]
    expected = [
        (*rest, pack(record), flags and flags.split(","), players, amounts, bits)
        for *rest, record, flags, players, amounts, bits in numbered
    ]

    async def stored_by(connection, batches):
        await connection.execute("delete from samples")
        for batch in batches:
            await execute(connection, {SAMPLES: batch})
        found = await connection.fetch("select * from samples order by place")
        return [(*rest, bits.as_string()) for *rest, bits in found]

    async def both_ways(connection):
        alone = await stored_by(connection, [[row] for row in numbered])
        return alone, await stored_by(connection, [numbered])

    assert database.run(both_ways) == (expected, expected)
