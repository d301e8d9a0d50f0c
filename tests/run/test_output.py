"""What the reader gets from `-c`, `compress` and `show`."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lean_ctx import paths
from lean_ctx.compress.engine import Output
from lean_ctx.run.context import Context
from lean_ctx.run.present import present
from lean_ctx.store import calls, private, runs
from tests.support import LEAN_CTX, MARKER, lean_ctx, posix_only, tiktoken_count, write_config

LONG = "for n in range(9000): print('item', n, chr(97 + n % 26) * (n % 7), 'is done')\n"
NOTE = re.compile(r"lean-ctx show (\w+)\]")


def bare(words):
    return subprocess.run(words, capture_output=True).stdout


def stored_files():
    return [path for path in Path(paths.data_dir()).rglob("*") if path.is_file()]


def test_git_status_has_exact_counts_in_its_marker(repo):
    text = lean_ctx("-c", "git status").stdout
    marker = MARKER.search(text)
    raw, shown = tiktoken_count(bare(["git", "status"]).decode()), text[: marker.start()]
    assert (int(marker[1]), int(marker[2])) == (raw, tiktoken_count(shown))
    assert int(marker[3]) == round(100 - 100 * int(marker[2]) / raw)
    assert "app.py" in shown
    assert "notes.txt" in shown


def test_a_failing_pytest_keeps_its_cause_totals_and_status(folder):
    passing = "".join(f"def test_ok_{n}(): pass\n" for n in range(30))
    (folder / "test_a.py").write_text(f"{passing}def test_bad():\n    assert 41 == 42\n")
    done = lean_ctx("-c", sys.executable, "-m", "pytest", "-v")
    assert done.returncode == 1
    assert all(fact in done.stdout for fact in ("test_bad", "41 == 42", "1 failed, 30 passed"))
    assert "test_ok_7" not in done.stdout


@pytest.mark.parametrize(
    "source", ["", "print('a\\nb  \\nc', end='')", "print('\\0' + 'a\\n' * 99)"]
)
def test_short_empty_and_binary_output_is_unchanged(program, source):
    words = program(source)
    assert lean_ctx("-c", *words, text=False).stdout == bare(words)


def test_streams_stay_apart_and_the_marker_ends_the_changed_one(program):
    done = lean_ctx("-c", *program("print('out'); sys.stdout = sys.stderr\nNOISE\n"))
    assert done.stdout == "out\n"
    assert MARKER.search(done.stderr)


@posix_only
def test_merged_streams_keep_their_order(program):
    words = program("NOISE\nfor n in 'abcdef': print(n, file=[sys.stdout, sys.stderr][ord(n) % 2])")
    assert "a\nb\nc\nd\ne\nf\n" in lean_ctx("-c", *words, stderr=subprocess.STDOUT).stdout


@pytest.mark.parametrize("encoding", ["latin-1", "gbk", "utf-8"])
def test_other_encodings_come_through_as_they_are(program, encoding):
    word = "café" if encoding == "latin-1" else "报告.txt"
    words = program(f"NOISE\nsys.stdout.buffer.write({word.encode(encoding)!r} + b'\\r\\n')")
    text = lean_ctx("-c", *words, text=False, env={"LANG": "C"}).stdout
    assert b"\n" + word.encode(encoding) + b"\n[lean-ctx: " in text


@posix_only
def test_compress_prints_what_c_would(program, folder):
    words = program(LONG + "print('warning: x', file=sys.stderr); sys.exit(3)")
    ran = lean_ctx("-c", *words)
    raw = subprocess.run(words, capture_output=True)
    (folder / "err").write_bytes(raw.stderr)
    options = ["--command", "python job.py", "--exit", 3, "--stderr", "err"]
    replayed = lean_ctx("compress", *options, input=raw.stdout.decode())
    assert (replayed.stdout, replayed.stderr, replayed.returncode) == (ran.stdout, ran.stderr, 0)


def test_show_gives_back_what_a_note_left_out(program):
    words = program(LONG)
    run_id = NOTE.search(lean_ctx("-c", *words).stdout)[1]
    raw = bare(words)
    lean_ctx("-c", *program("print('short')"))
    assert lean_ctx("show", run_id, text=False).stdout == raw
    assert lean_ctx("show", text=False).stdout == raw
    assert lean_ctx("show", "--lines", "5-6").stdout.splitlines() == raw.decode().splitlines()[4:6]
    assert lean_ctx("show", run_id, "--grep", "^item 4242 ").stdout == "item 4242  is done\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["bbbbb"], "expired"), (["../x"], "not a run ID"), (["--lines", "9-2"], "A-B")],
)
def test_show_names_what_is_wrong(program, arguments, message):
    lean_ctx("-c", *program("NOISE\n"))
    done = lean_ctx("show", *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


def test_copies_expire_by_age(program):
    run_id = NOTE.search(lean_ctx("-c", *program(LONG)).stdout)[1]
    os.utime(runs.find(run_id).path, (time.time() - 8 * 86400,) * 2)
    assert "expired" in lean_ctx("show", run_id).stderr


def test_copies_expire_by_total_size(program):
    write_config("keep_megabytes = 1")
    ids = [NOTE.search(lean_ctx("-c", *program(f"print({n})\n{LONG}")).stdout)[1] for n in range(7)]
    assert runs.find(ids[0]) is None
    assert runs.find(ids[-1])


@pytest.mark.parametrize("how", ["flag", "variable", "config"])
def test_the_budget(program, how):
    write_config("budget = 150" * (how == "config"))
    flags = ["--budget", 150] * (how == "flag")
    env = {"LEAN_CTX_BUDGET": "150"} if how == "variable" else {}
    assert 50 < int(MARKER.search(lean_ctx(*flags, "-c", *program(LONG), env=env).stdout)[2]) <= 160


@posix_only
def test_nothing_stored_holds_a_credential_or_is_readable_by_others(program):
    token = "ghp_" + "a1B2" * 9
    done = lean_ctx("-c", *program("NOISE\nprint(sys.argv[1])"), token, "an-argument")
    assert token in done.stdout
    for path in stored_files():
        assert token.encode() not in path.read_bytes()
        assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    assert "an-argument" not in Path(paths.data_dir(), calls.JOURNAL).read_text()


@pytest.mark.parametrize("how", ["raw", "bypass", "variable", "pattern"])
def test_ways_around_compression(program, how):
    words = program("NOISE\n")
    write_config("bypass_patterns = ['job\\.py$']" * (how == "pattern"))
    env = {"LEAN_CTX_DISABLED": "1"} if how == "variable" else {}
    inner = [how, LEAN_CTX] if how in ("raw", "bypass") else []
    assert lean_ctx(*inner, "-c", *words, env=env, text=False).stdout == bare(words)


@posix_only
def test_nothing_is_compressed_or_counted_twice(program):
    assert (
        lean_ctx("-c", f"true && '{LEAN_CTX}' -c {' '.join(program(LONG))}").stdout.count("tok,")
        == 1
    )
    assert len(Path(paths.data_dir(), calls.JOURNAL).read_text().splitlines()) == 1


def test_a_broken_config_is_named_once_and_the_command_runs(program):
    write_config("budget = = 3")
    first, second = (lean_ctx("-c", *program("NOISE\nsys.exit(4)")) for _ in range(2))
    assert (first.returncode, bool(MARKER.search(first.stdout))) == (4, True)
    assert ("line 1" in first.stderr, second.stderr) == (True, "")


def test_damaged_stores_do_not_matter(program):
    first = lean_ctx("-c", *program(LONG)).stdout
    for path in [*stored_files(), *Path(paths.cache_dir()).iterdir()]:
        path.write_bytes(b"\xff\x00 damaged")
    assert lean_ctx("-c", *program(LONG)).stdout == first
    assert lean_ctx("show", "--lines", "1").stdout == "item 0  is done\n"


def test_a_home_that_cannot_be_written_uses_the_spool(program, folder, monkeypatch):
    (folder / "file").touch()
    monkeypatch.setenv("LEAN_CTX_HOME", str(folder / "file" / "home"))
    run_id = NOTE.search(lean_ctx("-c", *program(LONG)).stdout)[1]
    assert runs.find(run_id).path.startswith(private.spool_dir())


@pytest.mark.parametrize("lines", [9000, 400_000])
def test_with_nowhere_to_write_nothing_is_left_out(program, folder, lines):
    (folder / "file").touch()
    words = program(LONG.replace("9000", str(lines)))
    env = dict.fromkeys(("LEAN_CTX_HOME", "TMPDIR"), str(folder / "file" / "x"))
    assert lean_ctx("-c", *words, env=env, text=False).stdout == bare(words)


@posix_only
def test_a_full_disk_leaves_nothing_out(program):
    import resource

    words = program(LONG)
    done = lean_ctx(
        "-c", *words, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert (done.stdout, done.returncode) == (bare(words).decode(), 0)


def test_huge_output_keeps_a_failure_from_its_middle(program):
    filler = "sys.stdout.write(''.join(f'row {n} copied\\n' for n in range(500_000)))\n"
    words = program(f"{filler}print('ERROR: disk 3 is gone')\n{filler}print('the end')")
    text = lean_ctx("-c", *words).stdout
    assert "ERROR: disk 3 is gone" in text
    assert "the end\n[lean-ctx: ~" in text
    assert abs(int(MARKER.search(text)[1][1:]) / 6_000_000 - 1) < 0.1
    assert lean_ctx("show", NOTE.search(text)[1], text=False).stdout == bare(words)


def test_one_line_of_50_megabytes(program):
    text = lean_ctx("-c", *program("print('start' + 'x' * 50_000_000 + 'end')")).stdout
    assert text.startswith("startxxx")
    assert "xxxend\n" in text
    assert len(text) < 5000


def test_fifty_runs_at_once_lose_nothing(program):
    words = [LEAN_CTX, "-c", *program("NOISE\nprint('run', sys.argv[1])")]
    started = [subprocess.Popen([*words, str(n)], stdout=subprocess.PIPE) for n in range(50)]
    for number, process in enumerate(started):
        assert b"run %d\n[lean-ctx: " % number in process.communicate()[0]
    rows = Path(paths.data_dir(), calls.JOURNAL).read_text().splitlines()
    assert len({row.split("\t")[-1] for row in rows}) == len(rows) == 50


PIECES = [b"\n", b"\r", b"  ", b"\x1b[1m", b"\xff", b"a.py:1:", b"error ", b"the same words\n" * 9]
STREAMS = st.lists(st.sampled_from(PIECES) | st.binary(max_size=9), max_size=40).map(b"".join)


@settings(max_examples=200)
@given(st.sampled_from(["./x", "git status", "pytest", "ls -l", "grep -rn a"]), STREAMS, STREAMS)
def test_never_longer_than_raw(command, stdout, stderr):
    shown = present(command, Output(stdout, stderr, 1), Context())
    raw, now = (b"".join(each).decode(errors="replace") for each in ((stdout, stderr), shown))
    assert shown == (stdout, stderr) or tiktoken_count(now) <= tiktoken_count(raw) - 9
