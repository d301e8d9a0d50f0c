import pytest

from lean_ctx.memory import store


@pytest.fixture
def memory(tmp_path, monkeypatch):
    """The memory of the current folder, which is no repository."""
    monkeypatch.chdir(tmp_path)
    with store.opened(str(tmp_path)) as opened:
        yield opened
