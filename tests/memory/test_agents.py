"""The real agent CLIs, against a scripted model."""

import json
import re

import pytest

from tests.agents.harness import Stage, claude_tool, codex_shell, codex_tool
from tests.support import lean_ctx

DECISION = "We chose Zanzibase as the database"
QUESTION = "Which database did we choose?"
SAVE = {"action": "remember", "text": DECISION, "kind": "decision"}
AWAIT_SERVER = "-cmcp_servers.lean-ctx.required=true"
GEMINI_TOOL = "mcp_lean-ctx_ctx_knowledge"
STORING = {
    "claude": (claude_tool("mcp__lean-ctx__ctx_knowledge", **SAVE), "--allowedTools=mcp__lean-ctx"),
    "codex": (codex_tool("ctx_knowledge", "mcp__lean_ctx", **SAVE), AWAIT_SERVER),
    "gemini": ({"name": GEMINI_TOOL, "args": SAVE}, "--yolo"),
}


def sent(run):
    assert run.requests, run.stderr
    return json.dumps(run.requests, ensure_ascii=False)


def states(stage, agent):
    checks = json.loads(stage.lean_ctx("doctor", agent, "--json").stdout)["checks"]
    return [check["state"] for check in checks if "recall on" in check["name"]]


@pytest.mark.parametrize("agent", STORING)
@pytest.mark.agent_cli
def test_a_decision_reaches_the_next_conversation_and_no_other_project(agent):
    with Stage() as stage:
        converse, (call, *options) = getattr(stage, agent), STORING[agent]
        stage.attach(agent, "--memory")
        assert states(stage, agent) == ["warning", "warning"]
        first = converse([call], *options, prompt="Note what we settled on")
        assert "Stored" in first.outputs[0]
        assert "lean-ctx-handoff" in sent(first)
        assert states(stage, agent) == ["ok", "ok"]

        assert DECISION in sent(converse([], prompt=QUESTION))
        other = stage.root / "other"
        stage.git("init", "-q", str(other))
        assert "Zanzibase" not in sent(converse([], prompt=QUESTION, cwd=other))

        [entry] = json.loads(stage.lean_ctx("memory", "list", "--json").stdout)
        if agent != "gemini":  # which does not tell the server whose call it is
            assert "we settled on" in stage.lean_ctx("memory", "show", entry["id"]).stdout


@pytest.mark.agent_cli
def test_startup_context_and_search_work_with_codex_in_its_read_only_sandbox():
    with Stage() as stage:
        stage.attach("codex", "--memory")
        stage.lean_ctx("memory", "add", DECISION, "--tag", "bootstrap-context")
        calls = [codex_shell("lean-ctx memory search database")]
        run = stage.codex(calls, env={"LEAN_CTX_STARTUP_CONTEXT": "1"}, prompt=QUESTION)
        assert json.dumps(run.requests[0]).count(DECISION) == 1
        assert DECISION in run.outputs[0]


def test_hooks_come_only_when_asked_for_and_uninstall_takes_all_out(home, repo):
    settings, skill = home / ".claude/settings.json", home / ".claude/skills/lean-ctx-handoff"
    assert lean_ctx("init", "--agent", "claude").returncode == 0
    assert "hook memory" not in settings.read_text()
    assert "handoff this work" in (skill / "SKILL.md").read_text("utf-8")
    lean_ctx("init", "--agent", "claude", "--memory")
    assert len(re.findall(r"hook\W+memory", settings.read_text())) == 2
    assert "needs a prompt hook" in lean_ctx("init", "--agent", "zed", "--memory").stderr
    lean_ctx("uninstall", "--yes")
    assert not skill.exists()
    assert not settings.exists()
