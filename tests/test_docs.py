"""The manual's commands run, and its links and lists are whole."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import typer.main

from lean_ctx.cli.app import app
from tests.support import ROOT, git, lean_ctx, need, posix_only

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
PROGRAM = typer.main.get_command(app)
# These serve until they are ended, or need another machine, a download or a running agent.
ONLY_PARSED = (
    r"lean-ctx (serve|dashboard|memory model \w|doctor (codex|claude|gemini))|--server-url"
)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def text(page):
    return page.read_text("utf-8")


def typed_lines(page):
    for kind, block in re.findall(r"(?ms)^ *```(console|sh)\n(.*?)^ *```", text(page)):
        for line in map(str.strip, block.replace("\\\n", "").splitlines()):
            if (kind == "sh" or line.startswith("$ ")) and "lean-ctx " in line.partition(" # ")[0]:
                yield line.removeprefix("$ ")


@posix_only
@pytest.mark.parametrize(
    "page", [it for it in PAGES if any(typed_lines(it))], ids=lambda it: it.stem
)
def test_the_commands_run_in_order(page, repo, monkeypatch):
    bash = need("bash")
    monkeypatch.setenv("PATH", f"{Path(shutil.which('lean-ctx')).parent}:/usr/bin:/bin")  # no agent
    shutil.copy(ROOT / "tests/files/samples/shop.py", repo)
    Path("deploy").write_text("#!/bin/sh\nseq -f 'Waiting for %g' 40\necho Deployed to $1\n")
    Path("deploy").chmod(0o755)
    git("add", "."), git("commit", "-q", "-m", "Add the shop")
    for line in typed_lines(page):
        if not re.search(ONLY_PARSED, line):
            answered = re.sub(r"^lean-ctx setup +#.*", "lean-ctx setup --yes", line)
            done = subprocess.run(
                [bash, "-c", answered],
                capture_output=True,
                encoding="utf-8",
                stdin=subprocess.DEVNULL,
            )
            assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"


@each_page
def test_every_command_and_option_that_is_named_exists(page):
    spans = re.findall(r"`(lean-ctx [a-z][^`]*)`", text(page))
    for line in (*spans, *typed_lines(page)):
        words = shlex.split(re.sub(r"[][]", "", line.partition("lean-ctx ")[2]), comments=True)
        if words[0] in ("-c", "--budget", "raw"):
            continue
        command = PROGRAM
        while words and hasattr(command, "commands") and words[0][0].islower():
            names = re.split(r"\\?\|", words.pop(0))
            assert set(names) <= command.commands.keys(), line
            command = command.commands[names[0]]
        known = {name for option in command.params for name in option.opts} | {"--help"}
        own = words[: words.index("|")] if "|" in words else words
        assert {word.partition("=")[0] for word in own if word.startswith("--")} <= known, line


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub("`.*?`", "", text(page))):
        name, _, anchor = target.partition("#")
        other = page.parent / name if name else page
        assert other.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text(other).lower())
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings], (
                target
            )


def test_the_readme_links_every_page():
    readme = text(ROOT / "README.md")
    pages = (page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md"))
    assert [page for page in pages if f"({page})" not in readme] == []


def test_the_reference_names_every_command():
    spans = [span.split() for span in re.findall("`(.+?)`", text(ROOT / "docs/commands.md"))]
    named = {(first, name) for first, *rest in spans for name in "".join(rest).split("\\|")}
    for name, command in PROGRAM.commands.items():
        assert {(name, inner) for inner in getattr(command, "commands", [""])} <= named


@posix_only
def test_the_readmes_after_comes_from_its_before():
    before, after = re.findall(r"(?s)```text\n(.*?)```", text(ROOT / "README.md"))
    assert lean_ctx("compress", "--command", "pytest", "--exit", 1, input=before).stdout == after
