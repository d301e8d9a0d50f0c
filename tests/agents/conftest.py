import pytest

from tests.agents import project
from tests.agents.harness import Stage


@pytest.fixture
def stage():
    with Stage() as scratch:
        project.fill(scratch)
        yield scratch
