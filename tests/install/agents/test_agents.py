import codecs
import json
import os
import subprocess
import tomllib

import pytest

from lean_ctx.install import agents, record
from lean_ctx.install.agents import jsonc
from lean_ctx.install.agents.catalog import AGENTS, CLAUDE, CODEX
from lean_ctx.install.agents.parts import TomlServer
from lean_ctx.install.agents.rules import rules_for
from lean_ctx.install.apply import apply
from tests.support import LEAN_CTX, ROOT, lean_ctx, need, posix_only, tiktoken_count, write_config

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "/opt/guard check"}]}


def attach(agent, **options):
    edits = apply(agents.changes(agent, agents.Options(**options)))
    assert not [edit.problem for edit in edits if edit.problem]
    return edits


def detach():
    apply(remove=record.installed())


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def files(*folders):
    return {
        path: path.read_bytes()
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file() and "lean-ctx" not in path.parent.parts and ".git" not in path.parts
    }


def server(agent, project=None):
    path = agent.file("mcp", project) or agent.file("mcp")
    load = tomllib.loads if path.suffix == ".toml" else jsonc.load
    return load(path.read_text("utf-8-sig"))[agent.servers]["lean-ctx"]


@pytest.mark.parametrize("project", [False, True])
@pytest.mark.parametrize("agent", AGENTS.values(), ids=AGENTS)
def test_attaching_twice_changes_nothing_and_detaching_restores(agent, project, home, repo):
    level = repo if project else None
    mcp = agent.file("mcp", level) or agent.file("mcp")
    mine = '# mine\r\nmodel = "x"' if mcp.suffix == ".toml" else '// mine\r\n{"theme": "x",}'
    write(mcp, codecs.BOM_UTF8 + mine.encode())
    before = files(home, repo)
    attach(agent, project=project)
    assert LEAN_CTX in str(server(agent, level)["command"]).replace("\\\\", "\\")
    assert b"mine\r\n" in mcp.read_bytes()
    assert not any(edit.changes_file for edit in attach(agent, project=project))
    detach()
    assert files(home, repo) == before


@pytest.mark.parametrize("agent", AGENTS.values(), ids=AGENTS)
def test_rules_are_short_and_advise_a_wrapper_only_without_hooks(agent):
    block = rules_for(agent).add("")
    assert tiktoken_count(block) < 120
    assert ("ctx_shell" in block) == (agent.shell not in ("hooks", "bash_env"))


def test_every_agent_is_in_the_docs():
    pages = "".join(page.read_text("utf-8") for page in (ROOT / "docs/agents").glob("*.md"))
    assert [
        name for name in AGENTS if f"`{name}`" not in pages and f"-agent {name}" not in pages
    ] == []


@posix_only
def test_the_shell_tools_are_offered_only_where_hooks_do_not_compress():
    for name, options, expected in [
        ("codex", {}, ["mcp", "--without-shell"]),
        ("claude", {}, ["mcp", "--without-shell"]),
        ("claude", {"with_shell": True}, ["mcp"]),
        ("zed", {}, ["mcp"]),
        (
            "zed",
            {"server_url": "http://localhost:1/mcp"},
            ["mcp", "--url", "http://localhost:1/mcp"],
        ),
    ]:
        attach(AGENTS[name], **options)
        assert server(AGENTS[name])["args"] == expected


def test_codex_gets_time_outs_and_our_variables():
    attach(CODEX)
    entry = server(CODEX)
    assert (entry["startup_timeout_sec"], entry["tool_timeout_sec"]) == (30, 3600)
    assert {"LEAN_CTX_HOME", "XDG_DATA_HOME", "LCTX_ALLOW_PATH"} <= set(entry["env_vars"])


