"""`watch`: today's savings, the latest conversations' budgets, and calls as they come."""

import os
import time
from collections.abc import Iterator
from datetime import datetime

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from lean_ctx import config
from lean_ctx.report import budgets, display, period
from lean_ctx.report.display import compact, percent, plain, signed
from lean_ctx.report.savings import Savings, Sums, price, savings
from lean_ctx.store import calls

type Row = dict[str, str]

_CONVERSATIONS = 3
_ACTIVE_SECONDS = 3600
_KINDS = {"refetch": "fetched again", "rerun": "run again, raw", "overhead": "overhead"}


def _today(total: Sums, money: float) -> Table:
    net = total.net_saved_tokens
    grid = Table.grid(padding=(0, 2))
    grid.add_column()
    grid.add_column(justify="right", style="bold")
    grid.add_column(style="dim")
    saved = f"tokens: {percent(total.rate)} of raw, about {display.dollars(money)}"
    grid.add_row("Calls", f"{total.calls:,}", f"{total.refetches:,} fetched again")
    grid.add_row("Net saved", signed(compact(net), net), saved)
    reads = f"of {display.counted(total.reads, 'read')}"
    grid.add_row("Cache hits", percent(total.cache_hit_rate), reads)
    handled = "of raw tokens met a pattern or read mode"
    grid.add_row("Gain score", percent(total.gain_score), handled)
    return grid


def _statuses(title: str, found: list[budgets.Status]) -> Iterator[RenderableType]:
    yield Text(f"\n{title}", style="bold")
    grid = Table.grid(padding=(0, 2))
    for status in found:
        line = Text(plain(status.line), style="bold yellow" if status.warns else "green")
        grid.add_row(status.slo, line, Text(status.of_what, style="dim"))
    yield grid


def _budgets(
    latest: list[Row], today: Savings, role: str, settings: config.Config
) -> Iterator[RenderableType]:
    """Calls that name no conversation are taken together, for the day."""
    last = {row["conversation"]: row for row in latest}
    newest = sorted(last.values(), key=lambda row: row["time"], reverse=True)[:_CONVERSATIONS]
    active = [row for row in newest if int(row["time"]) > time.time() - _ACTIVE_SECONDS]
    with savings() as all_time:
        for row in active or newest[:1] or [dict.fromkeys(calls.FIELDS, "")]:
            name, agent, own = row["conversation"], row["agent"], row["role"].strip().lower()
            sums = (all_time if name else today).conversation(name)
            title = f"{agent or 'agent'} conversation {name[:13]}".lstrip()
            title = title if name else "Calls outside any known conversation, today"
            if is_unknown := own and own not in budgets.roles(settings):
                title += f" (its role `{own}` is not in config.toml)"
            chosen = own if own and not is_unknown else role
            found = budgets.statuses(sums, chosen, price(agent, settings), settings)
            yield from _statuses(plain(title), found)
    yield Text("Budgets count only what passed through lean-ctx, and never block.\n", style="dim")


def _calls(latest: list[Row]) -> Table:
    grid = display.table("Latest calls", "Raw", "Shown", "Saved", "Run")
    grid.columns[0].no_wrap, grid.columns[0].overflow = True, "ellipsis"
    for row in reversed(latest):
        is_call = row["kind"] not in _KINDS
        raw, shown = int(row["passed_tokens"]) * is_call, int(row["shown_tokens"])
        remark = _KINDS.get(row["kind"], "cache hit" if row["cache_hit"] == "1" else row["way"])
        name = Text.assemble(
            (f"{datetime.fromtimestamp(int(row['time'])):%H:%M:%S} ", "dim"),
            plain(row["name"]),
            (f" {plain(remark)}", "dim"),
        )
        saved = signed(compact(raw - shown), raw - shown)
        grid.add_row(name, compact(raw) * is_call, compact(shown), saved, plain(row["run"]))
    return grid


def frame(role: str, screen: Console) -> Group:
    settings = config.load()
    role = budgets.known_role(role or os.environ.get("LEAN_CTX_ROLE") or settings.role, settings)
    latest = [row for row in calls.latest(size=200_000) if row["kind"] != "reset"]
    with savings(period.since("today")) as today:
        top = Group(
            Text.assemble(("lean-ctx watch", "bold"), ("  today; Ctrl-C ends\n", "dim")),
            _today(today.total(), today.dollars(settings)),
            *_budgets(latest, today, role, settings),
        )
    room = max(screen.height - len(screen.render_lines(top)) - 2, 3)
    return Group(top, _calls(latest[-room:]) if latest else "Waiting for the first call.")


def watch(role: str, *, once: bool) -> None:
    screen = display.console()
    first = frame(role, screen)
    if once or not screen.is_terminal:
        screen.print(first)
        return
    with Live(first, console=screen, screen=True, auto_refresh=False) as live:
        while True:
            time.sleep(1)
            live.update(frame(role, screen), refresh=True)
