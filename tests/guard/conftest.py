from pathlib import Path

import pytest

from lean_ctx import config
from lean_ctx.guard.jail import Jail


@pytest.fixture
def project(tmp_path) -> Path:
    """A project with a secret in it, beside a folder that is none of its business."""
    files = {
        "project/app.py": "print(1)\n",
        "project/a b": "",
        "project/.env": "KEY=canary\n",
        "project/.env.example": "KEY=\n",
        "project/src/lib.py": "x = 1\n",
        "project/src/deep/more.py": "",
        "project/.venv/bin/activate": "",
        "outside/notes.txt": "canary\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return (tmp_path / "project").resolve()


@pytest.fixture
def jail(project):
    """Makes the jail anew, as each call to the server does."""
    return lambda: Jail([project], config.load(), project)
