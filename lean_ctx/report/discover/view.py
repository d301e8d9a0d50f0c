"""`discover`, for a terminal."""

from collections.abc import Iterator
from datetime import date

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from lean_ctx.files.result import plural
from lean_ctx.report import display
from lean_ctx.report.discover import Findings, Sum
from lean_ctx.report.discover.transcript import Fate
from lean_ctx.report.display import compact, percent, plain, signed

_ROWS = 10
_CHEAP = 200  # tokens
_TITLES = {"claude": "Claude Code", "codex": "Codex"}
_FATES: dict[str, str] = {
    Fate.SHORTENED: "Shortened",
    Fate.EXACT: "Kept exact: file reads, filters, formats",
    Fate.OUT_OF_REACH: "Out of the hooks' reach: pipes, unknown programs",
    Fate.UNFINISHED: "In the background, or interactive",
    Fate.SCRIPTED: "Reshaped by a script of the model's",
    Fate.NO_GAIN: "Too short, or nothing to remove",
}
_CAVEAT = (
    "Counts what reached the model, once, with markers and notes. Not known, and so not "
    "subtracted: output that the agent would have fetched again, and the overhead of rules and "
    "tool schemas. `lean-ctx gain` subtracts both."
)


def _savings(heading: str, rows: list[tuple[str, Sum]]) -> Table:
    table = display.table(heading, "Calls", "Was", "Would be", "Saved", "Rate")
    for name, each in rows:
        saved = each.saved_tokens
        numbers = map(compact, (each.calls, each.raw_tokens, each.shown_tokens))
        share = percent(saved / max(each.raw_tokens, 1))
        table.add_row(plain(name), *numbers, signed(compact(saved), saved), share)
    return table


def _shares(heading: str, rows: list[tuple[str, int, int]], whole: int) -> Table:
    table = display.table(heading, "Calls", "Tokens", "Share")
    for name, calls, tokens in rows:
        table.add_row(plain(name), compact(calls), compact(tokens), percent(tokens / max(whole, 1)))
    return table


def _period(findings: Findings) -> str:
    return f" since {date.fromtimestamp(findings.since)}" if findings.since else ""


def _headline(findings: Findings) -> Text:
    total = findings.total
    saved, share = total.saved_tokens, abs(total.saved_tokens) / max(total.raw_tokens, 1)
    return Text.assemble(
        f"lean-ctx would have {'added' if saved < 0 else 'saved'} ",
        (f"{compact(abs(saved))} tokens", "bold red" if saved < 0 else "bold green"),
        f", {percent(share)} of the {compact(total.raw_tokens)} that commands printed\n",
        (
            f"{total.calls:,} command{'s' * (total.calls != 1)} in "
            f"{plural(findings.transcripts, 'transcript')}"
            f"{_period(findings)}",
            "dim",
        ),
    )


def _nothing(findings: Findings) -> str:
    what = "commands to replay in the transcripts" if findings.transcripts else "transcripts"
    places = "".join(f"\n  {plain(str(folder))}" for folder in findings.looked_in)
    return (
        f"Found no {what} of Claude Code or Codex{_period(findings)}. Looked in:{places}\n"
        "Set CLAUDE_CONFIG_DIR or CODEX_HOME if yours are elsewhere.\n"
        "`lean-ctx benchmark run` measures a project instead."
    )


def _tables(findings: Findings) -> Iterator[Table]:
    total = findings.total
    agents = findings.agents.ranked("saved_tokens")
    yield _savings("Agent", [(_TITLES[name], each) for name, each in agents])
    if findings.commands:
        yield _savings("Saves most", findings.commands.ranked("saved_tokens")[:_ROWS])
    fates = findings.fates.ranked("raw_tokens")
    rows = [(_FATES[name], each.calls, each.raw_tokens) for name, each in fates]
    yield _shares("What would become of the output", rows, total.raw_tokens)
    costly = findings.no_pattern.ranked("shown_tokens")[:_ROWS]
    if rows := [(name, x.calls, x.shown_tokens) for name, x in costly if x.shown_tokens > _CHEAP]:
        yield _shares("Still costly, with no pattern", rows, total.shown_tokens)


def _notes(findings: Findings) -> Iterator[str]:
    if findings.already_compressed:
        outputs = plural(findings.already_compressed, "output")
        yield f"Left out: {outputs} that lean-ctx had shortened already. See `lean-ctx gain`."
    if findings.broken_lines:
        yield f"Skipped {plural(findings.broken_lines, 'broken line')}."
    yield from map(plain, findings.problems[:_ROWS])
    if findings.problems[_ROWS:]:
        yield f"`--json` lists all {len(findings.problems)} problems."


def render(findings: Findings) -> RenderableType:
    notes = [Text(note, style="yellow") for note in _notes(findings)]
    if not findings.total.calls:
        return Group(_nothing(findings), *notes)
    parts: list[RenderableType] = [_headline(findings), ""]
    for table in _tables(findings):
        parts += [table, ""]
    return Group(*parts, *notes, Text(_CAVEAT, style="dim"))
