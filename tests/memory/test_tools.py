"""Through the official MCP client and the installed server."""

import json
import os
import re
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from lean_ctx import tokens
from lean_ctx.memory import checkpoint, sessions
from lean_ctx.server import profiles
from tests.memory.helpers import ask, run
from tests.support import LEAN_CTX, tiktoken_count


@contextmanager
def conversation():
    server = StdioServerParameters(command=LEAN_CTX, args=["mcp"], env=dict(os.environ))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):
        yield lambda tool, **given: portal.call(client.call_tool, tool, given).content[0].text


def test_the_schemas_are_small():
    tools = profiles.all_tools()
    listings = (
        json.dumps(tools[name].listing(), separators=(",", ":")) for name in profiles.MEMORY
    )
    sizes = dict(zip(profiles.MEMORY, map(tiktoken_count, listings), strict=True))
    assert sum(sizes.values()) <= 550
    assert sizes["ctx_session"] + sizes["ctx_knowledge"] <= 300


def test_knowledge(repo):
    run("scope", "create", "other")
    with conversation() as call:
        stored = call("ctx_knowledge", action="remember", text="The cache is Redis", tags=["infra"])
        citation = re.fullmatch(r"Stored (\w+@1)\.", stored)[1]
        run("scope", "bind", "other")  # too late for this conversation
        assert "@2" in call("ctx_knowledge", action="revise", id=citation, text="Cache: Valkey")
        assert "Valkey" in call("ctx_knowledge", action="recall", text="which cache?")
        assert "Valkey" in call("ctx_knowledge", action="recall", query="which cache?")
        assert "Valkey" in call("ctx_knowledge", action="list", tags=["infra"])
        assert "unknown argument `scope`" in call("ctx_knowledge", action="list", scope="other")
        assert "missing argument `text`" in call("ctx_knowledge", action="remember")
        assert ask("memory", "list") == []
        lesson = {"text": "Warm it first", "kind": "skill", "sources": [citation]}
        assert "approves" in call("ctx_knowledge", action="remember", **lesson)
        assert "Retired" in call("ctx_knowledge", action="retire", id=citation[:-2])
        assert call("ctx_knowledge", action="list") == "Nothing found."


def test_the_next_conversation_starts_where_this_one_ended(repo):
    (repo / "test_app.py").write_text("def test_port():\n    assert 1 == 2\n")
    with conversation() as call:
        assert "No session" in call("ctx_session", action="resume")
        call("ctx_session", action="save", task="Port the parser", findings=["Lexer is fine"])
        call("ctx_session", action="save", decisions=["Keep the old grammar"])
        call("ctx_read", path="app.py", mode="signatures")
        call("ctx_shell", command="pytest test_app.py")
        call("ctx_shell", command="git branch")
        point = call("ctx_compress", note="Halfway")
        for fact in ("Port the parser", "Halfway", '"app.py"', "exit 1", "git branch"):
            assert fact in point
        assert "main at" in call("ctx_handoff", action="preview", goal="Finish")
        assert "tmp-" in call("ctx_handoff", goal="Finish", next_steps=["Add tests"])
        assert call("ctx_handoff", action="commit") == "Committed handoff 1."
    (repo / "app.py").write_text("changed")
    with conversation() as call:
        resumed = call("ctx_session", action="resume")
        for fact in ("Port the parser", "Lexer is fine", "Keep the old grammar", "app.py"):
            assert fact in resumed
        call("ctx_session", action="save", findings=["Second"])
        assert "old grammar" in call("ctx_knowledge", action="recall", text="grammar")
        assert "Add tests" in call("ctx_handoff", action="show")
        assert "has moved" in call("ctx_handoff", action="acknowledge", id="1")
        call("ctx_handoff", action="outcome", id="1", note="Done")
        assert "outcome" in call("ctx_handoff", action="list")
    assert ask("memory", "resume")["findings"] == ["Lexer is fine", "Halfway", "Second"]


def test_a_checkpoint_stays_small_and_counts_what_it_leaves_out(memory):
    notes = [f"结论 {number} " + "long words " * 40 for number in range(100)]
    sessions.save(memory, sessions.Session("task " * 5000, notes, notes[:5]))
    text = checkpoint.as_text(checkpoint.make(memory, [f"src/m{n}.py" for n in range(150)]))
    assert tokens.count(text) <= checkpoint.MOST_TOKENS
    assert all(fact in text for fact in ("结论 99", "src/m149.py", "earlier)"))
