"""Sudden death in the middle of each kind of write."""

import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.faults.checks import assert_job_survived, config_text, remembered
from tests.memory.helpers import run
from tests.support import lean_ctx, posix_only

pytestmark = posix_only
DYING = Path(__file__).with_name("dying.py")
at_both_moments = pytest.mark.parametrize("moment", [("byte", 10), ("step", 1)], ids=str)


def is_killed(moment, code):
    line = [sys.executable, "-B", DYING, *map(str, moment), code]
    return subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True).returncode < 0


def command(*arguments):
    return f"sys.argv[1:] = {list(arguments)}; from lean_ctx.__main__ import main; main()"


@at_both_moments
def test_config_set(moment):
    assert is_killed(moment, command("config", "set", "budget", "5"))
    assert config_text() == "# mine\nbudget = 3000\n"
    run("config", "set", "budget", "5")
    assert config_text() == "# mine\nbudget = 5\n"


@at_both_moments
def test_an_edit(moment, repo):
    code = "from lean_ctx.files.edit import Path, edit; edit(Path('app.py'), 'two', 'three')"
    assert is_killed(moment, code)
    assert (repo / "app.py").read_text() == "print('two')\n"


@pytest.mark.parametrize("is_warm", [False, True], ids=["a cache", "a raw copy"])
@at_both_moments
def test_a_run(moment, is_warm, job):
    if is_warm:
        lean_ctx("-c", "echo")
    assert is_killed(moment, command(*job))
    assert_job_survived(lean_ctx(*job))


def test_an_import_stores_all_or_nothing(repo):
    lines = (json.dumps({"text": f"fact {number} " * 40}) for number in range(500))
    (repo / "many.jsonl").write_text("\n".join(lines))
    assert is_killed(("byte", 100_000), command("memory", "import", "many.jsonl"))
    assert remembered() == ["The cache is Redis"]
    run("memory", "import", "many.jsonl")
    assert len(remembered()) == 501


def test_setup_can_be_undone_from_any_step(home):
    mine = b"alias a=b\n"
    (file := home / ".bashrc").write_bytes(mine)
    for step in itertools.count(1):
        was_killed = is_killed(("step", step), command("init", "bash", "--global"))
        assert file.read_bytes().startswith(mine)
        run("uninstall", "--yes")
        assert file.read_bytes() == mine
        if not was_killed:
            break
    assert step > 3
