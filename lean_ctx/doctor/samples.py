"""Runs each hook as the agent would, on a sample event, and looks at the answer."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from lean_ctx import paths
from lean_ctx.doctor.check import Check
from lean_ctx.hooks.codex import Skip, rewritten
from lean_ctx.install import executable

_LISTING = "".join(f"\tmodified:   file{number}.py\n" for number in range(9))
_STATUS = f"""\
On branch main
Changes not staged for commit:
  (use "git add <file>..." to update what will be committed)
  (use "git restore <file>..." to discard changes in working directory)
{_LISTING}
no changes added to commit (use "git add" and/or "git commit -a")"""


def _event(name: str, **fields: object) -> dict[str, Any]:
    command = {"tool_name": "Bash", "tool_input": {"command": "git status"}}
    return {
        "session_id": "doctor",
        "cwd": os.getcwd(),
        "hook_event_name": name,
        **command,
        **fields,
    }


def _answer(hook: str, event: dict[str, Any], **variables: str) -> str:
    return subprocess.run(
        [executable.lean_ctx(), "hook", hook],
        input=json.dumps(event),
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
    ).stdout


def _silent(hook: str) -> Check:
    detail = f"`hook {hook}` did nothing for `git status`"
    return Check("handler", "fault", detail, f"Run `lean-ctx doctor`, and see {paths.log_file()}.")


def codex() -> Check:
    event = _event("PreToolUse")
    if "updatedInput" in _answer("codex-pretooluse", event):
        return Check("handler", "ok", f"`git status` becomes `{rewritten(event)}`")
    try:
        rewritten(event)
    except Skip as reason:
        if os.name == "nt":
            return Check("handler", "skipped", f"nothing is rewritten: {reason}")
        remedy = (
            "Change that, or have Codex use ctx_shell: `lean-ctx init --agent codex --with-shell`."
        )
        return Check("handler", "warning", f"`git status` is left alone: {reason}", remedy)
    return _silent("codex-pretooluse")


def claude() -> Check:
    with tempfile.TemporaryDirectory() as scratch:
        script = Path(scratch, "env.sh")
        start = _event("SessionStart")
        _answer("claude-session-start", start, CLAUDE_ENV_FILE=str(script))
        if not script.exists():
            return _silent("claude-session-start")
        done = _event("PostToolUse", tool_response={"stdout": _STATUS, "stderr": ""})
        # In a store of its own, so that the sample is no part of the user's statistics.
        if "[lean-ctx: " not in _answer("claude-posttooluse", done, LEAN_CTX_HOME=scratch):
            return _silent("claude-posttooluse")
    return Check("handler", "ok", "it writes the shell functions, and compresses a sample output")
