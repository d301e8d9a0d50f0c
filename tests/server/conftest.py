import pytest


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def project(repo):
    """The current folder: a repository with some code and a secret, beside an outside file."""
    functions = "".join(f"def step_{n}(value):\n    return value + {n}\n\n\n" for n in range(60))
    (repo / "steps.py").write_text(functions)
    (repo / "main.py").write_text("import steps\n\nprint(steps.step_1(1))\n")
    (repo / ".env").write_text("KEY=canary\n")
    (repo.parent / "outside").mkdir()
    (repo.parent / "outside/notes.txt").write_text("far away\n")
    return repo
