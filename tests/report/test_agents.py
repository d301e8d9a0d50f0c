"""What a real agent's conversation adds to the statistics."""

import json

import pytest

from tests.agents.harness import Stage, claude_shell, codex_shell
from tests.support import tiktoken_count

pytestmark = pytest.mark.agent_cli

LINE = "sleep 3; git log"  # neither agent waits for an MCP server to start


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_run_and_the_rules_count_once_and_the_schemas_no_more(agent):
    with Stage() as stage:
        for number in range(12):
            stage.git("commit", "-q", "--allow-empty", "-m", f"Change {number}")
        stage.attach(agent)
        if agent == "claude":
            run = stage.claude([claude_shell(LINE)], "--allowedTools", "Bash")
        else:
            run = stage.codex([codex_shell(LINE)], "--sandbox", "workspace-write")
        gain, fixed = (
            json.loads(stage.lean_ctx(*words.split()).stdout)
            for words in ("gain --json --deep", "doctor overhead --json")
        )
    shown = run.outputs[0].rpartition("Output:\n")[2].rstrip("\n") + "\n"
    assert (gain["calls"], gain["shown_tokens"]) == (1, tiktoken_count(shown))
    assert [row["name"] for row in gain["by_agent"]] == [agent]
    costs = {row["name"]: row["overhead_tokens"] for row in gain["by_overhead"]}
    assert costs.pop("rules") == fixed["rules_tokens"]
    assert sum(costs.values()) <= fixed["schema_tokens"]
