import json

import pytest

from tests.agents.harness import gemini_shell
from tests.agents.project import MARKER, PYTEST

pytestmark = pytest.mark.agent_cli


def test_output_is_compressed_and_not_labelled_an_error(stage):
    allowed = [f"run_shell_command({program})" for program in ("git", "pytest", "wc")]
    stage.write("home/.gemini/settings.json", {"tools": {"allowed": allowed}})
    stage.attach("gemini")
    commands = ["git status", PYTEST, "git status | wc -l", "mypy ."]
    done = stage.gemini(list(map(gemini_shell, commands)))
    assert MARKER.search(done.outputs[0])
    assert MARKER.search(done.outputs[1]) and "Exit Code: 1" in done.outputs[1]
    lines = stage.run(["git", "status"]).stdout.count("\n")
    assert f"Output: {lines}" in done.outputs[2]
    assert done.errors == {0: False, 1: False, 2: False, 3: True}
    assert "A denial is final" in json.dumps(done.requests[0])
