"""The MCP server over stdio, through the official client, and the guard's checks."""

import contextlib
import os
import shutil
import subprocess

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from lean_ctx import config
from lean_ctx.guard.jail import Jail
from lean_ctx.guard.shell import check_line

MODES = ("full", "map", "signatures", "diff", "aggressive", "entropy", "task")
LINE = "cd src && pytest -x tests 2>&1 | tail -40"


def module(number, functions):
    body = 'def step_{0}_{1}(value):\n    """Adds {1}."""\n    return value + {1}\n\n\n'
    steps = "".join(body.format(number, each) for each in range(functions))
    return f"from part{number // 200} import file{number // 2}\n{steps}"


def make_project(folder):
    """Folders `100`, `1000` and `10000` hold that many files."""
    subprocess.run(["git", "init", "-q", folder], check=True)
    for size in (100, 1000, 10_000):
        for number in range(size):
            file = folder / f"{size}/part{number // 100}/file{number}.py"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(module(number, 20))
    for lines in (200, 2000, 20_000):
        (folder / f"lines{lines}.py").write_text(module(0, lines // 5))
    (folder / "src").mkdir()


@contextlib.contextmanager
def connected(bench, portal):
    server = StdioServerParameters(
        command=bench.lean_ctx, args=["mcp"], env=dict(os.environ), cwd=bench.folder
    )
    with portal.wrap_async_context_manager(Client(server)) as client:
        portal.call(client.list_tools)
        yield client


def tools(bench, portal, client):
    def timed(name, tool, /, **arguments):
        def call():
            result = portal.call(client.call_tool, tool, arguments)
            assert not result.is_error, result.content[0].text

        return bench.call(f"{tool} {name}", call)

    for lines in (200, 2000, 20_000):
        for mode in MODES if lines == 2000 else MODES[:1]:
            options = {"mode": mode, "fresh": True, "task": "step_0_7" if mode == "task" else ""}
            timed(f"{mode}, {lines} lines", "ctx_read", path=f"lines{lines}.py", **options)
    timed("2000 lines", "ctx_smart_read", path="lines2000.py")
    timed("20 files", "ctx_multi_read", paths=[f"100/part0/file{n}.py" for n in range(20)])
    for size in ("100", "1000", "10000"):
        seconds = timed(f"{size} files", "ctx_search", pattern=r"step_77_1\d", path=size)
        if rg := shutil.which("rg"):
            search = [rg, r"step_77_1\d", bench.folder / size]
            theirs = bench.program(f"rg {size} files", search)
            bench.row(f"ctx_search {size} files, against rg", f"{seconds / theirs:.1f} times")
        timed(f"{size} files", "ctx_tree", path=size)
    for tool in ("ctx_architecture", "ctx_dedup"):
        timed("1000 files", tool, path="1000")
    for count in (1, 1000, 100_000):
        timed(f"seq {count}", "ctx_shell", command=f"seq {count}")
    timed("", "ctx_heatmap")
    timed("with no name", "ctx_call")


def run(bench):
    make_project(bench.folder)
    with start_blocking_portal() as portal:

        def handshake():
            with connected(bench, portal):
                pass

        bench.call("mcp: start, handshake, tools/list and exit", handshake)
        with connected(bench, portal) as client:
            tools(bench, portal, client)
    for times in (1, 10, 100):
        line = "; ".join([f"({LINE})"] * times)
        bench.call(
            f"allowlist, {3 * times} commands",
            lambda line=line: check_line(
                line, "bash", bench.folder, Jail([bench.folder], config.load(), bench.folder)
            ),
        )
    bench.program("allow --list", [bench.lean_ctx, "allow", "--list"])
