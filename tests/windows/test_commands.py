"""Stores and everyday commands, where Windows has rules of its own."""

import os
import string
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from platformdirs import PlatformDirs

from lean_ctx import paths
from lean_ctx.store import private
from tests.support import MARKER, lean_ctx
from tests.windows.support import NOISE

NOISY = ["python", "job.py", "noise", 0]


def test_the_shortcut_agrees_with_platformdirs():
    folders = PlatformDirs("lean-ctx", appauthor=False)
    for kind in ("config", "data", "cache"):
        assert getattr(paths, f"{kind}_dir")() == getattr(folders, f"user_{kind}_dir")


def test_show_compress_and_gain():
    shown = lean_ctx("-c", *NOISY, text=False).stdout
    raw = lean_ctx("show", text=False).stdout
    assert raw == f"{NOISE}\r\n".encode() * 60
    assert lean_ctx("compress", "--command", "python job.py", input=raw, text=False).stdout == shown
    gain = lean_ctx("gain")
    assert (gain.returncode, gain.stderr) == (0, "")
    assert "python" in gain.stdout


def test_arguments_are_not_expanded():
    assert lean_ctx("memory", "add", "builds need %PATH% → set").returncode == 0
    assert "builds need %PATH% → set" in lean_ctx("memory", "search", "builds").stdout
    assert "job.py" in lean_ctx("search", "import", "--glob", "*").stdout


def test_a_path_in_the_config_keeps_its_backslashes():
    path = "C:\\new folder\\tools\\bash.exe"
    assert lean_ctx("config", "set", "shell", path).returncode == 0
    assert path in lean_ctx("-c", "x").stderr


def test_a_home_on_a_missing_drive_uses_the_spool(monkeypatch):
    drive = next(x for x in string.ascii_uppercase[12:] if not os.path.exists(f"{x}:\\"))
    monkeypatch.setenv("LEAN_CTX_HOME", f"{drive}:\\lean-ctx")
    assert MARKER.search(lean_ctx("-c", *NOISY).stdout)
    assert private.writable_dir() == private.spool_dir()


def test_a_file_is_replaced_once_its_reader_has_gone(project):
    private.write(path := str(project / "state"), b"old")
    with open(path, "rb") as reader:
        threading.Timer(0.001, reader.close).start()
        private.write(path, b"new")
    assert Path(path).read_bytes() == b"new"


def test_lines_added_at_once_are_all_there(project):
    lines = [b"%d\n" % number for number in range(200)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(private.append, [str(project / "journal")] * len(lines), lines))
    assert sorted((project / "journal").read_bytes().splitlines(keepends=True)) == sorted(lines)
