"""Runs a command until it ends, times out or is cancelled."""

import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform == "win32":
    from lean_ctx.run.shell import in_utf8
    from lean_ctx.run.windows_job import Job
else:
    from lean_ctx.server.posix_job import Job

_TICK = 0.05  # seconds
_QUEUED = 32  # chunks; more than a pipe holds
_running: set[Job] = set()


def _end_all() -> None:
    for process in list(_running):
        process.end()


def _leave(number: int, frame: object) -> None:
    _end_all()
    os._exit(128 + number)  # an orderly exit would wait for the thread that reads stdin


@contextmanager
def supervised() -> Iterator[None]:
    """Commands still running end with the server."""
    for name in ("SIGINT", "SIGTERM", "SIGBREAK" if sys.platform == "win32" else "SIGHUP"):
        if signal.getsignal(number := signal.Signals[name]) != signal.SIG_IGN:
            signal.signal(number, _leave)
    try:
        yield
    finally:
        _end_all()


class _Output:
    """Reads on after the command has ended, so that its background jobs can still write."""

    def __init__(self, pipe: int) -> None:
        self._chunks: queue.Queue[bytes] = queue.Queue(_QUEUED)
        threading.Thread(target=self._read, args=[pipe], daemon=True).start()

    def _read(self, pipe: int) -> None:
        with open(pipe, "rb", buffering=0) as stream:
            while True:
                data = stream.read(1 << 16)
                with suppress(queue.ShutDown):
                    self._chunks.put(data)
                if not data:
                    return

    def get(self, seconds: float) -> bytes | None:
        """Empty at the end, and None if nothing came in time."""
        try:
            return self._chunks.get(timeout=seconds)
        except queue.Empty:
            return None

    def discard(self) -> None:
        self._chunks.shutdown(immediate=True)


def _start(arguments: list[str], folder: Path) -> tuple[Job, _Output]:
    reading, writing = os.pipe()
    output = _Output(reading)
    streams = {"stdin": subprocess.DEVNULL, "stdout": writing, "stderr": writing}
    try:
        if sys.platform == "win32":  # a hidden console, or each command might open a window
            process = Job(in_utf8(arguments), subprocess.CREATE_NO_WINDOW, cwd=folder, **streams)
        else:
            process = Job(arguments, cwd=folder, **streams)
    finally:
        os.close(writing)
    return process, output


def run(
    arguments: list[str], folder: Path, sink: Callable[[bytes], None], stop: Callable[[], bool]
) -> int | None:
    """The exit status, or None if `stop` ended the command. `sink` gets both streams, in order."""
    process, output = _start(arguments, folder)
    _running.add(process)
    data: bytes | None = None
    try:
        while (status := process.poll()) is None and not stop():
            if data == b"":
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_TICK)
            elif data := output.get(_TICK):
                sink(data)
        if status is None:
            process.end()
        for _ in range(2 * _QUEUED if data != b"" else 0):
            if not (data := output.get(4 * _TICK)):
                break
            sink(data)
        return status
    except BaseException:
        process.end()
        raise
    finally:
        output.discard()
        _running.discard(process)
        process.release()
