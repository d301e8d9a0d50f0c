import shlex

import pytest

from lean_ctx.run.pager import opens_pager
from tests.shell.support import MARK
from tests.support import git


@pytest.mark.parametrize(
    ("line", "env", "config", "pages"),
    [
        ("git log", {}, {}, True),
        ("git status", {}, {}, False),
        ("git stash list", {}, {}, True),
        ("git --no-pager log", {}, {}, False),
        ("git -P diff", {}, {}, False),
        ("git log -p", {"GIT_PAGER": "cat"}, {"core.pager": "less"}, False),
        ("git add -p", {}, {}, False),
        ("git -p status", {}, {}, True),
        ("git log", {"PAGER": "cat"}, {}, False),
        ("git log", {"PAGER": "cat"}, {"core.pager": "delta"}, True),
        ("git -c core.pager= log", {}, {}, False),
        ("git branch", {}, {"pager.branch": "false"}, False),
        ("git status", {}, {"pager.status": "true"}, True),
        ("git lg", {}, {"alias.lg": "log --oneline"}, True),
        ("git st", {}, {"alias.st": "status"}, False),
        ("gh pr list", {}, {}, False),
        ("gh pr list", {"PAGER": "less"}, {}, True),
        ("sudo journalctl -u x", {}, {}, True),
        ("journalctl --no-pager", {}, {}, False),
        ("aws s3api list-buckets", {"AWS_PAGER": ""}, {}, False),
    ],
)
def test_which_commands_page(monkeypatch, line, env, config, pages):
    for name in ("PAGER", "GIT_PAGER", "GH_PAGER", "SYSTEMD_PAGER"):
        monkeypatch.delenv(name, raising=False)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    for key, value in config.items():
        git("config", key, value)
    assert opens_pager(shlex.split(line)) == pages


def test_a_person_keeps_the_pager(terminal):
    for number in range(8):
        git("commit", "--allow-empty", "-m", f"Change {number}")
    session = terminal("bash")
    paged = session.type("GIT_PAGER='sed s/^/paged:/' git log")
    assert "paged:Author" in paged and MARK not in paged
    assert MARK in session.type("GIT_PAGER=cat git log")
