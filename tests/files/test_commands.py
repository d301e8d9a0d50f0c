from pathlib import Path

from lean_ctx import paths
from lean_ctx.files.read import read
from lean_ctx.store import calls
from tests.support import lean_ctx


def test_read_gives_what_the_engine_gives_and_is_counted(module):
    assert lean_ctx("read", module, "--mode", "map").stdout == read(module, "map").text
    version, *fields = Path(paths.data_dir(), calls.JOURNAL).read_text().split("\t")
    call = dict(zip(calls.FIELDS, fields, strict=True))
    assert (version, call["name"], call["pattern"]) == (calls.VERSION, "lean-ctx read", "map")
    assert 0 < int(call["shown_tokens"]) < int(call["raw_tokens"]) / 5


def test_read_options(module, make):
    assert lean_ctx("read", module, "--lines", "-2").stdout.startswith("    return max(")
    assert "value * 7\n" in lean_ctx("read", module, "--symbol", "step_7").stdout
    assert "value * 7\n" in lean_ctx("read", module, "--task", "step_7").stdout
    assert "steps.py [" in lean_ctx("read", module, make({"a": "x"}), "--budget", 500).stdout
    assert lean_ctx("read", make({"a": "é\r\n"}), text=False).stdout == "é\r\n".encode()


def test_a_missing_file_fails_with_one_line(tmp_path):
    done = lean_ctx("read", tmp_path / "nothing")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == f"lean-ctx: {tmp_path / 'nothing'} does not exist\n"


def test_search_and_tree(repo):
    assert lean_ctx("search", "-i", "TWO").stdout == "app.py\n1:print('two')\n"
    assert lean_ctx("tree").stdout == "app.py notes.txt\n"
