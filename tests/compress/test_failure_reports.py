"""Test runners' reports: what is grouped, what is never lost, and reports cut anywhere."""

import random

import pytest

from lean_ctx import paths
from lean_ctx.compress import library
from lean_ctx.compress.engine import Limits, Output, compress
from lean_ctx.compress.library.build import build
from lean_ctx.compress.library.cases import read_cases
from lean_ctx.compress.plan import Plan

FOLDER = paths.shipped("patterns")
LIBRARY = library.Library(build([("built-in", FOLDER, library.pattern_files(FOLDER))]))
RUNNERS = ("python-test/", "js-test/", "browser-test/")
REPORTS = [
    pytest.param(case, id=f"{pattern.name}: {case.name}")
    for pattern in LIBRARY.patterns()
    if pattern.name.startswith(RUNNERS)
    for case in read_cases(pattern.path)
    if not case.unchanged
]


def shown(command, lines, *, budget=0, lossless=False):
    output = Output("\n".join(lines).encode(), b"", 1)
    return compress(
        Plan(command, LIBRARY), output, Limits(budget, lossless=lossless), "ID"
    ).stdout.decode()


def lines_of(case):
    return (case.stdout + case.stderr).split("\n")


def pytest_report(errors):
    lines = ["=== FAILURES ==="]
    for number, error in enumerate(errors):
        lines += [f"___ test_load[case{number}] ___", "tests/test_io.py:9: in test_load"]
        lines += ["    load(name)", "io.py:4: in load", "    raise OSError(name)", f"E   {error}"]
    return [*lines, f"{len(errors)} failed in 0.10s"]


@pytest.mark.parametrize("case", REPORTS)
def test_a_crash_after_the_report_survives_wherever_its_start_was_cut(case):
    lines = lines_of(case)
    for start in random.Random(1).choices(range(len(lines)), k=8):
        assert "Killed: 9" in shown(case.command, [*lines[start:], "Killed: 9"])


@pytest.mark.parametrize("case", REPORTS)
def test_a_crash_survives_wherever_it_ends_the_report(case):
    lines = lines_of(case)
    for end in random.Random(2).choices(range(len(lines)), k=8):
        assert "Killed: 9" in shown(case.command, [*lines[:end], "Killed: 9"])


@pytest.mark.parametrize("case", REPORTS)
def test_a_lossless_run_needs_no_note(case):
    assert "lean-ctx show" not in shown(case.command, lines_of(case), lossless=True)


def test_identical_failures_are_told_once_with_every_name():
    text = shown("pytest", pytest_report(["OSError: disk full"] * 30))
    assert text.count("disk full") == 1
    assert all(f"[case{number}]" in text for number in range(30))


def test_a_few_like_errors_all_stay():
    text = shown("pytest", pytest_report([f"OSError: 'file{n}'" for n in range(12)]))
    assert all(f"'file{number}'" in text for number in range(12))
    assert text.count("raise OSError(name)") == 1


def test_many_like_errors_give_way_to_a_note_and_the_odd_one_stays():
    errors = [f"OSError: cannot open 'file{number}'" for number in range(200)]
    errors[150] = "OSError: disk full"
    text = shown("pytest", pytest_report(errors), budget=4000)
    assert "like errors omitted: lean-ctx show ID" in text
    assert "disk full" in text
    assert all(f"[case{number}]" in text for number in range(200))
    assert "'file199'" in shown("pytest", pytest_report(errors), lossless=True)


def test_two_runs_keep_their_own_failures():
    report = pytest_report(["OSError: disk full"])
    assert (
        shown("tox", ["py314: pytest", *report, "py315: pytest", *report]).count("disk full") == 2
    )


def test_a_failed_test_keeps_its_name_when_its_explanation_was_cut_off():
    tree = ["", "  cart", "    ✔ is empty at first", "    1) adds prices", "    2) labels tea", ""]
    end = [
        "  1 passing (3ms)",
        "  2 failing",
        "",
        "  1) cart",
        "       adds prices:",
        "     Error: no",
    ]
    text = shown("mocha | head -12", tree + end)
    assert "2) labels tea" in text
    assert text.count("adds prices") == 1
    assert "is empty at first" not in text


def test_an_object_that_a_test_prints_is_not_taken_for_a_suite():
    lines = ["", "  cart", "{", "  total: 5", "}", "    ✔ adds prices", "", "  1 passing (3ms)"]
    assert shown("mocha", lines) == "{\n  total: 5\n}\n\n1 passing\n"


def test_a_test_outside_a_class_is_not_listed_as_one_of_its_own():
    names = ("TestA::test_x", "test_alone", "TestA::test_y")
    lines = [f"FAILED t.py::{name} - KeyError: 3" for name in names]
    assert shown("pytest", [*lines, "3 failed in 0.10s"]).startswith(
        "FAILED t.py::TestA::test_x | test_y\nFAILED test_alone\nKeyError: 3\n"
    )
