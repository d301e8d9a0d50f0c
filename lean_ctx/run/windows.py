"""The child process on Windows. It shares our console, so Ctrl-C reaches it directly."""

import _winapi
import ctypes
import msvcrt
import os
import signal
import subprocess
import sys
import time

from lean_ctx.run.windows_line import windows_line

assert sys.platform == "win32"

_PIPE_SIZE = 1 << 20
_POLL_SECONDS = 0.005
_EXTENDED_LIMITS, _KILL_ON_CLOSE, _BREAKAWAY_OK = 9, 0x2000, 0x800
_RELAY = "import os\nwhile data := os.read(0, 65536): os.write(1, data)"


class _Job:
    """Windows ends every process in a job when its last handle closes, as ours does if we die."""

    def __init__(self, pid: int) -> None:
        self._kernel = ctypes.WinDLL("kernel32")
        self._kernel.CreateJobObjectW.restype = ctypes.c_void_p
        self._handle = ctypes.c_void_p(self._kernel.CreateJobObjectW(None, None))
        self._limit(_KILL_ON_CLOSE | _BREAKAWAY_OK)
        process = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, pid)
        self._kernel.AssignProcessToJobObject(self._handle, ctypes.c_void_p(process))

    def _limit(self, flags: int) -> None:
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
        limits[4] = flags
        size = ctypes.sizeof(limits)
        self._kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, limits, size)

    def release(self) -> None:
        self._limit(_BREAKAWAY_OK)


class Child:
    def __init__(self, arguments: list[str], *, merged: bool, captured: bool = True) -> None:
        self.status: int | None = None
        self.interrupted = False
        for number in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(number, lambda *_: setattr(self, "interrupted", True))
        pipes = [
            [msvcrt.open_osfhandle(end, 0) for end in _winapi.CreatePipe(None, _PIPE_SIZE)]
            for _ in range((1 if merged else 2) * captured)
        ]
        stdout, stderr = (pipes[0][1], pipes[-1][1]) if pipes else (None, None)
        self._process = subprocess.Popen(windows_line(arguments), stdout=stdout, stderr=stderr)
        self._pipes = {side: reading for side, (reading, _) in enumerate(pipes)}
        for _, writing in pipes:
            os.close(writing)
        try:
            self._job: _Job | None = _Job(self._process.pid)
        except OSError:  # it has ended already, or runs with rights that we lack
            self._job = None

    def close(self, side: int) -> None:
        if side in self._pipes:
            os.close(self._pipes.pop(side))

    def _waiting(self) -> list[tuple[int, bytes]]:
        chunks = []
        for side, reading in list(self._pipes.items()):
            try:
                if size := _winapi.PeekNamedPipe(msvcrt.get_osfhandle(reading))[0]:
                    chunks.append((side, os.read(reading, int(size))))
            except OSError:
                self.close(side)
        return chunks

    def read(self, seconds: float) -> list[tuple[int, bytes]]:
        deadline = time.monotonic() + seconds
        while not (chunks := self._waiting()) and time.monotonic() < deadline:
            if self._process.poll() is not None:
                break
            time.sleep(_POLL_SECONDS)
        self.status = self._process.poll()
        if self.status is not None and self._job:
            self._job.release()
        return chunks

    def drain(self) -> list[tuple[int, bytes]]:
        return self._waiting() + self._waiting()

    def hand_over(self) -> None:
        """Background jobs still hold the pipes. A relay for each lets them write after we end."""
        for side, reading in self._pipes.items():
            relay = [sys.executable, "-I", "-c", _RELAY]
            subprocess.Popen(relay, stdin=reading, stdout=side + 1, stderr=subprocess.DEVNULL)


def run_bare(arguments: list[str]) -> int:
    child = Child(arguments, merged=False, captured=False)
    while child.status is None:
        child.read(1)
    return child.status


def write(side: int, data: bytes) -> None:
    """Python's own stream gives a console Unicode, whatever its code page."""
    stream = (sys.stdout, sys.stderr)[side].buffer
    stream.write(data)
    stream.flush()


def leave(status: int) -> None:
    os._exit(ctypes.c_int32(status).value)
