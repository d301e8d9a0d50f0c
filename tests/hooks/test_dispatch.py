import io
import json
import subprocess
import sys

import pytest

from lean_ctx import paths
from lean_ctx.hooks import HANDLERS, fired, main
from tests.support import git, lean_ctx, posix_only

SESSION = "01a2e538-649b-7d00-87f4-cde65debcd06"
JUNK = [b"", b"{", b"[]", b"\xff\xfe", b'{"hook_event_name": "New"}', b'{"tool_input": 1}']


@pytest.mark.parametrize("name", [*HANDLERS, "unknown", "--unknown"])
def test_whatever_it_is_given_a_hook_exits_0_and_says_nothing(name, monkeypatch, capsys):
    for junk in JUNK:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(junk)))
        assert main([name]) == 0
    assert capsys.readouterr() == ("", "")


def test_so_does_a_hook_with_no_name_or_no_store(tmp_path):
    (tmp_path / "file").touch()
    event = json.dumps({"hook_event_name": "SessionStart", "session_id": SESSION, "cwd": "."})
    for words in ([], ["--unknown"], ["codex-session-start"], ["claude-session-start"]):
        done = lean_ctx("hook", *words, input=event, env={"LEAN_CTX_HOME": str(tmp_path / "file")})
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_only_a_real_agents_call_is_noted_and_without_content():
    event = {"hook_event_name": "Stop", "session_id": SESSION, "last_message": "secret"}
    lean_ctx("hook", "observe", input=json.dumps({**event, "transcript_path": "/tmp/t.jsonl"}))
    assert not fired.last("observe")
    lean_ctx("hook", "observe", input=json.dumps({**event, "transcript_path": f"/{SESSION}.jsonl"}))
    assert fired.last("observe")
    with open(f"{paths.data_dir()}/fired/observe") as record:
        assert not record.read()


@posix_only
@pytest.mark.parametrize("name", ["codex-pretooluse", "claude-posttooluse"])
def test_the_hooks_of_every_command_import_nothing_slow(name, repo):
    event = {
        "hook_event_name": "PreToolUse",
        "session_id": "s",
        "cwd": str(repo),
        "tool_name": "Bash",
        "tool_input": {"command": "git status"},
        "tool_response": {"stdout": git("status")},
    }
    command = [sys.executable, "-X", "importtime", "-m", "lean_ctx", "hook", name]
    for _ in ("cold", "warm"):
        done = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True)
    imported = {line.rpartition(" ")[2] for line in done.stderr.splitlines()}
    assert done.stdout
    assert not imported & {"typer", "rich", "typing", "dataclasses", "pathlib", "subprocess"}
