import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.report.savings import savings
from lean_ctx.store import calls, ledger, private
from tests.report import journal

LINES = list(journal.made_up(3000, 6))


def net(since=0, project=""):
    with savings(since, project) as found:
        return found.total().net_saved_tokens


def summed_plainly(since=0, project=""):
    rows = calls.parse([line.rstrip("\n") for line in LINES])
    return sum(
        int(row["passed_tokens"]) * (row["kind"] in ("run", "read")) - int(row["shown_tokens"])
        for row in rows
        if int(row["time"]) >= since and project in ("", row["project"])
    )


@settings(max_examples=20)
@given(st.integers(0, 7 * journal.DAY), st.integers(0, 400_000), st.integers(0, len(LINES) - 1))
def test_sums_equal_the_journal_however_it_grew(ago, cut, pick):
    private.remove(calls.journal())
    text, since = "".join(LINES), int(time.time()) - ago
    for piece in (text[:cut], text[cut:]):  # the first ends inside a line
        net()
        journal.write(piece)
    project = LINES[pick].split("\t")[7]
    assert net(since) == summed_plainly(since)
    assert net(since, project) == summed_plainly(since, project)


def test_every_split_adds_up_to_the_total():
    journal.write(*LINES)
    with savings() as found:
        total = found.total()
        for dimension in ("way", "agent", "project", "conversation"):
            assert sum(found.by(dimension).values(), type(total)()) == total
        assert sum(found.trend(400, 30).values(), type(total)()) == total


def test_reports_at_once_count_nothing_twice():
    journal.write(*LINES)
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(net, [0] * 6)) == {summed_plainly()}


def test_recording_keeps_the_sums_near_the_journals_end():
    for _ in range(3000):
        calls.record(calls.Call(name="x" * 200, passed_tokens=2, shown_tokens=1))
    with open(calls.journal(), "r+b") as file:  # what has been summed is not read again
        file.write(b"?" * 100_000)
    assert net() == 3000


@pytest.mark.parametrize("damage", ["garbage", "cut", "no folder", "another journal"])
def test_damaged_sums_are_made_anew(damage):
    journal.write(*LINES[:2000] if damage != "another journal" else LINES[1000:])
    net()
    file = Path(paths.cache_dir(), ledger.FILE)
    if damage == "no folder":
        file.unlink(), file.parent.rmdir(), file.parent.write_text("in the way")
    elif damage != "another journal":
        file.write_bytes(b"x" * 9000 if damage == "garbage" else file.read_bytes()[:9000])
    Path(calls.journal()).write_bytes("".join(LINES).encode())
    assert net() == summed_plainly()


def test_damage_that_shows_only_in_a_query_is_named_once():
    journal.write(*LINES)
    with closing(ledger.connect()) as database:
        database.execute("UPDATE sums SET shown_tokens = NULL")
    with pytest.raises(LeanCtxError, match="damaged"):
        net()
    assert net() == summed_plainly()


def test_damaged_lines_are_passed_over_and_a_sandboxs_calls_count():
    good = journal.run(100, 10)
    bad = ["\0\0\0\n", good[:30] + "\n", f"2{good[1:]}", journal.run(10**30, 0), journal.run(-5, 0)]
    journal.write(good, *bad, journal.run(7, 0, time=10**18))
    private.append(os.path.join(private.spool_dir(), calls.JOURNAL), good.encode())
    assert net() == 180 and len(calls.latest()) == 2
