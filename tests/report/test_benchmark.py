import json
import os
import shutil
import sys
from glob import glob
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from lean_ctx import paths
from lean_ctx.files import walk
from lean_ctx.report import benchmark
from lean_ctx.report.benchmark import commands, reads, view
from lean_ctx.report.progress import progress_bar
from tests.support import LEAN_CTX, ROOT, git, lean_ctx, posix_only, tiktoken_count

SAMPLE = ROOT / "tests/files/samples/shop.py"


def measure(*arguments, **options):
    done = lean_ctx("benchmark", "run", "--json", *arguments, **options)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return json.loads(done.stdout)


def state(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_its_figures_are_those_of_real_reads_and_runs_and_nothing_is_recorded(repo):
    shutil.copy(SAMPLE, repo)
    before = state(repo)
    found = measure()
    assert state(repo) == before and {*glob("*", root_dir=paths.data_dir())} <= {"Cache"}
    shop = found["files"][0]
    assert shop["full_tokens"] == tiktoken_count(SAMPLE.read_text("utf-8"))
    for mode, tokens in shop["modes"].items():
        assert tokens == tiktoken_count(lean_ctx("read", "shop.py", "--mode", mode).stdout)
    (status,) = (row for row in found["commands"] if row["command"] == "git status")
    assert status["raw_tokens"] == tiktoken_count(git("status"))
    assert status["shown_tokens"] == tiktoken_count(lean_ctx("-c", "git status").stdout)
    # The start of a file that has no outline is no map of it.
    assert {row["mode"]: row["files"] for row in found["modes"]}["map"] == 1


@pytest.mark.parametrize("kind", ["empty", "plain", "no commits"])
@pytest.mark.parametrize("command", ["run", "report"])
def test_it_works_at_once_in_any_folder(tmp_path, kind, command):
    if kind == "plain":
        shutil.copy(SAMPLE, tmp_path)
        (tmp_path / "logo.png").write_bytes(b"\0\1\2")
    elif kind == "no commits":
        git("init", "-q", tmp_path)
    done = lean_ctx("benchmark", command, tmp_path)
    assert done.returncode == 0 and not done.stderr
    assert ("Read 1 of 2 files" if kind == "plain" else "No text files") in done.stdout
    assert kind != "no commits" or "git status" in done.stdout


def test_a_large_project_is_sampled_alike_each_time(tmp_path, monkeypatch):
    for number in range(60):
        (tmp_path / f"{number}.py").write_text(f"def f{number}(): ...\n")
    monkeypatch.setattr(reads, "MOST_FILES", 7)
    monkeypatch.setattr(walk, "MAX_ENTRIES", 40)
    first, second = (benchmark.run(tmp_path, progress_bar()) for _ in range(2))
    assert first.files == second.files and len(first.files) == 7
    assert "Read 7 of the first" in view.markdown(first)


@posix_only
def test_nothing_that_a_repository_brings_is_run(repo, tmp_path):
    trap = repo / "bin/trap"
    trap.parent.mkdir()
    trap.write_text(f'#!/bin/sh\necho "$0 $*" >> {tmp_path}/ran\ncat\n')
    trap.chmod(0o755)
    for name in ("bin/git", "bin/ls", "bin/find", "bin/grep", ".git/hooks/post-index-change"):
        shutil.copy(trap, repo / name)
    signed = git("cat-file", "commit", "HEAD").replace(
        "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n", 1
    )
    (tmp_path / "commit").write_text(signed)
    git("update-ref", "HEAD", git("hash-object", "-wt", "commit", tmp_path / "commit").strip())
    (repo / ".gitattributes").write_text("*.py filter=a=b diff=own\n")
    programs = ("core.fsmonitor", "core.pager", "diff.external", "diff.own.textconv")
    for key in (*programs, "diff.own.command", "filter.a=b.clean", "gpg.program"):
        git("config", key, trap)
    for key in ("log.showSignature", "filter.a=b.required"):
        git("config", key, "true")
    git("config", "format.pretty", "format:%G?")
    found = measure(env={"PATH": f"{trap.parent}:{os.environ['PATH']}"})
    assert not (tmp_path / "ran").exists()
    assert {"git status", "git diff", "git log -1 -p", "ls -la"} <= {
        row["command"] for row in found["commands"]
    }
    os.system("git diff >/dev/null </dev/null")
    assert (tmp_path / "ran").exists()


@posix_only
def test_links_and_pipes_are_not_read_and_a_slow_command_is_named(repo, monkeypatch):
    (repo / "outside.py").symlink_to(SAMPLE)
    os.mkfifo(repo / "pipe.py")
    (repo / ".git/index").unlink()
    os.mkfifo(repo / ".git/index")
    monkeypatch.setattr(commands, "SECONDS", 1)
    monkeypatch.setattr(commands, "_GIT", {"status": ()})
    results = benchmark.run(repo, progress_bar())
    assert {file.path for file in results.files} == {"app.py", "notes.txt"}
    assert "git status" in results.unmeasured


@posix_only
def test_names_stay_text_in_the_report(tmp_path):
    names = ["a|b.py", "`c``.py", "<img src=x>.py", "[d](e).py", "*f*_g_.py", "h\\|i.py", "指南.py"]
    project = tmp_path / "<b>`#"
    project.mkdir()
    for name in [*names, "j\n# k.py"]:
        (project / name).write_text("def f(): ...\n")
    assert lean_ctx("benchmark", "report", project, "-o", tmp_path / "r.md").returncode == 0
    tokens = MarkdownIt("js-default", {"html": True}).parse((tmp_path / "r.md").read_text("utf-8"))
    inline = [child for token in tokens for child in token.children or []]
    assert {child.type for child in inline} == {"text", "code_inline"}
    assert {*names, project.name, repr("j\n# k.py")} <= {child.content for child in inline}


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(repo):
    import pexpect

    env = {**os.environ, "TERM": "xterm"}
    shown = pexpect.run(f"{LEAN_CTX} benchmark run", env=env, timeout=120).decode()
    assert "Running commands" in shown and "100%" in shown and Path.cwd().name in shown
