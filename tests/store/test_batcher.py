import asyncio

import pytest

from service.batcher import MAX_BATCH, NEVER_SPLIT, Batcher


@pytest.mark.parametrize(
    ("count", "sizes"),
    [(NEVER_SPLIT, [NEVER_SPLIT]), (64, [32, 32]), (3 * MAX_BATCH, [MAX_BATCH] * 3)],
)
async def test_a_burst_runs_in_order_in_batches_of_equal_size(count, sizes):
    batches = []

    async def work(jobs):
        batches.append(jobs)
        return [-job for job in jobs]

    batcher = Batcher("test", work)
    assert await asyncio.gather(*map(batcher.submit, range(count))) == [-n for n in range(count)]
    assert [len(batch) for batch in batches] == sizes
    assert [job for batch in batches for job in batch] == list(range(count))