def test_an_editor_is_told_where_the_store_is(monkeypatch, tmp_path):
    monkeypatch.setenv("LEAN_CTX_HOME", str(tmp_path))
    path = write(AGENTS["zed"].file("mcp"), "{}")
    path.write_text(jsonc.put("{}", ["context_servers", "lean-ctx"], {"env": {"A": "1"}, "b": 2}))
    attach(AGENTS["zed"])
    entry = server(AGENTS["zed"])
    assert (entry["env"], entry["b"]) == ({"A": "1", "LEAN_CTX_HOME": str(tmp_path)}, 2)


def test_the_agents_own_variables_move_its_files(monkeypatch, tmp_path, home):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "x"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "c"))
    attach(CODEX)
    attach(CLAUDE)
    assert {path.relative_to(tmp_path).as_posix() for path in files(tmp_path)} >= {
        *("x/hooks.json", "x/config.toml", "x/AGENTS.md"),
        *("c/settings.json", "c/.claude.json", "c/CLAUDE.md"),
    }
    assert not [*home.glob(".codex"), *home.glob(".claude*")]


@posix_only
def test_codex_hook_definitions_never_change(home):
    """Users would have to trust them again."""
    attach(CODEX)
    hooks = json.loads((home / ".codex/hooks.json").read_text())["hooks"]
    assert [
        (event, group.get("matcher"), handler["command"].partition(" hook ")[2], handler["timeout"])
        for event, (group,) in hooks.items()
        for handler in group["hooks"]
    ] == [
        ("PreToolUse", "Bash", "codex-pretooluse", 10),
        ("SessionStart", None, "codex-session-start", 10),
        ("PreCompact", None, "observe", 10),
        ("Stop", None, "observe", 10),
        ("SessionEnd", None, "observe", 3),
    ]
    assert "trust" not in (home / ".codex/config.toml").read_text()


@posix_only
def test_other_hooks_keep_their_places_when_ours_come_and_go(home):
    path = write(home / ".codex/hooks.json", json.dumps({"hooks": {"PreToolUse": [THEIRS]}}))
    attach(CODEX)
    path.write_text(jsonc.put(path.read_text(), ["hooks", "PreToolUse", 2], THEIRS))
    detach()
    assert json.loads(path.read_text()) == {
        "hooks": {"PreToolUse": [THEIRS, {"hooks": []}, THEIRS]}
    }


def test_a_hook_of_a_moved_installation_is_replaced_in_place(home):
    old = {"hooks": [{"type": "command", "command": "'/old place/lean-ctx' hook observe"}]}
    path = write(home / ".codex/hooks.json", json.dumps({"hooks": {"Stop": [old, THEIRS]}}))
    attach(CODEX)
    ours, theirs = json.loads(path.read_text())["hooks"]["Stop"]
    assert "old place" not in str(ours)
    assert theirs == THEIRS


@pytest.mark.parametrize(
    "text",
    [
        'model = "x"',
        '[mcp_servers.other]\ncommand = "a"\n\n# about b\n[b]\nc = 1\n',
        'mcp_servers = { other = { command = "a" } }\n',
        'mcp_servers.other.command = "a"\n',
        '[mcp_servers.a]\ncommand = "a"\n[x]\n[mcp_servers.b]\ncommand = "b"\n',
    ],
)
def test_toml_keeps_what_the_user_wrote_before_and_after(text):
    part = TomlServer("mcp_servers", {"command": "C:\\a b\\lean-ctx", "args": ["mcp"]})
    later = "\n# later\n[later]\nkey = 1\n"
    added = part.add(text)
    assert tomllib.loads(added)["mcp_servers"]["lean-ctx"] == part.entry
    assert part.add(added) == added
    left = part.remove(added + later)
    assert tomllib.loads(left) == tomllib.loads(text + later)
    assert left.count("#") == (text + later).count("#")


@pytest.mark.parametrize(
    ("scope", "expected"),
    [("global", (True, False)), ("project", (False, True)), ("both", (True, True))],
)
def test_rules_scope(scope, expected, home, repo):
    write_config(f'rules_scope = "{scope}"\n')
    attach(CODEX)
    assert ((home / ".codex/AGENTS.md").exists(), (repo / "AGENTS.md").exists()) == expected


