"""The user's shell, and how to hand it a command line."""

import os
import sys

from lean_ctx.command.tool import program_name

# PowerShell reports any failure as 1 unless it is told to pass the status on.
_PASS_STATUS = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }"


def on_path(name: str) -> str | None:
    """Unlike Windows itself, this never looks in the current folder."""
    import shutil

    if os.path.dirname(name):
        return shutil.which(name)
    folders = filter(os.path.isabs, os.get_exec_path())
    return next(filter(None, (shutil.which(os.path.join(each, name)) for each in folders)), None)


def user_shell(configured: str = "") -> str:
    if configured:
        return os.path.expanduser(configured)
    login = os.environ.get("SHELL", "")
    if os.access(login, os.X_OK) and os.path.basename(login) not in ("nologin", "false"):
        return login
    import shellingham

    try:
        found = on_path(shellingham.detect_shell()[1])
    except shellingham.ShellDetectionFailure, OSError, RuntimeError:
        found = None
    if sys.platform == "win32":
        return found or on_path("pwsh") or on_path("powershell") or os.environ["COMSPEC"]
    return found or "/bin/sh"


def shell_arguments(line: str, configured: str = "") -> list[str]:
    shell = user_shell(configured)
    name = program_name(shell)
    if name in ("pwsh", "powershell"):
        return [shell, "-NoLogo", "-NoProfile", "-Command", line + _PASS_STATUS]
    if name == "cmd":
        return [shell, "/d", "/s", "/c", line]
    return [shell, "-c", line]
