"""Streams the commands, and what the model read of their output, out of an agent's transcript."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import IO, Any, Protocol

type Json = dict[str, Any]

COMPRESSED = ".zst"


class Fate(StrEnum):
    """What lean-ctx would have done with a command's output."""

    SHORTENED = "shortened"
    EXACT = "exact"
    OUT_OF_REACH = "out_of_reach"
    UNFINISHED = "unfinished"
    SCRIPTED = "scripted"
    NO_GAIN = "no_gain"


@dataclass
class Exchange:
    """One command, and its output as far as the model got it."""

    call: str  # a copy in a forked conversation has the same
    time: float
    command: str
    seen: str
    status: int = 0
    is_cut: bool = False  # by the agent
    whole: str = ""  # of output that is cut, if the transcript has it
    is_preview: bool = False  # the agent would have passed on more of a shorter output
    is_escaped: bool = False  # the model read it as a JSON string
    keep_lines: bool = False
    fate: Fate | None = None  # where the transcript alone settles it


class Reader(Protocol):
    clues: tuple[bytes, ...]  # a line with none of them is not worth parsing

    def take(self, record: Json) -> Iterable[Exchange]: ...

    def finish(self) -> Iterable[Exchange]: ...


def moment(record: Json, otherwise: float) -> float:
    stamp = record.get("timestamp")
    return datetime.fromisoformat(stamp).timestamp() if stamp else otherwise


def texts(content: str | list[Json]) -> list[str]:
    """A tool's result is a string, or blocks of text and images."""
    found = [content] if isinstance(content, str) else [x.get("text", "") for x in content]
    return list(map(string, filter(None, found)))


def string(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value


def lines(path: Path, advance: Callable[[int], None] = lambda _: None) -> Iterator[bytes]:
    """`advance` is told of the bytes on disk that have been read."""
    with path.open("rb") as file:
        done = 0
        for line in _unpacked(file) if path.suffix == COMPRESSED else file:
            yield line
            if (place := file.tell()) > done + 100_000:
                advance(place - done)
                done = place
        advance(file.tell() - done)


def _unpacked(file: IO[bytes]) -> Iterator[bytes]:
    try:
        from compression import zstd
    except ImportError:  # it is an optional part of Python
        raise OSError("this Python has no zstd") from None
    try:
        with zstd.open(file) as unpacked:
            yield from unpacked
    except (EOFError, zstd.ZstdError) as error:
        raise OSError(str(error)) from None


def exchanges(source: Iterable[bytes], reader: Reader) -> Iterator[Exchange | None]:
    """None stands for a broken line."""
    for line in source:
        try:
            if any(clue in line for clue in reader.clues):
                yield from reader.take(json.loads(line))
            elif line[-3:].rstrip()[-1:] != b"}" and line.strip():
                yield None
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            yield None
    yield from reader.finish()
