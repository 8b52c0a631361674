import pytest

pytest.register_assert_rewrite(
    "tests.simulation.checks", "tests.simulation.controls", "tests.simulation.equivalence"
)
