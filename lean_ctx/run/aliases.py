"""Renders the scripts that make a shell run typed commands through lean-ctx."""

import os
import re
import sys
import sysconfig

from lean_ctx import config, paths
from lean_ctx.compress import library
from lean_ctx.hosts import HOSTS

SHELLS = ("bash", "zsh", "fish", "powershell")
# Set for the children of an agent's shell, and of ours: none of them is an agent's own shell.
NESTED = "LEAN_CTX_NESTED"

_LAUNCHER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "launch.py")
_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.+-]*")
# The shell runs these itself, so a program of the same name is not what was typed.
_BUILT_IN = {
    *("alias", "bg", "builtin", "cd", "command", "echo", "eval", "exec", "exit", "export"),
    *("false", "fg", "hash", "history", "jobs", "kill", "printf", "pwd", "read", "set", "source"),
    *("test", "time", "true", "type", "ulimit", "umask", "wait", "which", "lean-ctx"),
}
_HEADING = "# Made by lean-ctx from config.toml. `lean-ctx setup` writes it anew.\n"


def can_wrap(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and name not in _BUILT_IN


def programs() -> list[str]:
    settings = config.load()
    names = {*library.load().programs(), *settings.wrap_commands} - {*settings.exclude_commands}
    return sorted(filter(can_wrap, names))


def quote(shell: str, text: str) -> str:
    """`text` as one word."""
    if shell == "fish":
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
    if shell != "powershell":
        return "'" + text.replace("'", "'\\''") + "'"
    if text.isascii():
        return "'" + text.replace("'", "''") + "'"
    # Windows PowerShell reads a file that has no BOM in the system's code page.
    escaped = "".join(
        f"`{char}" if char in '`$"' else char
        if char.isascii() else f"$([char]::ConvertFromUtf32({ord(char)}))"
        for char in text
    )  # fmt: skip
    return f'"{escaped}"'


def posix_path(path: str) -> str:
    """Git Bash takes Windows paths, with forward slashes."""
    return path.replace(os.sep, "/")


def _needs() -> list[str]:
    """Files without which lean-ctx can't start."""
    return [sys.executable, os.__file__, _LAUNCHER]


def _sh_settings(via: str) -> str:
    signs = "".join(f"${{{host.sign}:+ {host.sign}=${host.sign} }}" for host in HOSTS.values())
    # The slash keeps these from counting as named by a command line that includes this text.
    names = " ".join(f"/{name}" for name in programs())
    return (
        f"lean_ctx_python={quote('bash', posix_path(sys.executable))}\n"
        f"lean_ctx_launcher={quote('bash', posix_path(_LAUNCHER))}\n"
        f"lean_ctx_claim={'8' if os.name == 'posix' else '-'} lean_ctx_via={via}\n"
        f"lean_ctx_agents_only={'1' * config.load().agents_only}\n"
        f'lean_ctx_signs="{signs}"\n'
        f"lean_ctx_programs=({names})\n"
    )


def _fish_settings() -> str:
    values = {
        "python": [sys.executable],
        "launcher": [_LAUNCHER],
        "needs": _needs(),
        "agents_only": ["1"] * config.load().agents_only,
        "signs": [host.sign for host in HOSTS.values()],
        "programs": programs(),
    }
    return "".join(
        " ".join([f"set -g lean_ctx_{name}", *(quote("fish", word) for word in words)]) + "\n"
        for name, words in values.items()
    )


def _powershell_settings() -> str:
    name = "lean-ctx-alias" + (".exe" if os.name == "nt" else "")
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    places = [os.path.join(sysconfig.get_path("scripts", scheme), name) for scheme in schemes]
    launcher = next(filter(os.path.exists, places), places[0])
    signs = "; ".join(f'if ($env:{h.sign}) {{ "{h.sign}=$env:{h.sign}" }}' for h in HOSTS.values())
    return (
        "$global:LeanCtx = @{\n"
        "    Off = $false; Top = $false; Call = ''\n"
        f"    AgentsOnly = ${str(config.load().agents_only).lower()}\n"
        f"    Launcher = {quote('powershell', launcher)}\n"
        f"    Needs = {', '.join(quote('powershell', path) for path in [launcher, *_needs()])}\n"
        f"    Signs = @({signs})\n"
        f"    Programs = ' {' '.join(programs()).lower()} '\n"
        "}\n"
    )


def _template(name: str) -> str:
    return os.path.join(paths.shipped("shell"), name)


def script(shell: str) -> str:
    """The whole script for one of SHELLS. That for bash also serves as BASH_ENV."""
    if shell == "fish":
        settings, name = _fish_settings(), "init.fish"
    elif shell == "powershell":
        settings, name = _powershell_settings(), "init.ps1"
    else:
        settings, name = _sh_settings("alias"), "init.sh"
    with open(_template(name), encoding="utf-8") as template:
        return f"{_HEADING}{settings}\n{template.read()}"


def hook_script() -> str:
    """For a host that runs this in its own bash or zsh before each command (CLAUDE_ENV_FILE).

    The host pastes it into the command line, so the template is read from its file instead.
    """
    template = quote("bash", posix_path(_template("init.sh")))
    return f"{_sh_settings('hook')}if [ -r {template} ]; then . {template}; fi\n"
