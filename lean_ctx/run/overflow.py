"""Output too large to hold. Its start, its alarms and its end stay in memory; all goes to disk."""

from lean_ctx.compress.marker import tokens_in
from lean_ctx.store import runs

_START, _END, _ALARMS = 100_000, 500_000, 300_000  # bytes
_CHUNK = 1 << 20
_CONTEXT = 600
_SAMPLE = 2000
_WORDS = (b"ERROR", b"rror:", b"FAIL", b"FATAL", b"fatal:", b"panic", b"Traceback", b"Exception")


def _line_start(data: bytes, near: int) -> int:
    """The start of the line that holds `near`, unless that line is huge."""
    return data.rfind(b"\n", max(near - _START, 0), near) + 1 or max(near, 0)


class Overflow:
    """One stream's."""

    def __init__(self, kind: bytes, copy: runs.Copy, copy_limit: int) -> None:
        self._kind, self._copy, self._copy_limit = kind, copy, copy_limit
        self._kept = bytearray()
        self._pending = bytearray()
        self._gap_lines = self._gap_bytes = 0
        self.unseen_bytes = self.unseen_tokens = 0

    def add(self, data: bytes) -> None:
        self._pending += data
        while len(self._pending) > _CHUNK + _END:
            chunk = bytes(self._pending[:_CHUNK])
            chunk = chunk[: _line_start(chunk, _CHUNK)]
            del self._pending[: len(chunk)]
            self._save(chunk)
            self._sift(chunk)

    def _save(self, data: bytes) -> None:
        if self._copy.size > self._copy_limit:
            self._copy.abandon()
        self._copy.try_add(self._kind, data)

    def _sift(self, chunk: bytes) -> None:
        done = 0
        if not self._kept:
            done = _line_start(chunk, _START)
            self._kept += chunk[:done]
        if len(self._kept) < _START + _ALARMS:
            for found in sorted(at for word in _WORDS if (at := chunk.find(word, done)) >= 0):
                start = max(_line_start(chunk, found - _CONTEXT), done)
                end = max(_line_start(chunk, min(found + 3 * _CONTEXT, len(chunk))), start)
                self._skip(chunk[done:start])
                self._close_gap()
                self._kept += chunk[start:end]
                done = end
        self._skip(chunk[done:])

    def _skip(self, data: bytes) -> None:
        if sample := data[:_SAMPLE]:
            self._gap_lines += data.count(b"\n")
            self._gap_bytes += len(data)
            self.unseen_bytes += len(data)
            self.unseen_tokens += tokens_in(sample)[0] * len(data) // len(sample)

    def _close_gap(self) -> None:
        if self._gap_bytes:
            amount = f"{self._gap_lines} lines" if self._gap_lines else f"{self._gap_bytes} bytes"
            self._kept += b"" if self._kept.endswith(b"\n") else b"\n"
            self._kept += f"[{amount} omitted: lean-ctx show {self._copy.id}]\n".encode()
            self._gap_lines = self._gap_bytes = 0

    def excerpt(self) -> bytes:
        self._save(bytes(self._pending))
        self._close_gap()
        return bytes(self._kept + self._pending)
