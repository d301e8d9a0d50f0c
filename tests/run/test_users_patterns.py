from pathlib import Path

import pytest

from lean_ctx.compress import library
from tests.support import MARKER, lean_ctx

JOB = "for n in 'abcdefghijklmnop': print('chatter about', n * 5, 'and so on')\nprint('result')\n"
QUIET = "commands = ['python']\n[[step]]\ndrop = '^chatter'\n"
QUIET_YAML = "commands: [python]\nstep:\n  - drop: ^chatter  # noise\n"


def save(folder, name, text, encoding="utf-8"):
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, name).write_text(text, encoding=encoding, newline="")


def is_quiet(done):
    return MARKER.sub("", done.stdout) == "result\n"


@pytest.mark.parametrize(("name", "text"), [("a.toml", QUIET), ("a.YAML", QUIET_YAML)])
def test_a_users_pattern_applies_as_windows_saves_it(program, name, text):
    save(library.user_folder(), name, text.replace("\n", "\r\n"), "utf-8-sig")
    assert is_quiet(lean_ctx("-c", *program(JOB)))


def test_a_users_pattern_overrides_ours(repo):
    save(library.user_folder(), "mine.toml", "commands = ['git status']")
    assert "mine (user)" in lean_ctx("patterns", "which", "git -C . status").stdout


def test_a_projects_patterns_wait_for_trust_which_lapses(program, folder):
    words = program(JOB)
    save(library.project_folder(str(folder)), "a.toml", QUIET)
    untrusted = lean_ctx("-c", *words)
    assert (is_quiet(untrusted), "lean-ctx trust" in untrusted.stderr) == (False, True)
    lean_ctx("trust")
    assert is_quiet(lean_ctx("-c", *words))
    save(library.project_folder(str(folder)), "a.toml", QUIET + "# changed\n")
    assert not is_quiet(lean_ctx("-c", *words))


@pytest.mark.parametrize("expression", ["(", r"^(\w+ ?|\w)+\w+\1!$"])
def test_a_broken_or_runaway_pattern_is_named_once(program, expression):
    save(library.user_folder(), "bad.toml", QUIET.replace("^chatter", expression))
    words = program("for n in range(20): print('a' * 300 + '?!')")
    first, second = lean_ctx("-c", *words), lean_ctx("-c", *words)
    assert first.stdout == second.stdout == ("a" * 300 + "?!\n") * 20
    assert ("bad.toml" in first.stderr, second.stderr) == (True, "")


def test_new_records_the_last_run_and_verify_checks_it(program):
    lean_ctx("-c", "python", *program(JOB)[1:])
    assert lean_ctx("patterns", "new", "job").returncode == 0
    cases = Path(library.user_folder(), "job.cases.toml")
    cases.write_text(cases.read_text() + "keep = ['result']\ngone = ['chatter']\n")
    failing = lean_ctx("patterns", "verify", "job")
    assert (failing.returncode, "still shows 'chatter'" in failing.stdout) == (1, True)
    save(library.user_folder(), "job.toml", QUIET)
    assert lean_ctx("patterns", "verify", "job").returncode == 0
