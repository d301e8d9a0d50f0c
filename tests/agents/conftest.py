import pytest

from tests.agents.harness import Stage


@pytest.fixture
def stage():
    with Stage() as scratch:
        yield scratch
