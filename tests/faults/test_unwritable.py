"""A full disk, and a home that is mounted read-only."""

import subprocess

import pytest

from lean_ctx import paths
from tests.faults.checks import assert_job_survived, assert_refused, config_text, remembered
from tests.memory.helpers import run
from tests.support import LEAN_CTX, lean_ctx, linux_only, need, posix_only

pytestmark = posix_only


def on_a_full_disk(*arguments):
    import resource

    return lean_ctx(
        *arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    )


@pytest.fixture(params=["full", pytest.param("read-only", marks=linux_only)])
def hindered(request, home):
    if request.param == "full":
        return on_a_full_disk
    mounts = [need("bwrap"), "--dev-bind", "/", "/", "--ro-bind", home, home, LEAN_CTX]
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8"}
    return lambda *arguments: subprocess.run([*mounts, *arguments], **options)


def test_a_command_keeps_its_output_and_status(hindered, job):
    assert_job_survived(hindered(*job))


def test_memory_and_files_can_still_be_read(hindered):
    assert "The cache is Redis" in hindered("memory", "search", "redis").stdout
    assert "The cache is Redis" in hindered("memory", "export").stdout
    assert hindered("read", "app.py").stdout == "print('two')\n"


def test_a_session_can_still_be_resumed(hindered, monkeypatch):
    run("memory", "save", "Tune the cache")
    monkeypatch.setenv("CODEX_SESSION_ID", "another")
    assert "Tune the cache" in hindered("memory", "resume").stdout


def test_a_write_is_refused_and_nothing_is_lost(hindered):
    assert_refused(hindered("config", "set", "budget", "5"), r"config\.toml is unchanged")
    assert_refused(hindered("memory", "add", "More"), r"memory\.db.*(full|read-only)")
    assert config_text() == "# mine\nbudget = 3000\n"
    assert remembered() == ["The cache is Redis"]


def test_setup_leaves_a_start_up_file_as_it_was(hindered, home):
    (home / ".bashrc").write_text("alias a=b\n")
    assert_refused(hindered("init", "bash", "--global"), "too large|[Rr]ead-only")
    assert (home / ".bashrc").read_text() == "alias a=b\n"
    assert not list(home.rglob("*.tmp"))


def test_config_set_keeps_the_files_mode(home):
    (file := home / paths.config_file()).chmod(0o644)
    assert lean_ctx("config", "set", "budget", "5").returncode == 0
    assert file.stat().st_mode & 0o777 == 0o644
