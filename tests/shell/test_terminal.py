"""A person types at a pseudo-terminal. One shell serves many lines, since each is slow to start."""

import re
import time
from pathlib import Path

import pytest

from tests.shell.support import LINES, MARK, PROGRAMS, RAW, STATUS
from tests.support import write_config

every_shell = pytest.mark.parametrize("shell", PROGRAMS)


def is_raw(shown):
    return MARK not in shown and shown.count("worker is waiting") == LINES


@every_shell
def test_typed_commands_are_compressed_and_keep_their_status(terminal, shell, noisy):
    alias = "Set-Alias n noisy" if shell == "powershell" else "alias n='noisy --mine'"
    session = terminal(shell, alias)
    shown = session.type(f'noisy fail; echo "status {STATUS[shell]}"')
    assert shown.count(MARK) == 1 and "status 3" in shown
    assert noisy.calls() == [["fail"]]
    assert MARK in session.type("n a")
    assert noisy.calls()[-1] == (["a"] if shell == "powershell" else ["--mine", "a"])
    assert MARK in session.type("git status")
    assert session.type("noisy && noisy").count(MARK) == 2
    session.type("lean-ctx-off")
    assert is_raw(session.type("noisy"))
    session.type("lean-ctx-on")
    assert MARK in session.type("noisy")
    assert is_raw(session.type("lean-ctx raw noisy"))
    assert session.type("lean-ctx -c noisy").count(MARK) == 1


@every_shell
def test_programs_and_scripts_get_raw_bytes_without_a_python_start(python, terminal, shell, noisy):
    session = terminal(shell)
    capture = {
        "fish": "set x (noisy); printf '%s\\n' $x > out",
        "powershell": "$x = if ($true) { noisy }; $x | Set-Content out",
    }.get(shell, 'x=$(noisy); echo "$x" > out')
    lines = ["noisy > out", "noisy | cat > out", "noisy 2>&1 | tee out", capture]
    if shell in ("bash", "zsh"):
        lines += ["cat <(noisy) > out", "{ noisy; } > out", "for i in 1; do noisy; done > out"]
    for line in lines:
        assert MARK not in session.type(line)
        assert Path("out").read_text() == RAW, line
        Path("out").unlink()
    script = "script.ps1" if shell == "powershell" else "script"
    Path(script).write_text("noisy\n")
    for line in (f". ./{script}", f"{PROGRAMS[shell]} ./{script}", f"{PROGRAMS[shell]} -c noisy"):
        assert is_raw(session.type(line)), line
    assert noisy.python_starts() == 0


@every_shell
def test_a_long_loop_stops_paying_for_python(terminal, shell, noisy):
    loop = {
        "fish": "for i in 1 2 3 4 5 6 7 8 9 10 11 12; noisy; end",
        "powershell": "foreach ($i in 1..12) { noisy }",
    }.get(shell, "for i in {1..12}; do noisy; done")
    session = terminal(shell)
    assert session.type(loop).count(MARK) == 10 and len(noisy.calls()) == 12
    assert MARK in session.type("noisy")


@every_shell
def test_the_users_own_function_wins(terminal, shell):
    own = {
        "fish": "function noisy; echo own-function; end",
        "powershell": "function noisy { 'own-function' }",
    }.get(shell, "noisy() { echo own-function; }")
    assert "own-function" in terminal(shell, own).type("noisy")


def start_slow(session, home, seconds):
    (home / "started").unlink(missing_ok=True)
    session.process.sendline(f"noisy slow {seconds}")
    while not (home / "started").exists():
        time.sleep(0.02)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_ctrl_c_and_ctrl_z(terminal, shell, noisy, home):
    session = terminal(shell)
    start_slow(session, home, 100)
    session.process.sendintr()
    assert "status 130" in session.type(f'echo "status {STATUS[shell]}"')
    start_slow(session, home, 1)
    session.process.sendcontrol("z")
    assert re.search("(?i)stopped|suspended", session.type("jobs"))
    assert "status 0" in session.type(f'fg; echo "status {STATUS[shell]}"')
    assert len(noisy.calls()) == 2


@every_shell
def test_agents_only_leaves_a_persons_terminal_alone(terminal, shell, monkeypatch):
    write_config('wrap_commands = ["noisy"]\nagents_only = true\n')
    assert is_raw(terminal(shell).type("noisy"))
    monkeypatch.setenv("CURSOR_AGENT", "1")
    assert MARK in terminal(shell).type("noisy")


@every_shell
def test_without_lean_ctx_the_bare_command_runs_once(python, terminal, shell, noisy):
    session = terminal(shell)
    python.unlink()
    shown = session.type(f'noisy fail; echo "status {STATUS[shell]}"')
    assert is_raw(shown) and "status 3" in shown and len(noisy.calls()) == 1


@pytest.mark.parametrize(
    ("shell", "broken"),
    [
        *((shell, "#!/no/such/interpreter\n") for shell in ("bash", "zsh", "fish")),
        *((shell, "#!/bin/sh\nexit 1\n") for shell in ("bash", "zsh")),
    ],
)
def test_a_python_that_cannot_start_costs_no_command(python, terminal, shell, noisy, broken):
    session = terminal(shell)
    python.write_text(broken)
    shown = session.type(f'noisy fail; echo "status {STATUS[shell]}"')
    assert is_raw(shown) and "status 3" in shown and len(noisy.calls()) == 1


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_program_is_found_just_when_it_is_there(terminal, shell, home):
    session = terminal(shell)
    assert "found-it" not in session.type("type absent >/dev/null 2>&1 && echo found'-'it")
    (home / "later").mkdir()
    (home / "later" / "absent").symlink_to(home / "bin" / "noisy")
    session.type(f'export PATH="{home}/later:$PATH"')
    assert MARK in session.type("absent")


@pytest.mark.parametrize(
    ("shell", "options"),
    [
        ("bash", "set -au; shopt -s nocasematch"),
        ("zsh", "setopt no_unset ksh_arrays sh_word_split"),
    ],
)
def test_unusual_options_do_no_harm(terminal, shell, options):
    session = terminal(shell, options)
    shown = session.type("noisy")
    assert MARK in shown and "lean_ctx" not in shown
    Path("script").write_text("noisy\n")
    assert is_raw(session.type(f"{shell} script"))


def test_plain_ls_keeps_its_columns(terminal):
    assert re.search(r"app.py[ \t]+notes.txt", terminal("bash").type("ls"))


def test_which_still_gives_a_path_in_zsh(terminal, home):
    assert f"at {home}/bin/noisy" in terminal("zsh").type('noisy; echo "at $(which noisy)"')


def test_the_prompt_still_sees_the_status_in_bash(terminal):
    session = terminal("bash", "PROMPT_COMMAND='echo \"saw $?\"'; PS1='then $?'")
    assert "saw 3\nthen 3" in session.type("noisy fail")


def test_a_pipeline_keeps_its_objects_in_powershell(terminal):
    shown = terminal("powershell").type(
        '"$((noisy).Count) $((gci | select -First 1).GetType().Name) $((gcm git).CommandType)"'
    )
    assert f"{LINES} FileInfo Application" in shown


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_lean_ctx_completes_its_own_commands(terminal, shell):
    own = {"zsh": "setopt zle; autoload -U compinit; compinit -u -D"}.get(shell, "")
    assert "Take out everything" in terminal(shell, own).type("lean-ctx unins\t --help")
