"""The diff reducer, on what the real git prints."""

import random
import re
from pathlib import Path

import pytest

from lean_ctx.tokens import count
from tests.compress.test_engine import shown
from tests.support import git

LINES = ["", "}", "-- a/x", "++ b/x", "@@ -1 +1 @@", "diff --git a/x b/x", "trailing  ", "\ttab"]


def text(choose, size):
    lines = (choose.choice([*LINES, *[f"    value = {choose.random()}"] * 8]) for _ in range(size))
    return [f"{line}\n" for line in lines]


def commit(files):
    for name, lines in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("".join(lines), encoding="utf-8", newline="")
    git("add", ".")
    git("commit", "-qm", "Change")


def changed_lines(diff, header):
    hunks = re.split(header, diff)
    return [line for hunk in hunks for line in hunk.split("\n") if line.startswith(("+", "-"))]


@pytest.mark.parametrize("seed", range(12))
def test_every_change_stays_and_hunks_start_where_they_say(repo, seed):
    choose = random.Random(seed)
    commit({"a.txt": (lines := text(choose, 120))})
    for _ in range(8):
        start = choose.randrange(len(lines))
        lines[start : start + choose.randrange(3)] = text(choose, choose.randrange(3))
    commit({"a.txt": lines})
    raw = git("diff", "HEAD~")
    result = shown("git diff HEAD~", raw)
    assert changed_lines(result, r"\Adiff a.txt\n") == changed_lines(raw, r"\A(?:.*\n){4}")
    hunks = re.findall(r"(?m)^@@ \+(\d+).*\n((?:[-+ ].*\n|\n)+)", result)
    assert hunks
    for start, body in hunks:
        new = [f"{line[1:]}\n" for line in body.splitlines() if not line.startswith("-")]
        assert lines[int(start) - 1 :][: len(new)] == new


def test_lossless_keeps_the_context_and_the_lock_file(repo):
    lines = [f"line number {number} of the file\n" for number in range(40)]
    commit({"a.txt": lines, "uv.lock": lines})
    commit({"a.txt": [*lines[:20], *lines[21:]], "uv.lock": lines[20:]})
    raw = git("diff", "HEAD~")
    assert "line number 17 " not in shown("git diff", raw)
    result = shown("git diff", raw, lossless=True)
    assert " line number 17 of the file\n" in result
    assert "-line number 3 of the file\n" in result
    assert "omitted" not in result


def test_a_lock_file_is_shown_when_the_command_names_it(repo):
    commit({"web/yarn.lock": [f"package-{number}\n" for number in range(40)]})
    raw = git("diff", "HEAD~", "web")
    assert "[40 generated lines omitted" in shown("git diff HEAD~ web", raw)
    assert "package-39\n" in shown("git diff HEAD~ web/yarn.lock", raw)


@pytest.mark.parametrize("files", [3, 30, 300])
def test_over_the_budget_every_file_is_named_and_the_first_change_shown(repo, files):
    names = [f"src/module_{number:03}.py" for number in range(files)]
    commit({name: ["start\n"] for name in names})
    added = [f"value_{number} = compute({number})\n" for number in range(3000 // files)]
    commit(dict.fromkeys(names, added))
    result = shown("git diff", git("diff", "HEAD~"))
    assert 3000 < count(result) <= 4000
    assert all(name.removeprefix("src/") in result for name in names)
    assert "+value_0 = compute(0)\n" in result
    assert "lean-ctx show" in result


def test_context_gives_way_before_any_changed_line(repo):
    lines = [f"a long line that stays the same, number {number}\n" for number in range(400)]
    commit({"a.txt": lines})
    lines[::10] = [f"new {number}\n" for number in range(40)]
    commit({"a.txt": lines})
    raw = git("diff", "HEAD~")
    result = shown("git diff", raw, budget=1000)
    assert changed_lines(result, r"\Adiff a.txt\n") == changed_lines(raw, r"\A(?:.*\n){4}")


def test_line_ends_that_changed_stay_visible():
    assert "-one\r\n+one\n" in shown(
        "git diff", "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1 @@\n-one\r\n+one\n"
    )


@pytest.mark.parametrize("setting", ["diff.noprefix=true", "diff.mnemonicPrefix=true", "a.b=c"])
@pytest.mark.parametrize("name", ["a/b c.txt", "b/指南.md"])
def test_paths_come_out_as_they_can_be_typed(repo, setting, name):
    commit({name: ["one\n"]})
    Path(name).write_text("two\n")
    assert shown("git diff", git("-c", setting, "diff")).startswith(f"diff {name}\n")


def test_a_new_file_keeps_its_signs_if_its_lines_would_pass_for_changes(repo):
    commit({})
    commit({"list.md": ["- an item\n"] * 20, "plain.py": ["x = 1\n"] * 20})
    result = shown("git show", git("show"))
    assert "diff list.md (new file)\n+- an item\n" in result
    assert "diff plain.py (new file, 20 lines, shown without +)\nx = 1\n" in result


def test_a_long_history_keeps_every_subject_before_any_body():
    body = "".join(f"    Reason {number} for making this change.\n" for number in range(20))
    raw = "".join(
        f"commit {number:040x}\nAuthor: dev <dev@example.com>\n"
        f"Date:   Tue Nov 10 11:10:00 2026 +0100\n\n    Subject {number}.\n    \n{body}\n"
        for number in range(100)
    )
    result = shown("git log", raw)
    assert all(f"Subject {number}." in result for number in range(100))
    assert "bodies omitted: lean-ctx show" in result
    assert shown("git log", raw, lossless=True).count("Reason 19") == 100


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("Cargo.lock", '[[package]]\nname = "{0}"\nversion = "{1}"\n\n'),
        ("package-lock.json", '    "node_modules/{0}": {{\n      "version": "{1}",\n    }},\n'),
        ("yarn.lock", '{0}@^1.0.0:\n  version "{1}"\n\n'),
        ("pnpm-lock.yaml", "  {0}@{1}:\n    resolution: {{}}\n\n"),
        ("Gemfile.lock", "    {0} ({1})\n      base (>= 2)\n"),
        ("composer.lock", '            "name": "{0}",\n            "version": "{1}",\n'),
        ("go.sum", "{0} v{1} h1:AAAA=\n{0} v{1}/go.mod h1:BBBB=\n"),
    ],
)
def test_a_lock_file_comes_down_to_the_versions_that_changed(repo, name, entry):
    commit({name: [entry.format(f"lib{number}", "1.0.0") for number in range(41)]})
    commit({name: [entry.format(f"lib{number}", f"1.{number % 2}.0") for number in range(40)]})
    result = shown("git diff", git("diff", "HEAD~")).replace(" v1", " 1")
    changes = [f"lib{number} 1.0.0 -> 1.1.0" for number in range(1, 40, 2)]
    assert f"versions: {', '.join(changes)}, lib40 1.0.0 removed\n" in result
