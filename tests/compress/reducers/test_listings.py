"""Searches and listings, on what the real tools print."""

import random
import re
import subprocess
from pathlib import Path

import pytest

from lean_ctx.tokens import count
from tests.compress.test_engine import shown
from tests.support import linux_only, need

pytestmark = linux_only  # it runs GNU's tools

NAMES = ["a.py", "a-1-b.py", "Makefile", "two words.md", "v1-2-3/x.py"]
TEXTS = ["needle", 'needle at "10:20:30"', "other.py:7:needle", "hay-4-stack.py:9:", "hay", ""]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, lines):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(f"{line}\n" for line in lines))


def run(command, **limits):
    need(command.split()[0])
    done = subprocess.run(
        command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return shown(command, done.stdout, done.returncode, **limits)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("command", ["grep -rn -C1 needle src", "rg -n -C1 needle src"])
def test_each_line_stands_under_its_own_file_with_its_own_number(command, seed):
    choose = random.Random(seed)
    files = {name: ["needle", *choose.choices(TEXTS, k=20)] for name in NAMES}
    for name, lines in files.items():
        write(f"src/{name}", lines)
    title, *lines = run(command).splitlines()
    assert title == "in src/:"
    found, file = set(), ""
    for line in lines:
        if row := re.fullmatch(r"(\d+)(?:([: ])(.*))?", line):
            assert files[file][int(row[1]) - 1] == (row[3] or "")
            found |= {(file, int(row[1]))} if row[2] == ":" else set()
        else:
            file = line.removesuffix(":")
    assert found == {
        (name, number)
        for name, lines in files.items()
        for number, line in enumerate(lines, 1)
        if "needle" in line
    }


def test_a_log_s_times_are_not_taken_for_files_and_line_numbers():
    lines = [f"2026-11-10T10:20:{second:02} needle" for second in range(20)]
    write("app.txt", lines)
    assert run("grep needle app.txt").splitlines() == lines
    assert run("grep -n needle app.txt").splitlines()[3] == f"4:{lines[3]}"


def test_matches_keep_their_indentation():
    write("src/a.py", ["    if needle:", "        needle()", "", "    return needle"])
    assert run("grep -rn needle src") == (
        "src/a.py:\n1     if needle:\n2         needle()\n4     return needle\n"
    )


@pytest.mark.parametrize("files", [4, 400])
def test_over_the_budget_every_file_with_a_match_is_named(files):
    for file in range(files):
        write(f"src/m{file}.py", [f"needle({file}, {line})" for line in range(4000 // files)])
    result = run("grep -rn needle src")
    assert count(result) <= 4000
    assert all(f"m{file}.py" in result for file in range(files))


@pytest.mark.parametrize("command", ["grep -rn needle .", "grep -n needle app.min.js"])
def test_a_huge_line_is_clipped_around_its_match(command):
    filler = ";".join(f"v{number}=f({number})" for number in range(4000))
    write("app.min.js", [f"{filler};call(needle);{filler}"])
    result = run(command)
    assert "call(needle)" in result
    assert count(result) < 200


def test_a_complaint_does_not_part_paths_from_their_heading():
    for name in ("top/one/a/x.py", "top/one/b/x.py", "top/two/a/x.py", "top/two/b/x.py"):
        write(name, [])
    *listed, last = run("find top/one nosuch top/two -type f").splitlines()
    assert last.startswith("find: ")
    assert sum(line.startswith("in ") for line in listed) <= 1


def test_ls_keeps_its_order_and_notes_what_is_unusual():
    for size, name in enumerate(["one", "two words", "three", "four", "five", "six"], 1):
        Path(name).write_text("x" * size)
    Path("four").chmod(0o700)
    rows = run("ls -lS").splitlines()[1:]
    assert rows == ["6 six", "5 five", "4 four (-rwx------)", "3 three", "2 two words", "1 one"]


def test_a_query_s_values_keep_their_blanks_and_bars():
    rows = "select 'a | b' as one, '  indented' as two union all select 'c', 'd  e'"
    assert run(f'sqlite3 -box :memory: "{rows}"') == "one\ttwo\na | b\t  indented\nc\td  e\n"


def test_a_page_with_json_in_it_stays_as_it_is():
    rows = ",\n".join(f'  {{"id": {number}, "name": "item"}}' for number in range(20))
    page = f"# Example\n\n[\n{rows}\n]\n"
    assert shown("curl -s http://localhost/README.md", page) == page


def test_a_hook_s_table_is_not_taken_for_git_s():
    table = " cart.js  |   91 |   80 | 12\n rules.js |   75 |   60 | 0\n"
    assert table in shown(
        "git commit -m x", f"{table}[main 1a2b3c4] x\n 1 file changed, 0 deletions(-)\n"
    )


def test_folded_paths_are_not_taken_for_matches():
    for name in ("a.py", "b.py", "sub/c.py", "sub/d.py"):
        write(f"application/source/{name}", ["hay"])
    lines = run("grep -rL needle application").splitlines()
    assert not [line for line in lines if line.startswith(":") or "  " in line]
    assert sorted(word for line in lines for word in line.split() if word.endswith(".py")) == [
        *("a.py", "b.py", "c.py", "d.py")
    ]
