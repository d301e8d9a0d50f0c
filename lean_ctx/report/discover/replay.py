"""What the model would have read of one command, had `init --agent` been run before."""

import re
from dataclasses import dataclass
from functools import lru_cache

from lean_ctx import config
from lean_ctx.compress import library
from lean_ctx.compress.engine import Limits
from lean_ctx.compress.plan import Plan
from lean_ctx.hooks import claude
from lean_ctx.hooks.codex import worth_a_shim
from lean_ctx.hooks.codex.line import programs
from lean_ctx.hosts import HOSTS
from lean_ctx.report.discover.code_mode import escaped
from lean_ctx.report.discover.transcript import Exchange, Fate
from lean_ctx.report.trial import try_out
from lean_ctx.run import aliases
from lean_ctx.tokens import count

_MARKER = re.compile(claude.MARKER)
_KEPT_PLANS = 1024


@dataclass(frozen=True)
class Outcome:
    name: str  # of the command, with none of its arguments
    fate: Fate
    raw: int
    shown: int
    lacks_pattern: bool = False


def is_compressed(exchange: Exchange) -> bool:
    text = exchange.seen
    return "[lean-ctx: " in text and bool(_MARKER.search(text.encode(errors="replace")))


class Replay:
    def __init__(self) -> None:
        self._config = config.load()
        self._patterns = library.load()
        self._wrapped = set(aliases.programs())
        self.problems = [*filter(None, [self._config.problem]), *self._patterns.problems]
        self._plan = lru_cache(_KEPT_PLANS)(lambda line: Plan(line, self._patterns))

    def outcome(self, agent: str, exchange: Exchange) -> Outcome:
        raw = _tokens(exchange.seen, exchange)
        if not exchange.command:
            return Outcome("", exchange.fate or Fate.NO_GAIN, raw, raw)
        plan = self._plan(exchange.command)
        if plan.untouched:
            return Outcome(plan.name, Fate.EXACT, raw, raw)
        fate, shown = (exchange.fate, raw) if exchange.fate else self._try(agent, exchange, raw)
        return Outcome(plan.name, fate, raw, shown, self._lacks_pattern(plan, exchange))

    def _lacks_pattern(self, plan: Plan, exchange: Exchange) -> bool:
        """The plan's name is that of its last program, so only that one can be blamed."""
        last = plan.sources[-1]
        if last.exact or last.is_log or last.part.callers_own:
            return False
        named = any(source.pattern for source in plan.sources)
        return not named and not self._patterns.recognise(f"\n{exchange.seen}\n")

    def _reach(self, agent: str, exchange: Exchange) -> tuple[Plan, int]:
        """The plan for all that our hooks get at, and how many markers it would bear."""
        line, settings = exchange.command, self._config
        plan = self._plan(line)
        is_bypassed = any(re.search(each, line) for each in settings.bypass_patterns)
        if is_bypassed or claude.stays_raw(line, plan, settings.exclude_commands):
            return plan, 0
        typed = [program for program in programs(line) if program.name in self._wrapped]
        found = worth_a_shim(typed, self._patterns, keep_lines=exchange.keep_lines)
        if agent == "claude" and not exchange.status and not found:
            return plan, 1  # the hook that replaces the output of any success
        tools = [source.part.tool for each in found for source in self._plan(each.text).sources]
        reached = [(tool.program, tool.arguments) for tool in tools]
        plan = Plan(line, self._patterns, keep_lines=exchange.keep_lines)
        for source in plan.sources:
            tool = source.part.tool
            source.exact |= source.part.cut or (tool.program, tool.arguments) not in reached
        return plan, len(found)

    def _try(self, agent: str, exchange: Exchange, raw: int) -> tuple[Fate, int]:
        plan, markers = self._reach(agent, exchange)
        if not markers:
            return Fate.OUT_OF_REACH, raw
        budget = self._config.budget * markers
        characters = HOSTS[agent].character_limit(failed=exchange.status != 0)
        text = exchange.whole or exchange.seen
        trial = try_out(plan, text, exchange.status, Limits(budget, characters=characters), markers)
        if trial.text == text:
            return Fate.NO_GAIN, raw
        shown = _tokens(trial.text, exchange)
        if exchange.is_cut and not exchange.whole:  # what is missing may have filled the budget
            shown = max(shown, min(budget or raw, raw))
        if not exchange.is_preview:  # the agent would have cut ours at the same place
            shown = min(shown, raw)
        elif len(trial.text) > characters:
            shown = raw
        return Fate.NO_GAIN if shown == raw else Fate.SHORTENED, shown


def _tokens(text: str, exchange: Exchange) -> int:
    return count(escaped(text) if exchange.is_escaped else text)