def test_rules_never_hide_a_file_that_the_agent_reads_now(home, repo):
    override = write(home / ".codex/AGENTS.override.md", "Mine.\n")
    shared = write(repo / "AGENTS.md", "Ours.\n")
    attach(CODEX)
    attach(CLAUDE, project=True)
    assert "lean-ctx" in override.read_text() and "lean-ctx" in shared.read_text()
    assert not (repo / "CLAUDE.md").exists()


def test_a_file_that_does_not_parse_is_left_alone_with_what_to_add(home):
    path = write(home / ".claude/settings.json", '{"hooks": ')
    done = lean_ctx("init", "--agent", "claude")
    assert done.returncode == 1
    assert "not valid JSON" in done.stderr and "claude-session-start" in done.stderr
    assert path.read_text() == '{"hooks": '


def test_a_dry_run_writes_nothing(home):
    done = lean_ctx("init", "--agent", "Claude-Code", "--dry-run")
    assert "+" in done.stdout and "claude-posttooluse" in done.stdout
    assert not list(home.iterdir())


def test_a_second_compressor_is_named_and_kept(home):
    rival = {"hooks": [{"type": "command", "command": "~/.claude/hooks/rtk-rewrite.sh"}]}
    path = write(home / ".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [rival]}}))
    assert "rtk, a second compressor" in lean_ctx("init", "--agent", "claude").stderr
    assert json.loads(path.read_text())["hooks"]["PreToolUse"][0] == rival


def test_an_unknown_agent_gets_a_suggestion():
    assert "did you mean `codex`" in lean_ctx("init", "--agent", "codx").stderr


@posix_only
def test_the_windows_hook_runs_in_powershell(monkeypatch, tmp_path):
    program = tmp_path / "O'Neil’s $tools" / "lean-ctx"
    write(program, '#!/bin/sh\necho "$@"; cat\n').chmod(0o755)
    pwsh = need("pwsh")
    monkeypatch.setattr(agents.executable, "lean_ctx", lambda: str(program))
    handler = agents.hook(CODEX, CODEX.hooks[0]).handler
    done = subprocess.run(
        [pwsh, "-NoProfile", "-Command", handler["commandWindows"]],
        input="{}",
        capture_output=True,
        text=True,
        env={**os.environ, "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"},
    )
    assert done.stdout.split() == ["hook", "codex-pretooluse", "{}"]


def test_uninstall_finds_our_entries_without_its_record(home, repo):
    for agent in (CODEX, CLAUDE):
        attach(agent, shell_prefix=True)
    record.file().unlink()
    assert lean_ctx("uninstall", "--yes").returncode == 0
    assert [path for path, data in files(home).items() if b"lean-ctx" in data] == []


def test_one_agent_can_be_taken_out_alone(home):
    attach(CODEX)
    attach(CLAUDE)
    assert lean_ctx("uninstall", "--agent", "claude", "--yes").returncode == 0
    assert (home / ".codex/hooks.json").exists() and not (home / ".claude").exists()


def test_an_option_that_is_no_longer_given_is_taken_out(home):
    settings = home / ".claude/settings.json"
    lean_ctx("init", "--agent", "claude", "--shell-prefix")
    assert "CLAUDE_CODE_SHELL_PREFIX" in settings.read_text()
    lean_ctx("init", "--agent", "claude")
    assert "env" not in json.loads(settings.read_text())
    assert not (home / ".claude/lean-ctx-prefix.sh").exists()


def test_plain_setup_attaches_what_it_finds_and_keeps_earlier_options(home):
    (home / ".cursor").mkdir()
    attach(CLAUDE, with_shell=True)
    diff = lean_ctx("setup", "--dry-run").stdout
    assert f"+++ {home / '.cursor/mcp.json'}" in diff
    assert f"+++ {home / '.claude'}" not in diff and ".kiro" not in diff
