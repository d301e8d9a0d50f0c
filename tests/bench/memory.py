"""Memory's hooks, commands and tools. Of 50 entries, a store has one handoff and one session."""

import json
import random
import subprocess
import sysconfig
from contextlib import ExitStack
from pathlib import Path

from tests.bench import _growth
from tests.bench.server import connected
from tests.memory import quality

SIZES = (100, 10_000, 100_000)
QUESTION = "why does the socket timeout raise an error in the thread pool?"
# In an order in which each can succeed, once.
COMMANDS = [
    ["memory", "add", "Run make check", "--tag", "bootstrap-context"],
    ["memory", "search", QUESTION],
    ["memory", "list"],
    ["memory", "show", "e1"],
    ["memory", "revise", "e1", "Another text"],
    ["memory", "retire", "e2"],
    ["memory", "forget", "e3"],
    ["memory", "prompts"],
    ["memory", "save", "A task"],
    ["memory", "resume"],
    ["memory", "checkpoint"],
    ["memory", "export"],
    *(["handoff", action, "--goal", "A goal"] for action in ("preview", "create", "commit")),
    ["handoff", "show"],
    ["handoff", "list"],
    ["handoff", "acknowledge", "1"],
    ["handoff", "outcome", "1", "Done"],
    ["handoff", "forget", "2"],
    ["scope", "show"],
    ["review", "list"],
]
TOOLS = [
    ("ctx_knowledge", {"action": "recall", "text": QUESTION}),
    ("ctx_knowledge", {"action": "remember", "text": "A new fact"}),
    ("ctx_knowledge", {"action": "list"}),
    ("ctx_knowledge", {"action": "revise", "id": "e4", "text": "Another text"}),
    ("ctx_knowledge", {"action": "retire", "id": "e4"}),
    ("ctx_session", {"action": "resume"}),
    ("ctx_session", {"action": "save", "task": "A task"}),
    ("ctx_compress", {}),
    *(("ctx_handoff", {"action": it, "goal": "A goal"}) for it in ("create", "commit")),
    *(("ctx_handoff", {"action": it}) for it in ("show", "list")),
    ("ctx_handoff", {"action": "acknowledge", "id": "1"}),
]


def library_words():
    """Real prose and code, so that some words are common and most are rare."""
    files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    return " ".join(path.read_text("utf-8", "replace") for path in files).split()


def records(words, count):
    chance = random.Random(count)
    for number in range(count):
        start = chance.randrange(len(words) - 40)
        text = " ".join(words[start : start + chance.randint(12, 36)])
        yield {"id": f"e{number}", "text": text}
        if number % 50 == 0:
            made = {"created": "2026-01-01T00:00:00Z", "git": {}, "replies": []}
            yield {"record": "handoff", "id": number // 50 + 1, "work": {"goal": text}, **made}
            session = {"task": text, "updated": made["created"]}
            yield {"record": "session", "conversation": str(number), "session": session}


def events(words):
    prompts = {
        "short prompt": QUESTION,
        "40 KB prompt": " ".join(words[50_000:56_000]),
        "8 KB of distinct words": " ".join(sorted(set(filter(str.isalpha, words)))[::3][:1200]),
    }
    for name, text in prompts.items():
        yield name, {"hook_event_name": "UserPromptSubmit", "prompt": text}
    yield "start", {"hook_event_name": "SessionStart", "source": "startup"}


def run(bench):
    subprocess.run(["git", "init", "-q", bench.folder], check=True)
    words, stores = library_words(), {}
    for size in SIZES:
        file = bench.folder.with_name(f"{size}.jsonl")
        file.write_text("".join(json.dumps(it) + "\n" for it in records(words, size)), "utf-8")
        stores[file] = _growth.with_home(file.with_suffix("")) | {"LEAN_CTX_STARTUP_CONTEXT": "1"}

    def timed(name, line, **options):
        measures = (_growth.command(bench, line, env=env, **options) for env in stores.values())
        _growth.row(bench, name, measures)

    _growth.heading(bench, "entries in the store", SIZES)
    for name in ("memory import", "memory import, all known"):
        lines = ((["memory", "import", file], env) for file, env in stores.items())
        _growth.row(bench, name, (_growth.command(bench, it, env=env, runs=1) for it, env in lines))
    for line in COMMANDS:
        timed(" ".join(line[:2]), line, runs=1)
    for name, event in events(words):  # with no session, each run has to deliver anew
        timed(f"hook memory, {name}", ["hook", "memory"], input=json.dumps(event), runs=5)
    with ExitStack() as servers:
        calls = [servers.enter_context(connected(bench, env)) for env in stores.values()]
        for tool, arguments in TOOLS:
            name = f"{tool} {arguments.get('action', '')}"
            _growth.row(bench, name, (call(tool, **arguments) for call in calls))
    timed("memory forget --all", ["memory", "forget", "--all", "--yes"], runs=1)
    for path in quality.CONVERSATIONS:
        for name, by in (("plain FTS5", quality.by_plain_fts5), ("lean-ctx", quality.by_lean_ctx)):
            shares = (f"{share:.0%}" for share in quality.shares(path, by))
            bench.row(f"evidence in the top 1, 3, 10: {path.stem}, {name}", *shares)
