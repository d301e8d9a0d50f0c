"""The command behaves as it would bare."""

import json
import os
import select
import shlex
import signal
import subprocess
import sys
import time

import pexpect
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import LEAN_CTX, MARKER, lean_ctx, linux_only, need, posix_only, write_config

WAIT = 30  # seconds; what is awaited comes at once, or never


def start(*words, **options):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0, **options}
    return subprocess.Popen([LEAN_CTX, "-c", *words], start_new_session=True, **options)


def read_until(process, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([process.stdout], [], [], WAIT)[0], f"no {wanted} in {seen}"
        data = os.read(process.stdout.fileno(), 65536)
        assert data, seen
        seen += data
    return seen


def eventually(condition):
    deadline = time.monotonic() + WAIT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@posix_only
@pytest.mark.parametrize(
    "line", ["exit 3", "kill -TERM $$", "nosuch", "grep nothing /dev/null", "false | true"]
)
def test_status_is_the_shells(line):
    bare = subprocess.run(["/bin/bash", "-c", line], capture_output=True, text=True)
    done = lean_ctx("-c", line)
    assert (done.returncode, done.stdout, done.stderr) == (bare.returncode, "", bare.stderr)


def test_status_of_an_argument_list(program):
    assert lean_ctx("-c", *program("sys.exit(77)")).returncode == 77
    missing = lean_ctx("-c", "no-such-program", "x")
    assert (missing.returncode, "not found" in missing.stderr) == (127, True)


@posix_only
def test_the_command_runs_once(folder):
    assert lean_ctx("-c", "echo x >> f; exit 127").returncode == 127
    assert (folder / "f").read_text() == "x\n"


@posix_only
def test_a_script_without_a_shebang_runs_as_a_shell_would_run_it(folder):
    (folder / "s").write_text('echo "$1"')
    assert lean_ctx("-c", "./s", "a").returncode == 126
    (folder / "s").chmod(0o755)
    assert lean_ctx("-c", "./s", "a b").stdout == lean_ctx("raw", "./s", "a b").stdout == "a b\n"


@settings(max_examples=12)
@given(st.lists(st.text(" '\"$*\\\n-aé") | st.sampled_from(["--", "-c", "--help"]), max_size=5))
def test_arguments_arrive_as_given(program, arguments):
    words = program("import json; print(json.dumps(sys.argv[1:]))")
    assert json.loads(lean_ctx("-c", *words, *arguments).stdout) == arguments


@linux_only
@pytest.mark.parametrize("locale", [{"LANG": "C"}, {"LC_CTYPE": "C"}, {"LC_CTYPE": "C.UTF-8"}])
def test_the_environment_is_unchanged(folder, locale):
    (folder / "s").write_text("#!/bin/sh\nenv > $1\n")
    (folder / "s").chmod(0o755)
    subprocess.run(["./s", "bare"], env=os.environ | locale)
    lean_ctx("-c", "./s", "wrapped", env=locale)
    assert {*(folder / "bare").read_text().split()} == {*(folder / "wrapped").read_text().split()}


@posix_only
def test_no_descriptor_or_ignored_signal_of_ours_is_inherited(folder):
    (folder / "s").write_text("#!/bin/bash\nls /dev/fd; trap\n")
    (folder / "s").chmod(0o755)
    assert lean_ctx("-c", "./s").stdout == subprocess.getoutput("./s") + "\n"


def test_stdin_reaches_the_command(program):
    assert lean_ctx("-c", *program("print(input())"), input="hi\n").stdout == "hi\n"


@posix_only
@pytest.mark.parametrize("shell", ["zsh", "fish", "pwsh"])
def test_the_configured_shell_runs_the_line(shell):
    write_config(f"shell = '{need(shell)}'")
    version = {
        "zsh": "$ZSH_VERSION",
        "fish": "$FISH_VERSION",
        "pwsh": "$PSVersionTable.PSVersion.Major",
    }
    done = lean_ctx("-c", f"echo {version[shell]}; sh -c 'exit 5'")
    assert (done.stdout[:1].isdigit(), done.returncode) == (True, 5)


@posix_only
def test_it_runs_with_no_environment_at_all():
    done = subprocess.run([LEAN_CTX, "-c", "echo ok | cat -u"], env={}, capture_output=True)
    assert (done.stdout, done.stderr) == (b"ok\n", b"")


@posix_only
def test_a_background_job_does_not_hold_us_and_can_write_later(folder):
    with (folder / "out").open("wb") as out:
        line = "(while [ ! -e go ]; do sleep 0.05; done; echo late) & echo started"
        assert start(line, stdout=out).wait(WAIT) == 0
    assert (folder / "out").read_text() == "started\n"
    (folder / "go").touch()
    eventually(lambda: (folder / "out").read_text() == "started\nlate\n")


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP", "SIGKILL"])
def test_killing_us_ends_the_command(program, folder, name):
    words = program("print('so far'); open('p', 'w').write(str(os.getpid())); time.sleep(99)")
    process = start(f"{shlex.join(words)}; true", stderr=subprocess.DEVNULL)
    eventually(lambda: (folder / "p").exists() and (folder / "p").read_text())
    process.send_signal(number := getattr(signal, name))
    output = process.communicate(timeout=WAIT)[0]
    assert process.returncode == -number
    assert name == "SIGKILL" or output == b"so far\n"
    eventually(lambda: is_gone(int((folder / "p").read_text())))


COUNTS_INTERRUPTS = """
seen = []
signal.signal(signal.SIGINT, lambda *_: seen.append(1))
print('ready')
while not seen: time.sleep(0.01)
time.sleep(0.6)
print('interrupts:', len(seen)); sys.exit(9)
"""


@posix_only
@pytest.mark.parametrize("send", ["kill", "killpg"])
def test_a_signal_arrives_once(program, send):
    process = start(*program(COUNTS_INTERRUPTS))
    read_until(process, b"ready")
    getattr(os, send)(process.pid, signal.SIGINT)
    assert (process.communicate(timeout=WAIT)[0], process.returncode) == (b"interrupts: 1\n", 9)


@posix_only
def test_ctrl_c_on_a_terminal(program):
    terminal = pexpect.spawn(LEAN_CTX, ["-c", *program(COUNTS_INTERRUPTS)], timeout=WAIT)
    terminal.expect("ready")
    terminal.sendintr()
    terminal.expect("interrupts: 1")
    assert terminal.wait() == 9


@posix_only
@pytest.mark.parametrize(
    "prompt", ["Name: ", "Overwrite? [y/N] ", "Press enter to go on\\n", "go "]
)
def test_a_prompt_shows_while_the_command_waits(program, prompt):
    process = start(*program(f"NOISE\nprint('got', input('{prompt}'))"))
    before = read_until(process, prompt.removesuffix("\\n").encode())
    assert b"[\xc3\x9760]" in before
    after = process.communicate(b"yes\n", timeout=WAIT)[0].decode()
    assert "got yes\n" in after
    assert MARKER.search(after)


@posix_only
def test_a_server_shows_its_ready_line_and_then_its_log(program):
    log = "for n in range(300): print('GET /', n % 2, 'x' * (n % 9))\nprint('request done')\n"
    source = f"NOISE\nprint('Listening on port 80'); time.sleep(4)\n{log}input()"
    process = start(*program(source))
    read_until(process, b"Listening on port 80")
    read_until(process, b"request done")
    process.communicate(b"\n", timeout=WAIT)


def test_a_slow_test_run_is_still_compressed_as_a_whole(folder):
    slow = "".join(f"def test_{n}(): time.sleep(1.2 * ({n} % 20 == 1))\n" for n in range(60))
    (folder / "test_a.py").write_text(f"import time\n{slow}")
    (folder / "ci.py").write_text("import pytest; pytest.main(['-v'])")
    text = lean_ctx("-c", sys.executable, "-u", "ci.py").stdout
    assert "PASSED" not in text
    assert "60 passed" in text


@posix_only
def test_held_output_gets_a_sign_of_life(program):
    process = start(*program("NOISE\nNOISE\ninput()"), stderr=subprocess.STDOUT)
    assert read_until(process, b"\n").startswith(b"[lean-ctx: running for ")
    assert MARKER.search(process.communicate(b"\n", timeout=WAIT)[0].decode())


@posix_only
def test_a_reader_that_closes_the_pipe_ends_an_endless_command():
    line = f"{shlex.quote(LEAN_CTX)} -c yes | head -1; echo ${{PIPESTATUS[0]}}"
    done = subprocess.run(["bash", "-c", line], capture_output=True, timeout=WAIT)
    assert (done.stdout, done.stderr) == (b"y\n141\n", b"")


@pytest.mark.parametrize("arguments", [["-c"], ["raw"], ["--budget", "x", "-c", "ls"]])
def test_bad_usage_is_named(arguments):
    done = lean_ctx(*arguments)
    assert (done.returncode, done.stderr.startswith("lean-ctx: ")) == (2, True)


@posix_only
def test_the_fast_path_loads_no_heavy_module(repo):
    lean_ctx("-c", "git status")
    done = lean_ctx("-c", "git status", env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "lean_ctx.run.entry" in loaded
    heavy = {"typer", "rich", "typing", "dataclasses", "pathlib", "subprocess", "tomllib", "json"}
    assert not loaded & {*heavy, "platformdirs", "regex", "tree_sitter", "sqlite3", "psutil"}
