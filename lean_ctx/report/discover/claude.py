"""Claude Code's transcripts: one file for each conversation, and one for each subagent."""

import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from lean_ctx.guard.sensitive import claude_home
from lean_ctx.hooks.claude import SHELL_TOOLS
from lean_ctx.report.discover.transcript import Exchange, Fate, Json, moment, string, texts

_FAILURE = re.compile(r"Exit code (-?\d+)(?:\n|\Z)")
_CUT = re.compile(r"\n\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\.")
_SAVED = re.compile(r"<persisted-output>\n.*? saved to: (.+)")
_UNFINISHED = re.compile(r"(?m)^Command (?:running in background|did not complete|timed out)")
_MOST_SAVED_BYTES = 3_000_000


def folders() -> list[Path]:
    return [claude_home() / "projects"]


def files(since: int) -> list[Path]:
    found = (path for folder in folders() for path in folder.rglob("*.jsonl"))
    return sorted(path for path in found if path.is_file() and path.stat().st_mtime >= since)


class Reader:
    clues: tuple[bytes, ...] = (b'"tool_use"', b'"tool_result"')

    def __init__(self, path: Path) -> None:
        self._path = path
        self._calls: dict[str, tuple[str, str]] = {}  # the tool and its command

    def take(self, record: Json) -> Iterator[Exchange]:
        # Other records repeat messages, to log a request or a subagent's progress.
        content = record["message"]["content"] if record["type"] in ("user", "assistant") else ""
        for block in [] if isinstance(content, str) else content:
            if block["type"] == "tool_use" and block["name"] in SHELL_TOOLS:
                if isinstance(command := block["input"].get("command"), str):
                    self._calls[block["id"]] = block["name"], command
            elif block["type"] == "tool_result" and block["tool_use_id"] in self._calls:
                yield from self._result(block, moment(record, 0))

    def finish(self) -> list[Exchange]:
        return []

    def _result(self, block: Json, time: float) -> Iterator[Exchange]:
        call = string(block["tool_use_id"])
        tool, command = self._calls.pop(call)
        exchange = Exchange(call, time, command, "\n".join(texts(block.get("content", ""))))
        exchange.seen = exchange.seen.removeprefix("(Bash completed with no output)")
        if block.get("is_error"):
            if not (failure := _FAILURE.match(exchange.seen)):
                return  # it was refused, and never ran
            exchange.seen, exchange.status = exchange.seen[failure.end() :], int(failure[1])
        if saved := _SAVED.match(exchange.seen):
            exchange.is_preview, exchange.whole = True, self._saved_output(saved[1])
        exchange.is_cut = bool(saved or _CUT.search(exchange.seen))
        if tool != "Bash" and exchange.status:
            exchange.fate = Fate.OUT_OF_REACH
        elif _UNFINISHED.search(exchange.seen[-1000:]):
            exchange.fate = Fate.UNFINISHED
        yield exchange

    def _saved_output(self, named: str) -> str:
        """Sought beside the transcript alone, whatever path that names."""
        conversation, folder, name = PureWindowsPath(named).parts[-3:]
        for project in self._path.parents[:3] if folder == "tool-results" else ():
            path = project / conversation / folder / name
            if path.is_file() and path.stat().st_size <= _MOST_SAVED_BYTES:
                return path.read_text("utf-8", "replace")
        return ""
