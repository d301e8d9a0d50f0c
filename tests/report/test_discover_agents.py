"""What `discover` foretells from fresh transcripts is what the real CLIs then pass on."""

import json

import pytest

from tests.agents.harness import CODE_MODE_MODEL, Stage, claude_shell, codex_script, codex_shell
from tests.agents.project import PYTEST
from tests.report.record_transcripts import prepare
from tests.support import tiktoken_count

pytestmark = pytest.mark.agent_cli

COMMANDS = [
    *("git status", PYTEST, "git diff | tail -60", "cat test_sums.py", "git diff && git status"),
    *("./noisy.sh 100 0", "./noisy.sh 100 3"),
]
SCRIPTED = ["git diff", "find src -type f"]


def converse(stage):
    """The tokens of output that each agent's model read."""
    claude = stage.claude(
        list(map(claude_shell, [*COMMANDS, "./noisy.sh 900 0"])), "--allowedTools", "Bash"
    )
    direct = stage.codex(list(map(codex_shell, COMMANDS)), "--sandbox", "workspace-write")
    scripts = [f'text((await tools.exec_command({{cmd: "{x}"}})).output)' for x in SCRIPTED]
    scripted = stage.codex(
        list(map(codex_script, scripts)), "--sandbox", "workspace-write", model=CODE_MODE_MODEL
    )
    of_codex = [*direct.outputs.values(), *scripted.outputs.values()]
    return {
        "claude": sum(
            tiktoken_count(text.partition("\n")[2] if claude.errors[place] else text)
            for place, text in claude.outputs.items()
        ),
        "codex": sum(tiktoken_count(text.partition("Output:\n")[2]) for text in of_codex),
    }


def test_the_forecast_comes_true():
    with Stage() as stage:
        prepare(stage)

        def discover():
            return json.loads(stage.lean_ctx("discover", "--json").stdout)

        without_us = converse(stage)
        found = discover()
        assert not any((stage.home / name).exists() for name in (".local", ".cache/lean-ctx"))
        assert {row["name"]: row["raw_tokens"] for row in found["agents"]} == without_us
        stage.attach("claude")
        stage.attach("codex")
        foretold = {row["name"]: row["shown_tokens"] for row in found["agents"]}
        with_us = converse(stage)
        assert foretold == pytest.approx(with_us, rel=0.02)
        later = discover()
        assert later["saved_tokens"] == found["saved_tokens"]
        assert later["already_compressed"] == sum(row["calls"] for row in found["commands"])
