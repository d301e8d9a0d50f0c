"""A failed test, as the readers of test reports hand it to `failures`."""

import re

type Frame = tuple[str, str, str, str]  # file, line, function, code
type Item = str | Frame  # a string may hold several lines

_LIBRARY = r"(?:node_modules|(?:site|dist)-packages|lib[/\\]python3[.\dt]*|\\Lib)[/\\]|^<frozen "


class Values(str):
    """A frame's arguments. Failures that differ only in these are the same failure."""

    __slots__ = ()


class Failure:
    def __init__(self, word: str, file: str, name: str, body: list[Item], origin: int = 0) -> None:
        """`origin` says which frame raised: 0 for the first, -1 for the last."""
        self.word = word
        self.file = file
        self.name = name
        self.body = body
        frames = [item for item in body if isinstance(item, tuple)]
        self.origin = frames[origin] if frames else None
        self.entry = frames[-1 - origin] if frames else None
        self.way = set(frames) - {self.origin, self.entry}

    def defined_at(self, line: str) -> Failure:
        """The title gets the test's line, unless a frame shows it."""
        if self.file.endswith(self.name):  # the whole file failed
            self.name = ""
        elif line and not any(
            isinstance(item, tuple) and self.is_in_own_file(item) for item in self.body
        ):
            self.name += f" (line {line})"
        return self

    def is_in_own_file(self, frame: Frame) -> bool:
        path = frame[0].replace("\\", "/")
        return bool(self.file) and (path == self.file or path.endswith(f"/{self.file}"))


def is_library(file: str) -> bool:
    return re.search(_LIBRARY, file) is not None
