"""The child process on Windows. It shares our console, so Ctrl-C reaches it directly."""

import _winapi
import ctypes
import msvcrt
import os
import signal
import subprocess
import sys
import time

from lean_ctx.run import windows_job

assert sys.platform == "win32"

_PIPE_SIZE = 1 << 20
_POLL_SECONDS = 0.005
_RELAY = "import os\nwhile data := os.read(0, 65536): os.write(1, data)"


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
        self._process = windows_job.Job(arguments, stdout=stdout, stderr=stderr)
        self._pipes = {side: reading for side, (reading, _) in enumerate(pipes)}
        for _, writing in pipes:
            os.close(writing)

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
        if self.status is not None:
            self._process.release()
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


def _has_console(descriptor: int) -> bool:
    """`isatty` would say the same of NUL."""
    handle, mode = ctypes.c_void_p(msvcrt.get_osfhandle(descriptor)), ctypes.c_uint32()
    return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode)))


def streams_are_one() -> bool:
    """Consoles and pipes have no inode to tell them by."""
    handles = (ctypes.c_void_p(msvcrt.get_osfhandle(each)) for each in (1, 2))
    is_one_object = ctypes.windll.kernelbase.CompareObjectHandles(*handles)
    return bool(is_one_object) or (_has_console(1) and _has_console(2))


def _as_text(line: bytes) -> str:
    """A program that writes no UTF-8 counts on the console's code page."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        page = ctypes.windll.kernel32.GetConsoleOutputCP()
        return line.decode(f"cp{page}", "replace")


def write(side: int, data: bytes) -> None:
    """Python's own stream takes UTF-8 and gives a console Unicode, whatever its code page."""
    if _has_console(side + 1):
        data = "".join(map(_as_text, data.splitlines(keepends=True))).encode()
    stream = (sys.stdout, sys.stderr)[side].buffer
    stream.write(data)
    stream.flush()


def leave(status: int) -> None:
    os._exit(ctypes.c_int32(status).value)
