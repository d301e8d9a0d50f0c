import pytest

from lean_ctx.errors import LeanCtxError
from lean_ctx.memory import entries, prompts
from tests.memory.helpers import ask, found, load, on_disk, prompt, run


def test_an_entry_is_added_revised_and_retired(memory):
    added = ask("memory", "add", "Deploys run on Fridays", "--kind", "Decision", "--tag", "Ops,ci")
    assert (added["kind"], added["tags"]) == ("decision", ["ops", "ci"])
    revised = ask("memory", "revise", added["citation"], "Deploys run on Mondays")
    assert revised["citation"] == f"{added['id']}@2"
    assert found(memory, "friday") == []
    assert [hit["text"] for hit in ask("memory", "search", "monday")] == [revised["text"]]
    assert ask("memory", "show", added["id"])["history"][0]["text"] == added["text"]
    run("memory", "retire", added["id"])
    assert ask("memory", "search", "monday") == ask("memory", "list") == []
    assert len(ask("memory", "list", "--status", "retired")) == 1


def test_a_stale_citation_cannot_overwrite_a_newer_revision(memory):
    first = entries.remember(memory, "one").citation
    entries.revise(memory, first, "two")
    with pytest.raises(LeanCtxError, match="not the latest revision"):
        entries.revise(memory, first, "three")


def test_the_same_text_is_stored_once_and_gains_tags(memory):
    first = entries.remember(memory, "Use tabs", "decision")
    again = entries.remember(memory, " Use tabs\n", tags=["style"])
    assert (again.id, again.kind, again.tags) == (first.id, "decision", ["style"])
    entries.revise(memory, first.id, "Use spaces")
    assert entries.remember(memory, "Use tabs").id != first.id


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", " "], "empty"),
        (["add", "x" * 100_001], "the limit is 100,000"),
        (["add", "x", "--kind", "a]b"], "cannot be a kind"),
        (["search", ""], "empty"),
        (["retire", "nosuch"], "no entry 'nosuch'"),
        (["forget"], "name the IDs"),
    ],
)
def test_bad_input_names_its_cause(memory, arguments, cause):
    with pytest.raises(LeanCtxError, match=cause):
        run("memory", *arguments)


def test_credentials_never_reach_the_disk(memory):
    token = "ghp_" + "a1b2c3" * 6
    entries.remember(memory, f"CI logs in with {token}", tags=[token], sources=[token])
    run("memory", "save", token, "--finding", token)
    run("handoff", "create", "--goal", token, "--check", token)
    load(memory, [f"and {token}"])
    assert b"a1b2c3a1b2c3" not in on_disk()
    assert b"ci logs in with [masked]" in on_disk()


def test_stored_text_cannot_steer_the_terminal(memory):
    assert run("memory", "add", "a\x1b[2Jb\u202ec 数据").endswith("a\\x1b[2Jb\\u202ec 数据\n")


def test_forgetting_leaves_no_trace_on_disk(memory):
    load(memory, [f"filler number {number}" for number in range(300)])
    prompt("please note the zanzibar arrangement")
    source = prompts.listed(memory)[0]["id"]
    entry = entries.remember(memory, "The zanzibar deal", tags=["quokka"], sources=[source])
    entries.revise(memory, entry.id, "The xylophone deal")
    run("memory", "save", "--finding", "The xylophone deal", "--finding", "kept")
    assert all(word in on_disk() for word in (b"zanzibar", b"xylophon", b"quokka"))
    run("memory", "forget", entry.id)
    assert not any(word in on_disk() for word in (b"zanzibar", b"xylophon", b"quokka"))
    assert found(memory, "299") == ["filler number 299"]
    assert ask("memory", "resume")["findings"] == ["kept"]


def test_forgetting_is_all_or_nothing(memory):
    entry = entries.remember(memory, "stays")
    with pytest.raises(LeanCtxError, match="nosuch"):
        run("memory", "forget", entry.id, "nosuch")
    assert found(memory, "stays")


def test_forgetting_everything_spares_other_scopes(memory, monkeypatch):
    entries.remember(memory, "survivor")
    monkeypatch.setenv("LEAN_CTX_SCOPE", "doomed")
    run("memory", "add", "zanzibar")
    run("handoff", "commit", "--goal", "zanzibar")
    assert ask("memory", "forget", "--all", "--yes") == {"erased": 1}
    assert b"zanzibar" not in on_disk()
    assert found(memory, "survivor")
