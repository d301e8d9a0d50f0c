import re

import anyio
import psutil
import pytest

from tests.server.client import answer, in_process, over_stdio, recorded, refusal
from tests.support import MARKER, lean_ctx, need, posix_only, write_config

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("project"), posix_only]

NOISY = "for n in range(3000): print('fetched item', n, 'of 3000')"
FAMILY = "sleep 300 & echo $! > pid; sleep 300"


async def until(condition):
    with anyio.fail_after(30):
        while not condition():
            await anyio.sleep(0.02)


async def started(project):
    file = project / "pid"
    await until(lambda: file.exists() and file.read_text())
    return int(file.read_text())


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def test_status_streams_and_folder(project):
    (project / "sub").mkdir()
    async with in_process() as client:

        async def run(command, **options):
            return await answer(client, "ctx_shell", command=command, **options)

        assert await run("echo a; echo b > /dev/stderr; printf c; exit 3") == "a\nb\nc\n[exit 3]"
        assert await run("cat") == "[exit 0]"
        assert await run("pwd", cwd="sub") == f"{project.resolve()}/sub\n"
        assert "not a folder" in await refusal(client, "ctx_shell", command="ls", cwd="nosuch")
        assert "empty" in await refusal(client, "ctx_shell", command=" ")


async def test_output_is_that_of_the_command_line_and_can_be_expanded(project):
    (project / "noisy.py").write_text(NOISY)
    command = "python3 noisy.py"
    async with in_process() as client:
        shown = await answer(client, "ctx_shell", command=command)
        assert MARKER.search(shown) and shown == lean_ctx("-c", command).stdout
        run = re.search(r"lean-ctx show (\w+)", shown)[1]
        assert await answer(client, "ctx_expand", id=run, lines="1501") == (
            "fetched item 1500 of 3000\n"
        )
        assert "fetched item 77 of" in await answer(client, "ctx_expand", grep=" 77 ")
        raw = await answer(client, "ctx_shell", command=command, raw=True)
        assert raw.count("\n") > 1000 and "bytes omitted" in raw and raw.endswith("2999 of 3000\n")
    kinds = [row["kind"] for row in recorded() if row["way"] == "mcp"]
    assert kinds == ["overhead", "run", "refetch", "refetch", "rerun", "run"]


async def test_another_projects_run_stays_closed(project):
    outside = project.parent / "outside"
    (outside / "noisy.py").write_text(NOISY)
    shown = lean_ctx("-c", "python3 noisy.py", cwd=outside).stdout
    async with in_process() as client:
        run = re.search(r"lean-ctx show (\w+)", shown)[1]
        assert "escapes" in await refusal(client, "ctx_expand", id=run)


async def test_restricted_unless_the_user_opens_it(project):
    line = "touch made && rm app.py"
    async with in_process() as client:
        refused = await refusal(client, "ctx_shell", command=line)
        assert refused.startswith(f"[BLOCKED — DO NOT RETRY] {line}\n")
        assert not (project / "made").exists()
        assert "BLOCKED" in await refusal(client, "ctx_shell", command="ls", cwd="..")
        write_config('allowlist_mode = "open"')
        await answer(client, "ctx_shell", command=line)
        assert not (project / "app.py").exists()
        assert await answer(client, "ctx_shell", command="kill -TERM $$") == "[killed by signal 15]"


async def test_a_checked_line_runs_in_a_shell_that_reads_it_as_checked(monkeypatch):
    monkeypatch.setenv("SHELL", need("fish"))
    async with in_process() as client:
        assert "bash" in await answer(client, "ctx_shell", command="echo $0")


async def test_powershell():
    write_config(f"shell = '{need('pwsh')}'")
    async with in_process() as client:
        shown = await answer(client, "ctx_shell", command="Get-Content app.py; exit 4")
        assert shown == "print('two')\n[exit 4]"


async def test_a_background_job_does_not_hold_the_call_and_can_still_write(project):
    line = "(until test -e go; do sleep 0.05; done; seq 99999; echo $? > done) & echo started"
    async with in_process() as client:
        assert await answer(client, "ctx_shell", command=line) == "started\n"
        (project / "go").touch()
        await until(lambda: (project / "done").exists() and (project / "done").read_text() == "0\n")


async def test_timeout_keeps_the_output_and_ends_the_group(project):
    async with in_process() as client:
        shown = await refusal(client, "ctx_shell", command=f"echo begun; {FAMILY}", timeout=1)
    assert shown.startswith("begun\n") and "timed out after 1 s" in shown
    pid = await started(project)
    await until(lambda: is_gone(pid))


@pytest.mark.parametrize("ending", ["cancel", "terminate", "kill"])
async def test_the_group_ends_with_the_call(project, ending):
    async with over_stdio("mcp") as client, anyio.create_task_group() as group:

        async def call():
            with pytest.raises(Exception, match="closed"):
                await client.call_tool("ctx_shell", {"command": FAMILY})

        group.start_soon(call)
        pid = await started(project)
        assert await answer(client, "ctx_read", path="app.py")  # other calls go on meanwhile
        if ending == "cancel":
            group.cancel_scope.cancel()
        else:
            getattr(psutil.Process(pid).parent().parent(), ending)()
        with anyio.CancelScope(shield=True):
            await until(lambda: is_gone(pid))


async def test_a_rerun_is_shortened_only_for_the_reader_who_saw_the_first(project):
    tests = "".join(f"def test_{n}():\n    assert {n} * 'word ' == 'other'\n" for n in range(1, 6))
    (project / "test_it.py").write_text(tests)
    async with in_process() as client:
        shown = [
            await answer(client, "ctx_shell", meta, command="pytest -p no:cacheprovider")
            for meta in ({"windowId": "a:0"}, {"windowId": "a:0"}, {"windowId": "a:1"}, None, None)
        ]
    assert ["[unchanged]" in text for text in shown] == [False, True, False, False, False]
