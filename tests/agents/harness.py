"""Drives the real Codex, Claude Code and Gemini CLIs against a scripted model. Linux only.

    def test_status(stage):  # outside tests/agents: `with Stage() as stage`
        stage.attach("claude")
        run = stage.claude([claude_shell("git status")], "--allowedTools", "Bash")
        assert "lean-ctx" in run.outputs[0]

Everything runs with a scratch HOME, a made-up key and no network but loopback.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.agents import isolated
from tests.support import BIN, LEAN_CTX, need

KEY = "made-up-key-for-the-scripted-model"
CODE_MODE_MODEL = "gpt-5.6-sol"
CODEX_SETTINGS = {
    "model_provider": '"scripted"',
    "check_for_update_on_startup": "false",
    "analytics.enabled": "false",
    # The sandbox puts an empty .git into each writable folder, which would mislead other tests.
    "sandbox_workspace_write.exclude_slash_tmp": "true",
    "model_providers.scripted": f'{{name="scripted", base_url="{isolated.URL}/v1", '
    'wire_api="responses", env_key="SCRIPTED_KEY", request_max_retries=0, stream_max_retries=0}',
}
GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}


def codex_tool(name, namespace=None, **arguments):
    """For an MCP tool: codex_tool("ctx_read", "mcp__lean_ctx", path="app.py")."""
    call = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    return {**call, "namespace": namespace} if namespace else call


def codex_shell(command, **options):
    return codex_tool("exec_command", cmd=command, **{"yield_time_ms": 30_000, **options})


def codex_script(javascript):
    """Code mode, which needs `model=CODE_MODE_MODEL`."""
    return {"type": "custom_tool_call", "name": "exec", "input": javascript}


def claude_tool(name, /, **arguments):
    """For an MCP tool: claude_tool("mcp__lean-ctx__ctx_read", path="app.py")."""
    return {"name": name, "input": arguments}


def claude_shell(command, **options):
    return claude_tool("Bash", command=command, **options)


def gemini_shell(command):
    return {"name": "run_shell_command", "args": {"command": command}}


def _text(content):
    if isinstance(content, list):
        return "".join(part.get("text", "") for part in content)
    return content


def _results(request):
    """Each tool result in a request to the model: the call's ID, its text, whether it failed."""
    for item in request.get("input", []):
        if item.get("type", "").endswith("call_output"):
            yield item["call_id"], _text(item["output"]), False
    for message in request.get("messages", []):
        for block in message["content"] if isinstance(message["content"], list) else []:
            if block["type"] == "tool_result":
                yield block["tool_use_id"], _text(block["content"]), bool(block.get("is_error"))
    for content in request.get("contents", []):
        for result in filter(None, (part.get("functionResponse") for part in content["parts"])):
            body = result["response"]
            yield result["id"], body.get("output") or body.get("error", ""), "error" in body


@dataclass
class Run:
    returncode: int
    stdout: str
    stderr: str
    requests: list[dict]  # all that the model was sent

    def _column(self, column):
        rows = (row for request in self.requests for row in _results(request))
        return {int(row[0].rpartition("_")[2]): row[column] for row in rows}

    @property
    def outputs(self):
        """What the model read for each call, by the call's place in the script."""
        return self._column(1)

    @property
    def errors(self):
        """Whether Claude Code or Gemini CLI labelled each call's result an error."""
        return self._column(2)


