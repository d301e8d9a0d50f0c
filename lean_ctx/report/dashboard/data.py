"""What the dashboard's page asks for."""

import os
from collections.abc import Iterable
from datetime import date
from itertools import islice

from lean_ctx import config
from lean_ctx.compress.clean import strip_escapes
from lean_ctx.compress.marker import tokens_in
from lean_ctx.errors import LeanCtxError
from lean_ctx.report import gain, period
from lean_ctx.report.savings import savings
from lean_ctx.store import ledger, runs

type Json = dict[str, object]

_ROWS, _RUNS, _BARS = 6, 50, 92
_PAGE_BYTES = 1_000_000


def summary(since: str, *, with_paths: bool) -> Json:
    """Other users of this machine may ask for it, so it names folders only to the token's owner."""
    settings = config.load()
    with savings(period.since(since)) as found:
        splits = {
            name: gain.rows(found.by(name), _ROWS) for name in ("command", "project", "agent")
        }
        first = ledger.day_of(found.since) if found.since else next(iter(found.by_day()), "")
        days = (date.today() - date.fromisoformat(first)).days + 1 if first else 0
        trend = found.trend(max(days, 7), _BARS)
        totals = found.total().as_json() | {"dollars": found.dollars(settings)}
    for dimension, rows in splits.items():
        for row in rows:
            name = str(row["name"])
            row["title"] = name if with_paths else ""
            row["name"] = gain.label(dimension, os.path.basename(name) or name)
    bars = [{"day": day, **sums.as_json()} for day, sums in trend.items()]
    return {"total": totals, "trend": bars, "unknown": gain.UNKNOWN, **splits}


def _text(chunks: Iterable[bytes], run_id: str) -> str:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > _PAGE_BYTES:
            data[_PAGE_BYTES:] = f"\n[the rest: lean-ctx show {run_id}]".encode()
            break
    return strip_escapes(data.decode(errors="replace"))


def _about(run: runs.Run) -> Json:
    command, folder = (os.fsencode(it).decode(errors="replace") for it in (run.command, run.folder))
    return {
        "id": run.id,
        "time": run.time,
        "command": command,
        "folder": folder,
        "status": run.status,
        "pattern": run.pattern,
        "raw_tokens": run.tokens,
    }


def _is_kept(run: runs.Run, settings: config.Config) -> bool:
    return not runs.is_expired(run.time, settings.keep_days)


def kept_runs(search: str) -> list[Json]:
    settings, wanted = config.load(), search.strip().lower()
    matches = (
        run
        for run in runs.newest_first()
        if _is_kept(run, settings) and wanted in f"{run.id} {run.command} {run.folder}".lower()
    )
    return list(map(_about, islice(matches, _RUNS)))


def run(run_id: str) -> Json:
    """A person looks at it, not a model, so this is no refetch."""
    if not (found := runs.find(run_id)) or not _is_kept(found, config.load()):
        raise LeanCtxError("That run has expired, or was never kept here.")
    shown = b"".join(found.read(runs.SHOWN))
    texts = {"raw": _text(found.raw(), run_id), "shown": _text([shown], run_id)}
    return _about(found) | texts | {"shown_tokens": tokens_in(shown)[0]}
