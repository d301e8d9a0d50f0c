import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries, schema, store
from tests.memory.helpers import ask, found, load, run
from tests.support import lean_ctx, posix_only

WRITER = """
import sys
from lean_ctx.memory import entries, store
for number in range(int(sys.argv[2])):
    with store.opened(".") as memory:
        print(entries.remember(memory, f"writer {sys.argv[1]} entry {number}").id, flush=True)
"""


def writers(names, count):
    command = [sys.executable, "-c", WRITER]
    options = {"stdout": subprocess.PIPE, "text": True}
    return [subprocess.Popen([*command, str(name), str(count)], **options) for name in names]


def findable():
    with store.opened(".") as memory:
        assert memory.db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
    return {hit["id"] for hit in ask("memory", "search", "writer", "--limit", 100_000)}


def test_eight_writers_on_a_new_store_lose_nothing(repo):
    said = [id for writer in writers(range(8), 15) for id in writer.communicate()[0].split()]
    assert len(said) == 120
    assert findable() == set(said)


def test_killed_writers_lose_nothing_that_they_acknowledged(repo):
    said = []
    for round in range(3):
        running = writers([f"{round}a", f"{round}b"], 100_000)
        said += [writer.stdout.readline().strip() for writer in running for _ in range(4 + round)]
        for writer in running:
            writer.kill()
        for writer in running:
            with writer:
                said += writer.stdout.read().split()
    assert set(said) <= findable()


def test_a_store_from_a_newer_version_is_refused_unharmed(repo):
    run("memory", "add", "one")
    path = Path(schema.store_file())
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    done = lean_ctx("memory", "add", "two")
    assert done.returncode == 1
    assert "newer lean-ctx" in done.stderr
    assert path.read_bytes() == before


def test_a_full_disk_is_named_and_loses_nothing(memory):
    entries.remember(memory, "before")
    with pytest.raises(LeanCtxError, match="full"), store.opened(".") as cramped:
        cramped.db.execute("PRAGMA max_page_count = 1")
        load(cramped, [f"entry {number} " * 50 for number in range(200)])
    assert [entry["text"] for entry in ask("memory", "list")] == ["before"]


def test_a_sandbox_can_read_and_is_told_why_it_cannot_write(repo, monkeypatch):
    run("memory", "add", "The cache is Redis")
    run("memory", "save", "Tune it")
    monkeypatch.setattr(schema, "is_writable", lambda: False)
    with store.opened(".") as memory:
        assert found(memory, "redis") == ["The cache is Redis"]
    assert ask("memory", "resume")["task"] == "Tune it"
    with pytest.raises(LeanCtxError, match=r"read-only here.*MCP"):
        run("memory", "add", "two")


@posix_only
def test_files_are_the_owners_alone(memory):
    entries.remember(memory, "one")
    run("memory", "export", "out.jsonl")
    files = [*Path(paths.data_dir()).glob("memory.db*"), "out.jsonl"]
    assert [os.stat(path).st_mode & 0o777 for path in files] == [0o600] * 4
