"""A small project on a stage, and the commands whose results must not depend on lean-ctx."""

import re
import sys
import sysconfig
import venv

from lean_ctx.store.calls import FIELDS

MARKER = re.compile(r"^\[lean-ctx: ~?\d+→\d+ tok, -\d+%\]$", re.MULTILINE)
PYTEST = "pytest -p no:cacheprovider"
TESTS = "".join(
    f"def test_sum_{n}():\n    found = [{n}, 'and', 'some', 'more']\n"
    f"    assert found == [-1, 'and', 'some', 'more']\n\n"
    for n in range(4)
)
TESTS += "".join(f"def test_fine_{n}():\n    pass\n\n" for n in range(20))
FILES = [f"src/package/module_{number}.py" for number in range(40)]

FOR_PROGRAMS = [
    "git status | wc",
    "git status > ../tmp/status; wc < ../tmp/status",
    'text=$(git status); echo "${#text}"',
    "cat <<END | wc\n$(git status)\nEND",
    "for n in 1 2; do echo $n; git status; done | wc",
    'cd src && git status --porcelain && basename "$PWD"',
]


def fill(stage):
    stage.write("project/test_sums.py", TESTS)
    stage.write("project/.gitignore", "__pycache__\n")
    for name in FILES:
        stage.write(f"project/{name}", "one = 1\n")
    stage.git("add", ".")
    stage.git("commit", "-q", "-m", "Start")
    for name in FILES[:9]:
        stage.write(f"project/{name}", "one = 2\n")


def own_installation(stage, name="installation"):
    """A lean-ctx that a test may delete: its folder, and its program."""
    folder = stage.root / name
    venv.create(folder, symlinks=True)
    version = f"python{sys.version_info.major}.{sys.version_info.minor}"
    stage.write(
        folder / "lib" / version / "site-packages/shared.pth",
        f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n",
    )
    source = f"#!{folder}/bin/python\nfrom lean_ctx.__main__ import main\nmain()\n"
    program = stage.write(folder / "bin/lean-ctx", source)
    program.chmod(0o755)
    return folder, program


def journal(stage):
    """The names of the commands in the data folder's statistics."""
    path = stage.home / ".local/share/lean-ctx/calls.tsv"
    return [
        line.split("\t")[1 + list(FIELDS).index("name")] for line in path.read_text().splitlines()
    ]
