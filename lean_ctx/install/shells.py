"""Which shells the user has, and the lines that make each load our script."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import platformdirs
import shellingham

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.install import record, textfile
from lean_ctx.install.parts import Block, Change, WholeFile
from lean_ctx.run import aliases
from lean_ctx.run.aliases import SHELLS

_SCRIPTS = {"bash": "env.sh", "zsh": "init.zsh", "fish": "init.fish", "powershell": "init.ps1"}


def _shell_of(program: str) -> str:
    return Path(program).stem.lower().replace("pwsh", "powershell")


def named(name: str) -> str:
    if (shell := _shell_of(name)) not in SHELLS:
        raise LeanCtxError(f"there is no script for `{name}`: choose from {', '.join(SHELLS)}")
    return shell


def executables(shell: str) -> list[str]:
    """Windows may have both PowerShells. Its own bash.exe starts WSL, which has its own home."""
    names = ("pwsh", "powershell") if shell == "powershell" else (shell,)
    suffix = ".exe" if os.name == "nt" else ""  # cmd would reread the arguments of a pwsh.cmd
    usable = ([at for at in paths.on_path(name + suffix) if not _is_wsl(at)] for name in names)
    return [found[0] for found in usable if found]


def _is_wsl(path: str) -> bool:
    return path.lower().endswith((r"system32\bash.exe", r"windowsapps\bash.exe"))


def found() -> list[str]:
    """The shell that we run in, the login shell, and those that have a start-up file."""
    in_use = {_shell_of(os.environ.get("SHELL", ""))}
    try:
        in_use.add(_shell_of(shellingham.detect_shell()[0]))
    except shellingham.ShellDetectionFailure:
        pass
    if os.name == "nt":  # agents use it there, whatever the user does
        in_use.add("powershell")
    return [
        shell
        for shell in SHELLS
        if shell in in_use or (executables(shell) and any(map(Path.exists, startup_files(shell))))
    ]


def script_file(shell: str) -> Path:
    return Path(paths.config_dir(), _SCRIPTS[shell])


def startup_files(shell: str) -> list[Path]:
    home = Path.home()
    config = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config").absolute()
    profile = "Microsoft.PowerShell_profile.ps1"
    if shell == "bash":
        return [home / ".bashrc", *_bash_login_file(home)]
    if shell == "zsh":
        return [_zsh_folder(home) / ".zshrc"]
    if shell == "fish":
        return [config / "fish" / "config.fish"]
    if os.name != "nt":
        return [config / "powershell" / profile]
    folders = {"pwsh": "PowerShell", "powershell": "WindowsPowerShell"}
    documents = platformdirs.user_documents_path()
    return [documents / folders[Path(at).stem.lower()] / profile for at in executables(shell)]


def _mentions(file: Path, expression: str) -> bool:
    try:
        lines = textfile.text_of(textfile.read(file)).splitlines()
    except LeanCtxError, OSError:
        return False
    return any(re.search(expression, line) and not line.lstrip().startswith("#") for line in lines)


def _bash_login_file(home: Path) -> list[Path]:
    """A login shell, which is what macOS opens, reads .bashrc only if its own file says so."""
    files = [home / name for name in (".bash_profile", ".bash_login", ".profile")]
    if file := next(filter(Path.exists, files), None):
        return [] if _mentions(file, "bashrc") else [file]
    return files[:1] if sys.platform == "darwin" else []


def _zsh_folder(home: Path) -> Path:
    folder = os.environ.get("ZDOTDIR", "")
    if not folder and _mentions(home / ".zshenv", "ZDOTDIR") and (zsh := executables("zsh")):
        folder = _answer(zsh[0], "-c", 'print; print -r -- "$ZDOTDIR"').rpartition("\n")[2]
    return Path(folder or home).absolute()


def _answer(*command: str) -> str:
    ran = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL)
    return os.fsdecode(ran.stdout).removesuffix("\n")


def blocked_by_policy(powershell: str) -> bool:
    """Such a PowerShell reports an error at each start if it has a profile at all."""
    if os.name != "nt":
        return False
    policy = _answer(powershell, "-NoProfile", "-Command", "Get-ExecutionPolicy")
    return policy.strip() in ("Restricted", "AllSigned")


def _loader(shell: str) -> str:
    """One line, ended by a comment that takes the CR of a CRLF file."""
    file = script_file(shell)
    if file.is_relative_to(Path.home()):  # so that dotfiles can be shared between machines
        rest = aliases.quote(shell, "/" + file.relative_to(Path.home()).as_posix())
        word = f"($HOME + {rest})" if shell == "powershell" else f'"$HOME"{rest}'
    else:
        word = aliases.quote(shell, file.as_posix())
    line = {
        "bash": f'if [ -n "${{BASH_VERSION-}}" ] && [ -r {word} ]; then . {word}; fi',
        "zsh": f"if [ -r {word} ]; then . {word}; fi",
        "fish": f"if test -r {word}; source {word}; end",
        "powershell": "if ($ExecutionContext.SessionState.LanguageMode -eq 'FullLanguage' -and "
        f"[IO.File]::Exists({word})) {{ . {word} }}",
    }[shell]
    return f"{line} # `lean-ctx uninstall` removes this"


def _script_change(shell: str) -> Change:
    return Change(shell, script_file(shell), WholeFile(aliases.script(shell)))


def loaders(shell: str) -> list[Change]:
    return [Change(shell, file, Block(_loader(shell))) for file in startup_files(shell)]


def changes(shells: Iterable[str]) -> list[Change]:
    """env.sh, which is bash's script, is written whichever shells there are: BASH_ENV needs it."""
    wanted = [_script_change("bash")]
    for shell in shells:
        lines = loaders(shell)
        if shell == "powershell" and os.name == "nt":
            pairs = zip(lines, executables(shell), strict=True)
            lines = [line for line, program in pairs if not blocked_by_policy(program)]
        wanted += [_script_change(shell), *lines]
    return list(dict.fromkeys(wanted))


def installed() -> list[str]:
    """The shells whose start-up file we changed."""
    owners = {change.owner for change in record.installed() if isinstance(change.part, Block)}
    return [shell for shell in SHELLS if shell in owners]


def _written() -> list[str]:
    """The shells that have a script of ours. Another program may have an env.sh here too."""
    return [shell for shell in SHELLS if _mentions(script_file(shell), "lean_ctx_launcher|LeanCtx")]


def refreshed() -> list[Change]:
    """The scripts that are there, as config and patterns now have them."""
    return list(map(_script_change, _written()))


def traces() -> list[Change]:
    """Our scripts and blocks, found without the record."""
    lines = (line for shell in SHELLS for line in loaders(shell))
    scripts = [Change(shell, script_file(shell), WholeFile("")) for shell in _written()]
    return scripts + [line for line in lines if _mentions(line.path, "`lean-ctx uninstall`")]
