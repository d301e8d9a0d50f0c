"""The MCP server, through the official client."""

import anyio
import pytest

from tests.server.client import answer, over_stdio, refusal
from tests.support import MARKER, need, write_config
from tests.windows.support import late_job

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


async def test_files(project):
    file = project / "src dir" / "Äpp.py"
    file.parent.mkdir()
    file.write_bytes("def go():\r\n    return 'a→b'\r\n".encode())
    (project / ".env").write_text("KEY=canary")
    (project.parent / "outside.txt").write_text("canary")
    async with over_stdio("mcp") as client:
        for path in ("src dir\\Äpp.py", "src dir/Äpp.py", str(file).lower()):
            assert "'a→b'" in await answer(client, "ctx_read", path=path, fresh=True)
        assert "Äpp.py" in await answer(client, "ctx_search", pattern="a→b", glob="src dir/*.py")
        await answer(client, "ctx_edit", path=str(file), old="go():\n", new="go():\n    pass\n")
        for path in ("..\\outside.txt", ".ENV", ".env.", ".env::$DATA", f"\\\\?\\{project}\\.env"):
            assert "canary" not in await refusal(client, "ctx_read", path=path)
    assert file.read_bytes() == "def go():\r\n    pass\r\n    return 'a→b'\r\n".encode()


async def test_a_checked_line_runs_in_powershell(project, monkeypatch):
    need("pwsh.exe")
    monkeypatch.delenv("COMSPEC")
    (project / "a b.txt").write_text("é→报告\n", encoding="utf-8")
    async with over_stdio("mcp") as client:
        shown = await answer(client, "ctx_shell", command='cat ".\\a b.txt"; exit 4')
        assert shown.splitlines() == ["é→报告", "[exit 4]"]
        assert MARKER.search(await answer(client, "ctx_shell", command="python job.py noise 0"))
        assert "BLOCKED" in await refusal(client, "ctx_shell", command="del job.py")


@pytest.mark.parametrize("ending", ["cancel", "kill"])
async def test_the_command_and_its_children_end_with_the_call(ending):
    write_config("allowlist_mode = 'open'\nshell = 'cmd'")
    async with over_stdio("mcp") as client, anyio.create_task_group() as group:

        async def call():
            with pytest.raises(Exception, match="closed"):
                await client.call_tool("ctx_shell", {"command": "python job.py family wait"})

        group.start_soon(call)
        grandchild = await anyio.to_thread.run_sync(late_job)
        if ending == "cancel":
            group.cancel_scope.cancel()
        else:
            next(x for x in grandchild.parents() if x.name().lower() == "cmd.exe").parent().kill()
        with anyio.CancelScope(shield=True):
            await anyio.to_thread.run_sync(grandchild.wait, 30)
