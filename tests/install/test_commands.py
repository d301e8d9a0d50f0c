import json
import os
import subprocess
from pathlib import Path

import pytest

from lean_ctx import paths
from lean_ctx.install import record, shells
from tests.support import BIN, LEAN_CTX, lean_ctx, need, posix_only, write_config

pytestmark = posix_only


@pytest.fixture(autouse=True)
def bashrc(home, monkeypatch):
    """A user of bash, with no agent installed."""
    monkeypatch.setenv("PATH", f"{BIN}:/usr/bin:/bin")
    monkeypatch.chdir(home)
    (home / ".bashrc").write_bytes(b"alias l=ls")
    (home / ".profile").write_text(". ~/.bashrc\n")
    return home / ".bashrc"


def files_in(home):
    """All but caches, which any command may write."""
    files = (at for at in home.rglob("*") if at.is_file())
    return {at: at.read_bytes() for at in files if not at.is_relative_to(paths.cache_dir())}


def test_setup_twice_and_uninstall(home, bashrc):
    before = files_in(home)
    ran = lean_ctx("setup", "--yes")
    assert ran.returncode == 0 and "compressed a wrapped command" in ran.stdout, ran.stdout
    once = files_in(home)
    assert "Nothing to change" in lean_ctx("setup", "--yes").stdout and files_in(home) == once
    assert json.loads(lean_ctx("status", "--json").stdout)["shells"]["bash"] == "installed"
    assert lean_ctx("uninstall", "--yes").returncode == 0
    assert files_in(home) == before


@pytest.mark.parametrize("command", [["setup"], ["init", "--global"]])
def test_a_dry_run_prints_a_diff_and_writes_nothing(home, command):
    before = sorted(home.rglob("*"))
    assert "\n+# lean-ctx: begin\n" in lean_ctx(*command, "--dry-run").stdout
    assert sorted(home.rglob("*")) == before


def test_setup_does_nothing_unless_told_yes(home):
    import pexpect

    before = files_in(home)
    ran = lean_ctx("setup")
    assert ran.returncode == 1 and "--yes" in ran.stderr
    shown = pexpect.run(f"{LEAN_CTX} setup", events={r"Go ahead\?": "n\n"}, timeout=60)
    assert b"change " + os.fsencode(home / ".bashrc") in shown
    assert files_in(home) == before


def test_a_block_works_in_a_crlf_file(bashrc):
    bashrc.write_bytes(b"# saved on Windows\r\n")
    lean_ctx("init", "bash", "--global")
    ran = subprocess.run([need("bash"), "-ic", "type -t lean-ctx-off"], capture_output=True)
    assert ran.stdout == b"function\n" and b"\\r" not in ran.stderr


def test_a_login_file_that_skips_bashrc_gets_the_block_too(home):
    (home / ".bash_profile").write_text("# . ~/.bashrc\n")
    assert shells.startup_files("bash") == [home / ".bashrc", home / ".bash_profile"]


def test_zdotdir_is_learnt_from_zshenv(home):
    need("zsh")
    (home / ".zshenv").write_text("ZDOTDIR=~/.config/zsh\n")
    assert shells.startup_files("zsh") == [home / ".config" / "zsh" / ".zshrc"]


def test_uninstall_works_without_its_record(bashrc):
    lean_ctx("init", "bash", "--global")
    record.file().write_text("{broken")
    assert lean_ctx("uninstall", "--yes").returncode == 0
    assert bashrc.read_text() == "alias l=ls\n" and not shells.script_file("bash").exists()


def test_only_purge_deletes_data_and_only_ours(home, repo):
    config = write_config("budget = 4000\n")
    lean_ctx("init", "bash", "--global")
    lean_ctx("--budget", "50", "-c", "git log; ls -l /usr/bin")
    for command in (["memory", "add", "The port is 8080"], ["gain"], ["read", "app.py"]):
        lean_ctx(*command)
    others = Path(paths.data_dir(), "stats.json")
    others.write_text("{}")
    lean_ctx("uninstall", "--yes")
    assert len(list(others.parent.iterdir())) > 1
    assert lean_ctx("uninstall", "--purge").returncode == 1
    assert lean_ctx("uninstall", "--purge", "--yes").returncode == 0
    left = {at for at in home.rglob("*") if at.is_file()}
    assert left == {config, others, home / ".bashrc", home / ".profile"}


def test_config_set_refreshes_the_scripts():
    lean_ctx("init", "bash", "--global")
    assert "/git " in shells.script_file("bash").read_text()
    lean_ctx("config", "set", "exclude_commands", "git")
    assert "/git " not in shells.script_file("bash").read_text()


def test_a_name_in_the_config_stays_a_name():
    write_config("wrap_commands = ['$(touch x)', 'cd', 'mine']\n")
    script = lean_ctx("init", "zsh").stdout
    assert "/mine" in script and "touch" not in script and "/cd " not in script


def test_an_unknown_shell_is_named():
    ran = lean_ctx("init", "tcsh")
    assert ran.returncode == 1 and "no script for `tcsh`" in ran.stderr
