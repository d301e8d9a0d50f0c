"""Token counts over output that comes in several pieces."""

from lean_ctx.compress.marker import tokens_in

_KEPT_BYTES = 3_000_000


class Tally:
    """Tokens do not add up across a cut, so the text is kept for as long as that is cheap."""

    def __init__(self) -> None:
        self.streams = [b"", b""]
        self.size = 0
        self._settled = 0
        self._total: tuple[int, bool] | None = None

    @property
    def is_whole(self) -> bool:
        return self.size == sum(map(len, self.streams))

    def add(self, stdout: bytes, stderr: bytes) -> None:
        if sum(map(len, self.streams)) > _KEPT_BYTES:
            self._settled = self.total()[0]
            self.streams = [b"", b""]
        self.streams = [self.streams[0] + stdout, self.streams[1] + stderr]
        self.add_unseen(len(stdout) + len(stderr), 0)

    def add_unseen(self, size: int, tokens: int) -> None:
        self.size += size
        self._settled += tokens
        self._total = None

    def total(self) -> tuple[int, bool]:
        """The count, and whether it is exact."""
        if self._total is None:
            tokens, exact = tokens_in(b"".join(self.streams))
            self._total = self._settled + tokens, exact and self.is_whole
        return self._total
