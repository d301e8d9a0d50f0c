"""`-c` and `raw` leave a Windows command as it would be bare."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lean_ctx.run import launch, shell
from tests.support import LEAN_CTX, MARKER, lean_ctx, need, write_config
from tests.windows.support import NOISE, at_a_console, eventually, late_job

JOB = ["python", "job.py"]
AWKWARD = ["a b", "", "--", "a,b", "*", "~", "x&y", "^", "!z!", "(é→)", "C:\\a b\\", "k=v"]


@pytest.mark.parametrize("way", ["-c", "raw"])
def test_a_program_gets_its_arguments(way):
    words = [*AWKWARD, 'say "hi"', "%PATH%", "two\nlines"]
    assert json.loads(lean_ctx(way, *JOB, "arguments", *words).stdout) == words


def test_a_batch_file_gets_its_arguments():
    assert json.loads(lean_ctx("-c", "tool", "arguments", *AWKWARD).stdout) == AWKWARD


@pytest.mark.parametrize("word", ['say "hi"', "%PATH%", "two\nlines"])
def test_what_cmd_would_reinterpret_is_refused(word):
    done = lean_ctx("-c", "tool", "arguments", word)
    assert (done.returncode, done.stdout) == (126, "")
    assert "tool.cmd is a batch file" in done.stderr.lower()


def test_the_current_folder_is_not_searched(project, monkeypatch):
    for name in ("tool.cmd", "only-here.cmd"):
        (project / name).write_text("@echo the project's\n")
    monkeypatch.setenv("PATH", ".;", prepend=";")
    assert lean_ctx("-c", "tool", "arguments").stdout == "[]\n"
    assert lean_ctx("-c", "only-here", "x").returncode == 127
    assert lean_ctx("-c", ".\\only-here", "x").stdout == "the project's\n"


def test_a_broken_installation_runs_the_command_from_path(project):
    shutil.copy(shell.cmd(), project / "python.exe")
    broken = "import runpy, sys; sys.modules['lean_ctx'] = None; del sys.argv[0]; "
    broken += "runpy.run_path(sys.argv[0], run_name='__main__')"
    words = [sys.executable, "-c", broken, launch.__file__, "-", "alias", *JOB, "noise", "3"]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (3, f"{NOISE}\n" * 60)


@pytest.mark.parametrize("name", ["cmd.exe", "pwsh.exe"])
def test_a_line_runs_in_the_shell(name):
    write_config(f"shell = '{need(name)}'")
    done = lean_ctx("-c", 'python job.py arguments "a b" && python job.py noise 5')
    assert (done.returncode, done.stdout.splitlines()[0]) == (5, '["a b"]')
    assert MARKER.search(done.stdout)
    assert lean_ctx("-c", "no-such-program").returncode != 0


@pytest.mark.parametrize(("program", "status"), [(JOB, 0xC0000005), (["tool"], 3)])
def test_the_status_is_kept(program, status):
    signed = status - (status >> 31 << 32)
    assert lean_ctx("-c", *program, "noise", signed).returncode == status


def test_stdin_and_both_streams():
    assert lean_ctx("-c", "python", "-c", "print(input())", input="hi\n").stdout == "hi\n"
    done = lean_ctx("-c", *JOB, "streams", text=False)
    assert (done.stdout, done.stderr) == (b"a\r\nc\r\n", b"b\r\nd\r\n")


def test_merged_streams_keep_their_order():
    assert lean_ctx("-c", *JOB, "streams", stderr=subprocess.STDOUT).stdout == "a\nb\nc\nd\n"


def test_errors_reach_the_console_when_output_goes_to_nul():
    assert at_a_console([LEAN_CTX, "-c", *JOB, "streams"], stdout_to_nul=True) == [0, "b d"]


@pytest.mark.parametrize(("page", "word"), [(850, "café"), (866, "ошибка")])
def test_a_console_shows_the_marker_and_text_in_its_code_page(page, word):
    text = f"{word}\n".encode(f"cp{page}") + "utf✓\n".encode()
    status, screen = at_a_console([LEAN_CTX, "-c", *JOB, "noise", "0", text.hex()], page)
    assert status == 0
    assert all(each in screen for each in (word, "utf✓", "→"))


def test_ctrl_c_is_the_commands_to_handle():
    assert at_a_console([LEAN_CTX, "-c", *JOB, "interrupt"], ctrl_c_after="pid") == [
        9,
        "interrupted",
    ]


@pytest.mark.parametrize("way", ["-c", "raw"])
def test_killing_us_ends_the_command_and_its_children(way):
    with subprocess.Popen([LEAN_CTX, way, *JOB, "family", "wait"]) as process:
        grandchild = late_job()
        process.kill()
    grandchild.wait(30)


def test_a_background_job_does_not_hold_us_and_can_write_later():
    with open("out", "wb") as out:
        done = lean_ctx("-c", *JOB, "family", stdout=out, stderr=subprocess.STDOUT)
    assert (done.returncode, late_job().is_running()) == (0, True)
    Path("go").touch()
    eventually(lambda: Path("out").read_text() == "late\n")
