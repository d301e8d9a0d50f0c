"""The hooks that an agent waits for, and attaching to it."""

import json
import subprocess

from lean_ctx.hooks import shims

SESSION = "00000000-0000-0000-0000-000000000000"


def run(bench):
    subprocess.run(["git", "init", "-q", bench.folder], check=True)

    def hook(title, name, event, command="", **fields):
        payload = {
            "hook_event_name": event,
            "session_id": SESSION,
            "transcript_path": str(bench.folder / f"{SESSION}.jsonl"),
            "cwd": str(bench.folder),
            "tool_name": "Bash",
            "tool_use_id": "call",
            "tool_input": {"command": command},
            **fields,
        }
        arguments = [bench.lean_ctx, "hook", name]
        bench.program(f"{name}: {title}", arguments, input=json.dumps(payload).encode())

    for name in ("codex-session-start", "claude-session-start"):
        hook("a new conversation", name, "SessionStart")
    hook("the end of a turn", "observe", "Stop")
    hook("an MCP call", "claude-observe", "PreToolUse")

    codex = ("codex-pretooluse", "PreToolUse")
    hook("no opinion, a pipe", *codex, "git log | head")
    hook("no opinion, a file read", *codex, "sed -n 1,80p app.py")
    hook("no opinion, a 100 KB here-document", *codex, f"cat <<E\n{'text\n' * 20_000}E")
    hook("one program", *codex, "git status")
    hook("a chain of ten", *codex, " && ".join(["git status", "pytest -q"] * 5))
    bench.program(
        "a shim: git status",
        [shims.ready("git", keep_lines=False), "status"],
        bare=["git", "status"],
        cwd=bench.folder,
    )

    claude = ("claude-posttooluse", "PostToolUse")
    log = "".join(f"12:00:{n % 60:02} INFO request {n} took {n % 97} ms\n" for n in range(5000))
    marked = f"{log[:2000]}\n[lean-ctx: 900→500 tok, -44%]"
    hook("no opinion, one line", *claude, "pwd", tool_response={"stdout": "/"})
    hook("no opinion, compressed", *claude, "pytest", tool_response={"stdout": marked})
    hook("no opinion, a file read", *claude, "cat app.py", tool_response={"stdout": log[:8000]})
    for size in (2_000, 20_000, 200_000):
        hook(f"{size // 1000} KB", *claude, "./ci.sh", tool_response={"stdout": log[:size]})

    bench.program(
        "init --agent codex --dry-run", [bench.lean_ctx, "init", "--agent=codex", "--dry-run"]
    )
