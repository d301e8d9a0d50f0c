"""What must hold after any fault."""

import re
from pathlib import Path

from lean_ctx import paths
from tests.memory.helpers import ask
from tests.support import lean_ctx


def assert_job_survived(done):
    """Its status and its end came, and the rest is there or can be fetched."""
    assert (done.returncode, done.stderr) == (3, "")
    assert "the end\n" in done.stdout
    note = re.search(r"lean-ctx show (\w+)", done.stdout)
    assert "item 5000 is done\n" in (lean_ctx("show", note[1]) if note else done).stdout


def assert_refused(done, cause):
    assert done.returncode == 1
    assert re.search(cause, done.stderr)
    assert "Traceback" not in done.stderr and "internal error" not in done.stderr


def remembered():
    return [entry["text"] for entry in ask("memory", "list", "--limit", 1000)]


def config_text():
    return Path(paths.config_file()).read_text("utf-8")
