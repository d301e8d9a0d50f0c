"""Tells which of the commands that a script of Codex's ran had their output reach the model."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from lean_ctx.hooks.codex.session import only_prints
from lean_ctx.report.discover.transcript import Exchange, Fate

# The notes that Codex has put in the middle of a long output, over its releases.
CUT = re.compile(
    r"…\d+ (?:tokens|chars) truncated…|\[\.\.\. (?:omitted|output truncated)"
    r"|\.\.\. command output truncated"
)
_COMMAND = re.compile(r"""exec_command\(\s*\{\s*"?cmd"?\s*:\s*("(?:[^"\\\n]|\\["\\nt])*+")""")
_OPENING = 200  # characters by which an output that was cut is known
_MAY_HAVE_FAILED = 1


@dataclass(frozen=True)
class Finished:
    command: str
    output: str
    status: int


def escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _guessed(script: str, printed: list[str]) -> list[Finished]:
    """Older transcripts do not list what a script ran. A plain one prints each result in turn."""
    commands = [json.loads(literal, strict=False) for literal in _COMMAND.findall(script)]
    is_plain = len(commands) == len(printed) == script.count("tools.")
    if not is_plain or not all(only_prints(script, command) for command in commands):
        return []
    found = []
    for command, text in zip(commands, printed, strict=True):
        try:
            result = json.loads(text)
            found.append(Finished(command, str(result["output"]), int(result["exit_code"])))
        except ValueError, LookupError, TypeError:
            if not text.startswith('{"chunk_id"'):
                found.append(Finished(command, text, _MAY_HAVE_FAILED))
    return found


def _claim(run: Finished, printed: list[str]) -> Exchange | None:
    """Takes the output of `run` out of `printed`, if it is there as text or as JSON."""
    exchange = Exchange("", 0, run.command, run.output, run.status)
    if not (text := run.output.strip()):
        return exchange
    for is_escaped, form in ((False, text), (True, escaped(text))):
        exchange.is_escaped = is_escaped
        for place, part in enumerate(printed):
            if form in part:
                exchange.is_cut = bool(CUT.search(text))
                printed[place] = part.replace(form, "", 1)
                return exchange
    return None


def _claim_cut(run: Finished, printed: list[str]) -> Exchange | None:
    """A part that Codex cut belongs to `run` if it starts and ends as that one's output does."""
    text = run.output.strip()
    for form in (text, escaped(text)):
        for place, part in enumerate(printed):
            start, end = part.find(form[:_OPENING]), part.rfind(form[-_OPENING:]) + _OPENING
            if start >= 0 and CUT.search(part, start, end):
                whole = "" if CUT.search(text) else run.output
                printed[place] = part[:start] + part[end:]
                seen = part[start:end]
                return Exchange("", 0, run.command, seen, run.status, is_cut=True, whole=whole)
    return None


def exchanges(script: str, printed: list[str], finished: list[Finished]) -> Iterator[Exchange]:
    """The caller fills in the time, and puts the script's own ID before each one's."""
    runs = finished or _guessed(script, printed)
    rest, lost = list(printed), not runs and bool(re.search(r"exec_command|write_stdin", script))
    # The longest first, since a short output may be part of it.
    for number, run in enumerate(sorted(runs, key=lambda run: -len(run.output))):
        if exchange := _claim(run, rest) or _claim_cut(run, rest):
            exchange.call = str(number)
            exchange.keep_lines = not only_prints(script, run.command)
            yield exchange
        else:
            lost = True
    if lost:
        yield Exchange("", 0, "", "".join(rest), fate=Fate.SCRIPTED)
