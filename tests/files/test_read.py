import os
import re
import sysconfig
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lean_ctx.errors import LeanCtxError
from lean_ctx.files import source
from lean_ctx.files.changes import difference
from lean_ctx.files.read import MODES, STUB, read
from lean_ctx.files.readers import Readers
from lean_ctx.files.smart import multi_read, smart_read
from lean_ctx.files.source import Source, split_lines
from lean_ctx.tokens import count
from tests.support import git, posix_only, tiktoken_count

REAL = Path(sysconfig.get_path("stdlib")) / "argparse.py"


def change(path, old="value * 7\n", new="value * 7000\n"):
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))


def test_full_is_exact(make):
    text = "a\r\n\tb  \n\x0c\u2028é\nno end"
    assert read(make({"a.txt": text})).text == text


def test_a_second_read_is_a_stub_and_the_third_is_the_content(module):
    reader = Readers().get()
    first, second, third = (read(module, reader=reader) for _ in range(3))
    assert first.text == third.text == module.read_text()
    assert second.cache_hit and "read again" in second.text
    assert tiktoken_count(second.text) <= 13


def test_only_an_identified_reader_gets_an_unasked_diff(module):
    readers = Readers()
    for name in ("", "main"):
        read(module, reader=readers.get(name))
    change(module)
    assert read(module, reader=readers.get("")).text == module.read_text()
    assert read(module, reader=readers.get("other")).text == module.read_text()
    diff = read(module, reader=readers.get("main"))
    assert "-    total = value * 7\n+    total = value * 7000\n" in diff.text
    assert diff.mode == "diff" and count(diff.text) < 100
    assert read(module, reader=readers.get("main")).text == STUB


def test_the_read_after_a_stub_is_the_content_even_if_the_file_changed(module):
    reader = Readers().get("main")
    read(module, reader=reader), read(module, reader=reader)
    change(module)
    assert read(module, reader=reader).text == module.read_text()


def test_a_rewritten_file_comes_whole(module):
    reader = Readers().get("main")
    read(module, reader=reader)
    change(module, "total", "amount")
    assert read(module, reader=reader).text == module.read_text()


def test_fresh_and_a_new_reader_get_the_content(module):
    readers = Readers()
    read(module, reader=readers.get("a")), read(module, reader=readers.get("b"))
    assert not read(module, reader=readers.get("a"), fresh=True).cache_hit
    assert not read(module, reader=readers.get("c")).cache_hit
    assert read(module, reader=readers.get("b")).cache_hit


@pytest.mark.parametrize("options", [{"mode": "map"}, {"lines": "1-5"}, {"budget": 200}])
def test_a_part_does_not_count_as_the_whole(module, options):
    reader = Readers().get("main")
    read(module, reader=reader, **options)
    assert read(module, reader=reader).text == module.read_text()


def test_diff_is_against_the_last_read_else_head_else_nothing(repo, module):
    assert read(module, "diff").text == module.read_text()
    file = module.move(repo / "steps.py")
    git("add", "."), git("commit", "-qm", "Steps")
    assert read(file, "diff").text == "[unchanged since HEAD]\n"
    change(file)
    assert "since HEAD]\n@@ -35,5 +35,5 @@" in read(file, "diff").text
    reader = Readers().get()
    read(file, reader=reader)
    change(file, "* 9\n", "* 9000\n")
    text = read(file, "diff", reader=reader).text
    assert "9000" in text and "7000" not in text


LINES = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "\n"]), max_size=30)


@given(LINES, LINES, LINES, LINES)
def test_a_diff_turns_the_old_text_into_the_new(head, removed, added, tail):
    old, new = head + removed + tail, head + added + tail
    hunks = difference("".join(old), Source(Path("a"), "".join(new).encode()))
    patched, done = [], 0
    for line in split_lines(hunks):
        if header := re.match(r"@@ -(\d+),(\d+)", line):
            start = int(header[1]) - (header[2] != "0")
            patched, done = patched + old[done:start], start
            continue
        if line[0] != "+":
            assert old[done] == line[1:]
            done += 1
        patched += [line[1:]] * (line[0] != "-")
    assert patched + old[done:] == new


@pytest.mark.parametrize(
    "options",
    [
        {"mode": "aggressive"},
        {"mode": "entropy"},
        {"mode": "task", "task": "mutually exclusive groups"},
        {"symbol": "HelpFormatter.add_usage"},
        {"lines": "3-9,400-420"},
    ],
)
def test_shown_lines_are_exact_and_gaps_account_for_the_rest(options):
    lines, number = split_lines(REAL.read_bytes().decode()), 0
    text = read(REAL, budget=99_000, **options).text
    assert "\n…" in text
    for shown in split_lines(text):
        while options.get("mode") == "aggressive" and shown[0] != "…" and lines[number].isspace():
            number += 1
        if gap := re.fullmatch(r"…(\d+)(?:-(\d+))?\n", shown):
            assert int(gap[1]) == number + 1
            number = int(gap[2] or gap[1])
        else:
            assert shown == lines[number]
            number += 1
    assert number == len(lines)


