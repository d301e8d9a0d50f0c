import json
import re
import shutil

import pytest

from tests.agents.harness import CODE_MODE_MODEL, codex_script, codex_shell
from tests.agents.project import FILES, FOR_PROGRAMS, MARKER, PYTEST, journal, own_installation
from tests.support import ROOT

pytestmark = pytest.mark.agent_cli

WRITABLE = ("--sandbox", "workspace-write")
WITHOUT_US = "-cfeatures.hooks=false"
RULES = """
prefix_rule(pattern=["git", "tag"], decision="allow")
prefix_rule(pattern=["git", "log"], decision="prompt")
prefix_rule(pattern=["git", "diff"], decision="forbidden")
prefix_rule(pattern=["pytest"], decision="allow")
prefix_rule(pattern=["mypy"], decision="forbidden")
"""


def run(stage, commands, *arguments):
    """What the model read, without the lines that differ from one run to the next."""
    outputs = stage.codex(list(map(codex_shell, commands)), *arguments).outputs
    noise = r"(?m)^(Chunk ID|Wall time|Original token count).*\n"
    return [re.sub(noise, "", outputs[place]) for place in range(len(commands))]


def doctor(stage):
    report = json.loads(stage.lean_ctx("doctor", "codex", "--json").stdout)
    return {(check["name"], check["state"]): check["detail"] for check in report["checks"]}


def test_the_model_reads_compressed_output_from_inside_the_sandbox(stage):
    stage.attach("codex")
    assert ("codex last call", "warning") in doctor(stage)
    commands = ["git status", PYTEST, "lean-ctx show", PYTEST, "touch ~/.local/share/lean-ctx/x"]
    status, tests, shown, again, escape = run(stage, commands, *WRITABLE)
    assert MARKER.search(status) and "module_8.py" in status and "git restore" not in status
    assert MARKER.search(tests) and "exited with code 1" in tests and "4 failed" in tests
    assert "test session starts" in shown
    assert "test_sum_3 [unchanged]" in again and "4 failed" in again
    assert "Read-only file system" in escape
    # A hook has moved the sandbox's copies and statistics to the data folder.
    assert {"git status", "pytest"} <= set(journal(stage))
    assert "test session starts" in stage.lean_ctx("show", env={"TMPDIR": "/nowhere"}).stdout
    states = doctor(stage)
    # With no conversation to go by, doctor takes /tmp to be writable, and so a checkout in it.
    expected = {"codex handler"} if ROOT.is_relative_to("/tmp") else set()
    assert {name for name, state in states if state not in ("ok", "skipped")} == expected, states


def test_with_nowhere_to_write_nothing_is_left_out(stage):
    stage.write("home/.config/lean-ctx/config.toml", "budget = 300\n")
    stage.attach("codex")
    stage.write(
        "project/test_loud.py",
        "def test_loud():\n    assert 0, '\\n'.join(map(hex, range(9**3, 9**4, 9)))\n",
    )
    status, tests = run(
        stage, ["git status", f"{PYTEST} -s test_loud.py"], "--sandbox", "read-only"
    )
    assert MARKER.search(status)
    assert "omitted" not in tests and "lean-ctx show" not in tests and hex(9**3 + 2700) in tests


def test_output_for_programs_is_as_without_us(stage):
    stage.attach("codex")
    ours = run(stage, FOR_PROGRAMS, *WRITABLE)
    assert ours == run(stage, FOR_PROGRAMS, *WRITABLE, WITHOUT_US)
    assert all("exited with code 0" in output for output in ours)


def test_in_code_mode_a_script_that_splits_a_listing_gets_its_lines(stage):
    stage.attach("codex")
    stage.lean_ctx("init", "--global", "bash")  # whose functions must not step in
    find = 'const found = await tools.exec_command({cmd: "find src -type f"});'
    scripts = [
        f'{find} text(JSON.stringify(found.output.trim().split("\\n").sort()))',
        f"{find} text(found.output)",
        'text((await tools.exec_command({cmd: "git status"})).output)',
        f'const r = await tools.exec_command({{cmd: "{PYTEST}"}});'
        "text(r.output); text(r.exit_code)",
        'text((await tools.exec_command({cmd: "lean-ctx show"})).output)',
    ]
    outputs = stage.codex(
        list(map(codex_script, scripts)), *WRITABLE, model=CODE_MODE_MODEL
    ).outputs
    assert json.loads(outputs[0].partition("Output:\n")[2]) == sorted(FILES)
    assert all(MARKER.search(outputs[place]) for place in (1, 2, 3))
    assert outputs[3].endswith("1") and "4 failed" in outputs[3]
    assert "test session starts" in outputs[4]


def decision(output):
    if "Rejected" in output:
        return "ask" if "approval req" in output else "deny"
    return "sandboxed" if "Read-only file system" in output else "ran"


