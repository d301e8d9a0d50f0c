"""The import graph, the architecture map and dedup."""

import inspect
import shlex
import textwrap
from pathlib import Path

import pytest

from lean_ctx.errors import LeanCtxError
from lean_ctx.files.architecture import architecture
from lean_ctx.files.dedup import dedup
from lean_ctx.files.dependencies import dependencies
from lean_ctx.files.graph import graph
from lean_ctx.files.walk import everything
from lean_ctx.tokens import count

# In each, the first file uses the second and no other.
PROJECTS = {
    "python, relative": {"p/a.py": "from . import (\n  b,  # why\n)", "p/b.py": "", "q/b.py": ""},
    "python, src": {"t/a.py": "import json, p.b as c", "src/p/b.py": "", "src/p/json.py": ""},
    "python, package": {"a.py": "from p import thing", "p/__init__.py": "", "p/other.py": ""},
    "typescript": {"s/a.ts": "export * from './b.js'", "s/b.ts": "", "b.ts": ""},
    "commonjs": {"s/a.js": "const b = require('../b'); require('c')", "b/index.js": "", "c.js": ""},
    "tsconfig": {
        "a.vue": "import b from '#lib/b'",
        "code/b.tsx": "",
        "tsconfig.json": '{"compilerOptions": {"paths": {"#lib/*": ["./code/*"]}}}',
    },
    "workspace": {
        "a.ts": 'import "@x/b"',
        "b/src/index.ts": "",
        "b/package.json": '{"name": "@x/b"}',
    },
    "go": {
        "a.go": 'package main\nimport (\n\t"x.io/m/b"\n)\nvar a = b.Used',
        "b/b.go": "package b\nconst (\n\tUsed = 1\n)",
        "b/c.go": "package b\nfunc Unused() {}",
        "go.mod": "module x.io/m",
    },
    "rust": {"src/a.rs": "use crate::{b::{c::C}};", "src/b/c.rs": "", "src/lib.rs": ""},
    "rust, mod": {"src/lib.rs": "pub mod b;", "src/b/mod.rs": "", "src/c.rs": ""},
    "rust, super": {"src/a/x.rs": "use super::super::b::B;", "src/b.rs": "", "src/a.rs": ""},
    "c": {"src/a.c": '#include "x/b.h"\n#include <stdio.h>', "include/x/b.h": "", "y/b.h": ""},
    "java": {
        "A.java": "package a;\nimport b.B;\nclass A { B b; } // C",
        "b/B.java": "package b;\nclass B {}",
        "b/C.java": "package b;\nclass C {}",
        "c/B.java": "package c;\nclass B {}",
    },
    "kotlin": {"a.kt": "package p\nval a = b()", "b.kt": "package p\nfun b() = 1"},
    "scala": {"a.scala": "import p.{B, C}", "b.scala": "package p\nobject B"},
    "c#": {"A.cs": "using N;\nclass A : B {}", "B.cs": "namespace N;\nclass B {}"},
    "swift": {"a.swift": "let a = Box()", "b.swift": "public struct Box {}"},
    "php": {"a.php": "<?php\nuse N\\M\\B;", "B.php": "<?php\nnamespace N\\M;\nclass B {}"},
    "ruby": {"t/a.rb": "require 'x/b'", "lib/x/b.rb": "", "lib/b.rb": ""},
    "elixir": {"a.ex": "P.Q.B.run()", "b.ex": "defmodule P.Q.B do", "c.ex": "defmodule R.B do"},
    "lua": {"a.lua": "require('p.b')", "lua/p/b/init.lua": ""},
    "bash": {"a.sh": '. "$(dirname "$0")/lib/b.sh"', "lib/b.sh": ""},
    "zig": {"a.zig": 'const b = @import("s/b.zig");', "s/b.zig": ""},
}
CHAIN = {
    "core.py": "import os\nclass Engine: pass\n",
    "api.py": "from core import Engine\ndef serve(): pass\n",
    "main.py": "import api\n",
    "tests/test_api.py": "import api\n",
    "billing.py": "def refund(invoice): pass\n",
    "secret.py": "import core\n",
}


def not_secret(path):
    return path.name != "secret.py"


@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_imports_lead_to_the_right_file(make, tmp_path, files):
    make(files)
    user, used, *_ = ((tmp_path / name).as_posix() for name in files)
    assert dependencies(tmp_path, everything).uses[user] == {used}


def test_graph(make, tmp_path):
    make(CHAIN)
    assert graph(tmp_path / "core.py", root=tmp_path, permitted=not_secret).text == (
        "imports no file of the project\nexternal: os\nimported by (1):\n api.py\n"
        "a change also reaches (1):\n main.py\n"
        "tests that it also reaches (1):\n tests/test_api.py\n[left out: 1 protected]\n"
    )


def test_graph_follows_changes_and_survives_a_cycle(make, tmp_path):
    make(CHAIN)
    graph(tmp_path / "core.py", root=tmp_path, permitted=everything)
    text = graph(make({"core.py": "import main\n"}), root=tmp_path, permitted=everything).text
    assert text.startswith("imports (1):\n main.py\n")
    with pytest.raises(LeanCtxError, match="not in the import graph"):
        graph(make({"a.txt": ""}), root=tmp_path, permitted=everything)


def test_architecture_ranks_by_use_or_by_task(make, tmp_path):
    make(CHAIN)

    def ranked(**options):
        text = architecture(tmp_path, base=tmp_path, permitted=not_secret, **options).text
        assert "secret" not in text and "1 protected" in text
        return text.splitlines()[3:]

    assert ranked()[0] == "core.py (1): Engine"
    assert ranked(task="refund an invoice")[0] == "billing.py (0): refund"


@pytest.mark.parametrize("budget", [100, 500, 2000])
def test_architecture_keeps_to_its_budget(budget):
    package = Path(pytest.__file__).parents[1] / "_pytest"
    text = architecture(package, base=package, permitted=everything, budget=budget).text
    assert budget / 2 < count(text) <= budget


def test_dedup_finds_copies_and_near_copies(make, tmp_path):
    code, other = inspect.getsource(textwrap.shorten), inspect.getsource(shlex.quote)
    make({"a.py": code + other, "b.py": "\n\n" + code.replace("shorten", "abridge")})
    make({"c.py": other, "d.py": inspect.getsource(textwrap.indent), "secret.py": other})
    text = dedup(tmp_path, base=tmp_path, permitted=not_secret).text
    groups = sorted(text.split("2 copies, ")[1:])
    assert "% alike" in groups[0] and " a.py:1-" in groups[0] and " b.py:3-" in groups[0]
    assert groups[1].startswith("the same") and " c.py:1-" in groups[1]
    assert "2 repeated blocks in 4 files" in text and "1 protected" in text
    assert "d.py" not in text and "secret" not in text


def test_dedup_finds_a_copy_of_a_file_of_short_functions(make, tmp_path):
    code = "".join(f"def step_{n}(value):\n    return value + {n}\n\n\n" for n in range(20))
    make({"a.py": code, "b.py": code, "c.py": f"import os\n\n{code}", "d.py": "", "e.py": ""})
    text = dedup(tmp_path, base=tmp_path, permitted=everything).text
    assert "the whole file\n a.py:1-80\n b.py:1-80\n" in text
    assert " a.py:1-78\n c.py:1-80\n" in text
    assert "2 repeated blocks" in text
