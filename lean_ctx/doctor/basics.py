"""The program, its config and its folders."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from lean_ctx import __version__, config, paths
from lean_ctx.doctor.check import Check
from lean_ctx.install import executable
from lean_ctx.store import private


def checks() -> Iterator[Check]:
    yield from _executable()
    yield from _config()
    yield _folder("data folder", paths.data_dir())
    yield _folder("cache folder", paths.cache_dir())


def _executable() -> Iterator[Check]:
    ours = executable.lean_ctx()
    ran = subprocess.run([ours, "--version"], capture_output=True, stdin=subprocess.DEVNULL)
    if ran.stdout.split() == [b"lean-ctx", __version__.encode()]:
        yield Check("executable", "ok", f"{ours}, version {__version__}")
    else:
        said = (ran.stdout + ran.stderr).decode(errors="replace").strip()[-300:]
        yield Check("executable", "fault", f"{ours} answers: {said}", "Reinstall lean-ctx.")
    found = paths.on_path("lean-ctx")
    others = [path for path in found if not os.path.samefile(path, ours)]
    folder = os.path.dirname(ours)
    if not found:
        detail = "lean-ctx is not on PATH, so `lean-ctx show` will not be found"
        yield Check("PATH", "warning", detail, f"Add {folder} to PATH.")
    elif found[0] in others:
        detail = f"`lean-ctx` runs another program: {found[0]}"
        yield Check("PATH", "fault", detail, f"Remove it, or put {folder} first on PATH.")
    elif others:
        detail = f"a second lean-ctx is later on PATH: {others[0]}"
        yield Check("PATH", "warning", detail, "Remove it if you do not use it.")


def _config() -> Iterator[Check]:
    file = Path(paths.config_file())
    if problem := config.load().problem:
        yield Check("config", "fault", problem, f"Correct {file}.")
    else:
        yield Check("config", "ok", str(file) if file.exists() else f"defaults (no {file})")
    stray = Path(os.path.expanduser("~/.lean-ctx/config.toml"))
    if stray.exists() and stray.resolve() != file.resolve():
        remedy = f"Move its settings to {file}, or set LEAN_CTX_HOME={stray.parent}."
        yield Check("config", "warning", f"{stray} is not read", remedy)


def _folder(name: str, folder: str) -> Check:
    try:
        with tempfile.TemporaryFile(dir=private.make_folder(folder), buffering=0) as probe:
            probe.write(b"lean-ctx")
    except OSError as error:
        remedy = "Make it writable, or set LEAN_CTX_HOME to a folder that is."
        return Check(name, "fault", f"cannot write to {folder}: {error.strerror}", remedy)
    if os.name == "posix" and os.stat(folder).st_mode & 0o077:
        fix = partial(os.chmod, folder, 0o700)
        return Check(name, "warning", f"others can list {folder}", f"chmod 700 '{folder}'", fix)
    return Check(name, "ok", f"{folder}, {shutil.disk_usage(folder).free >> 20:,} MB free")
