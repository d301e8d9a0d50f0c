"""`discover` on transcripts that record_transcripts.py took from several releases of each CLI."""

import json
import os
import re
import shutil
from compression import zstd
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lean_ctx.report.discover import claude, codex
from lean_ctx.report.discover.replay import Replay
from lean_ctx.report.discover.transcript import Exchange, Fate, exchanges
from tests.support import lean_ctx, posix_only, tiktoken_count, write_config

RECORDED = Path(__file__).with_name("transcripts")
CLAUDE, CODEX = "claude-2.1.358", "codex-0.177.4"
READERS = {"claude": claude.Reader, "codex": codex.Reader}


def install(home, name):
    folder = home / f".{name.partition('-')[0]}"
    shutil.copytree(RECORDED / name, folder, dirs_exist_ok=True)
    return sorted(folder.rglob("*.jsonl"), key=lambda path: path.name)


def discover(*options, **env):
    done = lean_ctx("discover", "--json", *options, env=env)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return json.loads(done.stdout)


def calls(rows):
    return {row["name"]: row["calls"] for row in rows}


def read(path, agent):
    return list(exchanges(path.read_bytes().splitlines(), READERS[agent](path)))


def recorded(name):
    paths = sorted((RECORDED / name).rglob("*.jsonl"))
    return [each for path in paths for each in read(path, name.partition("-")[0])]


@pytest.fixture(scope="module")
def outputs():
    return {each.command: each.seen for each in reversed(recorded(CODEX))}


OF_CLAUDE = {"shortened": 6, "out_of_reach": 1, "exact": 1, "unfinished": 1}
OF_CODE_MODE = {"out_of_reach": 3, "exact": 1, "no_gain": 1, "scripted": 1}


@pytest.mark.parametrize(
    ("name", "outcomes"),
    [
        (CLAUDE, OF_CLAUDE),  # with a subagent's, and a fork's new command alone
        ("claude-2.0.30", OF_CLAUDE),
        (CODEX, {"shortened": 9, **OF_CODE_MODE}),
        ("codex-0.146.0", {"shortened": 8, **OF_CODE_MODE}),  # its `exec` cannot fork
        ("codex-0.80.0", {"shortened": 4, "out_of_reach": 4, "exact": 2}),
        ("codex-0.46.0", {"shortened": 2, "out_of_reach": 2, "exact": 1}),
        # It gave the model only the stderr of a failure.
        ("codex-0.20.0", {"shortened": 1, "out_of_reach": 2, "exact": 1, "no_gain": 1}),
    ],
)
def test_each_command_that_ran_is_counted_once(name, outcomes):
    found = discover(CLAUDE_CONFIG_DIR=str(RECORDED / name), CODEX_HOME=str(RECORDED / name))
    assert calls(found["outcomes"]) == outcomes
    assert found["broken_lines"] == 0 and list(calls(found["no_pattern"])) == ["noisy.sh"]
    assert sum(row["raw_tokens"] for row in found["outcomes"]) == found["raw_tokens"]
    assert sum(row["saved_tokens"] for row in found["commands"]) == found["saved_tokens"] > 0


def test_it_writes_nothing_and_shows_no_argument(home):
    install(home, CLAUDE), install(home, CODEX)
    write_config("budget = 3000\n")

    def state():
        return {path: path.stat().st_mtime_ns for path in home.parent.rglob("*")}

    before = state()
    shown = lean_ctx("discover").stdout
    listed = json.dumps(discover())
    assert state() == before
    assert all(word in shown for word in ("Claude Code", "Codex", "noisy.sh", "fetched again"))
    assert not re.search("cacheprovider|test_sums|src/package|module_", shown + listed)


def test_with_no_transcripts_it_says_where_it_looked(home):
    done = lean_ctx("discover", env={"COLUMNS": "300", "CODEX_HOME": str(home / "other")})
    assert done.returncode == 0
    assert str(home / ".claude" / "projects") in done.stdout
    assert str(home / "other" / "archived_sessions") in done.stdout
    assert discover()["calls"] == 0 and not list(home.iterdir())


def test_archived_and_compressed_sessions_count_once(home):
    first, *others = install(home, CODEX)
    plain = discover()
    (home / ".codex/archived_sessions").mkdir()
    for path in (first, *others):
        packed = home / ".codex/archived_sessions" / f"{path.name}.zst"
        packed.write_bytes(zstd.compress(path.read_bytes()))
    for path in others:  # Codex writes the new copy before it removes the old
        path.unlink()
    assert discover()["outcomes"] == plain["outcomes"]
    packed.write_bytes(packed.read_bytes()[:-50])
    (problem,) = discover()["problems"]
    assert packed.name in problem


def test_broken_lines_are_skipped_and_counted(home):
    paths = install(home, CLAUDE)
    sound = discover()
    broken = [b'{"type":"user","mess', b'\xff"tool_use"}', b'["tool_result"]', b"\0\0\0"]
    text = b"\n".join([*broken, b"", paths[0].read_bytes()])
    paths[0].write_bytes(text.replace(b"\n", b"\r\n"))
    found = discover()
    assert found["broken_lines"] == 4 and found["outcomes"] == sound["outcomes"]
    assert "Skipped 4 broken lines" in lean_ctx("discover").stdout


def _places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _places(value[key])


@settings(max_examples=60)
@given(
    st.sampled_from([CLAUDE, CODEX, "codex-0.146.0", "codex-0.46.0"]),
    st.randoms(use_true_random=True),
)
def test_a_record_of_any_shape_gives_a_sound_exchange_or_none(name, chance):
    path = chance.choice(sorted((RECORDED / name).rglob("*.jsonl")))
    records = list(map(json.loads, path.read_bytes().splitlines()))
    for record in records:
        holder, key = chance.choice(list(_places(record)))
        holder[key] = chance.choice([None, 7, "", "\ud800", [], [7], {}, {"text": 7}])
    reader = READERS[name.partition("-")[0]](path)
    for each in filter(None, exchanges((json.dumps(x).encode() for x in records), reader)):
        assert {type(x) for x in (each.call, each.command, each.seen, each.whole)} == {str}


