import json

import pytest

from lean_ctx.doctor.integrations import agent_checks
from lean_ctx.install import agents
from lean_ctx.install.agents.catalog import AGENTS
from lean_ctx.install.apply import apply
from tests.support import posix_only

pytestmark = posix_only


def attach(name, **options):
    apply(agents.changes(AGENTS[name], agents.Options(**options)))


def trouble(name):
    checks = agent_checks(AGENTS[name], ask_host=False)
    found = [check for check in checks if check.state in ("fault", "warning")]
    assert all(check.remedy for check in found)
    usual = ("host", "last call")
    return {c.name.partition(" ")[2]: c.detail for c in found if not c.name.endswith(usual)}


@pytest.mark.parametrize("name", ["codex", "claude", "gemini", "zed", "kiro"])
def test_a_fresh_installation_has_no_fault_and_a_missing_one_has(name, repo):
    assert "MCP entry" in trouble(name)
    attach(name)
    assert trouble(name) == {}


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "link", "detail"),
    [
        ("codex", ".codex/config.toml", "[", "features.hooks = false\n[", "hooks on", "false"),
        ("codex", ".codex/config.toml", "[", "[[", "config", "line 1"),
        ("codex", ".codex/hooks.json", "{", "{ // mine", "config", "line 1"),
        ("codex", ".codex/hooks.json", '"/', '"/moved/', "hooks", "/moved/"),
        ("codex", ".codex/hooks.json", "PreToolUse", "PostToolUse", "hooks", "PreToolUse"),
        ("claude", ".claude/settings.json", "{", '{"disableAllHooks": true,', "hooks on", "true"),
        ("claude", ".claude/settings.json", "{", "{ // mine", "config", "only plain JSON"),
        ("claude", ".claude.json", '"/', '"/moved/', "MCP entry", "/moved/"),
    ],
)
def test_each_broken_link_is_named_alone(name, file, old, new, link, detail, home, repo):
    attach(name)
    (home / file).write_text((home / file).read_text().replace(old, new, 1))
    ((found, text),) = trouble(name).items()
    assert found == link and detail in text


def test_hooks_in_two_layers(repo):
    attach("claude")
    attach("claude", project=True)
    assert "settings.local.json" in trouble("claude")["defined once"]


def test_hooks_in_a_folder_that_is_not_in_force(repo, tmp_path, monkeypatch):
    attach("codex")
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "other"))
    assert str(tmp_path / "other") in trouble("codex")["hooks"]


def test_a_projects_env_file_hides_ours_from_gemini(repo):
    attach("gemini")
    (repo / ".env").write_text("A=1\n")
    assert str(repo / ".env") in trouble("gemini")["shell"]


def test_a_hook_in_a_projects_file_is_never_run(repo):
    attach("claude")
    (program := repo / "lean-ctx").write_text("#!/bin/sh\ntouch ran\n")
    program.chmod(0o755)
    hook = {"hooks": [{"type": "command", "command": f"{program} hook claude-session-start"}]}
    (repo / ".claude").mkdir()
    (repo / ".claude/settings.json").write_text(json.dumps({"hooks": {"SessionStart": [hook]}}))
    assert str(program) in trouble("claude")["hooks"]
    assert not (repo / "ran").exists()


@pytest.mark.parametrize(("names", "read"), [("AGENTS.md", False), (["A.md", "GEMINI.md"], True)])
def test_rules_in_a_file_that_gemini_is_told_not_to_read(names, read, repo):
    attach("gemini")
    path = AGENTS["gemini"].file("mcp")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"context": {"fileName": names}}))
    assert ("rules" not in trouble("gemini")) == read
