"""Programs named like the real ones, which run them through lean-ctx.

Codex matches an absolute program against its rules by base name, so `/…/shims/git push` is
allowed, asked about or forbidden just as `git push` is.
"""

import os
import re
import sys

from lean_ctx import paths
from lean_ctx.store import private

PACKAGE = os.path.dirname(paths.__file__)
_NEEDS_NO_QUOTES = re.compile(r"[\w/.+-]+")
_LONGEST_SHEBANG = 120
# An allow rule runs this outside the sandbox, so -I keeps the current folder and PYTHONPATH out.
_SOURCE = """\
{start}
import os, sys

sys.path.append({packages!r})
try:
    from lean_ctx.__main__ import main
except Exception:
    os.execvp({program!r}, [{program!r}, *sys.argv[1:]])
sys.argv[:1] = {arguments!r}
main()
"""


def _candidates() -> list[str]:
    """On macOS the data folder has a space in its path."""
    return [os.path.join(paths.data_dir(), "shims"), os.path.expanduser("~/.lean-ctx/shims")]


def folder() -> str:
    """Empty if there is none: Codex no longer matches its rules against a quoted path."""
    return next(filter(_NEEDS_NO_QUOTES.fullmatch, _candidates()), "")


def _source(program: str, *, keep_lines: bool) -> bytes:
    start = f"#!{sys.executable} -I"
    if len(start) > _LONGEST_SHEBANG or not _NEEDS_NO_QUOTES.fullmatch(sys.executable):
        import shlex

        start = f"""#!/bin/sh\n'''exec' {shlex.quote(sys.executable)} -I "$0" "$@"\n' '''"""
    arguments = ["lean-ctx", "--via", "hook", *["--keep-lines"] * keep_lines, "--", program]
    packages = os.path.dirname(PACKAGE)
    return os.fsencode(
        _SOURCE.format(start=start, packages=packages, program=program, arguments=arguments)
    )


def ready(program: str, *, keep_lines: bool) -> str:
    """The path of the shim for `program`, which is written if it is missing or altered."""
    path = os.path.join(folder(), "lines" if keep_lines else "text", program)
    source = _source(program, keep_lines=keep_lines)
    try:
        with open(path, "rb") as file:
            intact = file.read() == source
    except FileNotFoundError:
        intact = False
    if not intact or not os.access(path, os.X_OK):
        fresh = f"{path}.{os.getpid()}"  # another command may be about to run the shim
        private.write(fresh, source)
        os.chmod(fresh, 0o700)
        os.replace(fresh, path)
    if not os.access(path, os.X_OK):
        raise PermissionError(f"programs cannot run from {folder()}")
    return path


def remove_all() -> None:
    import shutil

    for shims in _candidates():
        for kind in ("lines", "text"):
            shutil.rmtree(os.path.join(shims, kind), ignore_errors=True)
        try:
            os.rmdir(shims)
            os.rmdir(os.path.dirname(shims))
        except OSError:
            pass
