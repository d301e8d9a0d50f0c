import json
import os
from pathlib import Path

from typer.testing import CliRunner

from lean_ctx import hooks, paths
from lean_ctx.cli.app import app
from lean_ctx.memory import recall, records, transfer


def run(*arguments, input=None):
    """A command's output, in this process. Its errors are raised."""
    done = CliRunner().invoke(app, list(map(str, arguments)), input, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def ask(*arguments):
    return json.loads(run(*arguments, "--json"))


def load(memory, texts):
    return transfer.load(memory, [records.checked({"text": text}) for text in texts])


def found(memory, query, **options):
    return [entry.text for entry in recall.search(memory, query, **options)]


def event(name, conversation="one", **fields):
    return {"hook_event_name": name, "session_id": conversation, "cwd": os.getcwd(), **fields}


def _context(event):
    answer = hooks.answer("memory", event, ["claude"])
    return answer["hookSpecificOutput"]["additionalContext"] if answer else ""


def prompt(text, conversation="one", **fields):
    return _context(event("UserPromptSubmit", conversation, prompt=text, **fields))


def start(source="startup", conversation="one", **fields):
    return _context(event("SessionStart", conversation, source=source, **fields))


def on_disk():
    files = (path for path in Path(paths.data_dir()).rglob("*") if path.is_file())
    return b"".join(path.read_bytes() for path in files if not path.name.endswith("-shm")).lower()
