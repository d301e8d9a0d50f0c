import inspect
import json
import textwrap

import pytest
from mcp_types import ListRootsResult, Root

from lean_ctx.store import conversations
from tests.server.client import answer, in_process, over_stdio, recorded, refusal
from tests.support import lean_ctx, posix_only, tiktoken_count, write_config

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("project")]


@pytest.mark.parametrize(("arguments", "mode"), [([], "legacy"), (["mcp"], "auto")])
async def test_stdio_with_the_clients_roots(project, arguments, mode):
    async def roots(context):
        return ListRootsResult(roots=[Root(uri=(project.parent / "outside").as_uri())])

    async with over_stdio(*arguments, mode=mode, list_roots_callback=roots) as client:
        assert await answer(client, "ctx_read", path="notes.txt") == "far away\n"
        assert "escapes" in await refusal(client, "ctx_read", path=str(project / "app.py"))


async def test_tools_give_what_the_command_line_gives():
    async with in_process() as client:
        assert (
            await answer(client, "ctx_read", path="steps.py", mode="signatures")
            == lean_ctx("read", "steps.py", "--mode", "signatures").stdout
        )
        assert await answer(client, "ctx_search", pattern="step_1\\b") == (
            lean_ctx("search", "step_1\\b").stdout + "[left out: 1 protected]\n"
        )


async def test_every_file_tool_answers(project):
    for name in ("first.py", "copy.py"):
        (project / name).write_text(inspect.getsource(textwrap.TextWrapper.__init__))
    async with in_process() as client:
        assert "value + 7" in await answer(client, "ctx_read", path="steps.py", symbol="step_7")
        assert "step_3" in await answer(client, "ctx_smart_read", path="steps.py")
        both = await answer(client, "ctx_multi_read", paths=["app.py", ".env", "main.py"])
        assert "print('two')" in both and "import steps" in both and "credentials" in both
        assert "steps.py" in await answer(client, "ctx_tree")
        assert "steps.py" in await answer(client, "ctx_architecture")
        assert "copy.py" in await answer(client, "ctx_dedup")
        await answer(client, "ctx_edit", path="app.py", old="two", new="three")
        assert (project / "app.py").read_text() == "print('three')\n"
        assert "smart_read steps.py" in (await answer(client, "ctx_heatmap")).splitlines()[1]
        assert "steps.py" in await answer(client, "ctx_compress")


async def test_odd_files_get_a_clear_answer(project):
    (project / "blob").write_bytes(b"\0\1\2" * 100)
    async with in_process() as client:
        assert "binary" in await refusal(client, "ctx_read", path="blob")
        assert "nosuch" in await refusal(client, "ctx_read", path="nosuch")
        assert "NUL" in await refusal(client, "ctx_read", path="a\0b")
        assert "internal error" not in await refusal(client, "ctx_read", path="a" * 5000)


async def test_rereads_are_keyed_by_reader_and_cleared_on_compaction(project):
    file = project / "steps.py"
    parent, child = ({"sessionId": "s", "threadId": thread} for thread in ("s", "t"))
    conversations.renew("s")
    async with in_process() as client:

        async def read(meta):
            return await answer(client, "ctx_read", path="steps.py", meta=meta)

        assert await read(parent) == await read(child) == file.read_text()
        assert tiktoken_count(await read(parent)) <= 13
        assert await read(parent) == file.read_text()
        file.write_text(file.read_text().replace("+ 7\n", "- 7\n"))
        assert len(diff := await read(parent)) < 300 and "value - 7" in diff
        conversations.renew("s")
        assert await read(parent) == await read(child) == file.read_text()


async def test_claude_subagents_are_readers_of_their_own(project):
    conversations.renew("s")
    async with in_process() as client:
        sizes = []
        for number, subagent in enumerate(["", "helper", ""]):
            conversations.announce_call(f"call{number}", "s", subagent)
            meta = {"claudecode/toolUseId": f"call{number}"}
            sizes.append(len(await answer(client, "ctx_read", path="steps.py", meta=meta)))
    assert sizes[0] == sizes[1] > 20 * sizes[2]
    assert {row["conversation"] for row in recorded()} == {"s"}


async def test_an_unknown_reader_gets_no_diff(project):
    file = project / "steps.py"
    async with in_process() as client:
        await answer(client, "ctx_read", path="steps.py")
        file.write_text(file.read_text() + "# more\n")
        assert await answer(client, "ctx_read", path="steps.py") == file.read_text()


async def test_each_call_is_counted_once_without_its_arguments():
    async with in_process() as client:
        first = await answer(client, "ctx_call", name="ctx_read", arguments={"path": "steps.py"})
        stub = await answer(client, "ctx_read", path="steps.py")
    rows = [row for row in recorded() if row["kind"] == "read"]
    assert [
        (row["name"], row["raw_tokens"], row["shown_tokens"], row["cache_hit"]) for row in rows
    ] == [
        ("ctx_read", str(tiktoken_count(first)), str(tiktoken_count(text)), hit)
        for text, hit in ((first, "0"), (stub, "1"))
    ]
    assert "steps" not in json.dumps(rows)


@posix_only
async def test_no_tool_shows_a_closed_file(project):
    (project.parent / "outside/far.py").write_text("def canary(): pass\n")
    (project / "link.py").symlink_to("../outside/far.py")
    (project / "plain.txt").symlink_to(".env")
    (project / "private").mkdir()
    (project / "private/inner.py").write_text("import steps\ndef canary(): pass\n")
    (project / ".claude").mkdir()
    rules = {"permissions": {"deny": ["Read(./private/**)"]}}
    (project / ".claude/settings.json").write_text(json.dumps(rules))
    async with in_process() as client:
        for path in ("link.py", "plain.txt", ".env", "private/inner.py"):
            for tool in ("ctx_read", "ctx_smart_read", "ctx_graph", "ctx_tree", "ctx_dedup"):
                await refusal(client, tool, path=path)
            await refusal(client, "ctx_search", pattern=".", path=path)
            await refusal(client, "ctx_multi_read", paths=[path])
            await refusal(client, "ctx_edit", path=path, old="canary", new="x")
        assert "canary" not in await answer(client, "ctx_search", pattern="canar.")
        assert "canary" not in await answer(client, "ctx_architecture")
        assert "inner" not in await answer(client, "ctx_graph", path="steps.py")


async def test_the_config_widens_the_jail_without_a_restart(project):
    outside = project.parent / "outside"
    async with in_process() as client:
        refused = await refusal(client, "ctx_read", path="../outside/notes.txt")
        assert refused.startswith("path escapes project root") and "allow_paths" in refused
        write_config(f"extra_roots = ['{outside}']")
        assert "far away" in await answer(client, "ctx_search", pattern="far", path=str(outside))
        await refusal(client, "ctx_edit", path="../outside/notes.txt", old="far", new="near")


@pytest.mark.parametrize("line", [" " * 60 + "wide = {}", "名前{} = '日本語の文字列です'"])
async def test_no_answer_is_longer_than_hosts_pass_on(project, line):
    for name in ("one.py", "two.py"):
        (project / name).write_text("\n".join(map(line.format, range(3000))), "utf-8")
    async with in_process() as client:
        texts = [
            await answer(client, "ctx_read", path="one.py"),
            await answer(client, "ctx_read", path="one.py", lines="2-"),
            await answer(client, "ctx_multi_read", paths=["one.py", "two.py"], budget=99_999),
            await answer(client, "ctx_search", pattern="=", context_lines=2),
        ]
    assert all(len(text.encode()) <= 38_000 for text in texts)
    assert "the rest: lines=" in texts[0]
