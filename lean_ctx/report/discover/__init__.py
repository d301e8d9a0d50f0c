"""What lean-ctx would have saved in past conversations. Nothing is written."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

from lean_ctx.report.discover import claude, codex
from lean_ctx.report.discover.replay import Outcome, Replay, is_compressed
from lean_ctx.report.discover.transcript import Exchange, Fate, Json, exchanges, lines
from lean_ctx.store import cache

_AGENTS = {"claude": claude, "codex": codex}


@dataclass
class Sum:
    calls: int = 0
    raw_tokens: int = 0
    shown_tokens: int = 0

    @property
    def saved_tokens(self) -> int:
        return self.raw_tokens - self.shown_tokens

    def add(self, outcome: Outcome) -> None:
        self.calls += 1
        self.raw_tokens += outcome.raw
        self.shown_tokens += outcome.shown

    def as_json(self) -> Json:
        return {**asdict(self), "saved_tokens": self.saved_tokens}


class Sums(defaultdict[str, Sum]):
    def __init__(self) -> None:
        super().__init__(Sum)

    def ranked(self, by: str) -> list[tuple[str, Sum]]:
        return sorted(self.items(), key=lambda row: (-getattr(row[1], by), row[0]))

    def as_json(self, by: str) -> list[Json]:
        return [{"name": name, **each.as_json()} for name, each in self.ranked(by)]


@dataclass
class Findings:
    since: int
    looked_in: list[Path]
    transcripts: int
    total: Sum = field(default_factory=Sum)
    agents: Sums = field(default_factory=Sums)
    fates: Sums = field(default_factory=Sums)
    commands: Sums = field(default_factory=Sums)  # those that would have been shortened
    no_pattern: Sums = field(default_factory=Sums)
    already_compressed: int = 0
    broken_lines: int = 0
    problems: list[str] = field(default_factory=list)

    def add(self, agent: str, outcome: Outcome) -> None:
        sums = [self.total, self.agents[agent], self.fates[outcome.fate]]
        if outcome.fate is Fate.SHORTENED:
            sums.append(self.commands[outcome.name])
        if outcome.lacks_pattern and outcome.name and outcome.raw:
            sums.append(self.no_pattern[outcome.name])
        for each in sums:
            each.add(outcome)

    def as_json(self) -> Json:
        return {
            **self.total.as_json(),
            "refetched_tokens": None,
            "overhead_tokens": None,
            "agents": self.agents.as_json("saved_tokens"),
            "outcomes": self.fates.as_json("raw_tokens"),
            "commands": self.commands.as_json("saved_tokens"),
            "no_pattern": self.no_pattern.as_json("shown_tokens"),
            "already_compressed": self.already_compressed,
            "broken_lines": self.broken_lines,
            "problems": self.problems,
            "since": self.since,
            "transcripts": self.transcripts,
            "looked_in": list(map(str, self.looked_in)),
        }


class Search:
    def __init__(self, since: int) -> None:
        cache.read_only = True
        self._files = [(name, x) for name, agent in _AGENTS.items() for x in agent.files(since)]
        folders = [folder for agent in _AGENTS.values() for folder in agent.folders()]
        self._findings = Findings(since, folders, len(self._files))
        self._counted: set[int] = set()
        self.size = sum(path.stat().st_size for _, path in self._files)

    @cached_property
    def _replay(self) -> Replay:
        replay = Replay()
        self._findings.problems += replay.problems
        return replay

    def run(self, advance: Callable[[int], None] = lambda _: None) -> Findings:
        """`advance` is told of each part of `size` that is done."""
        for agent, path in self._files:
            try:
                for exchange in exchanges(lines(path, advance), _AGENTS[agent].Reader(path)):
                    self._count(agent, exchange)
            except OSError as error:
                self._findings.problems.append(f"cannot read {path}: {error.strerror or error}")
        return self._findings

    def _count(self, agent: str, exchange: Exchange | None) -> None:
        findings = self._findings
        if exchange is None:
            findings.broken_lines += 1
            return
        key = hash((agent, exchange.call, exchange.seen))
        is_copy = key in self._counted
        self._counted.add(key)
        if is_copy or exchange.time < findings.since:
            return
        if is_compressed(exchange):
            findings.already_compressed += 1
        else:
            findings.add(agent, self._replay.outcome(agent, exchange))
