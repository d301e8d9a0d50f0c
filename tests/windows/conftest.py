import os
import shutil
import sys

import pytest

from tests.windows.support import JOB

collect_ignore_glob = [] if os.name == "nt" else ["test_*.py"]


@pytest.fixture(scope="session")
def caches(tmp_path_factory):
    """The patterns take longer to load than most of these tests to run, so their cache is kept."""
    return tmp_path_factory.mktemp("caches")


@pytest.fixture(autouse=True)
def project(home, caches, monkeypatch):
    """The current folder. It has a `job.py`, and on PATH are that `python` and a `tool.cmd`."""
    folder, shims = home / "my prøject", home / "shims (x86) & more"
    (folder / ".git").mkdir(parents=True)
    (folder / "job.py").write_text(JOB, encoding="utf-8")
    shims.mkdir()
    (shims / "tool.cmd").write_text("@python job.py %*\n")
    for place in (os.path.dirname(sys.executable), str(shims)):
        monkeypatch.setenv("PATH", place, prepend=os.pathsep)
    monkeypatch.chdir(folder)
    cache = home / "AppData/Local/lean-ctx/Cache"
    shutil.copytree(caches, cache)
    yield folder
    if cache.exists():
        shutil.copytree(cache, caches, dirs_exist_ok=True, copy_function=shutil.copy)
