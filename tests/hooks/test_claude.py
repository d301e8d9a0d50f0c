import pytest

from lean_ctx.hooks import answer
from tests.support import git, write_config


@pytest.fixture
def replaced(repo):
    def ask(command, stdout=None, tool="Bash", **response):
        event = {
            "hook_event_name": "PostToolUse",
            "session_id": "s",
            "cwd": str(repo),
            "tool_name": tool,
            "tool_input": {"command": command},
            "tool_response": {"stdout": stdout or git("status"), "stderr": "kept", **response},
        }
        result = answer("claude-posttooluse", event, [])
        return result and result["hookSpecificOutput"]["updatedToolOutput"]

    return ask


def test_other_fields_of_the_response_are_kept(replaced):
    response = replaced("git status", isImage=False)
    assert response["stdout"].endswith("%]")
    assert (response["stderr"], response["isImage"]) == ("kept", False)


@pytest.mark.parametrize(
    "command",
    [
        "cat notes.txt",
        "lean-ctx raw git status",
        "LEAN_CTX_DISABLED=1 git status",
        "git status | jq",
    ],
)
def test_output_that_was_asked_for_as_it_is_stays(replaced, command):
    assert replaced(command) is None


@pytest.mark.parametrize("field", ["interrupted", "isImage", "backgroundTaskId"])
def test_unfinished_output_and_images_stay(replaced, field):
    assert replaced("git status", **{field: True}) is None


def test_powershell_is_compressed_even_with_the_prefix_which_wraps_only_bash(replaced, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SHELL_PREFIX", "/home/lean-ctx-prefix.sh")
    assert replaced("git status") is None
    assert replaced("Set-Location .; git status", tool="PowerShell")["stdout"].endswith("%]")
    for exact in (
        "Get-Content a.py",
        "git status | Out-String",
        "$env:LEAN_CTX_DISABLED = 1; git status",
    ):
        assert replaced(exact, tool="PowerShell") is None


def test_an_excluded_command_stays(replaced):
    write_config('exclude_commands = ["git"]')
    assert replaced("git status") is None


def test_a_marker_in_the_middle_of_a_chain_prevents_a_second_pass(replaced):
    once = replaced("git status")["stdout"]
    assert replaced("git status; ./script", f"{once}\n{'the same line\n' * 50}") is None


def test_the_functions_are_written_once_beside_other_hooks_lines(tmp_path, monkeypatch):
    script = tmp_path / "env.sh"
    script.write_text("export THEIRS=1")
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(script))
    for _ in ("startup", "compact"):
        answer("claude-session-start", {"session_id": "s", "cwd": str(tmp_path)}, [])
    assert script.read_text().startswith("export THEIRS=1\n")
    assert script.read_text().count("lean_ctx_programs=(") == 1
