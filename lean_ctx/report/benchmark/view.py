"""A benchmark's tables, for a terminal or as Markdown."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date

from rich.console import Group, RenderableType
from rich.text import Text

from lean_ctx import __version__
from lean_ctx.files.result import plural
from lean_ctx.report import display
from lean_ctx.report.benchmark import Results, total
from lean_ctx.report.benchmark.commands import HOST, SECONDS
from lean_ctx.report.benchmark.reads import MODES, File
from lean_ctx.report.display import compact, percent, plain

_ROWS = 10
_METHOD = (
    "Tokens are o200k_base, with markers and notes. A mode shows less than the file, so it saves "
    "only where that is enough. Raw output counts up to the "
    f"{HOST.character_limit(failed=False):,} characters that Codex passes on. Output that an agent "
    "would fetch again, and tool schemas, are not subtracted: `lean-ctx gain` does that."
)


@dataclass(frozen=True)
class _Section:
    title: str
    headings: list[str]
    rows: list[list[str]]  # a name that may be the user's, then words and numbers of ours


def _saved(raw: int, shown: int) -> str:
    return percent(1 - shown / raw) if raw else "-"


def _modes(results: Results) -> _Section:
    rows = [
        [
            f"{each.mode}: {MODES[each.mode]}",
            *map(compact, (each.files, each.raw_tokens, each.shown_tokens)),
            _saved(each.raw_tokens, each.shown_tokens),
        ]
        for each in results.modes()
    ]
    return _Section("Read modes", ["Mode", "Files", "Full", "Shown", "Saved"], rows)


def _by_mode(files: list[File]) -> list[str]:
    sums = (total(mode, files) for mode in MODES)
    tokens = compact(sum(file.full_tokens for file in files))
    return [tokens, *(_saved(each.raw_tokens, each.shown_tokens) for each in sums)]


def _kinds(results: Results) -> _Section:
    kinds: dict[str, list[File]] = {}
    for file in results.files:
        kinds.setdefault(file.kind, []).append(file)
    ranked = sorted(kinds.items(), key=lambda kind: -sum(file.full_tokens for file in kind[1]))
    rows = [[kind, compact(len(files)), *_by_mode(files)] for kind, files in ranked[:_ROWS]]
    return _Section("Saved by type of file", ["Type", "Files", "Full", *MODES], rows)


def _largest(results: Results) -> _Section:
    rows = [[file.path, *_by_mode([file])] for file in results.files[:_ROWS]]
    return _Section("Saved on the largest files", ["File", "Full", *MODES], rows)


def _commands(results: Results) -> _Section:
    rows = [
        [
            each.command,
            *map(compact, (each.raw_tokens, each.shown_tokens)),
            _saved(each.raw_tokens, each.shown_tokens),
            "part" if each.leaves_out else "all",
        ]
        for each in results.commands
    ]
    return _Section("Commands", ["Command", "Raw", "Shown", "Saved", "Content"], rows)


def _scope(results: Results) -> str:
    if not results.files:
        return "No text files to read here."
    if len(results.files) == results.files_found:
        return f"Read {plural(len(results.files), 'file')}."
    found = f"{'' if results.found_all else 'the first '}{results.files_found:,}"
    return f"Read {len(results.files)} of {found} files."


def _unmeasured(results: Results, quote: Callable[[str], str]) -> list[str]:
    names = ", ".join(map(quote, results.unmeasured))
    return [f"Printed nothing, failed or took over {SECONDS} seconds: {names}", ""] if names else []


def render(results: Results) -> RenderableType:
    parts: list[RenderableType] = [
        Text.assemble((plain(results.project), "bold"), f": {_scope(results)}")
    ]
    for section in (_modes(results), _kinds(results), _commands(results)):
        if section.rows:
            table = display.table(*section.headings)
            for row in section.rows:
                table.add_row(*map(plain, row))
            parts += ["", Text(section.title, style="bold cyan"), table]
    return Group(*parts, "", *_unmeasured(results, plain), Text(_METHOD, style="dim"))


def _literal(name: str) -> str:
    """A code span, which no renderer turns into a link, a mention or an emoji."""
    name = plain(name)
    fence = "`" * (max(map(len, re.findall("`+", name)), default=0) + 1)
    padding = " " * ("`" in name or name != name.strip())
    return f"{fence}{padding}{name}{padding}{fence}"


def _table(section: _Section) -> Iterator[str]:
    yield f"| {' | '.join(section.headings)} |"
    yield f"| --- |{' ---: |' * (len(section.headings) - 1)}"
    for name, *numbers in section.rows:
        cell = _literal(name).replace("|", r"\|")
        yield f"| {' | '.join([cell, *numbers])} |"


def markdown(results: Results) -> str:
    lines = [f"# lean-ctx on {_literal(results.project)}", ""]
    lines += [f"{_scope(results)} Measured by lean-ctx {__version__} on {date.today()}.", ""]
    for section in (_modes(results), _kinds(results), _largest(results), _commands(results)):
        if section.rows:
            lines += [f"## {section.title}", "", *_table(section), ""]
    return "\n".join([*lines, *_unmeasured(results, _literal), "## Method", "", _METHOD, ""])
