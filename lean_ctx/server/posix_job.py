"""A command in a process group of its own, which is ended even if we are killed outright."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

assert sys.platform != "win32"

_GRACE = 1.0  # seconds
_WATCH = 'read -r released || kill -s KILL -- "-$1"'


class Job(subprocess.Popen[bytes]):
    def __init__(self, arguments: list[str], *, cwd: Path, stdin: int, stdout: int, stderr: int):
        super().__init__(
            arguments, cwd=cwd, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
        )
        try:
            self._watcher = subprocess.Popen(
                ["/bin/sh", "-c", _WATCH, "lean-ctx", str(self.pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError:
            self.end()
            raise

    def end(self) -> None:
        family = []
        with suppress(psutil.Error):  # a child may have left the group
            leader = psutil.Process(self.pid)
            family = [leader, *leader.children(recursive=True)]
        for member in family:
            with suppress(psutil.Error):
                member.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.wait(_GRACE)
        with suppress(OSError):
            os.killpg(self.pid, signal.SIGKILL)
        for member in family:
            with suppress(psutil.Error):
                member.kill()

    def release(self) -> None:
        """What is still running may outlive us."""
        self._watcher.communicate(b"\n")
