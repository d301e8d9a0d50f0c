"""The last line of compressed output: `[lean-ctx: 239→46 tok, -81%]`."""

from lean_ctx.tokens import count, measure

LEAST_GAIN = 10
_OPENING = b"[lean-ctx: "


def tokens_in(data: bytes) -> tuple[int, bool]:
    return measure(data.decode(errors="replace"))


def marker(raw: int, shown: int, *, exact: bool = True) -> bytes:
    saved = min(round(100 * (raw - shown) / max(raw, 1)), 100)
    return _OPENING + f"{'' if exact else '~'}{raw}→{shown} tok, -{saved}%]\n".encode()


def is_worth_it(raw: int, shown: int) -> bool:
    return raw - shown - count(marker(raw, shown).decode()) >= LEAST_GAIN


def is_marked(data: bytes) -> bool:
    """Whether `data` ends with a marker, and so is compressed already."""
    last = data[-100:].rstrip().rpartition(b"\n")[2]
    return last.startswith(_OPENING) and last.endswith(b"%]")
