"""Compilers, build tools and infrastructure: what must hold wherever their output is cut."""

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
STRANGER = "Segmentation fault in helper (core dumped)"
FAILURES = {
    "rust/rustc": "errors with labels, notes and fixes",
    "rust/cargo-test": "failures",
    "go/test": "failures and build errors",
    "go/golangci-lint": "findings",
    "c/compiler": "templates",
    "c/googletest": "a failure",
    "build/ninja": "an error",
    "build/ctest": "a failure and an abort",
    "jvm/maven": "compile errors",
    "jvm/gradle": "failed tests",
    "dotnet/build": "errors",
    "ruby/rspec": "failures",
    "php/phpunit": "failures and an error",
    "shell/shellcheck": "findings",
    "container/docker-build": "a step that fails",
    "terraform/plan": "a provisioner that fails",
    "ansible/playbook": "two hosts fail alike",
}


def recorded(name, title):
    return next(case for case in read_cases(LIBRARY.pattern(name).path) if case.name == title)


def shown(command, text, status=1, *, lossless=False):
    output, limits = Output(text.encode(), b"", status), Limits(0, lossless=lossless)
    return compress(Plan(command, LIBRARY), output, limits, "ID").stdout.decode()


@pytest.mark.parametrize(("name", "title"), FAILURES.items())
def test_a_script_that_runs_the_tool_is_recognised_by_its_output(name, title):
    case = recorded(name, title)
    text = " ".join(shown("./ci.sh", case.stdout + case.stderr).split())
    assert [fact for fact in case.keep if fact not in text] == []
    assert [noise for noise in case.gone if noise in text] == []


@pytest.mark.parametrize(("name", "title"), FAILURES.items())
def test_an_unknown_last_line_survives_any_cut(name, title):
    case = recorded(name, title)
    lines = (case.stdout + case.stderr).splitlines()
    chance = random.Random(name)
    for _ in range(15):
        start, stop = sorted(chance.sample(range(len(lines) + 1), 2))
        text = "\n".join([*lines[start:stop], STRANGER, ""])
        assert STRANGER in shown(case.command, text), (start, stop)


def test_a_lossless_run_keeps_the_notes_from_system_headers():
    case = recorded("c/compiler", "templates")
    assert "note: candidate" not in shown(case.command, case.stderr)
    assert "note: candidate" in shown(case.command, case.stderr, lossless=True)


def test_a_lossless_plan_keeps_the_old_values():
    case = recorded("terraform/plan", "updates and a replacement")
    assert "retention = 14" not in shown(case.command, case.stdout, 0)
    assert "retention = 14" in shown(case.command, case.stdout, 0, lossless=True)


def test_manifests_can_be_pasted():
    case = recorded("kubernetes/manifests", "a chart")
    assert shown(case.command, case.stdout, 0) == case.stdout
