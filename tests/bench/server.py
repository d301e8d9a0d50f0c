"""The MCP server's file and shell tools, through the official client, and the guard's checks.

`memory` has the memory tools. A call is the first with its input, unless its row says "again".
"""

import contextlib
import os
import shutil
from functools import partial

import psutil
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from lean_ctx import config
from lean_ctx.files.read import MODES
from lean_ctx.guard.jail import Jail
from lean_ctx.guard.shell import check_line
from tests.bench import _growth
from tests.bench.files import FILES, LINES, SEVERAL, TASK, make_project, several

LINE = "cd 100 && pytest -x tests 2>&1 | tail -40"
PRINTED = (1_000, 10_000, 100_000)


@contextlib.contextmanager
def connected(bench, env=os.environ):
    """Gives a function that calls a tool, and returns its seconds and the server's megabytes."""
    start = StdioServerParameters(
        command=bench.lean_ctx, args=["mcp"], env=dict(env), cwd=bench.folder
    )
    others = psutil.Process().children()
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(start)) as it:
        portal.call(it.list_tools)
        (server,) = set(psutil.Process().children()) - set(others)

        def call(tool, arguments):
            result = portal.call(it.call_tool, tool, arguments)
            assert not result.is_error, result.content[0].text

        yield lambda tool, /, **arguments: _growth.in_server(server, partial(call, tool, arguments))


def _files(bench, call):
    def timed(name, tool, **arguments):
        _growth.row(bench, name, (call(tool, path=f"lines{n}.py", **arguments) for n in LINES))

    def change():
        """So that the next read finds nothing worked out."""
        for size in LINES:
            with open(bench.folder / f"lines{size}.py", "a") as file:
                file.write("# more\n")

    _growth.heading(bench, "lines in the file", LINES)
    for mode in MODES:
        change()
        timed(f"ctx_read {mode}", "ctx_read", mode=mode, task=TASK)
        timed(f"ctx_read {mode}, again", "ctx_read", mode=mode, task=TASK, fresh=True)
    change()
    timed("ctx_smart_read", "ctx_smart_read", task=TASK)
    timed("ctx_edit", "ctx_edit", old="# the end\n", new="# the last\n")
    _growth.heading(bench, "files read", SEVERAL)
    reads = (call("ctx_multi_read", paths=several(bench.folder, size)) for size in SEVERAL)
    _growth.row(bench, "ctx_multi_read", reads)


def _commands(bench, call):
    _growth.heading(bench, "lines printed", PRINTED)
    script = bench.folder / "job.py"
    script.write_text("import sys\nfor n in range(int(sys.argv[1])): print('item', n, 'is done')")
    runs, fetches = [], []
    for size in PRINTED:
        runs.append(call("ctx_shell", command=f"python job.py {size}"))
        fetches.append(call("ctx_expand", grep="77"))
    _growth.row(bench, "ctx_shell", runs)
    _growth.row(bench, "ctx_expand", fetches)


def _project(bench, call):
    def timed(name, tool, inside="", **arguments):
        measures = [call(tool, path=f"{size}{inside}", **arguments) for size in FILES]
        _growth.row(bench, name, measures)
        return measures[-1][0]

    _growth.heading(bench, "files in the folder", FILES)
    ours = timed("ctx_search", "ctx_search", pattern=r"def \w+_name\(")
    timed("ctx_tree", "ctx_tree")
    through = (call("ctx_call", name="ctx_tree", arguments={"path": str(n)}) for n in FILES)
    _growth.row(bench, "ctx_call of ctx_tree", through)
    timed("ctx_architecture", "ctx_architecture")
    timed("ctx_architecture, again", "ctx_architecture")
    timed("ctx_dedup", "ctx_dedup")
    if rg := shutil.which("rg"):
        theirs = bench.program("rg, 10,000 files", [rg, r"def \w+_name\(", bench.folder / "10000"])
        bench.row("ctx_search as a multiple of rg", f"{ours / theirs:.1f}")


def _graphs(bench):
    """The graph is of the whole project, so each size has to be one."""
    measures = []
    for size in FILES:
        (bench.folder / f"{size}/.git").mkdir()
        with connected(type(bench)(bench.folder / str(size))) as call:
            measures.append([call("ctx_graph", path="copy0/asyncio/events.py") for _ in range(2)])
    _growth.row(bench, "ctx_graph", (first for first, _ in measures))
    _growth.row(bench, "ctx_graph, again", (second for _, second in measures))


def _guard(line, folder):
    check_line(line, "bash", folder, Jail([folder], config.load(), folder))


def run(bench):
    def handshake():
        with connected(bench):
            pass

    make_project(bench.folder)
    bench.call("mcp: start, handshake, tools/list and exit", handshake)
    with connected(bench) as call:
        for tool in ("ctx_call", "ctx_discover_tools"):
            bench.call(f"{tool}, with no arguments", partial(call, tool))
        _files(bench, call)
        _commands(bench, call)
        bench.call("ctx_heatmap of those calls", partial(call, "ctx_heatmap"))
        _project(bench, call)
    _graphs(bench)
    for times in (1, 10, 100):
        line = "; ".join([f"({LINE})"] * times)
        bench.call(f"allowlist, {3 * times} commands", partial(_guard, line, bench.folder))
    bench.program("allow --list", [bench.lean_ctx, "allow", "--list"])
