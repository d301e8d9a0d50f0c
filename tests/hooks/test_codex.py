import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from lean_ctx.hooks import answer, shims
from lean_ctx.hooks.codex import Skip, rewritten
from lean_ctx.hooks.codex.session import only_prints
from tests.support import MARKER, posix_only, write_config

pytestmark = posix_only


@pytest.fixture
def event(repo):
    def make(command, **fields):
        tool = {"tool_name": "Bash", "tool_input": {"command": command}}
        return {
            "hook_event_name": "PreToolUse",
            "session_id": "s",
            "cwd": str(repo),
            **tool,
            **fields,
        }

    return make


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def brief(line):
    return line.replace(f"{shims.folder()}/text/", "@")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("git status", "@git status"),
        ("cd a &&  git log -3 'git' ;pytest", "cd a &&  @git log -3 'git' ;@pytest"),
        ("git log | head; git status", "git log | head; @git status"),
        ("git status --porcelain", ""),
        ("git rebase -i HEAD~2", ""),
        ("sed -n 1,20p app.py", ""),
        ("./git status", ""),
        ("'git' status", ""),
        ("LD_PRELOAD=x.so git status", ""),
        ("lean-ctx -c 'git status'", ""),
    ],
)
def test_only_program_words_change(event, line, expected):
    assert brief(rewritten(event(line))) == expected


def test_a_rewritten_command_is_not_rewritten_again(event):
    assert not rewritten(event(rewritten(event("git status"))))


def test_the_answer_is_empty_without_a_rewrite(event):
    assert answer("codex-pretooluse", event("echo hi"), []) is None
    write_config('exclude_commands = ["git"]')
    assert answer("codex-pretooluse", event("git status"), []) is None


@pytest.mark.parametrize(
    ("rule", "line", "is_left_alone"),
    [
        ('prefix_rule(pattern=["git", "push"], decision="forbidden")', "git status", False),
        ('host_executable(name = "git", paths = [])', "git status", True),
        ('host_executable(name = "rg", paths = [])', "git status", False),
        ('[host_executable(name = n, paths = []) for n in ["g" + "it"]]', "git status", True),
        ('prefix_rule(pattern=["SHIMS/text/git", "push"])', "git status", True),
        ('prefix_rule(pattern=["/bin/bash", "-lc", "git status 2>&1"])', "git status 2>&1", True),
        ('prefix_rule(pattern=["/bin/bash", "-lc", "git status 2>&1"])', "git status", False),
    ],
)
def test_rules_that_would_notice_a_shim(event, repo, rule, line, is_left_alone):
    write(repo / ".codex/rules/a.rules", rule.replace("SHIMS", shims.folder()))
    assert (answer("codex-pretooluse", event(line), []) is None) == is_left_alone


@pytest.mark.parametrize(
    ("snapshot", "is_left_alone"),
    [
        ("git () \n{ \n    hub $@\n}", True),
        ("git () {\n\thub $@\n}", True),
        ("alias git=hub", True),
        ("alias git='git --color=auto'", False),
        ("git_prompt () {\n\ttrue\n}\nalias gs='git status'", False),
    ],
)
def test_the_users_own_function_or_alias_wins(event, home, snapshot, is_left_alone):
    write(home / ".codex/shell_snapshots/s.1.sh", snapshot)
    assert (answer("codex-pretooluse", event("git status"), []) is None) == is_left_alone


def test_a_sandbox_that_cannot_read_the_shims_gets_none(event, tmp_path):
    entries = [{"path": {"type": "path", "path": str(tmp_path)}, "access": "write"}]
    context = {"permission_profile": {"type": "managed", "file_system": {"entries": entries}}}
    record = json.dumps({"type": "turn_context", "payload": context}, separators=(",", ":"))
    transcript = write(tmp_path / "transcript", f"{record}\n")
    with pytest.raises(Skip, match="cannot read"):
        rewritten(event("git status", transcript_path=str(transcript)))


def test_shims_avoid_a_path_that_needs_quoting(event, home, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "Application Support"))
    assert rewritten(event("git status")) == f"{home}/.lean-ctx/shims/text/git status"
    monkeypatch.setenv("HOME", str(home / "two words"))
    with pytest.raises(Skip, match="needs quoting"):
        rewritten(event("git status"))


@pytest.mark.parametrize("python", ["python", "it's spaced/python"])
def test_a_shim_loads_nothing_from_the_project(repo, tmp_path, monkeypatch, python):
    wrapper = write(tmp_path / python, f'#!/bin/sh\nexec {sys.executable} "$@"\n')
    wrapper.chmod(0o755)
    if " " in python:
        monkeypatch.setattr(sys, "executable", str(wrapper))
    for name in ("lean_ctx/__init__.py", "sitecustomize.py", "re.py"):
        write(repo / name, "raise SystemExit('the project ran')")
    shim = shims.ready("git", keep_lines=False)
    env = {**os.environ, "PYTHONPATH": str(repo)}
    done = subprocess.run([shim, "status"], env=env, capture_output=True, text=True)
    assert MARKER.search(done.stdout) and not done.stderr


def test_an_altered_shim_is_written_anew(repo):
    shim = Path(shims.ready("git", keep_lines=False))
    source = shim.read_text()
    shim.write_text("#!/bin/sh\n")
    assert Path(shims.ready("git", keep_lines=False)).read_text() == source


RUN = 'await tools.exec_command({cmd: "find .", workdir: "/a (b)"})'


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        (f"text({RUN})", True),
        (f'// @exec: {{"yield_time_ms": 1}}\nconst r = {RUN}; text(r.output);', True),
        (f"const all = await Promise.all([{RUN[6:]}]); for (const r of all) text(r.output)", True),
        (f'const r = {RUN}; text(r.output.split("\\n").length)', False),
        (f"const {{output: o}} = {RUN}; text(o.length)", False),
        (f'const r = {RUN}; store("files", r)', False),
        (f'const r = {RUN}; text(r.output === "")', False),
        (f"const r = {RUN}; await tools.exec_command({{cmd: `rm ${{r.output}}`}})", False),
        (f'const r = {RUN}; await tools.exec_command({{cmd: "rm " + r["output"]}})', False),
        ('text(await tools.exec_command({cmd: "another"}))', False),
    ],
)
def test_whether_a_script_only_prints(script, expected):
    assert only_prints(script, "find .") is expected
