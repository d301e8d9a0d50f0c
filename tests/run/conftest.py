import sys

import pytest

NOISY = "for n in range(60): print('the same line of noise, again')\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def program(folder):
    """Makes a Python program that no pattern knows, and gives the words that run it."""

    def make(source=""):
        path = folder / "job.py"
        opening = "import os, signal, sys, time\nsys.stdout.reconfigure(newline='\\n')\n"
        path.write_text(opening + source.replace("NOISE\n", NOISY), encoding="utf-8")
        return [sys.executable, "-u", str(path)]

    return make
