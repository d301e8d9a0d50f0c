import pytest

from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import store
from tests.memory.helpers import ask, prompt, run, start
from tests.support import git


def texts():
    return [entry["text"] for entry in ask("memory", "list")]


def enter(monkeypatch, folder):
    folder.mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(folder)


def test_worktrees_and_subfolders_share_a_scope_and_namesakes_do_not(repo, tmp_path, monkeypatch):
    run("memory", "add", "ours")
    git("worktree", "add", "-q", str(tmp_path / "tree"))
    for folder in (repo / "deep" / "down", tmp_path / "tree"):
        enter(monkeypatch, folder)
        assert texts() == ["ours"]
    enter(monkeypatch, tmp_path / "elsewhere" / repo.name)
    assert texts() == []


def test_a_folder_cannot_claim_to_be_a_worktree(repo, tmp_path, monkeypatch):
    run("memory", "add", "ours")
    git("worktree", "add", "-q", str(tmp_path / "tree"))
    enter(monkeypatch, tmp_path / "download")
    (tmp_path / "download/.git").write_bytes((tmp_path / "tree/.git").read_bytes())
    assert texts() == []


def test_a_repository_of_dotfiles_does_not_join_projects(home, monkeypatch):
    git("init", "-q", str(home))
    enter(monkeypatch, home / "one")
    run("memory", "add", "ours")
    enter(monkeypatch, home / "two")
    assert texts() == []


def test_the_order_in_which_a_scope_is_chosen(repo, monkeypatch):
    def chosen():
        shown = ask("scope", "show")
        return shown["chosen_by"], shown["name"]

    monkeypatch.setenv("CODEX_SESSION_ID", "talk")
    project = chosen()
    assert project[0] == "project"
    for name in ("Team", "spike"):
        run("scope", "create", name)
    run("scope", "bind", "team")
    assert chosen() == ("workspace", "team")
    run("scope", "bind", "spike", "--conversation", "talk")
    assert chosen() == ("conversation", "spike")
    monkeypatch.setenv("LEAN_CTX_SCOPE", "ci")
    assert chosen() == ("LEAN_CTX_SCOPE", "ci")
    monkeypatch.delenv("LEAN_CTX_SCOPE")
    run("scope", "clear", "--conversation", "talk")
    run("scope", "clear")
    assert chosen() == project
    assert [scope["name"] for scope in ask("scope", "list")] == ["spike", "team"]


def test_a_conversation_keeps_the_scope_that_it_started_with(repo, tmp_path, monkeypatch):
    run("memory", "add", "The queue is RabbitMQ")
    start()
    enter(monkeypatch, tmp_path / "other")
    run("memory", "add", "The queue is Kafka")
    context = prompt("which queue?")
    assert "RabbitMQ" in context
    assert "Kafka" not in context
    assert "Kafka" in prompt("which queue?", "two")


def test_references_are_read_only_and_not_followed_further(repo, monkeypatch):
    ids = {}
    for name, refers in (("company", []), ("team", ["--refer", "company"])):
        run("scope", "create", name, *refers)
        monkeypatch.setenv("LEAN_CTX_SCOPE", name)
        ids[name] = ask("memory", "add", f"{name} policy")["id"]
    monkeypatch.delenv("LEAN_CTX_SCOPE")
    run("memory", "add", "own policy")
    run("scope", "refer", "team")
    assert texts() == ["own policy", "team policy"]
    assert [hit["text"] for hit in ask("memory", "search", "policy")] == texts()
    for change in (["retire"], ["forget"], ["revise", "--kind", "fact"]):
        with pytest.raises(LeanCtxError, match="read-only"):
            run("memory", *change, ids["team"])
    with pytest.raises(LeanCtxError, match="no entry"):
        run("memory", "show", ids["company"])


def test_bad_scopes_are_refused(repo):
    names = [f"s{number}" for number in range(9)]
    for name in names:
        run("scope", "create", name)
    for arguments, cause in (
        (["refer", *names], "at most 8"),
        (["bind", "nosuch"], "no scope `nosuch`"),
        (["create", "S1"], "exists already"),
        (["create", "a b"], "cannot name a scope"),
        (["create", "new", "--refer", "new"], "itself"),
    ):
        with pytest.raises(LeanCtxError, match=cause):
            run("scope", *arguments)
    assert len(ask("scope", "list")) == 9


def test_remote_projects_do_not_fall_into_the_servers_own_scope(repo):
    names = set()
    for folder in (str(repo), r"Q:\work\one", r"Q:\work\two", str(repo / "absent")):
        with store.opened(folder) as memory:
            names.add(memory.scope.name)
    assert len(names) == 4
