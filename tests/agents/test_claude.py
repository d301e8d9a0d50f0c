import json
import shutil
from pathlib import Path

import pytest

from tests.agents.harness import claude_shell, claude_tool
from tests.agents.project import FOR_PROGRAMS, MARKER, PYTEST, TESTS, journal, own_installation
from tests.support import need

pytestmark = pytest.mark.agent_cli

ANY_COMMAND = ("--allowedTools", "Bash")
WITHOUT_US = ("--settings", '{"disableAllHooks": true, "env": {"CLAUDE_CODE_SHELL_PREFIX": ""}}')
WAYS = pytest.mark.parametrize("options", [(), ("--shell-prefix",)], ids=["functions", "prefix"])
LOUD = 'for n in $(seq 3000); do echo "12:00:00 INFO request $n was served"; done; echo The end\n'


def run(stage, commands, *arguments, **options):
    done = stage.claude(list(map(claude_shell, commands)), *arguments, **options)
    return [done.outputs[place] for place in range(len(commands))]


@WAYS
def test_the_model_reads_compressed_output_once(stage, options):
    stage.attach("claude", *options)
    stage.write("project/loud.sh", LOUD).chmod(0o755)
    commands = ["git status", PYTEST, "lean-ctx show", "./loud.sh", "git status; git status; ls"]
    status, tests, shown, loud, chain = run(stage, commands, *ANY_COMMAND)
    assert len(MARKER.findall(status)) == 1 and "git restore" not in status
    assert MARKER.search(tests) and tests.startswith("Exit code 1") and "4 failed" in tests
    assert "test session starts" in shown and not MARKER.search(shown)
    # The hook's event holds only the first 30,000 characters of this.
    assert MARKER.search(loud) and "The end" in loud and "Preview" not in loud
    assert len(MARKER.findall(chain)) == (1 if options else 2)
    report = json.loads(stage.lean_ctx("doctor", "claude", "--json").stdout)
    assert {check["state"] for check in report["checks"]} <= {"ok", "skipped"}, report


def test_the_sandboxs_copies_are_collected(stage):
    need("socat")
    stage.attach("claude")
    sandbox = ("--settings", '{"sandbox": {"enabled": true, "enableWeakerNestedSandbox": true}}')
    commands = [PYTEST, "lean-ctx show", "touch ~/.local/share/lean-ctx/x"]
    tests, shown, escape = run(stage, commands, *ANY_COMMAND, *sandbox)
    assert MARKER.search(tests) and "test session starts" in shown
    assert "Read-only file system" in escape
    assert "pytest" in journal(stage)
    assert "test session starts" in stage.lean_ctx("show").stdout


def test_zsh_gets_the_functions_too(stage):
    stage.attach("claude")
    (tests,) = run(stage, [PYTEST], *ANY_COMMAND, env={"SHELL": need("zsh")})
    assert MARKER.search(tests) and tests.startswith("Exit code 1")


@WAYS
def test_output_for_programs_is_as_without_us(stage, options):
    stage.attach("claude", *options)
    commands = [*FOR_PROGRAMS, "pwd", "grep -r nowhere .", "echo \"it's\" 'so'"]
    ours = run(stage, commands, *ANY_COMMAND)
    assert ours == run(stage, commands, *ANY_COMMAND, *WITHOUT_US)
    assert ours[-3] == str(stage.project / "src")


@WAYS
def test_every_decision_is_the_same_with_and_without_us(stage, options):
    rules = {
        "allow": ["Bash(pytest *)", "Bash(git tag *)"],
        "ask": ["Bash(git log *)"],
        "deny": ["Bash(git diff *)", "Bash(mypy *)"],
    }
    stage.write("home/.claude/settings.json", {"permissions": rules})
    stage.attach("claude", *options)
    table = {
        "git status": "ran",
        "git tag -f a": "ran",
        PYTEST: "ran",
        "git branch b": "ask",
        "git log -1": "ask",
        "git diff HEAD": "deny",
        "mypy .": "deny",
        "git status && git diff HEAD": "deny",
        "git tag -f c; git log -1": "ask",
        "git tag -f d && git status": "ran",
        "git diff HEAD | wc": "deny",
        "git status; git branch e": "ask",
    }

    def decisions(*arguments):
        done = stage.claude(list(map(claude_shell, table)), "--output-format", "json", *arguments)
        refused = {each["tool_use_id"] for each in json.loads(done.stdout)["permission_denials"]}
        return [
            "ran" if f"call_{place}" not in refused else "deny" if "denied" in output else "ask"
            for place, output in sorted(done.outputs.items())
        ]

    assert decisions() == decisions(*WITHOUT_US) == list(table.values())
    assert "git status" in journal(stage)


@WAYS
def test_commands_still_run_once_lean_ctx_is_deleted(stage, options):
    folder, program = own_installation(stage)
    stage.run([program, "init", "--agent", "claude", *options])
    commands = ["git status", f"mv {folder} {folder}.gone", "git status"]
    before, _, after = run(stage, commands, *ANY_COMMAND, "--add-dir", stage.root)
    assert MARKER.search(before) and "git restore" in after
    shutil.rmtree(stage.home / ".local")
    assert "git restore" in run(stage, ["git status"], *ANY_COMMAND)[0]


def test_hooks_run_without_a_shell_where_our_path_needs_quotes(stage):
    _, program = own_installation(stage, "Zoë")
    stage.run([program, "init", "--agent", "claude"])
    settings = stage.home / ".claude/settings.json"
    assert json.loads(settings.read_text())["hooks"]["Stop"][0]["hooks"][0]["args"][0] == "hook"
    stage.write("project/loud.sh", LOUD).chmod(0o755)
    assert all(map(MARKER.search, run(stage, [PYTEST, "./loud.sh"], *ANY_COMMAND)))
    report = json.loads(stage.run([program, "doctor", "claude", "--json"]).stdout)
    assert {check["state"] for check in report["checks"]} <= {"ok", "skipped"}, report
    stage.run([program, "uninstall", "--yes"])
    assert not settings.exists()


def test_the_powershell_tool_is_compressed_too(stage):
    stage.env["PATH"] += f":{Path(need('pwsh')).parent}"
    stage.attach("claude")
    stage.write("project/loud.sh", LOUD).chmod(0o755)
    commands = ["git status", "bash ./loud.sh", "Get-Content test_sums.py"]
    calls = [claude_tool("PowerShell", command=command) for command in commands]
    enabled = {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}
    status, loud, read = stage.claude(
        calls, "--allowedTools", "PowerShell", env=enabled
    ).outputs.values()
    assert MARKER.search(status) and "git restore" not in status
    assert MARKER.search(loud) and "The end" in loud and "Preview" not in loud
    assert read == TESTS.strip()


def test_a_rerun_is_shortened_only_for_the_reader_who_saw_the_last(stage):
    stage.attach("claude")
    tests = claude_shell(PYTEST)
    subagent = claude_tool("Agent", description="Test", prompt="Test", run_in_background=False)
    done = stage.claude([tests, subagent, tests, None, tests, tests], *ANY_COMMAND)
    shortened = ["[unchanged]" in done.outputs[place] for place in (0, 2, 4, 5)]
    assert shortened == [False, False, True, False]


def test_a_projects_rules_reach_the_model_through_its_agents_file(stage):
    stage.write("project/AGENTS.md", "Use tabs.\n")
    stage.attach("claude", "--project")
    done = stage.claude([claude_shell("git status")], *ANY_COMMAND)
    assert MARKER.search(done.outputs[0])
    assert all(rule in json.dumps(done.requests) for rule in ("Use tabs", "A denial is final"))
