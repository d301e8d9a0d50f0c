import json

import anyio
import pytest

from lean_ctx.server.profiles import all_tools, overhead
from tests.server.client import answer, in_process, names, over_stdio, recorded, refusal
from tests.support import tiktoken_count, write_config

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("project")]

CORE = {"ctx_read", "ctx_shell", "ctx_search", "ctx_tree"}
LAZY = CORE | {"ctx_multi_read", "ctx_edit", "ctx_session", "ctx_knowledge", "ctx_discover_tools"}


@pytest.mark.parametrize(
    ("profile", "listed", "limit"),
    [
        ("granular", None, 2000),
        ("lazy", LAZY, 1000),
        ("unified", CORE | {"ctx_call"}, 600),
        ("gateway", {"ctx_call"}, 200),
    ],
)
async def test_profile(profile, listed, limit):
    write_config(f'tool_profile = "{profile}"')
    async with in_process() as client:
        assert await names(client) == (listed or set(all_tools()))
        wire = (await client.list_tools()).model_dump(mode="json", by_alias=True, exclude_none=True)
        instructions = tiktoken_count(client.instructions or "")
        assert tiktoken_count(json.dumps(wire)) + instructions <= limit
        compact = [
            json.dumps(it, separators=(",", ":"), ensure_ascii=False) for it in wire["tools"]
        ]
        assert overhead().total == pytest.approx(
            sum(map(tiktoken_count, compact)) + instructions, 0.03
        )
        assert "main.py" in await answer(
            client, "ctx_call", name="ctx_graph", arguments={"path": "steps.py"}
        )


@pytest.mark.parametrize(
    ("variable", "listed"),
    [("LEAN_CTX_LAZY_TOOLS", LAZY), ("LEAN_CTX_UNIFIED", CORE | {"ctx_call"})],
)
async def test_variables_choose_a_profile(monkeypatch, variable, listed):
    monkeypatch.setenv(variable, "1")
    async with in_process() as client:
        assert await names(client) == listed


async def test_gateway_lists_tools_and_takes_loose_input():
    async with in_process() as client:
        listing = await answer(client, "ctx_call")
        assert "ctx_edit(path, old, new)" in listing and "ctx_handoff(" in listing
        loose = {"name": "read", "arguments": '{"file_path": "app.py", "lines": 1, "mode": null}'}
        assert "print('two')" in await answer(client, "ctx_call", **loose)
        assert "did you mean `ctx_search`" in await refusal(client, "ctx_call", name="ctx_serch")
        assert "itself" in await refusal(client, "ctx_call", name="ctx_call")


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_discovery_adds_to_the_list_and_tells_the_client(monkeypatch, mode):
    monkeypatch.setenv("LEAN_CTX_LAZY_TOOLS", "1")
    told = anyio.Event()

    async def listen(message):
        if getattr(message, "method", "") == "notifications/tools/list_changed":
            told.set()

    async with in_process(mode=mode, message_handler=listen) as client:
        assert "ctx_dedup" not in await names(client)
        assert "Ask for any of" in await answer(client, "ctx_discover_tools", query="zebra")
        with anyio.fail_after(30):
            if mode == "auto":
                async with client.listen(tools_list_changed=True) as events:
                    found = await answer(client, "ctx_discover_tools", query="duplicate code")
                    await anext(events)
            else:
                found = await answer(client, "ctx_discover_tools", query="duplicate code")
                await told.wait()
        assert found.startswith("ctx_dedup(")
        assert "ctx_dedup" in await names(client)


async def test_disabled_tools_are_gone_everywhere(monkeypatch):
    write_config('disabled_tools = ["ctx_shell"]')
    monkeypatch.setenv("LEAN_CTX_DISABLED_TOOLS", "ctx_edit, dedup")
    async with in_process() as client:
        assert set(all_tools()) - await names(client) == {"ctx_shell", "ctx_edit", "ctx_dedup"}
        assert "disabled" in await refusal(client, "ctx_shell", command="ls")
        assert "disabled" in await refusal(client, "ctx_call", name="SHELL")
        assert "ctx_shell(" not in await answer(client, "ctx_call")
        assert "ctx_shell(" not in await answer(client, "ctx_discover_tools", query="shell")


async def test_annotations_are_true():
    async with in_process() as client:
        hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
    assert {name for name in hints if hints[name].destructive_hint} == {
        *("ctx_shell", "ctx_edit", "ctx_call")
    }
    assert {name for name in hints if not hints[name].read_only_hint} == {
        *("ctx_shell", "ctx_edit", "ctx_call"),
        *("ctx_knowledge", "ctx_session", "ctx_compress", "ctx_handoff"),
    }


async def test_without_shell():
    async with over_stdio("mcp", "--without-shell") as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert set(all_tools()) - set(tools) == {"ctx_shell", "ctx_edit"}
        assert tools["ctx_call"].annotations.destructive_hint is False
        assert "disabled" in await refusal(client, "ctx_call", name="ctx_shell")


async def test_bad_arguments_are_named():
    async with in_process() as client:
        assert "missing argument `new`" in await refusal(client, "ctx_edit", path="a", old="b")
        assert "unknown argument `pth`" in await refusal(client, "ctx_read", pth="a")
        assert "'signatures'" in await refusal(client, "ctx_read", path="app.py", mode="best")
        assert "`depth`" in await refusal(client, "ctx_tree", depth="deep")


async def test_schemas_count_once_for_each_conversation():
    for threads in (["one", "one", "two"], ["two"]):
        async with in_process() as client:
            for thread in threads:
                await answer(client, "ctx_tree", meta={"threadId": thread})
    async with in_process() as client:  # as Codex does it: the list comes before any name
        await client.list_tools()
        await answer(client, "ctx_tree", meta={"threadId": "three"})
    rows = [row for row in recorded() if row["kind"] == "overhead"]
    assert [row["conversation"][:3] for row in rows] == ["one", "two", "mcp"]
    assert {row["shown_tokens"] for row in rows} == {str(overhead().total)}
