"""`gain`: what was saved, net of what lean-ctx cost."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import islice

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from lean_ctx.config import Config
from lean_ctx.report import display
from lean_ctx.report.display import compact, dollars, percent, plain, signed
from lean_ctx.report.savings import Savings, Sums
from lean_ctx.store import backoff

EMPTY = 'No calls yet. Try `lean-ctx -c "git log -20"`, or `lean-ctx discover`.'
UNKNOWN = (
    "An estimate, not a bill. Counts are o200k_base's, and each token counts once: later turns "
    "that read it again, prompt caching and the turn that a refetch takes are unknown."
)
_SPLITS = {"way": "Way in", "agent": "Agent", "pattern": "Pattern or mode", "cache": "Read cache"}
_UNNAMED = {"agent": "(none known)", "pattern": "(no pattern)"}
_TOP, _TREND_BARS = 10, 30


def label(dimension: str, name: str) -> str:
    return plain(name) or _UNNAMED.get(dimension, "(unnamed)")


def rows(groups: dict[str, Sums], most: int | None = None) -> list[dict[str, object]]:
    return [{"name": name, **sums.as_json()} for name, sums in islice(groups.items(), most)]


def _most_refetched(patterns: dict[str, Sums]) -> dict[str, Sums]:
    again = (item for item in patterns.items() if item[1].refetches)
    return dict(sorted(again, key=lambda item: -item[1].refetches))


def backed_off(project: str) -> list[tuple[str, str]]:
    return [pair for pair in backoff.in_force() if project in ("", pair[0])]


def as_json(savings: Savings, config: Config, *, deep: bool) -> dict[str, object]:
    report = savings.total().as_json() | {
        "estimated_dollars": round(savings.dollars(config), 6),
        "price": config.price,
        "since": savings.since or None,
        "project": savings.project or None,
        "top_commands": rows(savings.by("command"), _TOP),
        "by_day": [
            {"day": day, "calls": sums.calls, "net_saved_tokens": sums.net_saved_tokens}
            for day, sums in savings.by_day().items()
        ],
    }
    if not deep:
        return report
    splits = {name: savings.by(name) for name in (*_SPLITS, "project", "overhead")}
    return report | {
        **{f"by_{name}": rows(groups) for name, groups in splits.items()},
        "most_refetched": rows(_most_refetched(splits["pattern"])),
        "backed_off": [
            {"project": project, "pattern": pattern}
            for project, pattern in backed_off(savings.project)
        ],
    }


def _headline(savings: Savings, total: Sums, config: Config) -> Text:
    net = total.net_saved_tokens
    prices = "your prices" if config.agent_prices else f"${config.price:g} a million"
    saved = signed(f"{net:,} tokens saved", net)
    saved.stylize("bold")
    money = f"about {dollars(savings.dollars(config))} at {prices}"
    return Text.assemble(saved, f", {percent(total.rate)} of raw; {money}")


def _account(total: Sums) -> Table:
    grid = Table.grid(padding=(0, 2))
    for justify in ("left", "right"):
        grid.add_column(justify=justify, no_wrap=True)
    grid.add_column(style="dim")
    cut = total.printed_tokens - total.raw_tokens
    uncounted = f"; {compact(cut)} that hosts would cut left out" * bool(cut)
    grid.add_row("  raw", f"{total.raw_tokens:,}", display.counted(total.calls, "call") + uncounted)
    grid.add_row("− shown", f"{total.shown_tokens:,}", "with markers and notes")
    again = display.counted(total.refetches, "time")
    grid.add_row("− fetched again", f"{total.refetched_tokens:,}", again)
    grid.add_row("− overhead", f"{total.overhead_tokens:,}", "schemas, rules and recalled memory")
    grid.add_row("= net", signed(f"{total.net_saved_tokens:,}", total.net_saved_tokens))
    return grid


def _table(heading: str, dimension: str, groups: dict[str, Sums]) -> Table:
    grid = display.table(heading, "Calls", "Raw", "Shown", "Again", "Net", "Rate")
    for name, sums in islice(groups.items(), _TOP):
        numbers = (sums.calls, sums.raw_tokens, sums.shown_tokens, sums.refetched_tokens)
        net = signed(compact(sums.net_saved_tokens), sums.net_saved_tokens)
        grid.add_row(label(dimension, name), *map(compact, numbers), net, percent(sums.rate))
    return grid


def _trend(savings: Savings) -> Text:
    first = date.fromisoformat(next(iter(savings.by_day())))
    trend = savings.trend(max((date.today() - first).days + 1, 7), _TREND_BARS)
    start, second, *_ = map(date.fromisoformat, trend)
    step = "a day" if (width := (second - start).days) == 1 else f"for {width} days"
    bars = [sums.net_saved_tokens for sums in trend.values()]
    legend = f" today; a bar {step}, up to {compact(max(bars, key=abs))}"
    return Text.assemble((f"{start} ", "dim"), display.sparkline(bars), (legend, "dim"))


def _deep(savings: Savings) -> Iterator[RenderableType]:
    splits = {dimension: savings.by(dimension) for dimension in _SPLITS}
    for dimension, groups in splits.items():
        if groups:
            yield _table(_SPLITS[dimension], dimension, groups)
    if costs := savings.by("overhead"):
        parts = (f"{plain(name)} {sums.overhead_tokens:,}" for name, sums in costs.items())
        yield f"Overhead: {', '.join(parts)}"
    if again := _most_refetched(splits["pattern"]):
        grid = display.table("Most often fetched again", "Times", "Of calls", "Tokens")
        for name, sums in islice(again.items(), _TOP):
            numbers = (sums.refetches, sums.calls, sums.refetched_tokens)
            grid.add_row(label("pattern", name), *map(compact, numbers))
        yield grid
    if pairs := backed_off(savings.project):
        listed = "".join(f"  {plain(pattern)} in {plain(project)}\n" for project, pattern in pairs)
        yield f"Backed off to lossless:\n{listed}To end that: lean-ctx gain --reset PATTERN|all"


def sections(savings: Savings, config: Config, *, deep: bool) -> Iterator[RenderableType]:
    total = savings.total()
    start = f"since {datetime.fromtimestamp(savings.since):%Y-%m-%d %H:%M}"
    scope = f"{plain(savings.project) or 'all projects'}, {start if savings.since else 'all time'}"
    if not total.events:
        yield f"No calls for {scope}." if savings.since or savings.project else EMPTY
        return
    yield Text.assemble(("lean-ctx gain", "bold"), (f"  {scope}", "dim"))
    yield _headline(savings, total, config)
    yield _account(total)
    if commands := savings.by("command"):
        yield _table("Top commands", "command", commands)
    yield _trend(savings)
    if deep:
        yield from _deep(savings)
    unread = savings.by("agent").get("", Sums()).net_saved_tokens
    doubt = f" {unread:,} of the saving had no known agent: it may be your own terminal's."
    yield Text(UNKNOWN + doubt * (unread > 0), style="dim")
