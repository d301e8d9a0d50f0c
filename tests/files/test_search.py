import os
import re

import pytest
import regex
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from lean_ctx.errors import LeanCtxError
from lean_ctx.files import matching
from lean_ctx.files.matching import Matcher
from lean_ctx.files.search import search
from lean_ctx.files.tree import tree
from lean_ctx.files.walk import everything
from lean_ctx.tokens import count
from tests.support import git, posix_only


@pytest.fixture
def find(tmp_path):
    def run(pattern, inside="", permitted=everything, **options):
        return search(
            pattern, tmp_path / inside, base=tmp_path, permitted=permitted, **options
        ).text

    return run


def test_matches_are_grouped_and_the_rest_is_counted(make, find):
    make({"a.py": "x\n  hit one\nhit two\n", "src/b.py": "hit", ".github/c": "hit\r\n"})
    make({".gitignore": "out/\n", "out/d": "hit", "e.bin": b"\0hit", ".env": "hit"})
    assert find("hit", permitted=lambda path: path.name != ".env") == (
        ".github/c\n1:hit\na.py\n2:hit one\n3:hit two\nsrc/b.py\n1:hit\n"
        "[left out: 1 protected, 1 ignored, 1 binary]\n"
    )


def test_a_protected_folder_hides_all_inside_it_whatever_the_pattern(make, find):
    make({"keys/deep/a": "hit", "b": "text"})
    for pattern in ("hit", "miss"):
        text = find(pattern, permitted=lambda path: path.name != "keys")
        assert text == "no match in 1 file\n[left out: 1 protected]\n"


def test_an_ignored_folder_is_searched_when_it_is_named(make, find, tmp_path):
    git("init", "-q", str(tmp_path))
    make({".venv/.gitignore": "*\n", ".venv/lib/a.py": "hit\n"})
    assert find("hit").startswith("no match")
    assert find("hit", ".venv/lib") == find("hit", ".venv/lib/a.py") == ".venv/lib/a.py\n1:hit\n"


@posix_only
def test_links_to_folders_and_pipes_are_not_entered(make, find, tmp_path):
    make({"outside/a": "hit", "project/b": "text"})
    (tmp_path / "project/link").symlink_to(tmp_path / "outside")
    os.mkfifo(tmp_path / "project/pipe")
    assert find("hit", "project") == "no match in 1 file\n[left out: 2 linked or special]\n"


PIECES = (
    r"a b ab B é ( ) | * + ? . ^ $ \b \s \w [ab] [^a] {2} (?i) (?!a) (?<!\s) (?=b) \A [[:alpha:]]"
    r" (?:a|b) (ab)? {0,2} {1,} +? \. [|] (?r) {e<=1} \x61"
)


@settings(max_examples=1500)
@given(
    st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=5).map("".join),
    st.lists(st.text("abAB éÉ", max_size=6), min_size=1, max_size=5),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_the_short_cuts_find_what_a_plain_search_finds(pattern, lines, end, ignore_case):
    matcher = Matcher(pattern, ignore_case=ignore_case)
    assume(not matcher.note)
    data = "".join(line + end for line in lines).encode()
    found = [data.count(b"\n", 0, start) for start in matcher.line_starts(data)]
    flags = regex.IGNORECASE * ignore_case
    assert found == [n for n, line in enumerate(lines) if regex.search(pattern, line, flags)]


def test_options(make, find):
    make({"a.ts": "1\nHit\n3\nhit\n5\n6\n7\n", "b.md": "hit\n"})
    expected = "a.ts\n1-1\n2:Hit\n3-3\n4:hit\n5-5\n"
    assert find("hit", glob="*.{ts,tsx}", ignore_case=True, context=1) == expected
    assert find("hit", glob="!*.ts") == "b.md\n1:hit\n"


def test_other_encodings(make, find):
    make({"a": "hit é\r\n".encode("utf-16"), "b": b"hit \xe9\n", "c": "hit".encode("utf-8-sig")})
    assert find("^hit") == "a\n1:hit é\nb\n1:hit \\xe9\nc\n1:hit\n"


def test_a_long_line_is_cut_around_its_match(make, find):
    make({"a": "x" * 100_000 + "needle" + "y" * 5000})
    assert re.fullmatch("a\n1:…x+needley+…\n", text := find("needle")) and len(text) < 300


def test_a_broken_expression_is_searched_as_text(make, find):
    make({"a": "call(x)\n"})
    assert find("call(").startswith("a\n1:call(x)\n[not a regular expression")


@pytest.mark.parametrize(("files", "lines"), [(1, 9000), (30, 200), (700, 3)])
def test_too_many_matches_are_counted(make, find, files, lines):
    make({f"f{n}.txt": "a hit on this line\n" * lines for n in range(files)})
    text = find("hit")
    assert 1000 < count(text) <= 5000 and f"[{files * lines} matches in {files} file" in text


def test_an_expression_that_never_ends_is_stopped(make, find, monkeypatch):
    monkeypatch.setattr(matching, "SECONDS", 0.2)
    make({"a": "a" * 60 + "!\n"})
    assert "[stopped after" in find(r"^(a|aa)+$")


@pytest.mark.parametrize("pattern", ["x{99999999}", "((a{1000}){1000}){1000}"])
def test_an_expression_that_would_fill_memory_is_refused(find, pattern):
    with pytest.raises(LeanCtxError, match="counts"):
        find(pattern)


def test_a_habit_from_grep_gets_a_hint(find):
    assert "write a|b" in find(r"one\|two")


def test_a_missing_folder_is_named(find):
    with pytest.raises(LeanCtxError, match="nothing does not exist"):
        find("x", "nothing")


def test_tree(make, tmp_path):
    make({"a b": "", "src/c": "", "src/d": "", "src/in/e": "", "node_modules/f": "", ".env": ""})
    text = tree(tmp_path, permitted=lambda path: path.name != ".env").text
    assert text == '"a b"\nsrc/ c d\n in/ e\n[left out: 1 protected, 1 ignored]\n'
    assert "src/ (3 files)\n" in tree(tmp_path, permitted=everything, depth=1).text


def test_a_large_tree_accounts_for_every_file_within_its_budget(make, tmp_path):
    make({f"d{n % 7}/e{n % 11 * (n % 7)}/file{n}.py": "" for n in range(1500)})
    text = tree(tmp_path, permitted=everything, budget=600).text
    assert count(text) <= 600
    assert text.count(".py") + sum(map(int, re.findall(r"(\d+) files?\)", text))) == 1500
