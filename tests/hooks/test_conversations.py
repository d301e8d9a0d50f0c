import os
from pathlib import Path

import pytest

from lean_ctx import paths
from lean_ctx.compress.engine import Output
from lean_ctx.hooks import answer
from lean_ctx.run.context import Context
from lean_ctx.run.present import present
from lean_ctx.store import calls, conversations, private, runs
from tests.support import posix_only, write_config


def observe(name, **fields):
    answer("observe", {"hook_event_name": name, "session_id": "s", **fields}, [])


def claudes_reader(**fields):
    observe("PreToolUse", tool_use_id="toolu_1", **fields)
    return conversations.mcp_reader({"claudecode/toolUseId": "toolu_1"})


def test_a_subagent_and_a_compacted_conversation_are_other_readers():
    assert claudes_reader() == ""
    observe("SessionStart")
    first, again, subagent = claudes_reader(), claudes_reader(), claudes_reader(agent_id="a")
    observe("PreCompact")
    assert first == again
    assert len({"", first, subagent, claudes_reader()}) == 4


def test_an_id_cannot_lead_out_of_our_folder(home):
    observe("SessionStart", session_id="../../../../x")
    (stored,) = (path for path in home.rglob("*") if path.is_file())
    assert stored.parent.name == "conversations-1"


def test_old_notes_expire():
    observe("SessionStart")
    for path in Path(paths.data_dir()).glob("conversations-1/*"):
        os.utime(path, (0, 0))
    conversations.expire(paths.data_dir())
    assert not conversations.reader("s")


def findings(*changed):
    return "".join(
        f"{name}.py:{line}: error: {name.upper()} has no {'new' if name in changed else 'old'} "
        f'member "{name * line}"  [attr-defined]\n'
        for name in "abc"
        for line in range(1, 7)
    ) + ("Found 18 errors in 3 files (checked 3 source files)\n")


def shown(text, command="mypy .", reader="one"):
    context = Context("hook")
    context.reader = reader
    return present(command, Output(text.encode(), status=1), context)[0].decode()


def test_a_rerun_gives_what_changed_and_names_the_rest():
    shown(findings())
    second = shown(findings("b"))
    assert "a.py: [unchanged]" in second and "c.py: [unchanged]" in second
    assert "B has no new" in second and "A has" not in second and "Found 18 errors" in second
    run_id = second.partition("lean-ctx show ")[2][:5]
    assert b"".join(runs.find(run_id).raw()).decode() == findings("b")


@pytest.mark.parametrize("other", [{"reader": "two"}, {"reader": ""}, {"command": "mypy src"}])
def test_another_reader_or_command_gets_everything(other):
    shown(findings())
    assert "unchanged" not in shown(findings(), **other)


def test_shorter_reruns_can_be_switched_off():
    write_config("rerun_changes_only = false")
    assert shown(findings()) == shown(findings())


@posix_only
def test_only_our_own_files_are_collected_from_a_sandboxs_temp_folder(home, monkeypatch):
    temp, name = os.path.split(private.spool_dir())
    spool = Path(private.make_folder(f"{temp}/claude-0/{name}"))
    with monkeypatch.context() as sandbox:
        sandbox.setattr(private, "writable_dir", lambda: str(spool))
        shown(findings())
    (copy,) = (path.name for path in spool.glob("runs/?????"))
    (secret := home / "secret").write_text("mine")
    (spool / "runs/bbbbb").symlink_to(secret)
    (spool / "runs/ccccc").write_text("not a copy")
    os.mkfifo(spool / "runs/ddddd")
    with (spool / calls.JOURNAL).open("a") as journal:
        journal.write("half a line")
    observe("Stop")
    observe("Stop")
    data = Path(paths.data_dir())
    assert [path.name for path in data.glob("runs/?????")] == [copy]
    assert b"".join(runs.find(copy).raw()).decode() == findings()
    (line,) = (data / calls.JOURNAL).read_text().splitlines()
    assert "\tmypy\t" in line
