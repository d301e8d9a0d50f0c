import sqlite3
import time
from pathlib import Path

import pytest

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import store
from tests.memory.helpers import ask, on_disk, run
from tests.support import git

WORK = ("--goal", "Ship", "--state", "Half done", "--check", "pytest: 3 passed", "--next", "Docs")


def test_a_preview_has_the_git_state_and_writes_nothing(repo):
    shown = ask("handoff", "preview", *WORK)
    assert shown["work"]["checks"] == ["pytest: 3 passed"]
    assert shown["git"]["head"] == git("rev-parse", "HEAD").strip()
    assert (shown["git"]["branch"], shown["git"]["changed"]) == (
        "main",
        ["M app.py", "? notes.txt"],
    )
    assert not Path(paths.data_dir()).exists()


def test_a_plain_handoff_expires_and_a_committed_one_stays(repo, monkeypatch):
    kept, left = (ask("handoff", "create", "--goal", goal)["id"] for goal in ("kept", "left"))
    assert ask("handoff", "show")["id"] == left
    assert ask("handoff", "commit", kept)["id"] == "1"
    later = time.time() + 8 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert [it["work"]["goal"] for it in ask("handoff", "list")] == ["kept"]


def test_a_revision_is_immutable_and_its_number_is_never_reused(repo):
    run("handoff", "commit", "--goal", "zanzibar")
    with pytest.raises(LeanCtxError, match="committed already"):
        run("handoff", "commit", "1")
    with store.opened(str(repo)) as memory, pytest.raises(sqlite3.IntegrityError):
        memory.db.execute("UPDATE handoffs SET work = '{}'")
    run("handoff", "forget", "1")
    assert b"zanzibar" not in on_disk()
    assert ask("handoff", "commit", *WORK)["id"] == "2"


def test_the_receiver_is_told_each_way_the_repository_moved(repo):
    run("handoff", "commit", *WORK)
    (repo / "app.py").write_text("print('two')\n")
    assert "moved" not in run("handoff", "show", "1")
    (repo / "app.py").write_text("print('six')\n")
    assert ask("handoff", "show", "1")["moved"] == ["the uncommitted changes differ"]
    git("switch", "-qc", "topic")
    git("commit", "-qam", "More")
    notice = run("handoff", "acknowledge", "1")
    assert "the branch is topic, not main" in notice
    assert "1 ahead, 0 behind" in notice
    replies = ask("handoff", "outcome", "1", "Shipped")["replies"]
    assert [(it["kind"], it["note"]) for it in replies] == [
        ("acknowledged", ""),
        ("outcome", "Shipped"),
    ]


def test_conflicts_and_odd_names_are_listed(repo):
    git("commit", "-qam", "Two")
    git("switch", "-qc", "other", "HEAD~")
    (repo / "app.py").write_text("print('three')\n")
    git("commit", "-qam", "Three")
    with pytest.raises(Exception, match="merge"):
        git("merge", "main")
    (repo / "notes.txt").rename(repo / "a b 数据.txt")
    assert ask("handoff", "preview", *WORK)["git"]["changed"] == ["UU app.py", "? a b 数据.txt"]


def test_it_works_outside_a_repository_and_needs_a_goal(memory):
    assert "no git state" in run("handoff", "create", *WORK)
    assert ask("handoff", "show")["moved"] == []
    with pytest.raises(LeanCtxError, match="needs a goal"):
        run("handoff", "commit", "--state", "lost")