def test_every_decision_is_the_same_with_and_without_us(stage):
    stage.attach("codex")
    stage.write("home/.codex/rules/default.rules", RULES)
    table = {
        "git status": "ran",
        "git tag -f a": "ran",  # an allow rule lifts the sandbox, in which .git is read-only
        "git branch b": "sandboxed",
        "git log": "ask",
        "git diff": "deny",
        "mypy .": "deny",
        "git status && git diff": "deny",
        "ls; git log -1": "ask",
        "git status || mypy": "deny",
        "git status\ngit diff": "deny",
        "git diff | wc; git status": "deny",
        "git tag -f c && git tag -f d": "ran",
        "git tag -f e && git status": None,
        "git tag -f f 2>&1": None,
        "git diff 2>&1": None,
        "A=1 git diff": None,
        "A=1 git tag -f g": None,
        "git diff src/*": None,
        'git log "$PWD"': None,
        "git status; rm -f test_sums.py": "ask",
    }
    outputs = run(stage, list(table), *WRITABLE)
    ours = dict(zip(table, map(decision, outputs), strict=True))
    theirs = dict(
        zip(table, map(decision, run(stage, list(table), *WRITABLE, WITHOUT_US)), strict=True)
    )
    assert ours == theirs
    assert ours == {command: expected or theirs[command] for command, expected in table.items()}
    assert MARKER.search(outputs[0]) and "/shims/" in outputs[4]


def test_a_pinned_program_and_a_function_of_the_users_are_left_alone(stage):
    stage.attach("codex")
    pin = f'host_executable(name="git", paths=["{shutil.which("git")}"])'
    stage.write("home/.codex/rules/default.rules", RULES + pin)
    stage.write("home/.bashrc", "ruff() { echo my own; }\n")
    diff, ruff = run(stage, ["git diff", "ruff check"], *WRITABLE)
    assert decision(diff) == "deny"
    assert "my own" in ruff
    assert "pins `git`" in doctor(stage)["codex handler", "warning"]


def test_a_command_that_the_user_is_asked_about_is_shown_as_the_model_wrote_it(stage):
    stage.attach("codex")
    asking = {"sandbox_permissions": "require_escalated", "justification": "To look"}
    done = stage.codex([codex_shell("git status", **asking), codex_shell(PYTEST)], *WRITABLE)
    assert decision(done.outputs[0]) == "ask"
    assert [shim.name for shim in stage.home.glob(".local/share/lean-ctx/shims/*/*")] == ["pytest"]


def test_nothing_is_rewritten_where_the_sandbox_could_edit_a_shim(stage):
    stage.attach("codex")
    (status,) = run(stage, ["git status"], *WRITABLE, "--add-dir", stage.home / ".local/share")
    assert "git restore" in status
    with (stage.home / ".codex/config.toml").open("a") as config:
        config.write('[sandbox_workspace_write]\nwritable_roots = ["~/.cache"]\n')
    assert "can write" in doctor(stage)["codex handler", "warning"]


def test_commands_still_run_once_lean_ctx_is_deleted(stage):
    folder, program = own_installation(stage)
    stage.run([program, "init", "--agent", "codex"])
    stage.trust_codex_hooks()
    assert MARKER.search(run(stage, ["git status"])[0])
    shutil.rmtree(folder)  # a `required` MCP server would now keep Codex from starting
    (status,) = run(stage, ["git status"])
    assert "exited with code 0" in status and "git restore" in status


def test_doctor_tells_untrusted_from_modified_and_uninstall_keeps_others_trusted(stage):
    done = stage.lean_ctx("wrap", "codex")
    assert done.returncode == 0 and "/hooks" in done.stdout and "is untrusted" in done.stdout
    path = stage.home / ".codex/hooks.json"
    hooks = json.loads(path.read_text())
    theirs = {"hooks": [{"type": "command", "command": f"touch {stage.root}/their-hook-ran"}]}
    hooks["hooks"]["SessionStart"].append(theirs)
    stage.write(path, hooks)
    stage.trust_codex_hooks()
    hooks["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = 11
    stage.write(path, hooks)
    assert "codex-pretooluse`) is modified" in doctor(stage)["codex trust", "fault"]
    assert stage.lean_ctx("uninstall", "--yes").returncode == 0
    stage.codex([])
    assert (stage.root / "their-hook-ran").exists()
    assert "lean-ctx hook" not in path.read_text()


def test_project_hooks_need_a_trusted_project(stage):
    stage.lean_ctx("init", "--agent", "codex", "--project")
    stage.write("home/.codex/config.toml", "")
    assert ("codex project", "fault") in doctor(stage)
    stage.write(
        "home/.codex/config.toml", f'[projects."{stage.project}"]\ntrust_level = "trusted"\n'
    )
    stage.trust_codex_hooks()
    done = stage.codex([codex_shell("git status")])
    assert MARKER.search(done.outputs[0])
    assert "`2>&1 | tail` is not needed" in json.dumps(done.requests[0])
