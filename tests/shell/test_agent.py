"""An agent runs each command in a new shell, and reads it through pipes or a file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lean_ctx import paths
from lean_ctx.install import shells
from lean_ctx.run import aliases
from tests.shell.support import LINES, MARK, PROGRAMS, RAW, as_agent, install
from tests.support import need

every_shell = pytest.mark.parametrize("shell", PROGRAMS)
sh = pytest.mark.parametrize("shell", ["bash", "zsh"])
NO_AGENT = {"LEAN_CTX_AGENT": ""}


@every_shell
def test_only_an_agents_own_shell_compresses(shell):
    install(shell)
    ran = as_agent(shell, "noisy fail")
    assert ran.stdout.count(MARK) == 1 and ran.stderr == ""
    assert ran.returncode == (1 if shell == "powershell" else 3)
    assert MARK in as_agent(shell, "noisy", {**NO_AGENT, "GEMINI_CLI": "1"}).stdout
    assert as_agent(shell, "noisy", NO_AGENT).stdout == RAW
    assert as_agent(shell, f"{PROGRAMS[shell]} -c noisy").stdout == RAW


@sh
@pytest.mark.parametrize("reader", ["pipe", "file"])
def test_programs_get_raw_bytes_without_a_python_start(python, shell, noisy, reader):
    install(shell)
    Path("script").write_text("noisy\nbash -c noisy > inner\n")
    Path("reader.py").write_text("import subprocess\nsubprocess.run(['bash', '-c', 'noisy'])\n")
    line = (
        'noisy > 1; noisy > 2 2>&1; noisy | cat > 3; x=$(noisy); echo "$x" > 4; cat <(noisy) > 5; '
        "mkfifo fifo; cat fifo > 6 & noisy > fifo; wait; bash script > 7; python3 reader.py > 8; "
        "(exec > 9; noisy); for i in 1 2 3; do noisy > /dev/null; done; echo noisy > own; . ./own"
    )
    with open("read", "w") as file:
        ran = as_agent(
            shell, line, **({"stdout": file, "stderr": file} if reader == "file" else {})
        )
    assert (ran.stdout or Path("read").read_text()) == RAW
    assert {name: Path(name).read_text() for name in [*"123456789", "inner"]} == dict.fromkeys(
        [*"123456789", "inner"], RAW
    )
    assert noisy.python_starts() == 0


@sh
def test_a_subshell_is_compressed_unless_a_program_reads_its_errors(shell):
    install(shell)
    for line in ("(cd / && noisy)", "noisy 2>&1", "noisy 2>/dev/null"):
        assert MARK in as_agent(shell, line).stdout, line
    assert as_agent(shell, "noisy 2>errors").stdout == RAW


@sh
def test_the_end_of_a_pipeline_is_left_as_its_author_shaped_it(shell):
    install(shell)
    assert as_agent(shell, "echo | noisy").stdout == RAW


@sh
def test_strict_mode_and_variables(shell):
    install(shell)
    ran = as_agent(shell, "set -euo pipefail; noisy; noisy fail || echo $?; noisy fail; echo on")
    assert (ran.returncode, ran.stdout.count(MARK), ran.stderr) == (3, 3, "")
    assert "\n3\n" in ran.stdout and "on\n" not in ran.stdout
    script = f"set -eu; . '{shells.script_file(shell)}'; noisy"
    strict = as_agent(shell, script, {"BASH_ENV": "", "IFS": ":"})
    assert MARK in strict.stdout and strict.stderr == ""


@sh
def test_lookups_and_process_ids_are_the_programs_own(shell, home):
    install(shell)
    assert as_agent(shell, "command -v noisy").stdout == f"{home}/bin/noisy\n"
    line = "noisy slow 100 & until [ -s ~/started ]; do :; done; echo $!; kill $!"
    assert as_agent(shell, line).stdout == (home / "started").read_text()
    missing = as_agent(shell, "absent x")
    assert missing.returncode == 127 and "not found" in missing.stderr


def test_a_shell_that_a_command_starts_is_nested_even_if_the_agents_own_never_loaded_us():
    install("bash")
    program = "import subprocess; subprocess.run(['bash', '-c', 'noisy'])"
    env = {**os.environ, "CODEX_THREAD_ID": "7", "BASH_ENV": str(shells.script_file("bash"))}
    assert subprocess.check_output([sys.executable, "-c", program], env=env, text=True) == RAW


def test_a_job_in_the_background_holds_no_pipe_of_the_agents(home):
    install("bash")
    job = "(until [ -e ~/over ]; do sleep 0.1; done) >/dev/null 2>&1 & noisy"
    try:
        assert MARK in as_agent("bash", job).stdout
    finally:
        (home / "over").touch()


@sh
def test_nothing_is_compressed_twice_with_everything_on(shell):
    install(shell)
    for line, markers in (
        ("noisy", 1),
        ("lean-ctx -c 'noisy;:'", 1),
        ("lean-ctx raw 'noisy;:'", 0),
    ):
        with open("read", "w") as file:
            as_agent(shell, aliases.hook_script() + line, stdout=file, stderr=file)
        assert Path("read").read_text().count(MARK) == markers, line
    assert Path("read").read_text() == RAW


def test_the_shell_that_lean_ctx_starts_is_not_an_agents():
    install("bash")
    env = {**os.environ, "LEAN_CTX_AGENT": "1", "BASH_ENV": str(shells.script_file("bash"))}
    assert subprocess.check_output(["lean-ctx", "raw", "noisy; :"], env=env, text=True) == RAW


@sh
def test_the_hook_script_needs_no_set_up(shell):
    command = [need(shell), "-c", f"{aliases.hook_script()}: && eval 'noisy; noisy | wc -l'"]
    shown = subprocess.check_output(command, text=True)
    assert shown.count(MARK) == 1 and shown.split()[-1] == str(LINES)


def test_a_function_that_outlives_the_rest_in_a_snapshot_runs_the_program():
    install("bash")
    snapshot = as_agent("bash", "declare -f noisy").stdout
    assert "lean_ctx_run" in snapshot
    assert as_agent("bash", f"{snapshot}\nnoisy", {"BASH_ENV": ""}).stdout == RAW


def test_a_projects_modules_cannot_stand_in_for_ours():
    install("bash")
    Path("lean_ctx.py").write_text("raise SystemExit('shadowed')")
    assert MARK in as_agent("bash", "PYTHONPATH=. noisy").stdout


def test_without_the_package_the_launcher_runs_the_bare_command(noisy):
    launcher = Path(aliases.__file__).with_name("launch.py")
    command = [sys.executable, "-SEP", launcher, "-", "alias", "noisy", "fail"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr, noisy.calls()) == (3, RAW, "", [["fail"]])


AWKWARD = [
    "",
    "--",
    "-",
    "a,b",
    "*",
    "$HOME",
    "a b",
    "'",
    '"',
    "\\",
    "\n",
    "~",
    "-c",
    "é",
    "%",
    "#",
]
words = st.sampled_from(AWKWARD) | st.text("ab -=:.,;'\"\\$`*?[]{}!#%~\té世", max_size=8)


@every_shell
@settings(max_examples=3)
@given(st.lists(words, min_size=30, max_size=30))
def test_random_arguments_arrive_unchanged(shell, noisy, arguments):
    install(shell)
    arguments = [*AWKWARD, *arguments]
    quoted = (
        "'" + word.replace("'", "''") + "'" if shell == "powershell" else aliases.quote(shell, word)
        for word in arguments
    )
    line = f"noisy {' '.join(quoted)}"
    if shell == "fish":  # `ps` does not give a line back as it was
        line = f"emit fish_preexec noisy; {line}"
    assert MARK in as_agent(shell, line).stdout
    assert noisy.calls()[-1] == arguments


def test_powershell_passes_unquoted_words_as_it_does_bare(noisy):
    install("powershell")
    line = "noisy -n -- a,b -x:y -Dk.v=1 *.txt '*.txt' 007 1.10"
    assert as_agent("powershell", f"{line}; lean-ctx-off; {line}").stdout.count(MARK) == 1
    wrapped, bare = noisy.calls()
    assert wrapped == bare and wrapped[:3] == ["-n", "--", "a,b"]


def test_shellcheck_is_clean():
    install("bash")
    for file in (Path(paths.shipped("shell"), "init.sh"), shells.script_file("bash")):
        ran = subprocess.run(
            [need("shellcheck"), "-s", "bash", file], capture_output=True, text=True
        )
        assert ran.returncode == 0, ran.stdout
