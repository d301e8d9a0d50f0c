"""Recorded cases, kept in NAME.cases.toml beside a pattern, and their check."""

from dataclasses import dataclass, field, fields
from pathlib import Path

import tomlkit

from lean_ctx.compress.clean import strip_escapes
from lean_ctx.compress.engine import Limits, Output, compress
from lean_ctx.compress.library import CASES, Library
from lean_ctx.compress.library.pattern import Pattern
from lean_ctx.compress.marker import is_worth_it
from lean_ctx.compress.plan import Plan
from lean_ctx.config import Config
from lean_ctx.config.check import parse_toml, read_text, suggestion
from lean_ctx.errors import LeanCtxError
from lean_ctx.tokens import count


@dataclass
class Case:
    name: str
    command: str
    exit: int = 0
    source: str = "recorded"  # or "docs", where the tool could not be run
    keep: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    unchanged: bool = False
    stdout: str = ""
    stderr: str = ""


def cases_file(pattern_path: str) -> Path:
    return Path(pattern_path).with_suffix(CASES)


def _case(table: dict[str, object], path: Path) -> Case:
    example = Case("", "")
    for key, value in table.items():
        if not hasattr(example, key):
            raise LeanCtxError(f"{path}: unknown key `{key}`{suggestion(key, list(vars(example)))}")
        if type(value) is not (kind := type(getattr(example, key))):
            raise LeanCtxError(f"{path}: `{key}` must be a {kind.__name__}, not {value!r}")
    if not {"name", "command"} <= table.keys():
        raise LeanCtxError(f"{path}: each [[case]] needs a `name` and a `command`")
    return Case(**table)  # type: ignore[arg-type]


def read_cases(pattern_path: str) -> list[Case]:
    path = cases_file(pattern_path)
    tables = parse_toml(read_text(str(path)), str(path)).get("case", []) if path.exists() else []
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise LeanCtxError(f"{path}: each case starts with [[case]]")
    return [_case(table, path) for table in tables]


def _output_as_toml(text: str) -> str:
    """On lines of its own, and with no escapes where none are needed."""
    if text.replace("\n", "").replace("\t", "").isprintable() and "'''" not in text:
        return f"'''\n{text}'''"
    quoted = (tomlkit.string(line).as_string()[1:-1] for line in text.split("\n"))
    return '"""\n' + "\n".join(quoted) + '"""'


def as_toml(case: Case) -> str:
    blank = Case("", "")
    lines = ["[[case]]"]
    for name in (each.name for each in fields(case)):
        if (value := getattr(case, name)) != getattr(blank, name):
            is_output = name in ("stdout", "stderr")
            written = _output_as_toml(value) if is_output else tomlkit.item(value).as_string()
            lines.append(f"{name} = {written}")
    return "\n".join(lines) + "\n"


def add_case(pattern_path: str, case: Case) -> None:
    path = cases_file(pattern_path)
    separator = "\n" if path.exists() else ""
    with path.open("a", encoding="utf-8", newline="\n") as file:
        file.write(separator + as_toml(case))


def _plain(text: str) -> str:
    return " ".join(strip_escapes(text).split())


def shown(case: Case, library: Library, *, merged: bool = False) -> str:
    """What the engine makes of a case, even if that gains too little to be used."""
    stdout, stderr = case.stdout.encode(), case.stderr.encode()
    output = (
        Output(stdout + stderr, b"", case.exit) if merged else Output(stdout, stderr, case.exit)
    )
    result = compress(Plan(case.command, library), output, Limits(Config.budget), "ID")
    return (result.stdout + result.stderr).decode(errors="replace")


def _faults(case: Case, text: str) -> list[str]:
    if case.unchanged:
        is_changed = is_worth_it(count(case.stdout + case.stderr), count(text))
        return ["the output was changed"] if is_changed else []
    text = _plain(text)
    faults = [f"lost {fact!r}" for fact in case.keep if _plain(fact) not in text]
    return faults + [f"still shows {noise!r}" for noise in case.gone if _plain(noise) in text]


def check(pattern: Pattern, library: Library) -> list[str]:
    """What is wrong with a pattern. Each case runs with its streams apart, and merged."""
    if pattern.broken:
        return [pattern.broken]
    faults = []
    try:
        for case in read_cases(pattern.path):
            found = _faults(case, shown(case, library))
            if case.stderr and not found:
                merged = _faults(case, shown(case, library, merged=True))
                found = [f"with its streams merged, {fault}" for fault in merged]
            faults += [f"case {case.name!r}: {fault}" for fault in found]
    except LeanCtxError as error:
        faults.append(str(error))
    return faults
