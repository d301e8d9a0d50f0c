"""What the scripts add to a shell's start and to its commands, and the set-up commands."""

import os
import shutil
import subprocess

from lean_ctx.install import shells
from tests.bench.run import repository


def run(bench):
    os.chdir(bench.folder)
    repository(bench.folder)
    for shell in ("bash", "zsh", "fish", "powershell"):
        script = bench.folder / shells.script_file(shell).name
        script.write_bytes(subprocess.check_output([bench.lean_ctx, "init", shell]))
    alone = {"start_new_session": True}
    starts = {
        "bash": (["--norc", "-i"], ". ./env.sh"),
        "zsh": (["-f", "-i"], ". ./init.zsh"),
        "fish": (["-N", "-c"], "source init.fish"),
        "pwsh": (["-NoProfile", "-Command"], ". ./init.ps1"),
    }
    for name, (flags, line) in starts.items():
        if not shutil.which(name):
            continue
        if name in ("bash", "zsh"):  # at a prompt; `-c` would take the cheaper way
            typed = ["sh", "-c", 'echo "$0" | "$@"']
            ours, bare = ([*typed, each, name, *flags] for each in (line, ":"))
        else:
            ours, bare = ([name, *flags, each] for each in (line, "# nothing"))
        bench.program(f"loading the script in {name}", ours, bare=bare, **alone)

    def as_agent(name, line):
        env = ["env", "LEAN_CTX_AGENT=1"]
        ours = [*env, f"BASH_ENV={bench.folder}/env.sh", "bash", "-c", line]
        bench.program(name, ours, bare=[*env, "bash", "-c", line], stdout=subprocess.PIPE)

    as_agent("env.sh, with nothing to wrap", ":")
    as_agent("env.sh, git status", "git status; :")
    for times in (10, 100):
        loop = f"for i in {{1..{times}}}; do x=$(grep value module_0.py); done"
        as_agent(f"env.sh, $(grep) {times} times", loop)
    for size in (1_500, 15_000):
        as_agent(f"env.sh, a line of {size} characters", ": " + "word " * (size // 5))
    for command in ("init bash", "init --global", "status", "doctor shells", "uninstall --dry-run"):
        bench.program(command, [bench.lean_ctx, *command.split()])
    subprocess.run([bench.lean_ctx, "uninstall", "--yes"], capture_output=True, check=True)
