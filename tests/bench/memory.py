"""Memory's hooks, commands and tools, on stores of 100, 10,000 and 100,000 entries."""

import itertools
import json
import os
import random
import subprocess
import sysconfig
from pathlib import Path

from anyio.from_thread import start_blocking_portal

from tests.bench.server import connected
from tests.memory import quality

QUESTION = "why does the socket timeout raise an error in the thread pool?"


def library_words():
    """Real prose and code, so that some words are common and most are rare."""
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    return " ".join(path.read_text("utf-8", "replace") for path in files).split()


def write_entries(path, words, count):
    chance = random.Random(count)
    starts = (chance.randrange(len(words) - 40) for _ in range(count))
    texts = (" ".join(words[start : start + chance.randint(12, 36)]) for start in starts)
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), "utf-8")


def hooks(bench, size, words):
    prompts = {
        "short prompt": QUESTION,
        "40 KB prompt": " ".join(words[50_000:56_000]),
        "8 KB of distinct words": " ".join(sorted(set(filter(str.isalpha, words)))[::3][:1200]),
    }
    events = {name: {"hook_event_name": "UserPromptSubmit", "prompt": text}
              for name, text in prompts.items()}  # fmt: skip
    events["start"] = {"hook_event_name": "SessionStart", "source": "startup"}
    for name, event in events.items():  # with no session, each run has to deliver anew
        bench.program(
            f"hook memory, {name}, {size}",
            [bench.lean_ctx, "hook", "memory"],
            input=json.dumps(event).encode(),
            cwd=bench.folder,
            env=os.environ | {"LEAN_CTX_STARTUP_CONTEXT": "1"},
        )


def commands(bench, size, lines):
    for line in lines:
        arguments = [bench.lean_ctx, *line]
        subprocess.run(arguments, cwd=bench.folder, stdout=subprocess.DEVNULL, check=True)
        bench.program(f"{' '.join(line[:2])}, {size}", arguments, cwd=bench.folder)


def tools(bench, size):
    numbers = itertools.count()
    with start_blocking_portal() as portal, connected(bench, portal) as client:

        def timed(tool, **arguments):
            def call():
                fresh = {name: text.format(next(numbers)) for name, text in arguments.items()}
                result = portal.call(client.call_tool, tool, fresh)
                assert not result.is_error, result.content[0].text

            bench.call(f"{tool} {arguments.get('action', '')}, {size}", call)

        timed("ctx_knowledge", action="recall", text=QUESTION)
        timed("ctx_knowledge", action="remember", text="A new fact, number {}")
        timed("ctx_session", action="save", task="Task {}")
        timed("ctx_compress")
        timed("ctx_handoff", action="create", goal="Goal {}")


def run(bench):
    subprocess.run(["git", "init", "-q", bench.folder], check=True)
    words, file = library_words(), bench.folder.with_suffix(".jsonl")
    first = ["memory", "add", "Run make check", "--tag", "bootstrap-context"]
    for count in (100, 10_000, 100_000):
        size = f"{count:,} entries"
        write_entries(file, words, count)
        for line in (["memory", "forget", "--all", "--yes"], first, ["memory", "import", file]):
            subprocess.run([bench.lean_ctx, *line], cwd=bench.folder, stdout=-1, check=True)
        hooks(bench, size, words)
        commands(bench, size, [["memory", "search", QUESTION], ["memory", "export"], first])
        if count == 10_000:
            commands(bench, f"{size}, all known", [["memory", "import", str(file)]])
            others = [["handoff", "commit", "--goal", "g"], ["handoff", "show"], ["scope", "show"]]
            commands(bench, size, [*others, ["review", "list"], ["memory", "resume"]])
        tools(bench, size)
    for path in quality.CONVERSATIONS:
        for name, by in (("plain FTS5", quality.by_plain_fts5), ("lean-ctx", quality.by_lean_ctx)):
            shares = (f"{share:.0%}" for share in quality.shares(path, by))
            bench.row(f"evidence in the top 1, 3, 10: {path.stem}, {name}", *shares)
