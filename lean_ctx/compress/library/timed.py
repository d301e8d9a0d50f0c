"""Users' regular expressions, which share one time limit for each use of a pattern."""

import re
import time
from collections.abc import Callable
from typing import Any, cast

import regex

from lean_ctx.errors import LeanCtxError

_SECONDS = 1.0


class _Timed:
    def __init__(self, expression: str, path: str, deadline: float) -> None:
        self._compiled = regex.compile(expression)
        self._path = path
        self._deadline = deadline

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def call(*arguments: object) -> object:
            try:
                left = max(self._deadline - time.process_time(), 1e-9)
                return getattr(self._compiled, method)(*arguments, timeout=left)
            except TimeoutError:
                raise LeanCtxError(
                    f"{self._path}: the expression {self._compiled.pattern!r} ran for over "
                    f"{_SECONDS:g} s"
                ) from None

        return call


def compiler(path: str) -> Callable[[str], re.Pattern[str]]:
    deadline = time.process_time() + _SECONDS
    return lambda expression: cast("re.Pattern[str]", _Timed(expression, path, deadline))
