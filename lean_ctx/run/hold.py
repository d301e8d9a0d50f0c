"""Holds a running command's output, so that it can be compressed as a whole.

What cannot wait is released early: a prompt, a server's "ready" line and its log from then on,
and the first lines of a program that we know nothing about.
"""

import os
import time

from lean_ctx.compress.engine import Output
from lean_ctx.run.present import Presenter
from lean_ctx.store import runs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO

    from lean_ctx.run.overflow import Overflow

_QUIET, _PATIENCE = 0.4, 1.0  # seconds
_ALLOWANCE = 800  # bytes that an unknown program may show as they come
_READY_RELEASES = 3
_FIRST_SIGN_OF_LIFE = 8.0  # seconds; each later one waits four times as long
_WORTH_A_SIGN = 1500  # bytes
_MEMORY = 3_000_000  # bytes
_FIRST_LINES = 20
_MAY_FAIL = 1  # the status of a run that has not ended


class Hold:
    def __init__(self, presenter: Presenter, write: Callable[[int, bytes], None]) -> None:
        self._presenter = presenter
        self._write = write
        self._held = [bytearray(), bytearray()]
        self._started = self._oldest = self._newest = time.monotonic()
        self._next_sign = _FIRST_SIGN_OF_LIFE
        self._allowance = _ALLOWANCE
        self._ready_releases = _READY_RELEASES
        self._looked_at = [0, 0]
        self._is_known_tool = not any(source.is_open for source in presenter.plan.sources)
        self._was_ready = self._is_serving = False
        self._is_streaming = False
        self._copy: runs.Copy | None = None
        self._overflows: list[Overflow] = []

    def add(self, side: int, data: bytes) -> None:
        self._newest = time.monotonic()
        if self._overflows:
            self._overflows[side].add(data)
        elif self._is_streaming:
            self._write(side, data)
        else:
            self._oldest = self._oldest if any(self._held) else self._newest
            self._held[side] += data
            if sum(map(len, self._held)) > _MEMORY:
                self._overflow()

    def _overflow(self) -> None:
        from lean_ctx.run.overflow import Overflow

        presenter, copy = self._presenter, runs.Copy(os.urandom(8))
        limit = presenter.context.config.keep_megabytes * (1 << 20) // 8
        # `| head` on an endless command ends only if it gets its lines.
        first = b"".join(bytes(self._held[0][:1000]).splitlines(keepends=True)[:-1][:_FIRST_LINES])
        self._is_streaming = (
            any(source.exact for source in presenter.plan.sources)
            or presenter.context.lossless
            or any(b"\0" in held for held in self._held)
            or not (limit and copy.try_add(runs.STDOUT, first))
        )
        if self._is_streaming:  # nothing may be left out
            self._emit((bytes(self._held[0]), bytes(self._held[1])))
            self._held = [bytearray(), bytearray()]
            return
        del self._held[0][: len(first)]
        self._emit(presenter.pass_on(first, b""))
        self._copy = copy
        self._overflows = [Overflow(kind, copy, limit) for kind in (runs.STDOUT, runs.STDERR)]
        for overflow, held in zip(self._overflows, self._held, strict=True):
            overflow.add(bytes(held))
            held.clear()

    def _emit(self, streams: tuple[bytes, bytes]) -> None:
        for side, data in enumerate(streams):
            if data:
                self._write(side, data)

    def _release(self) -> None:
        """An unfinished last line, which may be a prompt, goes as it is."""
        cuts = [bytes(held).rpartition(b"\n") for held in self._held]
        self._held, self._looked_at = [bytearray(), bytearray()], [0, 0]
        stdout, stderr = (lines + end for lines, end, _ in cuts)
        self._emit(self._presenter.show(Output(stdout, stderr, _MAY_FAIL), last=False))
        self._emit(self._presenter.pass_on(cuts[0][2], cuts[1][2]))

    def _shows_known_tool(self) -> bool:
        if not self._is_known_tool:
            from lean_ctx.compress.clean import strip_escapes

            seen = b"\n".join([b"", self._presenter.opening, *(x[:65536] for x in self._held)])
            found = self._presenter.plan.library.recognise(
                strip_escapes(seen.decode(errors="replace"))
            )
            return any(not pattern.runs_others for pattern in found)
        return True

    def _cannot_wait(self, *, is_quiet: bool) -> bool:
        from lean_ctx.run import urgency

        is_known = self._shows_known_tool()
        if is_quiet and any(urgency.asks(held, known_tool=is_known) for held in self._held):
            return True
        if is_known:
            return False
        fresh = [
            held[max(at - 200, 0) :] for held, at in zip(self._held, self._looked_at, strict=True)
        ]
        self._looked_at = list(map(len, self._held))
        if any(map(urgency.says_ready, fresh)) and (is_quiet or self._ready_releases):
            self._ready_releases = max(self._ready_releases - 1, 0)
            self._was_ready, self._allowance = True, _ALLOWANCE
            return True
        if (size := sum(self._looked_at)) <= self._allowance:
            self._allowance -= size
            return True
        return False

    def tick(self, *, interrupted: bool) -> None:
        """Called a few times a second. After an interrupt, the next signal may be SIGKILL."""
        now = time.monotonic()
        is_quiet = now - self._newest > _QUIET
        # A server falls silent once it is ready. A script that started one goes on printing.
        if self._was_ready and not any(self._held) and now - self._newest > 2 * _PATIENCE:
            self._is_serving = True
        if any(self._held) and (is_quiet or now - self._oldest > _PATIENCE):
            self._oldest = now
            is_live = interrupted or (self._is_serving and not self._shows_known_tool())
            if is_live or self._cannot_wait(is_quiet=is_quiet):
                self._release()
        if now - self._started > self._next_sign:
            self._next_sign *= 4
            self._sign_of_life()

    def _sign_of_life(self) -> None:
        held = max(self._held, key=len)
        output = Output(bytes(self._held[0]), bytes(self._held[1]), _MAY_FAIL)
        if self._overflows or (len(held) > _WORTH_A_SIGN and self._presenter.would_gain(output)):
            seconds = time.monotonic() - self._started
            self._emit(
                self._presenter.remark(f"[lean-ctx: running for {seconds:.0f} s, output follows]")
            )

    def finish(self, status: int) -> None:
        streams = [each.excerpt() for each in self._overflows] or list(map(bytes, self._held))
        for overflow in self._overflows:
            self._presenter.raw.add_unseen(overflow.unseen_bytes, overflow.unseen_tokens)
        if not self._is_streaming:
            output = Output(streams[0], streams[1], status)
            self._emit(self._presenter.show(output, copy=self._copy))


def replay(
    presenter: Presenter, streams: list[BinaryIO], status: int, write: Callable[[int, bytes], None]
) -> None:
    """Show recorded streams as if a command had just printed them."""
    hold = Hold(presenter, write)
    for side, stream in enumerate(streams):
        while data := stream.read(1 << 18):
            (write if presenter.untouched else hold.add)(side, data)
    hold.finish(status)
