"""What each reader has been sent, so that a second read can cost less. Kept in memory only."""

import threading
from dataclasses import dataclass
from pathlib import Path

MAX_READERS = 64
MAX_CHARACTERS = 8_000_000  # for each reader


@dataclass(frozen=True)
class Seen:
    text: str
    shown: int  # how many characters of a full read were sent: a budget may have cut it
    stubbed: bool = False  # the last answer was the stub, so the next must be the content


class Reader:
    def __init__(self, *, identified: bool) -> None:
        self.identified = identified  # False: several agents may be behind it
        self._files: dict[Path, Seen] = {}
        self._held = 0
        self._lock = threading.Lock()

    def recall(self, path: Path) -> Seen | None:
        return self._files.get(path)

    def remember(self, path: Path, seen: Seen) -> None:
        with self._lock:
            self._held += len(seen.text) - len(self._files.pop(path, Seen("", 0)).text)
            self._files[path] = seen
            while self._held > MAX_CHARACTERS:
                self._held -= len(self._files.pop(next(iter(self._files))).text)


class Readers:
    def __init__(self) -> None:
        self._readers: dict[str, Reader] = {}
        self._lock = threading.Lock()

    def get(self, name: str = "") -> Reader:
        """The reader of that name. The empty name is for all who can't be told apart."""
        with self._lock:
            reader = self._readers.pop(name, None) or Reader(identified=bool(name))
            self._readers[name] = reader
            if len(self._readers) > MAX_READERS:
                del self._readers[next(iter(self._readers))]
            return reader
