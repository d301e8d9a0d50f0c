"""Helpers that tests of every part share."""

import base64
import lzma
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path
from unittest import mock

import pytest

from lean_ctx import paths
from lean_ctx.tokens.table import SOURCE

ROOT = Path(__file__).parents[1]
BIN = Path(sysconfig.get_path("scripts"))
LEAN_CTX = shutil.which(BIN / "lean-ctx")
IN_CI = bool(os.environ.get("CI")) and sys.platform == "linux"  # where all is installed
MARKER = re.compile(r"\[lean-ctx: (~?\d+)→(\d+) tok, -(\d+)%\]\r?\n\Z")

posix_only = pytest.mark.skipif(os.name == "nt", reason="needs POSIX")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


def need(program):
    """The path of `program`. Without it a test skips on a user's machine, and fails in Linux CI."""
    path = shutil.which(program)
    if not path:
        (pytest.fail if IN_CI else pytest.skip)(f"{program} is not installed")
    return path


def lean_ctx(*arguments, env=None, text=True, **options):
    """Run the installed program. `env` adds to the environment."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120, **options}
    return subprocess.run(
        [LEAN_CTX, *map(str, arguments)],
        env={**os.environ, **(env or {})},
        encoding="utf-8" if text else None,
        **options,
    )


def git(*arguments):
    command = [need("git"), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def write_config(text):
    path = Path(paths.config_file())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


@cache
def _encoding():
    import tiktoken
    from tiktoken_ext import openai_public

    with lzma.open(SOURCE) as lines:
        ranks = {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, lines)}
    with mock.patch.object(openai_public, "load_tiktoken_bpe", return_value=ranks):
        return tiktoken.Encoding(**openai_public.o200k_base())


def tiktoken_count(text):
    """The count of tiktoken itself, which is handed the vocabulary instead of fetching it."""
    return len(_encoding().encode_ordinary(text))
