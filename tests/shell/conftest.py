import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.shell.support import RAW, Terminal, install
from tests.support import write_config

NOISY = """#!/bin/sh
printf '%s\\0' "$@" END >> "$HOME/calls"
[ "$1" != slow ] || { echo $$ > "$HOME/started"; exec sleep "$2"; }
cat "$HOME/raw"
[ "$1" != fail ] || exit 3
"""


class Noisy:
    """A wrapped program whose output compresses well, and that notes its calls."""

    def __init__(self, home):
        self.home = home

    def calls(self):
        words = os.fsdecode((self.home / "calls").read_bytes())
        return [call.split("\0")[:-1] for call in words.split("END\0")[:-1]]

    def python_starts(self):
        starts = self.home / "starts"
        return len(starts.read_text()) if starts.exists() else 0


def write_program(path, text):
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """The patterns take longer to load than most of these tests to run, so their cache is kept."""
    return tmp_path_factory.mktemp("shared")


@pytest.fixture(autouse=True)
def noisy(home, repo, shared, monkeypatch):
    if os.name == "nt":
        pytest.skip("needs POSIX")
    shutil.rmtree(shared / "data", ignore_errors=True)
    monkeypatch.setenv("LEAN_CTX_HOME", str(shared))
    (home / "bin").mkdir()
    (home / "raw").write_text(RAW)
    write_program(home / "bin" / "noisy", NOISY)
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=os.pathsep)
    write_config('wrap_commands = ["noisy", "absent"]\n')
    return Noisy(home)


@pytest.fixture
def python(home, monkeypatch) -> Path:
    """The Python that scripts are told to start, which counts its starts."""
    path = home / "it's a $python"
    write_program(path, f'#!/bin/sh\nprintf x >> "$HOME/starts"\nexec {sys.executable} "$@"\n')
    monkeypatch.setattr(sys, "executable", str(path))
    return path


@pytest.fixture
def terminal():
    opened = []

    def open_terminal(shell, own=""):
        install(shell, own)
        opened.append(Terminal(shell))
        return opened[-1]

    yield open_terminal
    for each in opened:
        each.process.close(force=True)
