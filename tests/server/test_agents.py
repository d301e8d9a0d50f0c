"""Real agent CLIs call the server that `init --agent` registered."""

import pytest

from tests.agents.harness import Stage, claude_tool, codex_tool

pytestmark = pytest.mark.agent_cli

CODE = "".join(f"def step_{n}(value):\n    return value + {n}\n" for n in range(20))


@pytest.fixture
def stage():
    with Stage() as scratch:
        scratch.write("project/steps.py", CODE)
        scratch.write("project/private/plan.txt", "canary\n")
        yield scratch


def test_codex_reads_without_approval(stage):
    stage.attach("codex")
    read = codex_tool("ctx_read", "mcp__lean_ctx", path="steps.py")
    # On a busy machine Codex begins its turn before a server that it can do without is up.
    run = stage.codex([read, read], "-cmcp_servers.lean-ctx.required=true")
    assert "step_19" in run.outputs[0], run.stderr
    assert "unchanged" in run.outputs[1]


def test_claude_reads_within_its_own_rules(stage):
    stage.write("project/.claude/settings.json", {"permissions": {"deny": ["Read(private/**)"]}})
    stage.attach("claude")
    paths = ("steps.py", "steps.py", "private/plan.txt")
    calls = [claude_tool("mcp__lean-ctx__ctx_read", path=path) for path in paths]
    run = stage.claude(calls, "--allowedTools", "mcp__lean-ctx__ctx_read")
    assert "step_19" in run.outputs[0], run.stderr
    assert "unchanged" in run.outputs[1]
    assert "Read(private/**)" in run.outputs[2] and run.errors[2]
