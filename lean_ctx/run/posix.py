"""The child process on Linux and macOS. It shares our process group, terminal and stdin."""

import errno
import os
import select
import signal
import stat
import sys

from lean_ctx.run import twin

assert sys.platform != "win32"

_PYTHON_IGNORES = (signal.SIGPIPE, signal.SIGXFSZ)
_ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_PASSED_ON = (*_ENDING, signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM)
_READ_SIZE = 1 << 18
_PIPE_READS = 8  # enough to empty the largest pipe


def _restore_environment() -> None:
    """In the C locale, Python sets LC_CTYPE for itself, and children would inherit that."""
    if os.environ.get("LC_CTYPE") == "C.UTF-8" and os.path.exists("/proc/self/environ"):
        with open("/proc/self/environ", "rb") as file:
            given = [each for each in file.read().split(b"\0") if each.startswith(b"LC_CTYPE=")]
        del os.environ["LC_CTYPE"]
        for entry in given:
            os.environb[b"LC_CTYPE"] = entry.partition(b"=")[2]


def _as_script(arguments: list[str]) -> list[str]:
    """A shell runs a file with no `#!` line itself."""
    return ["/bin/sh", "-c", '"$0" "$@"', *arguments]


def run_bare(arguments: list[str]) -> int:
    """Become the command. Returns only by raising OSError."""
    _restore_environment()
    for number in _PYTHON_IGNORES:
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(arguments[0], arguments)
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
    os.execv("/bin/sh", _as_script(arguments))


def _spawn(arguments: list[str], descriptors: dict[int, int]) -> int:
    actions = [(os.POSIX_SPAWN_DUP2, ours, theirs) for theirs, ours in descriptors.items()]
    try:
        return os.posix_spawnp(
            arguments[0], arguments, os.environ, file_actions=actions, setsigdef=_PYTHON_IGNORES
        )
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
    return _spawn(_as_script(arguments), descriptors)


def streams_are_one() -> bool:
    return os.path.samestat(os.fstat(1), os.fstat(2))


def write(side: int, data: bytes) -> None:
    view = memoryview(data)
    while view:
        try:
            view = view[os.write(side + 1, view) :]
        except BlockingIOError:
            select.select([], [side + 1], [])


def leave(status: int) -> None:
    """End as the command did: a negative status is the signal that killed it."""
    if status < 0:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # the core that matters is the child's
        if -status != signal.SIGKILL:
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    os._exit(status if status >= 0 else 128 - status)


class Child:
    def __init__(self, arguments: list[str], *, merged: bool) -> None:
        """With `merged`, stderr goes into stdout's pipe, which keeps their order."""
        _restore_environment()
        self.status: int | None = None
        self.interrupted = False
        self._signals, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        for number in (*_PASSED_ON, signal.SIGCHLD):
            if number == signal.SIGCHLD or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: None)
        pipes = [os.pipe() for _ in range(1 if merged else 2)]
        self._pid = _spawn(arguments, {1: pipes[0][1], 2: pipes[-1][1]})
        self._sides = {reading: side for side, (reading, _) in enumerate(pipes)}
        self._poll = select.poll()
        self._poll.register(self._signals, select.POLLIN)
        for side, (reading, writing) in enumerate(pipes):
            os.close(writing)
            self._poll.register(reading, select.POLLIN)
            if stat.S_ISFIFO(os.fstat(side + 1).st_mode):
                self._poll.register(side + 1, 0)  # reports only that its reader has gone
        self._twin = twin.Twin(self._pid)

    def close(self, side: int) -> None:
        """Our reader has gone, so the command's has: its next write there gets SIGPIPE."""
        for reading in [each for each, its_side in self._sides.items() if its_side == side]:
            self._poll.unregister(reading)
            os.close(reading)
            del self._sides[reading]

    def _on_signals(self) -> None:
        for number in dict.fromkeys(os.read(self._signals, 256)):
            if number != signal.SIGCHLD and self.status is None:
                self.interrupted |= number in _ENDING
                self._twin.pass_on(number, whole_tree=number in _ENDING)
        if self.status is None and (ended := os.waitpid(self._pid, os.WNOHANG))[0]:
            self.status = os.waitstatus_to_exitcode(ended[1])
            self._twin.dismiss()

    def read(self, seconds: float) -> list[tuple[int, bytes]]:
        """What has come, each chunk with its side: 0 for stdout, 1 for stderr."""
        chunks = []
        for descriptor, _ in self._poll.poll(seconds * 1000):
            if descriptor == self._signals:
                self._on_signals()
            elif descriptor in (1, 2):
                self._poll.unregister(descriptor)
                self.close(descriptor - 1)
            elif descriptor in self._sides:
                if data := os.read(descriptor, _READ_SIZE):
                    chunks.append((self._sides[descriptor], data))
                else:
                    self.close(self._sides[descriptor])
        return chunks

    def drain(self) -> list[tuple[int, bytes]]:
        """What the ended command left in the pipes, without waiting for its background jobs."""
        chunks = [chunk for _ in range(_PIPE_READS) if self._sides for chunk in self.read(0)]
        # A helper such as `tee` in `> >(tee f)` ends a moment after its shell.
        return chunks + [chunk for _ in range(3) if self._sides for chunk in self.read(0.02)]

    def hand_over(self) -> None:
        """Background jobs still hold the pipes. A `cat` for each lets them write after we end."""
        for number in _PASSED_ON:
            signal.signal(number, signal.SIG_IGN)
        for reading, side in self._sides.items():
            actions = [(os.POSIX_SPAWN_DUP2, reading, 0), (os.POSIX_SPAWN_DUP2, side + 1, 1)]
            quiet = (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)
            relay = ["/bin/sh", "-c", "command -p cat -u"]
            os.posix_spawn(relay[0], relay, {}, file_actions=[*actions, quiet])
