"""Every built-in pattern, against its recorded cases."""

import pytest

from lean_ctx import paths
from lean_ctx.compress import library
from lean_ctx.compress.library.build import build, read_pattern
from lean_ctx.compress.library.cases import check, read_cases
from lean_ctx.compress.plan import Plan

FOLDER = paths.shipped("patterns")
LIBRARY = library.Library(build([("built-in", FOLDER, library.pattern_files(FOLDER))]))
each_pattern = pytest.mark.parametrize("pattern", LIBRARY.patterns(), ids=lambda each: each.name)


@each_pattern
def test_pattern_is_valid_and_passes_its_cases(pattern):
    assert read_pattern(pattern.path, verify=True).get("broken") is None
    assert pattern.summary
    assert check(pattern, LIBRARY) == []


@each_pattern
def test_cases_cover_a_success_a_failure_and_something_to_leave_alone(pattern):
    cases = read_cases(pattern.path)
    assert len(cases) >= 3
    assert any(case.exit == 0 for case in cases)
    assert any(case.exit != 0 for case in cases)
    assert any(case.unchanged for case in cases)
    assert any(case.keep for case in cases)
    assert all(case.keep or case.unchanged for case in cases)


@each_pattern
def test_some_case_reaches_the_pattern(pattern):
    def reached(case):
        named = [source.pattern for source in Plan(case.command, LIBRARY).sources]
        found = LIBRARY.recognise(f"\n{case.stdout}\n{case.stderr}")
        return pattern.name in {each.name for each in [*named, *found] if each}

    assert any(map(reached, read_cases(pattern.path)))
