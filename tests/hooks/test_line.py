import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lean_ctx.hooks.codex.line import programs
from tests.support import need, posix_only


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("git status", "git"),
        ("cd a && pytest -q; ruff check || ls\nmake", "cd pytest ruff ls make"),
        ("git log | head -3; ls", "ls"),
        ("git log |\n wc -l", ""),
        ("rg 'a|b; git' \"x > $HOME\" \\; *.py a#b", "rg"),
        ("CI=1 pytest 2>&1", "pytest"),
        ("source .venv/bin/activate && pytest", "source pytest"),
        ("ls; . ~/conda.sh && conda activate x", "ls"),
        ("git diff > p.patch", ""),
        ("git diff >&2", ""),
        ("git log 2>&1 | tail", ""),
        ("git log |& tail", ""),
        ("x=$(git status); ls", ""),
        ('echo "`git status`"', ""),
        ("cat <<E\ngit status\nE", ""),
        ("(git status; ls) | wc", ""),
        ("{ git status; ls; } | wc", ""),
        ("for a in b; do ls; git status; done | wc", ""),
        ("time if true; then ls; git status; fi | wc", ""),
        ("npm start & ls", ""),
        ("ls # it's; git status #'", ""),
        ("git log 'unclosed", ""),
    ],
)
def test_programs_that_print_to_the_agent(line, names):
    assert [program.name for program in programs(line)] == names.split()


PIECES = ["p", "p", " ", " ", ";", "&&", "||", "|", "\n", "'", '"', "\\", "#", "$p", "a=", "2>&1"]


@posix_only
@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map(lambda rest: "p " + "".join(rest)))
def test_bash_agrees_that_each_is_a_command_that_prints_to_the_agent(line):
    """Renamed to `q`, each program gets the same arguments and has the shell's own stdout."""
    changed = line
    for program in programs(line):
        if program.name == "p":
            changed = f"{changed[: program.start]}q{changed[program.start + 1 :]}"
    if changed == line:
        return
    functions = 'exec 9>&1; p() { echo "[$*]"; }; q() { [ /dev/fd/1 -ef /dev/fd/9 ] && p "$@"; }\n'
    before, after = (
        subprocess.run([need("bash"), "-c", functions + each], capture_output=True).stdout
        for each in (line, changed)
    )
    assert before == after
