"""What the shell scripts start in place of a wrapped program.

`python -EP launch.py CLAIM VIA PROGRAM ARG...`: a project's PYTHONPATH can't reach in, and if
the rest of lean-ctx can't be imported, the program still runs.
"""

import os
import sys


def _run_bare(words: list[str]) -> None:
    import signal

    if sys.platform == "win32":
        import shutil
        import subprocess

        given = dict(os.environ)
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call([shutil.which(words[0]) or words[0], *words[1:]], env=given))
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execvp(words[0], words)


def launch(via: str, words: list[str]) -> None:
    try:
        from lean_ctx.run import entry
    except Exception:
        _run_bare(words)
    entry.main(["--via", via, "--", *words])


def from_powershell() -> None:
    """`lean-ctx-alias`: PowerShell lets us swap a program, but not add to its arguments."""
    if not (program := os.environ.pop("LEAN_CTX_PROGRAM", "")):
        sys.exit("lean-ctx-alias is for the PowerShell script. Use `lean-ctx -c` instead.")
    launch("alias", [program, *sys.argv[1:]])


if __name__ == "__main__":
    claim, via, *words = sys.argv[1:]
    if claim != "-":
        # The shell shares this descriptor. If it has not moved, the shell runs the command.
        os.lseek(int(claim), 0, os.SEEK_END)
        os.close(int(claim))
    launch(via, words)
