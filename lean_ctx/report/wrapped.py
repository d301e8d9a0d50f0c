"""`wrapped`: a week, month or year on one card. It names no project, so it can be shared."""

from dataclasses import dataclass
from datetime import date
from html import escape
from itertools import islice

from rich.console import Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from lean_ctx.config import Config
from lean_ctx.report import display, period
from lean_ctx.report.display import compact, percent, plain, signed
from lean_ctx.report.savings import Sums, savings

_DAYS = {"week": 7, "month": 30, "year": 365}
_BARS = 53
_FOOT = "Net of markers, refetches, schemas and rules. An estimate, not a bill."
_STYLE = (
    "text{font-family:system-ui,'Segoe UI',Helvetica,Arial,sans-serif;font-size:17px;fill:#e8eef2}"
    ".dim{fill:#93a4b0;font-size:15px}.end{text-anchor:end}.fact{font-size:26px;font-weight:600}"
    ".big{font-size:76px;font-weight:700}.gain{fill:#4fd6a2}.loss{fill:#ff8a80}"
)


@dataclass(frozen=True)
class Card:
    title: str
    dates: str
    total: Sums
    facts: dict[str, str]
    commands: dict[str, int]
    bars: list[int]


def card(span: str, config: Config) -> Card:
    with savings(period.since(span)) as found:
        total, days = found.total(), found.by_day()
        trend = found.trend(_DAYS[span], _BARS)
        gains = (item for item in found.by("command").items() if item[1].net_saved_tokens > 0)
        commands = {plain(name): sums.net_saved_tokens for name, sums in islice(gains, 3)}
        money = found.dollars(config)
    facts = {
        "of raw saved": percent(total.rate),
        "estimated worth": display.dollars(money),
        "calls": compact(total.calls),
        "days in use": str(sum(sums.calls > 0 for sums in days.values())),
    }
    dates = f"{date.fromtimestamp(found.since)} to {date.today()}"
    bars = [sums.net_saved_tokens for sums in trend.values()]
    return Card(f"lean-ctx wrapped: your {span}", dates, total, facts, commands, bars)


def as_panel(card: Card) -> Panel:
    net = card.total.net_saved_tokens
    headline = signed(f"{net:,} tokens saved\n", net)
    headline.stylize("bold")
    grid = Table.grid(padding=(0, 2))
    grid.add_column(justify="right", style="bold")
    for name, value in card.facts.items():
        grid.add_row(value, name)
    for name, saved in card.commands.items():
        grid.add_row(compact(saved), f"saved on {name}")
    body = Group(headline, grid, "", display.sparkline(card.bars), "", Text(_FOOT, style="dim"))
    return Panel.fit(body, title=card.title, subtitle=card.dates, padding=(1, 3))


def _text(x: int, y: int, words: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}" class="{style}">{escape(words)}</text>'


def _bars(values: list[int]) -> list[str]:
    top, step = max(map(abs, values)) or 1, 380 / len(values)
    shapes = []
    for place, value in enumerate(values):
        height = max(90 * abs(value) / top, 2)
        style = "loss" if value < 0 else "gain" if value else "dim"
        shapes.append(
            f'<rect x="{48 + place * step:.1f}" y="{390 - height:.1f}" width="{step * 0.72:.1f}" '
            f'height="{height:.1f}" rx="1.5" class="{style}"/>'
        )
    return shapes


def as_svg(card: Card) -> str:
    net = card.total.net_saved_tokens
    shapes = [
        '<rect width="800" height="450" rx="22" fill="#101a20"/>',
        _text(48, 58, card.title),
        _text(752, 58, card.dates, "dim end"),
        _text(48, 150, compact(net), "big loss" if net < 0 else "big gain"),
        _text(48, 180, "tokens saved", "dim"),
        *_bars(card.bars),
        _text(48, 424, _FOOT, "dim"),
    ]
    for place, (name, value) in enumerate(card.facts.items()):
        x = 48 + place * 182
        shapes += [_text(x, 238, value, "fact"), _text(x, 262, name, "dim")]
    for place, (name, saved) in enumerate(card.commands.items()):
        y = 326 + place * 32
        shapes += [_text(480, y, name[:22]), _text(752, y, compact(saved), "gain end")]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="800" height="450" viewBox="0 0 800 450" '
        f'role="img"><title>{card.title}</title><style>{_STYLE}</style>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )
