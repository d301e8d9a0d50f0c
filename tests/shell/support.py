"""Real shells, driven as a person at a terminal and as an agent would."""

import itertools
import os
import subprocess
from pathlib import Path

from lean_ctx.install import shells
from lean_ctx.install.apply import apply
from tests.support import need

MARK = "[lean-ctx: "
LINES = 300  # enough to be folded
RAW = "".join(f"worker is waiting for item {number}\n" for number in range(LINES))
PROGRAMS = {"bash": "bash", "zsh": "zsh", "fish": "fish", "powershell": "pwsh"}
QUIET_START = {
    "bash": "PS1=\n",
    "zsh": "unsetopt zle prompt_sp; PS1=\n",
    "fish": "function fish_prompt; end; set fish_greeting; set fish_autosuggestion_enabled 0\n",
    "powershell": "Remove-Module PSReadLine -ErrorAction Ignore; function prompt { ' ' }\n",
}
STATUS = {"bash": "$?", "zsh": "$?", "fish": "$status", "powershell": "$LASTEXITCODE"}


def install(shell, own=""):
    """Set up `shell`, whose start-up file holds `own`."""
    file = shells.startup_files(shell)[0]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(QUIET_START[shell] + own + "\n")
    apply(shells.changes([shell]))
    for folder in (".cache", ".local/share"):  # or fish parses every man page in the background
        Path.home().joinpath(folder, "fish", "generated_completions").mkdir(0o700, True, True)


class Terminal:
    def __init__(self, shell):
        import pexpect

        self._count = itertools.count()
        env = {**os.environ, "TERM": "dumb", "GIT_PAGER": "cat"}
        program = need(PROGRAMS[shell])
        self.process = pexpect.spawn(
            program, env=env, encoding="utf-8", timeout=40, dimensions=(50, 400)
        )
        self.process.delaybeforesend = None
        self.wait()

    def wait(self):
        """All that is shown up to the next prompt."""
        number = next(self._count)
        self.process.sendline(f"/usr/bin/printf 'end%s.' {number}")
        shown = ""
        while self.process.expect_exact([f"end{number}.", "\x1b[6n"]):
            shown += self.process.before
            self.process.send("\x1b[1;1R")  # PowerShell asks where the cursor is
        return (shown + self.process.before).replace("\r\n", "\n")

    def type(self, line):
        self.process.sendline(line)
        return self.wait()


def as_agent(shell, line, env=None, **options):
    """`line` in the top-level shell of an agent that reads both streams through pipes."""
    script = shells.script_file(shell)
    prefix = f". '{script}'; " if shell == "zsh" else ""
    loads = {"BASH_ENV": str(script)} if shell == "bash" else {}
    env = {**os.environ, "LEAN_CTX_AGENT": "1", **loads, **(env or {})}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run(
        [need(PROGRAMS[shell]), "-c", prefix + line],
        env=env,
        stdin=subprocess.DEVNULL,
        encoding="utf-8",
        timeout=60,
        **options,
    )
