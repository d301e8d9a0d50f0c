import sys

import pytest

from tests.memory.helpers import run
from tests.support import write_config


@pytest.fixture(autouse=True)
def used(repo):
    """A store with a config and one memory, and a project with a long job that fails."""
    write_config("# mine\nbudget = 3000\n")
    run("memory", "add", "The cache is Redis")
    (repo / "job.py").write_text(
        "for n in range(9000): print('item', n, 'is done')\nprint('the end')\nexit(3)\n"
    )


@pytest.fixture
def job():
    return ["-c", sys.executable, "job.py"]
