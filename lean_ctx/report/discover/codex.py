"""Codex's transcripts, from the `shell` tool of its first releases to code mode."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from lean_ctx.command.tool import program_name
from lean_ctx.hooks.codex import approval_objection, session
from lean_ctx.hosts import is_scripted
from lean_ctx.report.discover import code_mode
from lean_ctx.report.discover.code_mode import CUT, Finished
from lean_ctx.report.discover.transcript import (
    COMPRESSED,
    Exchange,
    Fate,
    Json,
    lines,
    moment,
    string,
    texts,
)

_SHELL_TOOLS = ("exec_command", "shell_command", "shell", "container.exec")
_SHELLS = ("bash", "zsh", "sh", "dash", "fish", "pwsh", "powershell", "cmd")
_HEADER = re.compile(
    r"((?:(?:Chunk ID|Exit code|Wall time|Script )[^\n]*\n)(?:.+\n){0,5}?)Output:\n?"
)
_HEADER_SIZE = 60
_STATUS = re.compile(r"(?:exited with code|Exit code:) (-?\d+)")
_RUNNING = re.compile(r"running with (session|cell) ID (\S+)")
_SHIM = re.compile(r"(?<![^\s;&|])/\S*?/shims/(?:text|lines)/")
_THREAD = r"\w{8}-\w{4}-\w{4}-\w{4}-\w{12}"
_PARENT = re.compile(rb'"forked_from_id":"([\w-]+)"')


def folders() -> list[Path]:
    return [Path(session.home(), name) for name in ("sessions", "archived_sessions")]


def _parent(path: Path) -> str:
    try:
        found = _PARENT.search(next(lines(path), b""))
    except OSError:
        return ""
    return found[1].decode() if found else ""


def files(since: int) -> list[Path]:
    """Oldest first. A fork may repeat its parent's calls under a new time, so both are read."""
    found = [
        path
        for folder in folders()
        for path in folder.rglob("rollout-*")
        if path.name.endswith((".jsonl", f".jsonl{COMPRESSED}")) and path.is_file()
    ]
    recent = {path for path in found if path.stat().st_mtime >= since}
    parents = set(filter(None, map(_parent, recent))) if since else set()
    older = {path for path in found if not parents.isdisjoint(re.findall(_THREAD, path.name))}
    return sorted(recent | older, key=lambda path: path.name)


def _command_line(command: str | list[str]) -> str:
    if isinstance(command, str):
        return command
    has_script = len(command) > 2 and command[-2].lower() in ("-c", "-lc", "-command", "/c")
    if has_script and program_name(command[0]) in _SHELLS:
        return string(command[-1])
    return shlex.join(command)


@dataclass
class _Call:
    """A command or a script, whose output may come over several polls."""

    id: str
    text: str
    is_script: bool = False
    fate: Fate | None = None
    time: float = 0
    printed: list[str] = field(default_factory=list)


class Reader:
    clues: tuple[bytes, ...] = (b'_call"', b'_output"', b'"turn_context"', b'"CommandExecution"')

    def __init__(self, path: Path) -> None:
        self._time = path.stat().st_mtime  # the oldest transcripts have none on their lines
        self._policy: object = "never"
        self._waiting: dict[str, _Call] = {}  # by the ID of the call that will answer
        self._running: dict[tuple[str, str], _Call] = {}  # by session or cell
        self._wholes: dict[str, str] = {}
        self._finished: list[Finished] = []  # what scripts ran, and have not printed yet

    def take(self, record: Json) -> Iterator[Exchange]:
        body = record.get("payload", record)
        match body.get("type", record.get("type")):
            case "turn_context":
                self._policy = body.get("approval_policy", "never")
            case "function_call":
                self._function(string(body["call_id"]), body["name"], body["arguments"])
            case "local_shell_call":
                self._function(string(body["call_id"]), "shell", json.dumps(body["action"]))
            case "custom_tool_call" if body["name"] == "exec":
                self._start(string(body["call_id"]), string(body["input"]), body["input"], True)
            case "item_completed" if body["item"]["type"] == "CommandExecution":
                self._item(body["item"])
            case "function_call_output" | "custom_tool_call_output":
                if call := self._waiting.pop(body["call_id"], None):
                    call.time = moment(record, self._time)
                    parts = texts(body["output"]) or [""]
                    for exchange in self._answer(call, parts):
                        # Some providers number calls anew in each conversation. Headers differ.
                        exchange.call += parts[0][:_HEADER_SIZE]
                        yield exchange

    def finish(self) -> Iterator[Exchange]:
        for call in (*self._running.values(), *self._waiting.values()):
            if seen := "".join(call.printed):
                command = "" if call.is_script else call.text
                yield Exchange(call.id, call.time, command, seen, fate=Fate.UNFINISHED)

    def _start(self, call: str, text: str, request: str, is_script: bool = False) -> None:
        fate = Fate.OUT_OF_REACH if approval_objection(request, self._policy) else None
        self._waiting[call] = _Call(call, text, is_script, fate)

    def _function(self, call: str, name: str, request: str) -> None:
        if name not in (*_SHELL_TOOLS, "write_stdin", "wait"):
            return
        try:
            arguments = dict(json.loads(request))
        except ValueError:  # the model's slip, which Codex turned down
            return
        if name in _SHELL_TOOLS:
            command = arguments.get("cmd") or arguments.get("command") or ""
            self._start(call, _command_line(command), request)
            return
        kind = "cell" if name == "wait" else "session"
        if polled := self._running.pop((kind, str(arguments.get(f"{kind}_id"))), None):
            polled.fate = Fate.UNFINISHED if arguments.get("chars") else polled.fate
            self._waiting[call] = polled

    def _item(self, item: Json) -> None:
        output = string(item.get("aggregated_output") or "")
        if is_scripted(item["id"]):
            command = _SHIM.sub("", _command_line(item["command"]))
            self._finished.append(Finished(command, output, int(item.get("exit_code") or 0)))
        elif not CUT.search(output):
            self._wholes[item["id"]] = output

    def _answer(self, call: _Call, parts: list[str]) -> Iterator[Exchange]:
        if not call.is_script and parts[0].startswith('{"output":'):
            result = json.loads(parts[0])
            status = int(result["metadata"]["exit_code"])
            yield self._exchange(call, string(result["output"]), status, is_escaped=True)
            return
        header = _HEADER.match(parts[0])
        if header:
            call.printed += filter(None, [parts[0][header.end() :], *parts[1:]])
        if not header:  # refused or aborted
            self._running["lost", call.id] = call
        elif running := _RUNNING.search(header[1]):
            self._running[running[1], running[2]] = call
        elif call.is_script:
            finished, self._finished = self._finished, []
            for exchange in code_mode.exchanges(call.text, call.printed, finished):
                exchange.call, exchange.time = f"{call.id} {exchange.call}", call.time
                exchange.fate = exchange.fate or call.fate
                yield exchange
        else:
            status = int(found[1]) if (found := _STATUS.search(header[1])) else 1
            yield self._exchange(call, "".join(call.printed), status)

    def _exchange(self, call: _Call, seen: str, status: int, is_escaped: bool = False) -> Exchange:
        exchange = Exchange(call.id, call.time, call.text, seen, status, fate=call.fate)
        whole = self._wholes.pop(call.id, "")
        exchange.is_escaped = is_escaped
        if CUT.search(seen):
            exchange.is_cut, exchange.whole = True, whole
        return exchange
