"""Records the transcripts in transcripts/ from the real CLIs, whose version names the folder.

    python -m tests.report.record_transcripts codex|claude

For an older form, put that release of the CLI first on PATH.
"""

import json
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from tests.agents import project
from tests.agents.harness import (
    CODE_MODE_MODEL,
    Stage,
    claude_shell,
    claude_tool,
    codex_script,
    codex_shell,
    codex_tool,
)
from tests.agents.isolated import RUNNING
from tests.agents.project import PYTEST

FOLDER = Path(__file__).with_name("transcripts")
NOISY = 'for n in $(seq $1); do echo "12:00:00 INFO request $n was served"; done; exit $2\n'
SLOW = "git status; sleep 2; git diff"
# They hold the makers' prompts and this machine's settings, and nothing that `discover` reads.
_DROPPED = {"api-request-shape", "api-request-blob", "attachment", "world_state"}
_DROPPED |= {"additional_tools", "thread_settings_applied", "token_usage_record", "token_count"}
_EMPTIED = {"base_instructions", "instructions", "user_instructions", "developer_instructions"}


def prepare(stage):
    project.fill(stage)
    stage.write("project/noisy.sh", NOISY).chmod(0o755)


def claude(stage):
    commands = ["git status", PYTEST, "./noisy.sh 100 0", "./noisy.sh 100 3", "./noisy.sh 900 0"]
    calls = [*map(claude_shell, [*commands, "cat test_sums.py"])]
    calls.append(claude_shell("git log", run_in_background=True))
    name = "Agent" if version(stage, "claude") > (2, 1) else "Task"
    task = {"description": "Look", "prompt": "Look", "subagent_type": "general-purpose"}
    task |= {"run_in_background": False} if name == "Agent" else {}
    calls += [claude_tool(name, **task), claude_shell("git diff"), None]
    stage.claude(calls, "--allowedTools", "Bash")
    later = [claude_shell("find src -type f"), claude_shell("git branch refused")]
    stage.claude(later, "--continue", "--fork-session", "--allowedTools", "Bash(find:*)")


def _script(command, then="text(r.output)", options=""):
    call = f"tools.exec_command({{cmd: {json.dumps(command)}{options}}})"
    return codex_script(f"const r = await {call}; {then}")


def _old_shell(command):
    return codex_tool("shell", command=["bash", "-lc", command])


def codex(stage):
    release = version(stage, "codex")
    sandbox = ("--sandbox", "danger-full-access" if release < (0, 100) else "workspace-write")
    commands = ["git status", PYTEST, "./noisy.sh 100 0", "git diff | tail -60", "cat test_sums.py"]
    if release < (0, 100):
        stage.codex(list(map(_old_shell, commands)), *sandbox)
        if release > (0, 60):
            calls = [codex_tool("shell_command", command=each) for each in commands]
            stage.codex(calls, *sandbox, model="gpt-5.1-codex")
        return
    calls = [*map(codex_shell, commands), codex_shell("git diff", max_output_tokens=100)]
    calls.append(codex_shell(SLOW, yield_time_ms=1000))
    calls.append(codex_tool("write_stdin", session_id=RUNNING, chars="", yield_time_ms=30_000))
    calls.append(codex_shell("git log", sandbox_permissions="require_escalated", justification="?"))
    stage.codex(calls, *sandbox)
    (first,) = stage.home.glob(".codex/sessions/**/*.jsonl")
    thread = first.stem[-36:]
    stage.codex([codex_shell("find src -type f")], *sandbox, "resume", thread)
    stage.codex([codex_shell("ls -l src/package")], *sandbox, "fork", thread)
    scripts = [
        _script("git status"),
        _script("git diff", "text(r)"),
        _script("find src -type f", "text(r.output.length)"),
        codex_script(
            f'const all = await Promise.all([tools.exec_command({{cmd: "{PYTEST}"}}), '
            'tools.exec_command({cmd: "./noisy.sh 100 0"})]); for (const r of all) text(r.output)'
        ),
        codex_script(f'// @exec: {{"yield_time_ms": 300}}\n{_script(SLOW)["input"]}'),
        codex_tool("wait", cell_id=str(RUNNING), yield_time_ms=30_000),
    ]
    stage.codex(scripts, *sandbox, model=CODE_MODE_MODEL)


def version(stage, agent):
    text = stage.run([shutil.which(agent), "--version"]).stdout
    return tuple(map(int, re.search(r"(\d+)\.(\d+)\.(\d+)", text).groups()))


def _slim(line):
    record = json.loads(line)
    body = record.get("payload", record)
    is_prompt = body.get("type") == "message" and body["role"] != "assistant"
    if body.get("type", record.get("type")) in _DROPPED or is_prompt:
        return ""
    body.update(dict.fromkeys(_EMPTIED & body.keys(), ""))
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False) + "\n"


def save(stage, agent):
    target = FOLDER / f"{agent}-{'.'.join(map(str, version(stage, agent)))}"
    shutil.rmtree(target, ignore_errors=True)
    home, root = stage.home / f".{agent}", str(stage.root)
    places = {root: "/stage", root.replace("/", "-"): "-stage", sysconfig.get_path("data"): "/venv"}

    def scrubbed(text):
        return re.sub("|".join(map(re.escape, places)), lambda found: places[found[0]], text)

    for path in (home / {"claude": "projects", "codex": "sessions"}[agent]).rglob("*"):
        if path.suffix in (".jsonl", ".txt"):
            lines = path.read_text("utf-8").splitlines(keepends=True)
            text = "".join(map(_slim, lines) if path.suffix == ".jsonl" else lines)
            copy = target / scrubbed(str(path.relative_to(home)))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(scrubbed(text), "utf-8")


if __name__ == "__main__":
    with Stage() as scratch:
        prepare(scratch)
        {"claude": claude, "codex": codex}[sys.argv[1]](scratch)
        save(scratch, sys.argv[1])