class Stage:
    """A scratch home and git project, outside the temp folder: sandboxes can write there."""

    def __enter__(self):
        if sys.platform != "linux":
            pytest.skip("needs Linux's network namespaces")
        self.root = Path(tempfile.mkdtemp(prefix="lean-ctx-test-", dir="/var/tmp"))
        self.home, self.project = self.root / "home", self.root / "project"
        for folder in (self.home, self.project, self.root / "tmp"):
            folder.mkdir()
        agents = filter(None, map(shutil.which, ("codex", "claude", "gemini", "node")))
        folders = [BIN, *(Path(path).parent for path in agents), "/usr/bin", "/bin"]
        self.env = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join(map(str, folders)),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TMPDIR": str(self.root / "tmp"),
        }
        # Codex starts login shells, whose system profile resets PATH.
        self.write("home/.profile", f"export PATH='{self.env['PATH']}'\n")
        self.write("home/.gitconfig", "[user]\nname = test\nemail = test@example.com\n")
        self.git("init", "-q", "-b", "main")
        return self

    def __exit__(self, *error):
        shutil.rmtree(self.root, ignore_errors=True)

    def write(self, name, content):
        """`name` starts with home/ or project/. A dict is written as JSON."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content) if isinstance(content, dict) else content, "utf-8")
        return path

    def git(self, *arguments):
        subprocess.run(["git", *arguments], cwd=self.project, env=self.env, check=True)

    def run(self, argv, calls=(), env=None, cwd=None):
        """Run any program in the namespace. A call of None makes the model end its turn."""
        job = {
            "ip": need("ip"),
            "argv": list(map(str, argv)),
            "calls": list(calls),
            "env": {**self.env, **(env or {})},
            "cwd": str(cwd or self.project),
        }
        namespace = [need("unshare"), "-n" if os.geteuid() == 0 else "-rn"]
        done = subprocess.run(
            [*namespace, sys.executable, isolated.__file__],
            input=json.dumps(job),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        return Run(**json.loads(done.stdout))

    def lean_ctx(self, *arguments, **options):
        return self.run([LEAN_CTX, *arguments], **options)

    def attach(self, agent, *options):
        """`init --agent`, and then what a user does next: trust the hooks."""
        done = self.lean_ctx("init", "--agent", agent, *options)
        assert done.returncode == 0, done.stdout + done.stderr
        if agent == "codex":
            self.trust_codex_hooks()

    def trust_codex_hooks(self):
        """Do what /hooks does, for the hooks that Codex itself lists."""
        need("codex")
        script = (
            "import json, os; from lean_ctx.doctor.codex import listed_hooks;"
            "print(json.dumps(listed_hooks(os.getcwd())))"
        )
        done = self.run([sys.executable, "-c", script])
        assert done.returncode == 0, done.stderr
        with (self.home / ".codex/config.toml").open("a", encoding="utf-8") as config:
            for hook in json.loads(done.stdout):
                if hook["trustStatus"] == "untrusted":
                    key, digest = hook["key"], hook["currentHash"]
                    config.write(f'\n[hooks.state."{key}"]\ntrusted_hash = "{digest}"\n')

    def codex(self, calls, *arguments, prompt="go", model="scripted", env=None, cwd=None):
        """`codex exec`, sandboxed: read-only unless given `--sandbox workspace-write`."""
        (self.home / ".codex").mkdir(exist_ok=True)
        settings = [f"-c{key}={value}" for key, value in CODEX_SETTINGS.items()]
        argv = [need("codex"), "exec", *settings, "-m", model, *arguments, prompt]
        return self.run(argv, calls, {"SCRIPTED_KEY": KEY, **(env or {})}, cwd)

    def claude(self, calls, *arguments, prompt="go", env=None, cwd=None):
        """`claude -p`, in which a call that would ask the user is refused."""
        variables = {
            "ANTHROPIC_BASE_URL": isolated.URL,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        argv = [need("claude"), "-p", prompt, "--permission-mode", "default", *arguments]
        return self.run(argv, calls, {**variables, **(env or {})}, cwd)

    def gemini(self, calls, *arguments, prompt="go", env=None, cwd=None):
        path = self.home / ".gemini/settings.json"
        settings = json.loads(path.read_text("utf-8")) if path.exists() else {}
        self.write(path, {**settings, **GEMINI_SETTINGS})
        self.write("home/.gemini/trustedFolders.json", {str(self.root): "TRUST_FOLDER"})
        variables = {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": isolated.URL}
        argv = [need("gemini"), "-m", "gemini-2.5-pro", "-p", prompt, *arguments]
        return self.run(argv, calls, {**variables, **(env or {})}, cwd)
