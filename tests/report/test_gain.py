import json
import os
import shlex
import subprocess
import sys
import time
from datetime import date, timedelta
from pathlib import Path

import pytest

from lean_ctx import paths
from lean_ctx.report import period
from lean_ctx.store import calls
from tests.report import journal
from tests.server.client import answer, in_process
from tests.support import MARKER, git, lean_ctx, posix_only, tiktoken_count, write_config

TOP = ("raw_tokens", "shown_tokens", "refetched_tokens", "overhead_tokens")


def gain(*options, **more):
    done = lean_ctx("gain", "--json", *options, **more)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    raw, *costs = (report[name] for name in TOP)
    assert report["net_saved_tokens"] == raw - sum(costs)
    return report


def names(rows):
    return [row["name"] for row in rows]


@pytest.fixture
def history(repo):
    for number in range(8):
        git("commit", "-q", "--allow-empty", "-m", f"Change {number}")
    return repo


def test_the_figures_are_tiktokens_counts_of_the_output(history):
    commands = [["git", "status"], ["git", "log"], ["git", "branch"], ["git", "nosuch"]]
    bare = [subprocess.run(each, capture_output=True, text=True) for each in commands]
    ours = [lean_ctx("-c", *each) for each in commands]
    raw, shown = (sum(tiktoken_count(x.stdout + x.stderr) for x in runs) for runs in (bare, ours))
    before = gain()
    assert [before[name] for name in ("calls", *TOP)] == [4, raw, shown, 0, 0] and shown < raw
    assert before["estimated_dollars"] == pytest.approx((raw - shown) * 3e-6)
    assert names(before["top_commands"])[:2] == ["git log", "git status"]

    fetched = tiktoken_count(lean_ctx("show").stdout)
    after = gain()
    assert (after["calls"], after["refetched_tokens"]) == (4, fetched)
    assert after["net_saved_tokens"] == before["net_saved_tokens"] - fetched


def test_a_raw_rerun_makes_the_saving_a_loss(history):
    shown = lean_ctx("-c", "git", "log").stdout
    lean_ctx("raw", "git", "log")
    report = gain("--deep")
    assert report["net_saved_tokens"] == -tiktoken_count(shown)
    assert names(report["most_refetched"]) == ["git/log"]
    assert f"{-tiktoken_count(shown)} tokens saved" in lean_ctx("gain").stdout


def test_what_the_host_would_have_cut_is_no_saving(repo):
    Path("noisy.py").write_text("for n in range(20_000): print('INFO item', n, 'is done')")
    lean_ctx("-c", sys.executable, "noisy.py", env={"CODEX_THREAD_ID": "t"})
    report = gain("--deep")
    assert report["printed_tokens"] > 100_000 and 8000 < report["raw_tokens"] < 16_000
    assert names(report["by_agent"]) == ["codex"]


@posix_only
def test_rules_count_once_for_each_conversation(repo, home):
    (home / ".codex").mkdir()
    assert lean_ctx("init", "--agent", "codex").returncode == 0
    for session in ("one", "one", "two"):
        event = {"hook_event_name": "SessionStart", "session_id": session, "cwd": str(repo)}
        lean_ctx("hook", "codex-session-start", input=json.dumps(event))
    fixed = json.loads(lean_ctx("doctor", "overhead", "--json").stdout)
    block = tiktoken_count((home / ".codex/AGENTS.md").read_text("utf-8"))
    assert block <= fixed["rules_tokens"] < block + 50  # and the skill's announcement
    assert gain()["net_saved_tokens"] == -2 * fixed["rules_tokens"]


