"""The one query layer behind `gain`, `watch`, `dashboard`, `wrapped` and `tools health`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from datetime import date, timedelta
from itertools import batched
from operator import add
from sqlite3 import Connection, DatabaseError

from lean_ctx.config import Config
from lean_ctx.errors import LeanCtxError
from lean_ctx.store import ledger

_SUMMED = ", ".join(f"sum({name}) AS {name}" for name in ledger.MEASURES)


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


@dataclass(frozen=True)
class Sums:
    events: int = 0  # lines of the journal, of any kind
    calls: int = 0
    shell_calls: int = 0
    reads: int = 0
    cache_hits: int = 0
    refetches: int = 0
    printed_tokens: int = 0  # before the host's own cut
    raw_tokens: int = 0  # what the reader would have got without us
    handled_tokens: int = 0  # of those, by a pattern or a read mode
    shown_tokens: int = 0
    refetched_tokens: int = 0
    overhead_tokens: int = 0

    def __add__(self, other: Sums) -> Sums:
        return Sums(*map(add, vars(self).values(), vars(other).values(), strict=True))

    @property
    def spent_tokens(self) -> int:
        return self.shown_tokens + self.refetched_tokens + self.overhead_tokens

    @property
    def net_saved_tokens(self) -> int:
        return self.raw_tokens - self.spent_tokens

    @property
    def rate(self) -> float:
        return _share(self.net_saved_tokens, self.raw_tokens)

    @property
    def gain_score(self) -> float:
        return _share(self.handled_tokens, self.raw_tokens)

    @property
    def cache_hit_rate(self) -> float:
        return _share(self.cache_hits, self.reads)

    @property
    def refetch_rate(self) -> float:
        return _share(self.refetches, self.calls)

    def as_json(self) -> dict[str, object]:
        counts = {name: value for name, value in asdict(self).items() if name != "events"}
        shares = {name: round(getattr(self, name), 4) for name in ("rate", "gain_score")}
        return counts | {"net_saved_tokens": self.net_saved_tokens} | shares


def price(agent: str, config: Config) -> float:
    """Dollars for one input token."""
    prices = {name.lower(): each for name, each in config.agent_prices.items()}
    return prices.get(agent.lower(), config.price) / 1_000_000


class Savings:
    """The calls since a moment, in one project or in all."""

    def __init__(self, database: Connection, since: int, project: str) -> None:
        self._database = database
        self.since = since
        self.project = project
        self._first_day = ledger.fill_extra(database, since)

    def _grouped(self, dimension: str, group: str, key: str | None = None) -> dict[str, Sums]:
        where = "dimension = :dimension AND project = :project"
        where += "" if key is None else " AND key = :key"
        query = (
            f"SELECT {group}, {_SUMMED} FROM ("
            f"SELECT {group}, {_SUMMED} FROM sums WHERE {where} AND day >= :day GROUP BY 1"
            f" UNION ALL SELECT {group}, {_SUMMED} FROM extra WHERE {where} GROUP BY 1"
            ") GROUP BY 1 ORDER BY 1"
        )
        project = self.project.encode(errors="replace").decode() or ledger.EVERY_PROJECT
        values = {"dimension": dimension, "project": project, "key": key, "day": self._first_day}
        found = {}
        for name, *numbers in self._database.execute(query, values):
            if type(name) is not str or set(map(type, numbers)) != {int}:
                raise DatabaseError("a sum is no number")
            found[name] = Sums(**dict(zip(ledger.MEASURES, numbers, strict=True)))
        return found

    def total(self) -> Sums:
        return self._grouped("way", "dimension").get("way", Sums())

    def by(self, dimension: str) -> dict[str, Sums]:
        """Of `ledger.DIMENSIONS`. The largest saving comes first."""
        groups = self._grouped(dimension, "key").items()
        return dict(sorted(groups, key=lambda item: (-item[1].net_saved_tokens, -item[1].events)))

    def conversation(self, name: str) -> Sums:
        return self._grouped("conversation", "key", name).get(name, Sums())

    def by_day(self) -> dict[str, Sums]:
        """The days with calls, oldest first."""
        return self._grouped("way", "day")

    def trend(self, days: int, most: int) -> dict[str, Sums]:
        """The last `days` in at most `most` like spans, each under its first day."""
        width, by_day, today = -(-days // most), self.by_day(), date.today()
        backs = reversed(range(-(-days // width) * width))
        spans = batched((str(today - timedelta(days=back)) for back in backs), width, strict=True)
        return {span[0]: sum((by_day.get(day, Sums()) for day in span), Sums()) for span in spans}

    def dollars(self, config: Config) -> float:
        agents = self.by("agent").items()
        return sum(sums.net_saved_tokens * price(agent, config) for agent, sums in agents)


@contextmanager
def savings(since: int = 0, project: str = "") -> Iterator[Savings]:
    try:
        with closing(ledger.connect()) as database:
            database.execute("BEGIN")  # so that all its answers agree
            yield Savings(database, since, project)
    except DatabaseError as error:
        ledger.discard()
        raise LeanCtxError(f"the cached sums were damaged ({error}). Run this again") from error
