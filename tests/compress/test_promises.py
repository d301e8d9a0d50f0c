"""What holds for every recorded case, whatever its pattern."""

import re

import pytest

from lean_ctx.compress.engine import Limits, Output, compress
from lean_ctx.compress.library.cases import read_cases
from lean_ctx.compress.plan import Plan
from tests.compress.test_engine import shown
from tests.compress.test_library import LIBRARY, each_pattern

UNKNOWN = "Zebra quagga stampede, twice"
MOST_PLACES = 120  # in one case
# In these, any text at an even depth may be a suite's title.
SUITE_TREES = ("js-test/jest", "js-test/mocha", "coverage/istanbul")
# A numbered line of source, as compilers, linters and test runners quote it.
EXCERPT = re.compile(r"(?m)^ *>? *\d+ ?[|│] +(\w[^|\n]{15,}?) *$")


def result(plan, text, status, *, budget=0, lossless=False):
    limits = Limits(budget, lossless=lossless)
    compressed = compress(plan, Output(text.encode(), b"", status), limits, "ID")
    return compressed.stdout.decode(), compressed.has_notes


def runs(pattern):
    for case in read_cases(pattern.path):
        yield case, Plan(case.command, LIBRARY), case.stdout + case.stderr


@each_pattern
@pytest.mark.parametrize("depth", [0, 2, 4])
def test_an_unknown_line_survives_anywhere_or_is_left_out_with_a_note(pattern, depth):
    indent = " " * (depth + (depth > 0 and pattern.name in SUITE_TREES))
    for case, plan, text in runs(pattern):
        lines = text.split("\n")
        for place in range(0, len(lines), 1 + len(lines) // MOST_PLACES):
            if indent and lines[place - 1].endswith("("):
                continue  # nothing tells it from the rest of that statement
            mixed = "\n".join([*lines[:place], indent + UNKNOWN, *lines[place:]])
            got, has_notes = result(plan, mixed, case.exit)
            if UNKNOWN not in got:
                whole, _ = result(plan, mixed, case.exit, lossless=True)
                assert has_notes, (case.name, place)
                assert UNKNOWN in whole, (case.name, place)


@each_pattern
def test_a_lossless_run_has_no_notes_and_ignores_the_budget(pattern):
    for case, plan, text in runs(pattern):
        got, has_notes = result(plan, text, case.exit, lossless=True, budget=20)
        assert not has_notes, case.name
        assert got == result(plan, text, case.exit, lossless=True)[0], case.name


@each_pattern
def test_a_lossless_run_has_every_word_that_a_lossy_one_shows(pattern):
    for case, plan, text in runs(pattern):
        lossy, whole = (result(plan, text, case.exit, lossless=each)[0] for each in (False, True))
        words = set(re.findall(r"[^\W\d_]{4,}", re.sub(r"\[[^\[\]]* omitted.*?\]", "", lossy)))
        assert not {word for word in words if word in text and word not in whole}, case.name


@each_pattern
def test_quoted_source_goes_only_with_a_note_and_never_from_a_lossless_run(pattern):
    for case, plan, text in runs(pattern):
        lossy, has_notes = result(plan, text, case.exit)
        whole, _ = result(plan, text, case.exit, lossless=True)
        for code in EXCERPT.findall(text):
            assert has_notes or code in lossy, case.name
            assert code in whole, case.name


@pytest.mark.parametrize(
    ("command", "before", "after"),
    [
        ("head -3 f && ./x", "a  \n\n\n", ""),
        ("pwd; sed -n 5,6p f; ./x", "/app\nb  \nb  \n", ""),
        ('./x; tail -2 f; echo "status $?"', "", "c  \n\nstatus 0\n"),
    ],
)
def test_a_chain_is_compressed_beside_an_exact_part_of_known_length(command, before, after):
    noise = "working on the same thing\n" * 40
    assert shown(command, before + noise + after) == (
        f"{before}working on the same thing [×40]\n{after}"
    )


@pytest.mark.parametrize("command", ["head -3 *; ./x", "for f in a b; do head -3 a; ./x; done"])
def test_a_chain_stays_exact_where_the_length_is_not_known(command):
    text = "the same line of a file  \n" * 40
    assert shown(command, text) == text


def test_a_column_tells_two_findings_on_one_line_apart():
    places = ("a.py:3:5", "a.py:3:20", "a.py:9:1")
    text = "".join(f"{place}: F821 undefined name 'total'\n" for place in places)
    assert shown("flake8", text, 1) == "a.py:3:5,3:20,9 F821 undefined name 'total'\n"
