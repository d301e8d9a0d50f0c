"""`compress`: the one pure function behind `-c`, `lean-ctx compress`, hooks and MCP."""

from lean_ctx.compress.job import SHOW, Job
from lean_ctx.compress.plan import Plan
from lean_ctx.tokens import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lean_ctx.compress.stages import Piece

_TOO_SHORT = 40  # bytes: a marker and the least gain are 25 tokens
_IN_SIGHT = 40  # lines, after which a note names `show` again
_MARKER_ROOM = 200  # characters


class Output:
    def __init__(self, stdout: bytes, stderr: bytes = b"", status: int = 0) -> None:
        """Streams that the caller has merged are all in `stdout`."""
        self.stdout = stdout
        self.stderr = stderr
        self.status = status
        self.earlier = b""  # the run's start, where that has been shown already


class Limits:
    def __init__(self, budget: int, *, characters: int = 0, lossless: bool = False) -> None:
        """A budget of 0 is none. `characters` is where the host would cut."""
        self.budget = budget or 1 << 60
        self.characters = characters
        self.lossless = lossless


class Compressed:
    def __init__(self, stdout: bytes, stderr: bytes, pattern: str = "") -> None:
        self.stdout = stdout
        self.stderr = stderr
        self.pattern = pattern
        self.has_notes = False


def _pieces(plan: Plan, output: Output, limits: Limits, *, is_stderr: bool) -> list[Piece]:
    data = output.stderr if is_stderr else output.stdout
    if not data or b"\0" in data:
        return []
    from lean_ctx.compress.stages import Piece

    sources = plan.sources
    if is_stderr:  # what must stay exact went to stdout
        sources = [each for each in sources if not each.exact and not each.part.callers_own]
    text = data.decode(errors="surrogateescape")
    if len(sources) > 1:
        from lean_ctx.compress.regions import regions

        found = regions(text, sources)
    else:
        found = [(text, sources or plan.sources)]
    other = (output.stdout if is_stderr else output.stderr) + b"\n" + output.earlier
    pieces = []
    for region, owners in found:
        # In a chain or before a pipe, the exit status may be another command's.
        failed = output.status != 0 or any(each.part.cut for each in owners)
        failed |= owners[-1] is not plan.sources[-1]
        job = Job(
            owners[-1].part.tool, failed=failed, budget=limits.budget, lossless=limits.lossless
        )
        piece = Piece(region, owners, job)
        piece.reduce(plan, f"\n{region}\n{other.decode(errors='replace')}")
        pieces.append(piece)
    return pieces


def _fit(pieces: list[Piece], limits: Limits) -> None:
    """Small pieces stay whole, and the large ones share what is left."""
    flexible = sorted((each for each in pieces if each.lines), key=lambda each: len(each.result()))
    for number, piece in enumerate(flexible):
        done = [each.result() for each in flexible[:number]]
        sharers = len(flexible) - number
        piece.fit((limits.budget - sum(map(count, done))) // sharers)
        room = (limits.characters - _MARKER_ROOM - sum(map(len, done))) // sharers
        whole, scale = piece.lines, 0.9
        tokens_a_character = 0.0
        while limits.characters and not limits.lossless and len(piece.result()) > room > 0:
            text = piece.result()
            tokens_a_character = tokens_a_character or count(text) / len(text)
            piece.lines = whole
            piece.fit(int(room * scale * tokens_a_character))
            if (scale := scale * 0.8) < 0.1:
                break


def _name_the_copy(text: str, run_id: str) -> str:
    first, *rest = text.split(SHOW)
    result, since = [first], _IN_SIGHT
    for chunk in rest:
        if since >= _IN_SIGHT:
            result.append(f": lean-ctx show {run_id}" if run_id else "")
            since = 0
        result.append(chunk)
        since += chunk.count("\n")
    return "".join(result)


def compress(plan: Plan, output: Output, limits: Limits, run_id: str) -> Compressed:
    """Notes name `run_id` as the raw copy. The marker is not added yet."""
    streams = (output.stdout, output.stderr)
    if plan.untouched or sum(map(len, streams)) < _TOO_SHORT:
        return Compressed(*streams)
    shared = [_pieces(plan, output, limits, is_stderr=side) for side in (False, True)]
    pieces = [piece for stream in shared for piece in stream]
    _fit(pieces, limits)
    texts = ["".join(piece.result() for piece in stream) for stream in shared]
    stdout, stderr = (
        _name_the_copy(text, run_id).encode(errors="surrogateescape") if stream else data
        for text, stream, data in zip(texts, shared, streams, strict=True)
    )
    patterns = [pattern for piece in pieces for pattern in piece.patterns]
    main = min(patterns, key=lambda pattern: pattern.runs_others).name if patterns else ""
    compressed = Compressed(stdout, stderr, main)
    compressed.has_notes = any(SHOW in text for text in texts)
    return compressed
