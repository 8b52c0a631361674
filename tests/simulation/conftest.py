import gc

import pytest

pytest.register_assert_rewrite(
    "tests.simulation.checks", "tests.simulation.controls", "tests.simulation.equivalence"
)


@pytest.fixture(autouse=True)
def collecting_only_between_runs():
    """A run keeps nearly all that it makes, and looking through that took a quarter of its time."""
    gc.disable()
    yield
    gc.enable()
