"""An upgrade under a running server, and two versions on one store."""

import os
import shutil
from pathlib import Path

import pytest

import lean_ctx
from lean_ctx import paths
from lean_ctx.store import cache
from tests.server.client import answer, over_stdio, refusal
from tests.support import MARKER, posix_only

CALLS = {
    "ctx_read": {"path": "job.py", "mode": "entropy"},
    "ctx_multi_read": {"paths": ["app.py", "job.py"]},
    "ctx_search": {"pattern": "print"},
    "ctx_tree": {},
    "ctx_edit": {"path": "app.py", "old": "two", "new": "three"},
    "ctx_graph": {"path": "app.py"},
    "ctx_dedup": {},
    "ctx_knowledge": {"action": "recall", "text": "redis"},
    "ctx_handoff": {"goal": "Finish"},
    "ctx_compress": {},
}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@posix_only
@pytest.mark.anyio
async def test_a_server_outlives_the_files_that_it_started_from(tmp_path, monkeypatch):
    site = tmp_path / "site"
    shutil.copytree(Path(lean_ctx.__file__).parent, site / "lean_ctx")
    (site / "patterns").symlink_to(paths.shipped("patterns"))
    (site / "tree_sitter_go.py").touch()  # a library that the upgrade takes away
    monkeypatch.setenv("PYTHONPATH", str(site))
    Path("main.go").write_text("package main\n")
    async with over_stdio("mcp") as client:
        await client.list_tools()
        for file in site.rglob("*.py"):
            file.write_text("raise ImportError('of another version')\n")
        text = await answer(client, "ctx_shell", command="python job.py")
        assert "the end\n" in text and MARKER.search(text.removesuffix("[exit 3]"))
        assert await answer(client, "ctx_expand", lines="2-2") == "item 1 is done\n"
        assert "restart" in await refusal(client, "ctx_read", path="main.go", mode="map")
        Path("main.go").unlink()
        for tool, arguments in CALLS.items():
            assert await answer(client, tool, **arguments)


def test_two_versions_do_not_take_each_others_cache(monkeypatch):
    built = []
    for version in ("1.0", "2.0", "1.0", "2.0"):
        monkeypatch.setattr(cache, "__version__", version)
        cache.cached("word", 1, lambda version=version: built.append(version))
    assert built == ["1.0", "2.0"]


def test_the_cache_of_a_version_long_gone_is_cleared_away():
    cache.cached("old", 1, str)
    (old,) = Path(paths.cache_dir()).glob("old*")
    os.utime(old, (0, 0))
    cache.cached("new", 1, str)
    assert not old.exists()