def test_overhead_is_held_against_a_budget():
    fixed = json.loads(lean_ctx("doctor", "overhead", "--json").stdout)
    assert fixed["total_tokens"] > sum(fixed["tools"].values()) > 1000 and not fixed["over_budget"]
    write_config("overhead_budget = 500")
    assert json.loads(lean_ctx("doctor", "overhead", "--json").stdout)["over_budget"]
    assert "OVER the budget of 500" in lean_ctx("doctor", "overhead").stdout


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_schemas_cache_hits_rereads_and_unused_tools(repo, anyio_backend):
    body = "".join(f"    total += {n} * price\n" for n in range(60))
    for name in ("a.py", "b.py"):
        Path(name).write_text(f"def cost(price):\n    total = 0\n{body}", newline="\n")
    async with in_process() as client:
        whole, stub = [await answer(client, "ctx_read", path="a.py") for _ in range(2)]
        outline = await answer(client, "ctx_read", path="b.py", mode="map")
        await answer(client, "ctx_read", path="b.py")
    size, stub, outline = map(tiktoken_count, (whole, stub, outline))
    schemas = json.loads(lean_ctx("doctor", "overhead", "--json").stdout)["total_tokens"]
    report = gain("--deep")
    assert [report[name] for name in TOP] == [3 * size, size + stub + outline, size, schemas]
    assert report["cache_hits"] == 1

    health = json.loads(lean_ctx("tools", "health", "--json").stdout)
    assert health["conversations"] == 1
    assert set(names(health["tools"])) - set(health["unused"]) == {"ctx_read"}
    advice = lean_ctx("tools", "health").stdout.splitlines()[-1]
    assert lean_ctx(*shlex.split(advice)[1:]).returncode == 0
    assert names(json.loads(lean_ctx("tools", "health", "--json").stdout)["tools"]) == ["ctx_read"]


def test_a_pattern_that_keeps_being_fetched_again_backs_off(history, tmp_path):
    for number in range(3):
        git("commit", "-q", "--allow-empty", "-m", f"Long {number}", "-m", os.urandom(400).hex())

    def is_cut(folder=history):
        done = lean_ctx("--budget", "300", "-c", "git", "-C", history, "log", cwd=folder)
        assert MARKER.search(done.stdout)
        return "omitted" in done.stdout

    for _ in range(3):
        assert is_cut()
        lean_ctx("show"), lean_ctx("show")  # twice for one run counts once
    assert not is_cut() and is_cut(tmp_path)
    assert gain("--deep")["backed_off"] == [{"project": str(history), "pattern": "git/log"}]
    assert "git/log in" in lean_ctx("gain", "--deep").stdout

    assert lean_ctx("gain", "--reset", "git/status").returncode == 1
    assert lean_ctx("gain", "--reset", "git/log").returncode == 0
    assert is_cut()
    lean_ctx("show")
    assert is_cut() and not gain("--deep")["backed_off"]


def test_since_project_and_prices(tmp_path):
    now = int(time.time())
    journal.write(
        journal.run(1000, 0, time=now - 40 * journal.DAY),
        journal.run(200, 0, time=now - 7200, project=str(tmp_path), agent="codex"),
        journal.run(30, 0, time=now - 60),
    )
    ten_days_ago = str(date.today() - timedelta(days=10))
    for options, raw in {
        (): 1230,
        ("--since", "1h"): 30,
        ("--since", "3 hours"): 230,
        ("--since", ten_days_ago): 230,
        ("--project", "shop"): 1030,
        ("--project", tmp_path, "--since", "7d"): 200,
    }.items():
        assert gain(*options)["raw_tokens"] == raw, options
    write_config("price = 10\n[agent_prices]\nCodex = 1.5\n")
    assert gain()["estimated_dollars"] == pytest.approx((1030 * 10 + 200 * 1.5) / 1e6)
    assert period.since("today") == period.since("1d") <= now


@pytest.mark.parametrize(
    "options", [("--since", "soon"), ("--since", "9" * 30 + "d"), ("--project", "nosuch")]
)
def test_a_bad_option_is_named(options):
    done = lean_ctx("gain", *options)
    assert done.returncode == 1 and options[0] in done.stderr and "internal" not in done.stderr


@pytest.mark.parametrize("words", ["gain --deep", "watch", "wrapped", "tools health"])
def test_reports_work_when_empty_and_keep_names_as_text(words):
    assert lean_ctx(*words.split()).returncode == 0
    assert not Path(paths.data_dir(), calls.JOURNAL).exists()
    journal.write(journal.run(900, 5, name="[/b]:x:\x1b[2J"))
    done = lean_ctx(*words.split())
    assert done.returncode == 0 and "\x1b" not in done.stdout
    assert "[/b]:x:?[2J" in done.stdout or words == "tools health"
