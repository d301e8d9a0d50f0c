import json
import os

import pytest

from lean_ctx import config, paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.guard.jail import Jail, Refused
from lean_ctx.guard.roots import project_roots
from tests.support import posix_only, write_config


def opens(action, path):
    try:
        action(path)
    except Refused:
        return False
    return True


def put(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def test_roots(project, home):
    (project / ".git").mkdir()
    assert project_roots(project / "src") == [project]
    assert project_roots(home, [project / "src", home]) == [project / "src"]
    for wide in (home, home.parent, home.parents[-1]):
        assert project_roots(wide) == project_roots(wide, [wide]) == []
    (home / ".git").mkdir()  # a repository of dotfiles
    assert project_roots(put(home / "work/file").parent) == [home.resolve() / "work"]


def test_with_no_project_nothing_opens(home):
    with pytest.raises(Refused, match="not a project"):
        Jail([], config.load(), home).read(put(home / "diary.txt"))


def test_relative_paths_start_where_the_agent_is(project):
    jail = Jail([project], config.load(), project / "src")
    assert jail.read("lib.py") == jail.read("src/lib.py") == project / "src/lib.py"


@posix_only
def test_ways_out(jail, project):
    (project / "door").symlink_to("../outside")
    (project / "dangling").symlink_to("../outside/new")
    (project / "loop").symlink_to("loop")
    twin = put(project.parent / "project-two/file")
    for path in ("../outside/notes.txt", "door/notes.txt", "door/..", "dangling", "~", "/", twin):
        with pytest.raises(Refused, match=r"^path escapes project root"):
            jail().read(path)
    assert jail().read("src/../app.py") == project / "app.py"
    assert opens(jail().read, "loop")


@pytest.mark.parametrize(
    ("setting", "rights"),
    [
        ("", [False, False, False]),
        ("allow_paths = ['{}']", [True, False, False]),
        ("extra_roots = ['{}']", [True, True, False]),
        ("extra_roots = ['../outside']", [True, True, False]),
        ("path_jail = false", [True, True, True]),
    ],
)
def test_widening(jail, project, setting, rights):
    outside = project.parent / "outside"
    write_config(setting.format(outside))
    file = outside / "notes.txt"
    found = [opens(jail().read, file), opens(jail().search, outside), opens(jail().write, file)]
    assert found == rights
    assert not opens(jail().read, ".env")


def test_the_variable_widens(jail, project, monkeypatch):
    monkeypatch.setenv("LCTX_ALLOW_PATH", os.pathsep.join(["", str(project.parent / "outside")]))
    assert opens(jail().read, "../outside/notes.txt") and not opens(jail().read, "../other")


@posix_only
def test_a_project_cannot_widen(jail, project):
    for name in (".lean-ctx.toml", ".lean-ctx/config.toml"):
        put(project / name, "path_jail = false")
    write_config("allow_paths = ['vendor']")
    (project / "vendor").symlink_to("../outside")
    assert not opens(jail().read, "vendor/notes.txt")


def test_secrets_open_only_by_name(jail, project, home):
    closed = [".env", "src/.Env.local", "www.example.com.key", "a.pem", "id_ed25519", "prod.env"]
    closed += [home / ".codex/auth.json", home / ".claude/.credentials.json", home / ".aws/config"]
    closed += [home / ".AWS/credentials", home / ".Codex/Auth.json"]  # the same files, on macOS
    write_config(f"extra_roots = ['{home}']")
    assert not any(opens(jail().read, path) or jail().permits(project / path) for path in closed)
    put(project / "tools/.env/lib.py")  # a virtual environment
    for path in (".env.example", "id_ed25519.pub", "env.py", "keys.py", "tools/.env/lib.py"):
        assert opens(jail().read, path) and jail().permits(project / path)
    write_config("allow_paths = ['.env']")
    assert opens(jail().read, ".env") and not opens(jail().read, "src/.Env.local")


@posix_only
def test_skills_are_readable(jail, project, home):
    own = put(home / ".codex/skills/a/SKILL.md")
    put(home / ".claude/skills/README.md").with_name("b").symlink_to(project.parent / "outside")
    assert opens(jail().read, own) and opens(jail().read, "~/.claude/skills/b/notes.txt")
    assert not opens(jail().write, own)
    assert not opens(jail().read, "~/.codex/skills/../config.toml")


def test_what_steers_the_agent_is_not_writable(jail):
    write_config("path_jail = false")
    steering = [".git/config", ".claude/settings.local.json", ".codex/hooks.json", ".mcp.json"]
    assert not any(opens(jail().write, path) for path in [*steering, paths.config_file()])
    assert all(opens(jail().write, path) for path in (".gitignore", ".claude/commands/a.md"))


@pytest.mark.parametrize(
    ("pattern", "closed", "left_open"),
    [
        ("app.py", "src/app.py", "app.pyi"),
        ("./app.py", "APP.py", "src/lib.py"),
        ("*.sql", "src/deep/a.sql", "a.sql.md"),
        ("./src/**", "src/deep/more.py", "app.py"),
        ("deep/", "src/deep/more.py", "src/deeper.py"),
        ("src/*.py", "src/lib.py", "src/deep/more.py"),
        ("/src/deep", "src/deep/more.py", "deep/more.py"),
        ("**/deep/m?re.*", "src/deep/more.py", "src/more.py"),
        ("//**/src/lib.py", "src/lib.py", "lib.py"),
    ],
)
@pytest.mark.parametrize("file", ["user", "settings.json", "settings.local.json"])
def test_claude_read_rules(jail, project, home, file, pattern, closed, left_open):
    path = home / ".claude/settings.json" if file == "user" else project / ".claude" / file
    put(path, json.dumps({"permissions": {"deny": [f"Read({pattern})"]}}))
    assert not opens(jail().read, closed) and not opens(jail().write, closed)
    assert not jail().permits(project / closed)
    assert opens(jail().read, left_open)


def test_claude_settings_as_people_save_them(jail, project):
    text = '\ufeff{ // mine\r\n"permissions": {"ask": ["Read(//**/app.py)"], /* too */\r\n'
    file = put(project / ".claude/settings.json", text + '"deny": ["Edit(src/**)",], // last\n}}')
    assert not opens(jail().read, "app.py")
    assert opens(jail().read, "src/lib.py") and not opens(jail().write, "src/lib.py")
    put(file, text)
    with pytest.raises(LeanCtxError, match=r"settings\.json"):
        jail().read("src/lib.py")
