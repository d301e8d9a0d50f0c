import json
import re
import stat
import subprocess
from contextlib import contextmanager

import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BearerAuth
from mcp_types import ListRootsResult, Root

from lean_ctx.server.profiles import MEMORY
from lean_ctx.store import access
from tests.server.client import answer, names, over_stdio, refusal
from tests.support import LEAN_CTX, lean_ctx, posix_only

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("project")]

FAR = "http://memory.example.test:3334"  # never contacted
TOKEN = "made-up-token-0123456789"


@contextmanager
def serving(*arguments):
    command = [LEAN_CTX, "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/mcp", server.stdout.readline())[0]
        finally:
            server.terminate()


@posix_only
async def test_token_host_and_origin():
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    body = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    with serving() as url, httpx2.Client(trust_env=False) as http:

        def status(**headers):
            usual = {"Authorization": f"Bearer {access.own_token()}", "Accept": "*/*"}
            return http.post(url, json=body, headers=usual | headers).status_code

        assert stat.S_IMODE(access.own_token_file().stat().st_mode) == 0o600
        assert status() == status(Origin=url.removesuffix("/mcp")) == 200
        assert status(Authorization="") == status(Authorization=f"Bearer {TOKEN}") == 401
        assert status(Host="other.example.test") == 421
        assert status(Origin="http://other.example.test") == 403
        assert status(Origin="http://localhost:1") == 403
        port = url.split(":")[2].split("/")[0]
        assert "cannot listen" in lean_ctx("serve", "--port", port).stderr


async def test_memory_only_unless_more_is_added_and_projects_stay_apart(project):
    async def elsewhere(context):
        return ListRootsResult(roots=[Root(uri=(project.parent / "outside").as_uri())])

    with serving("--tool", "ctx_read") as url:
        auth = BearerAuth(access.own_token())
        async with Client(url, auth=auth) as client:
            assert await names(client) == {*MEMORY, "ctx_read"}
            await refusal(client, "ctx_shell", command="ls")
            await refusal(client, "ctx_call", name="ctx_shell")
            await answer(client, "ctx_knowledge", action="remember", text="We chose SQLite")
        for mode in ("auto", "legacy"):
            async with Client(url, auth=auth, mode=mode, list_roots_callback=elsewhere) as other:
                assert "SQLite" not in await answer(other, "ctx_knowledge", action="list")
                assert "escapes" in await refusal(other, "ctx_read", path="../outside/notes.txt")
    assert "We chose SQLite" in lean_ctx("memory", "list").stdout


async def test_an_agent_is_pointed_at_a_server_with_another_store(home, monkeypatch):
    theirs = {"LEAN_CTX_HOME": str(home / "server")}
    with monkeypatch.context() as patch:
        patch.setenv("LEAN_CTX_HOME", theirs["LEAN_CTX_HOME"])
        token, server = access.own_token(), serving()
        url = server.__enter__()
    try:
        given = {"LEAN_CTX_SERVER_TOKEN": token}
        assert lean_ctx("init", "--agent", "claude", "--server-url", url, env=given).returncode == 0
        written = (home / ".claude.json").read_text()
        arguments = json.loads(written)["mcpServers"]["lean-ctx"]["args"]
        assert token not in written and arguments == ["mcp", "--url", url, "--without-shell"]
        report = json.loads(lean_ctx("doctor", "mcp", "--json").stdout)
        assert report["ok"] and "mcp (claude) remote tools" in [
            it["name"] for it in report["checks"]
        ]
        async with over_stdio(*arguments) as client:
            await answer(client, "ctx_knowledge", action="remember", text="We chose SQLite")
            assert await answer(client, "ctx_read", path="app.py") == "print('two')\n"
            assert "app.py" in await answer(client, "ctx_compress")
            access.bind(url, TOKEN)
            assert "refused the token" in await refusal(client, "ctx_knowledge", action="list")
    finally:
        server.__exit__(None, None, None)
    assert "SQLite" in lean_ctx("memory", "list", env=theirs).stdout
    assert "SQLite" not in lean_ctx("memory", "list").stdout


def test_plain_http_to_another_machine_needs_consent(home):
    attach = ("init", "--agent", "cursor", "--server-url", FAR)
    given = {"LEAN_CTX_SERVER_TOKEN": TOKEN}
    assert "--allow-plain-http" in lean_ctx(*attach, env=given).stderr
    assert "LEAN_CTX_SERVER_TOKEN" in lean_ctx(*attach, "--allow-plain-http").stderr
    assert not (home / ".cursor").exists() and not access.token_for(FAR)
    assert lean_ctx(*attach, "--allow-plain-http", env=given).returncode == 0
    assert access.token_for(f"{FAR}/mcp/") == TOKEN
    assert not access.token_for(f"{FAR}0") and not access.token_for(FAR.replace("http", "https"))
    assert "unencrypted" in lean_ctx("serve", "--host", "192.0.2.1").stderr


@pytest.mark.parametrize("url", ["memory:3334", "ftp://a", "http://a:x", "https://me:secret@a"])
def test_bad_urls(url):
    with pytest.raises(access.LeanCtxError, match="URL"):
        access.endpoint(url)