def test_entropy_keeps_the_ends_and_what_differs(make):
    log = [f"10:{n % 60:02}:07 GET /items/{n} status 200 in {n % 97} ms\n" for n in range(900)]
    log[300] = log[300].replace("200", "503")
    log[600] = "10:00:01 worker crashed: out of memory\n"
    text = read(make({"a.log": "".join(log)}), "entropy").text
    assert all(log[n] in text for n in (0, 300, 600, 899))
    assert text.count("\n") < 25


def test_entropy_over_its_budget_keeps_both_ends():
    text, lines = read(REAL, "entropy", budget=1000).text, REAL.read_text().splitlines()
    assert 500 < count(text) <= 1000
    assert text.startswith(lines[0]) and text.rstrip().endswith(lines[-1])


def test_task_shows_the_body_that_bears_on_it_and_the_outline(module):
    with module.open("a") as file:
        file.write("def renewToken(user):\n    return user.expiry + 60\n")
    text = read(module, "task", task="why are tokens not renewed?").text
    assert "user.expiry + 60" in text and "def step_150(value):" in text
    assert "value * 150" not in text
    assert "nothing here" in read(module, "task", task="zebra").text


def test_a_symbol_by_its_owner_or_a_near_name():
    assert "class _Section" not in read(REAL, symbol="ArgumentParser.format_help").text
    assert read(REAL, symbol="format_help").text.count("def format_help") == 3
    with pytest.raises(LeanCtxError, match="did you mean format_help"):
        read(REAL, symbol="format_hlep")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [("2-3", "b\nc\n"), ("3-", "c\nd\n"), ("-1", "d\n"), ("2", "b\n"), ("L3:99", "c\nd\n")],
)
def test_line_ranges(make, lines, expected):
    assert read(make({"a": "a\nb\nc\nd\n"}), lines=lines).text == expected


def test_following_the_notes_gives_a_long_file_whole(module):
    text, lines = "", ""
    while True:
        part = read(module, lines=lines, budget=1500).text
        assert count(part) <= 1500
        shown, _, rest = part.partition("[cut to fit; the rest: lines=")
        text, lines = text + shown, rest.rstrip("]\n")
        if not lines:
            break
    assert text == module.read_text()


def test_one_huge_line_is_cut(make):
    text = read(make({"a.json": '{"a": 1},' * 200_000})).text
    assert count(text) <= 9500 and "cut inside a long line" in text


@pytest.mark.parametrize("mode", MODES)
def test_no_view_is_longer_than_the_file(make, mode):
    assert count(read(make({"a.py": "x = 1\n"}), mode, task="y").text) <= count("x = 1\n")
    assert read(make({"b.py": ""}), mode, task="y").text == "[empty file]\n"


def test_other_encodings_are_named_and_not_garbled(make):
    text = read(make({"a.txt": "café\n".encode("latin-1")})).text
    assert text.startswith("[not UTF-8") and text.endswith("caf\\xe9\n")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("nothing", {}, "does not exist"),
        ("", {}, "is a folder"),
        ("a.png", {}, r"binary file \(6 bytes"),
        ("huge", {}, "too large"),
        ("a.txt", {"mode": "short"}, "choose full, map"),
        ("a.txt", {"mode": "task"}, "needs task"),
        ("a.txt", {"lines": "9"}, "has only 2 lines"),
        ("a.txt", {"lines": "2-1"}, "backwards"),
        ("a.txt", {"lines": "x"}, "look like 10-20"),
        ("a.txt", {"symbol": "x"}, "no outline"),
    ],
)
def test_clear_refusals(make, tmp_path, name, options, message):
    make({"a.png": b"\x89PNG\0\0", "a.txt": "a\nb\n"})
    os.truncate(make({"huge": ""}), source.MAX_BYTES + 1)
    with pytest.raises(LeanCtxError, match=message):
        read(tmp_path / name, **options)


@posix_only
def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(LeanCtxError, match="pipe, socket or device"):
        read(tmp_path / "pipe")


def test_smart_read_goes_by_type_size_and_history(make, module):
    reader = Readers().get("main")
    assert smart_read(make({"a.py": "x = 1\n"})).text == "[full]\nx = 1\n"
    assert smart_read(make({"a.log": "the same old line\n" * 2000})).mode == "entropy"
    assert smart_read(module, task="step_7").mode == "task"
    results = [smart_read(module, reader=reader) for _ in range(3)]
    assert results[0].text.startswith("[signatures of 1000 lines]\n1-4 def step_0(value)\n")
    assert results[1].text.endswith(module.read_text())
    assert results[2].text == STUB


@pytest.mark.parametrize("budget", [400, 1000, 4000, 12_000])
def test_multi_read_shares_its_budget(make, module, tmp_path, budget):
    paths = [REAL, module, make({"a.txt": "small\n"}), tmp_path / "nothing"]
    text = multi_read(paths, base=tmp_path, budget=budget).text
    assert count(text) <= budget
    assert "==> a.txt\nsmall\n==> nothing\n[does not exist]\n" in text
    assert re.search(r"argparse.py \[(map|signatures)\]", text) and "step_0" in text