def _restamped(text, day):
    return re.sub(r'"timestamp":"[\d-]+T', f'"timestamp":"{day}T', text)


def test_since_goes_by_the_call_even_where_a_fork_repeats_it_under_a_new_time(home):
    """The fork is made here: the releases that copy history cannot fork without a terminal."""
    parent, other = install(home, "codex-0.146.0")
    text = parent.read_text("utf-8")
    parent.write_text(_restamped(text, "2020-01-01"), "utf-8")
    os.utime(parent, (0, 0))
    other.write_text(_restamped(other.read_text("utf-8"), "2022-01-01"), "utf-8")
    fork = text.replace('"payload":{', f'"payload":{{"forked_from_id":"{parent.stem[-36:]}",', 1)
    parent.with_name("rollout-9.jsonl").write_text(_restamped(fork, "2022-01-01"), "utf-8")
    assert discover()["calls"] == 14
    assert discover("--since", "2021-01-01")["calls"] == 6
    assert discover("--since", "2023-01-01")["calls"] == 0
    assert "--since takes" in lean_ctx("discover", "--since", "soon").stderr


def test_a_preview_counts_as_what_the_model_read():
    (long,) = {x.whole: x for x in recorded(CLAUDE) if x.is_preview}.values()
    outcome = Replay().outcome("claude", long)
    assert long.whole.count("\n") == 900 and len(long.seen) < 2500
    assert outcome.raw == tiktoken_count(long.seen)


def test_showing_more_than_a_preview_is_a_loss():
    whole = Path(__file__).read_text("utf-8") * 4 + Path(re.__file__).read_text("utf-8")
    long = Exchange("", 0, "./report", whole[:2000], is_cut=True, whole=whole, is_preview=True)
    outcome = Replay().outcome("claude", long)
    assert outcome.shown > outcome.raw


def test_output_that_is_gone_is_taken_to_fill_the_budget():
    long = next(x for x in recorded("claude-2.0.30") if x.is_cut)
    assert Replay().outcome("claude", long).shown == 8000


@pytest.mark.parametrize(
    ("agent", "command", "status", "fate"),
    [
        ("codex", "cd api && pytest 2>&1", 1, Fate.SHORTENED),
        ("codex", "pytest 2>&1 | tail -80", 0, Fate.OUT_OF_REACH),
        ("codex", ".venv/bin/pytest", 1, Fate.OUT_OF_REACH),
        ("codex", "./ci.sh", 0, Fate.OUT_OF_REACH),
        ("codex", "git status -s; ./ci.sh", 1, Fate.NO_GAIN),
        ("codex", "LEAN_CTX_DISABLED=1 pytest", 1, Fate.OUT_OF_REACH),
        ("claude", "pytest 2>&1 | tail -80", 0, Fate.SHORTENED),
        ("claude", "./ci.sh", 0, Fate.SHORTENED),
        ("claude", "./ci.sh", 1, Fate.OUT_OF_REACH),
        ("claude", "pytest | grep -v PASS", 0, Fate.EXACT),
    ],
)
def test_only_what_the_hooks_reach_is_claimed(outputs, agent, command, status, fate):
    exchange = Exchange("", 0, command, outputs["pytest -p no:cacheprovider"], status)
    outcome = Replay().outcome(agent, exchange)
    assert outcome.fate == fate and (outcome.shown < outcome.raw) == (fate == Fate.SHORTENED)
    assert not outcome.lacks_pattern  # the output shows what ./ci.sh runs


@pytest.mark.parametrize("setting", ['exclude_commands = ["git"]', 'bypass_patterns = ["^git s"]'])
def test_the_users_config_applies(outputs, setting):
    write_config(setting)
    exchange = Exchange("", 0, "git status", outputs["git status"])
    assert Replay().outcome("claude", exchange).fate == Fate.OUT_OF_REACH


@pytest.mark.parametrize(
    ("old", "new"),
    [('"on-request"', '"untrusted"'), ("yield_time_ms", "require_escalated")],
    ids=["policy", "escalation"],
)
def test_what_codex_asks_about_is_not_claimed(home, old, new):
    first, *others = install(home, CODEX)
    first.write_text(first.read_text("utf-8").replace(old, new), "utf-8")
    for path in others:
        path.unlink()
    assert discover()["saved_tokens"] == 0


def test_polled_output_is_joined_and_an_unfinished_command_is_not_claimed():
    path = min((RECORDED / CODEX).rglob("*.jsonl"))
    (polled,) = (x for x in read(path, "codex") if "sleep" in x.command)
    assert polled.seen.startswith("On branch") and polled.seen.endswith("+one = 2\n")
    lines = [x for x in path.read_bytes().splitlines() if b'"call_7"' not in x]
    *_, left = exchanges(lines, codex.Reader(path))
    assert (left.command, left.fate) == (polled.command, Fate.UNFINISHED)


@posix_only
def test_a_saved_output_is_never_read_from_outside_the_transcripts(home):
    (home / "tool-results").mkdir()
    (home / "tool-results/secret.txt").write_text("secret")
    for path in install(home, CLAUDE):
        named = f"saved to: {home}/tool-results/secret.txt"
        path.write_text(re.sub(r"saved to: \S+?\.txt", named, path.read_text()))
        assert not any(each.whole for each in read(path, "claude"))
