"""Writes calls into the journal, for what a test cannot wait for: a year, or a million calls."""

import random
import time

from lean_ctx.store import calls, private

DAY = 86_400


def line(**fields):
    call = calls.Call(**fields)
    return "\t".join([calls.VERSION, *(str(getattr(call, name)) for name in calls.FIELDS)]) + "\n"


def write(*lines):
    private.append(calls.journal(), "".join(lines).encode())


def run(raw, shown, **fields):
    fields = {"name": "git log", "way": "cli", "project": "/srv/shop"} | fields
    return line(raw_tokens=raw, passed_tokens=raw, shown_tokens=shown, **fields)


def made_up(count, days, seed=1):
    """Conversations of 200 calls, in 20 projects, with 150 commands of which few are common."""
    chance, start = random.Random(seed), int(time.time()) - days * DAY
    for number in range(count):
        if number % 200 == 0:
            agent, project = chance.choice(["codex", "claude", ""]), chance.randrange(20)
            place = {
                "agent": agent,
                "project": f"/srv/p{project}",
                "conversation": f"{number:036}",
            }
        command, raw = int(chance.paretovariate(0.6)) % 150, chance.randrange(5000)
        yield run(
            raw,
            chance.randrange(raw + 1),
            time=start + days * DAY * number // count,
            kind=chance.choices(["run", "read", "refetch", "overhead"], [80, 16, 3, 1])[0],
            way=chance.choice(["hook", "mcp"]),
            name=f"tool{command}",
            pattern=f"family/tool{command}" * (command % 5 > 0),
            **place,
        )
