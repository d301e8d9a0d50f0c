import json
import os

import pytest

from lean_ctx.install import shells
from tests.support import lean_ctx, need, posix_only, write_config

pytestmark = posix_only


def doctor(*arguments, **options):
    ran = lean_ctx("doctor", "--json", *arguments, **options)
    report = json.loads(ran.stdout)
    assert ran.returncode == (0 if report["ok"] else 1)
    return report["first_fault"], {check["name"]: check for check in report["checks"]}


def test_each_shell_is_proved_by_running_it():
    names = ["bash", "zsh", "fish", "pwsh"]
    for name in names:
        need(name)
        lean_ctx("init", name, "--global")
    fault, checks = doctor("shells")
    assert fault is None and [checks[name]["state"] for name in names] == ["ok"] * 4
    assert lean_ctx("status").stdout.count("(installed)") == 4


def test_a_block_that_is_never_reached_is_a_fault(home):
    (home / ".bashrc").write_text("return\n")
    lean_ctx("init", "bash", "--global")
    fault, checks = doctor("shells")
    assert fault == "bash" and "return, exit or exec" in checks["bash"]["remedy"]


def test_fix_puts_back_a_deleted_script():
    lean_ctx("init", "bash", "--global")
    shells.script_file("bash").unlink()
    assert doctor("shells")[0] == "bash"
    assert doctor("shells", "--fix")[1]["bash"]["state"] == "ok"


def test_fix_does_not_set_up_a_shell_unasked(home):
    assert doctor("shells", "--fix")[1]["bash"]["detail"] == "not set up"
    assert not (home / ".bashrc").exists()


def test_a_script_older_than_the_config_is_noticed():
    lean_ctx("init", "bash", "--global")
    write_config("agents_only = true\n")
    assert doctor("shells")[1]["shell scripts"]["fixable"]


def test_the_first_broken_link_is_named_with_its_remedy():
    file = write_config("budgte = 1\n")
    ran = lean_ctx("doctor", "basics")
    assert ran.returncode == 1 and "did you mean `budget`" in ran.stdout
    assert ran.stdout.endswith(f"First broken link: config. Correct {file}.\n")


def test_a_config_that_is_not_in_force_is_pointed_out(home):
    (home / ".lean-ctx").mkdir()
    (home / ".lean-ctx" / "config.toml").touch()
    assert "is not read" in doctor("basics")[1]["config"]["detail"]


@pytest.mark.parametrize(("first", "state"), [(True, "fault"), (False, "warning")])
def test_a_second_lean_ctx_on_path(tmp_path, first, state):
    (tmp_path / "lean-ctx").touch(0o755)
    folders = [str(tmp_path), os.environ["PATH"]]
    path = os.pathsep.join(folders if first else folders[::-1])
    assert doctor("basics", env={"PATH": path})[1]["PATH"]["state"] == state


def test_a_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert doctor("basics", env={"XDG_DATA_HOME": str(tmp_path / "file")})[0] == "data folder"


def test_a_broken_pattern_is_named():
    folder = write_config("").with_name("patterns")
    folder.mkdir()
    (folder / "mine.toml").write_text("commands = [")
    fault, checks = doctor("patterns")
    assert fault == "patterns" and "mine.toml" in checks["patterns"]["detail"]
