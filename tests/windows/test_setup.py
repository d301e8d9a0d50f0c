"""What we write for shells and agents is run as they would run it."""

import json
import os
import subprocess
import tomllib

import pytest

from lean_ctx.hooks import fired
from lean_ctx.install import agents, shells
from lean_ctx.install.agents import jsonc
from lean_ctx.install.agents.catalog import AGENTS, CLAUDE, CODEX
from lean_ctx.install.apply import apply
from tests.support import LEAN_CTX, lean_ctx, need, write_config
from tests.windows.support import NOISE

MARK = "→"


def attach(agent):
    assert not [
        edit.problem for edit in apply(agents.changes(agent, agents.Options())) if edit.problem
    ]


def run(*words, env=None, stdin=""):
    env = os.environ | (env or {})
    return subprocess.run(
        words, env=env, input=stdin, capture_output=True, encoding="utf-8", timeout=90
    )


def bash():
    return next(iter(shells.executables("bash")), None) or pytest.skip("needs Git Bash")


def test_each_agent_is_given_this_program(monkeypatch, home):
    monkeypatch.setattr(shells, "found", list)  # each would ask PowerShell for its policy
    monkeypatch.setenv("LEAN_CTX_HOME", place := str(home / "new 'place'"))
    for agent in AGENTS.values():
        attach(agent)
        file = agent.file("mcp")
        assert file.is_relative_to(home)
        load = tomllib.loads if file.suffix == ".toml" else jsonc.load
        entry = load(file.read_text("utf-8"))[agent.servers]["lean-ctx"]
        assert entry["command"] in (LEAN_CTX, [LEAN_CTX, "mcp"])
        assert agent.variables != "copied" or entry["env"] == {"LEAN_CTX_HOME": place}


def handler(agent, event):
    attach(agent)
    return json.loads(agent.file("hooks").read_text("utf-8"))["hooks"][event][0]["hooks"][0]


def test_codex_can_run_its_hook_in_powershell(project, monkeypatch):
    monkeypatch.setattr(shells, "found", list)
    event = {"hook_event_name": "SessionStart", "cwd": str(project)}
    event |= {"session_id": "1" * 36, "transcript_path": f"C:\\{'1' * 36}.jsonl"}
    line = handler(CODEX, "SessionStart")["commandWindows"]
    done = run(need("pwsh.exe"), "-NoProfile", "-Command", line, stdin=json.dumps(event))
    assert (done.returncode, done.stderr) == (0, "")
    assert fired.last("codex-session-start")


def test_claude_code_can_run_its_hook(project):
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": "s",
        "cwd": str(project),
        "tool_name": "Bash",
        "tool_input": {"command": "python job.py"},
        "tool_response": {"stdout": f"{NOISE}\r\n" * 60, "stderr": ""},
    }
    hook = handler(CLAUDE, "PostToolUse")
    words = [hook["command"], *hook["args"]] if "args" in hook else [bash(), "-c", hook["command"]]
    done = run(*words, stdin=json.dumps(event))
    assert MARK in json.dumps(json.loads(done.stdout), ensure_ascii=False)


def test_setup_and_uninstall(home):
    need("pwsh.exe")
    (home / ".codex").mkdir()
    profile = home / "Documents/PowerShell/Microsoft.PowerShell_profile.ps1"
    profile.parent.mkdir(parents=True)
    profile.write_bytes(own := "# mïne\r\n".encode("utf-16"))
    planned = lean_ctx("setup", "--dry-run")
    assert (planned.returncode, profile.name in planned.stdout) == (0, True)
    assert profile.read_bytes() == own
    assert lean_ctx("init", "--agent", "codex").returncode == 0
    assert "init.ps1" in profile.read_text("utf-16")
    assert lean_ctx("uninstall", "--yes", "--purge").returncode == 0
    assert (profile.read_bytes(), os.listdir(home / ".codex")) == (own, [])


def test_an_agents_powershell_wraps_programs_and_batch_files(project):
    write_config('wrap_commands = ["tool", "python"]')
    apply(shells.changes(["powershell"]))
    lines = [
        f". '{shells.startup_files('powershell')[0]}'",
        "python job.py noise 3; $LASTEXITCODE",
        "tool noise 4; $LASTEXITCODE",
        """python job.py arguments -- a,b 'c "d"' ''""",
        "(python job.py noise 0).Count",
        "python job.py noise 0 > out",
        "find '\"unheard\"' job.py 2>$null; $env:LEAN_CTX_PROGRAM",
    ]
    done = run(
        need("pwsh.exe"), "-NoProfile", "-Command", "\n".join(lines), env={"LEAN_CTX_AGENT": "1"}
    )
    told = [
        line
        for line in done.stdout.splitlines()
        if line and NOISE not in line and "---" not in line
    ]
    assert [MARK if MARK in line else line for line in told] == [
        *(MARK, "3", MARK, "4"),
        *(json.dumps(["--", "a,b", 'c "d"', ""]), "60"),
        "python.exe",  # the last that was wrapped
    ]
    assert (done.stderr, (project / "out").read_text()) == ("", f"{NOISE}\n" * 60)


def test_git_bash_wraps_windows_programs_and_not_its_own(project):
    apply(shells.changes([]))
    (project / "script").write_bytes(b"#!/bin/sh\n")
    line = "PATH=$PWD:$PATH; for x in python bash script; do lean_ctx_can_start $x; echo $?; done"
    env = {"LEAN_CTX_AGENT": "1", "BASH_ENV": shells.script_file("bash").as_posix()}
    assert run(bash(), "-c", line, env=env).stdout.split() == ["0", "1", "1"]
