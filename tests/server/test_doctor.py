import json

from tests.support import LEAN_CTX, lean_ctx, write_config


def report():
    checks = json.loads(lean_ctx("doctor", "mcp", "--json").stdout)["checks"]
    return {check["name"]: (check["state"], check["detail"]) for check in checks}


def register(home, **entry):
    (home / ".cursor").mkdir()
    servers = {"lean-ctx": {"command": LEAN_CTX, "args": ["mcp"], **entry}}
    (home / ".cursor/mcp.json").write_text(json.dumps({"mcpServers": servers}))


def test_healthy(project):
    write_config("allow_paths = ['/usr/include']")
    found = report()
    assert {state for state, _ in found.values()} == {"ok"}
    assert "connected" in found["mcp"][1] and "tools present" in found["mcp tools"][1]
    assert (
        str(project.resolve()) in found["path jail"][1] and "/usr/include" in found["path jail"][1]
    )


def test_connected_but_with_tools_missing_and_another_store(project, home):
    write_config("path_jail = false")
    variables = {"LEAN_CTX_DISABLED_TOOLS": "ctx_handoff", "LEAN_CTX_HOME": str(home / "other")}
    register(home, env=variables)
    found = report()
    assert found["mcp (cursor)"][0] == "ok"
    assert found["mcp (cursor) tools"] == ("fault", "missing: ctx_handoff")
    assert found["mcp (cursor) store"][0] == "fault"
    assert found["path jail"] == ("warning", "off")


def test_a_server_that_does_not_start(project, home):
    register(home, args=["mcp", "--nosuch"])
    state, detail = report()["mcp (cursor)"]
    assert state == "fault" and "--nosuch" in detail
