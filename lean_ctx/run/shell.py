"""The user's shell, and how to hand it a command line."""

import os
import sys

from lean_ctx import paths
from lean_ctx.command.tool import program_name

# PowerShell reports any failure as 1 unless it is told to pass the status on.
_PASS_STATUS = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }"


def cmd() -> str:
    """COMSPEC may name another shell, and MCP hosts do not all pass it on."""
    return os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")


def user_shell(configured: str = "") -> str:
    if configured:
        return os.path.expanduser(configured)
    login = os.environ.get("SHELL", "")
    if os.access(login, os.X_OK) and os.path.basename(login) not in ("nologin", "false"):
        return login
    import shellingham

    try:
        found = paths.program(shellingham.detect_shell()[1])
    except shellingham.ShellDetectionFailure, OSError, RuntimeError:
        found = None
    if sys.platform == "win32":
        # A pwsh.cmd, such as conda's, could not be handed a line safely.
        return found or paths.program("pwsh.exe") or paths.program("powershell.exe") or cmd()
    return found or "/bin/sh"


def shell_arguments(line: str, configured: str = "") -> list[str]:
    shell = user_shell(configured)
    name = program_name(shell)
    if name in ("pwsh", "powershell"):
        return [shell, "-NoLogo", "-NoProfile", "-Command", line + _PASS_STATUS]
    if name == "cmd":
        return [shell, "/d", "/s", "/c", line]
    return [shell, "-c", line]


def in_utf8(arguments: list[str]) -> list[str]:
    """For a Windows shell that has a console to itself, whose code page would lose characters."""
    *start, line = arguments
    switches = {
        "-Command": "try { [Console]::OutputEncoding = [Text.UTF8Encoding]::new() } catch {}; ",
        "/c": f'"{os.path.dirname(cmd())}\\chcp.com" 65001 >nul & ',
    }
    return [*start, switches.get(start[-1], "") + line]
