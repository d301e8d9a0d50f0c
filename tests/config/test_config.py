import subprocess
import sys

import pytest

from lean_ctx import __version__, config, paths
from lean_ctx.config.check import KEYS
from lean_ctx.store import log
from tests.support import ROOT, lean_ctx, write_config


def test_version_and_help():
    module = subprocess.run([sys.executable, "-m", "lean_ctx", "--version"], capture_output=True)
    assert module.stdout.decode().strip() == f"lean-ctx {__version__}"
    assert all(word in lean_ctx("--help").stdout for word in (" -c ", "raw", "bypass", "show"))


def test_set_keeps_comments_and_line_ends():
    path = write_config("")
    path.write_bytes(b"# mine\r\nbudget = 1  # small\r\n")
    assert lean_ctx("config", "set", "budget", "900").returncode == 0
    lean_ctx("config", "set", "shell", r"C:\bin\pwsh.exe")
    assert path.read_bytes().startswith(b"# mine\r\nbudget = 900  # small\r\n")
    assert (config.load().budget, config.load().shell) == (900, r"C:\bin\pwsh.exe")
    assert "budget = 900" in lean_ctx("config", "show").stdout
    assert lean_ctx("config", "path").stdout.strip() == str(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n\nbudget = = 3", "line 3"),
        ("\nbugdet = 3", "line 2: unknown key `bugdet`; did you mean `budget`?"),
        ("budget = 'many'", "must be a whole number"),
        ("budget = true", "must be a whole number"),
        ("bypass_patterns = ['(']", "is not valid"),
        ('shell = "C:\\Users"', "single quotes"),
    ],
)
def test_validate_names_the_fault(text, message):
    write_config(text)
    done = lean_ctx("config", "validate")
    assert (done.returncode, message in done.stderr) == (1, True)


def test_set_reaches_into_a_table():
    write_config("[roles.Reviewer]\ntokens = 5  # few\n")
    for key in ("roles.reviewer.dollars", "roles.tester.tokens", "slos.gain_score", "budget"):
        assert lean_ctx("config", "set", key, "7").returncode == 0
    assert lean_ctx("config", "set", "roles.tester.tokns", "7").returncode == 1
    settings = config.load()
    assert settings.roles == {"Reviewer": {"tokens": 5, "dollars": 7}, "tester": {"tokens": 7}}
    assert (settings.slos, settings.budget) == ({"gain_score": 7}, 7)


def test_a_bad_value_is_not_written():
    path = write_config("budget = 7\n")
    assert lean_ctx("config", "set", "budget", "-1").returncode == 1
    assert path.read_text() == "budget = 7\n"


def test_one_bad_key_does_not_void_the_others():
    write_config("\ufeffBudget = 7\r\nnonsense = 1\r\n")
    assert config.load().budget == 7


def test_every_key_is_documented():
    page = (ROOT / "docs" / "config.md").read_text(encoding="utf-8")
    assert [key for key in KEYS if f"`{key}`" not in page] == []


def test_the_log_rotates_and_holds_no_content():
    for _ in range(1200):
        log.log_error("x" * 500, ValueError("private"))
    with open(paths.log_file()) as new, open(f"{paths.log_file()}.1") as old:
        assert len(new.read()) < 200_000
        assert "private" not in old.read()
