import os
import signal
import tempfile
from functools import partialmethod
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support import BIN, git

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

# A background job or `nohup` starts with these ignored, which every child would inherit.
if os.name == "posix":
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGQUIT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

INHERITED = ("LEAN_CTX", "LCTX_", "XDG_", "CLAUDE", "CODEX", "GEMINI", "CURSOR", "GIT_CONFIG")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test gets a new HOME and temp folder, with no agent in sight."""
    root = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith(INHERITED) or name in ("AI_AGENT", "BASH_ENV", "ZDOTDIR", "CI"):
            monkeypatch.delenv(name)
    for name, folder in (("HOME", "home"), ("USERPROFILE", "home"), ("TMPDIR", "tmp")):
        (root / folder).mkdir(exist_ok=True)
        monkeypatch.setenv(name, str(root / folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.setenv("PATH", str(BIN), prepend=os.pathsep)
    monkeypatch.setenv("LANG", "C.UTF-8")
    if os.name == "nt":
        folders = {
            "AppData/Local": ("LOCALAPPDATA", "WIN_PD_OVERRIDE_LOCAL_APPDATA"),
            "AppData/Roaming": ("APPDATA", "WIN_PD_OVERRIDE_APPDATA"),
            "Documents": ("WIN_PD_OVERRIDE_PERSONAL",),
        }
        for folder, names in folders.items():
            for name in names:
                monkeypatch.setenv(name, str(root / "home" / folder))
        monkeypatch.delenv("SHELL", raising=False)
        # A test that wants CRLF writes it.
        monkeypatch.setattr(Path, "write_text", partialmethod(Path.write_text, newline="\n"))
    else:
        monkeypatch.setenv("SHELL", "/bin/bash")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    return root / "home"


@pytest.fixture
def repo(tmp_path, monkeypatch) -> Path:
    """The current folder: a git repository with one commit, one change and one new file."""
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    git("init", "-q", "-b", "main")
    (folder / "app.py").write_text("print('one')\n")
    git("add", ".")
    git("commit", "-q", "-m", "Start")
    (folder / "app.py").write_text("print('two')\n")
    (folder / "notes.txt").write_text("new\n")
    return folder
