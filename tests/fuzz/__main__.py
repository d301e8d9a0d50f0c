"""Fuzzes our parsers with atheris: `python -m tests.fuzz [--seconds N] [TARGET...]`.

A target goes on after a fault. The shortest input for each place that fails is kept in
OUT/TARGET/faults, and the status is 1 if there is one. Turn each into a plain test.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

import atheris

from tests.fuzz.targets import TARGETS

_SLOW_SECONDS = 2  # of CPU, with the instrumentation
_LONGEST = 6000


def _place(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((it for it in reversed(frames) if "lean_ctx" in it.filename), frames[-1])
    return f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"


def fuzz(name: str, seconds: int, folder: Path) -> None:
    """Does not return."""
    with atheris.instrument_imports(include=["lean_ctx"], enable_loader_override=False):
        seeds, check = TARGETS[name]()
        for number, seed in enumerate(seeds):
            (folder / "corpus" / f"seed-{number}").write_bytes(seed[:_LONGEST])

        def keep(fault: str, data: bytes) -> None:
            file = folder / "faults" / fault
            if not file.exists() or len(data) < file.stat().st_size:
                file.write_bytes(data)

        def attempt(data: bytes) -> None:
            start = time.process_time()
            try:
                check(data)
            except Exception as error:
                keep(_place(error), data)
            if time.process_time() - start > _SLOW_SECONDS:
                keep("slow", data)

        limits = [f"-max_total_time={seconds}", f"-max_len={_LONGEST}", "-timeout=60"]
        limits.append("-len_control=0")  # or a few minutes try only short inputs
        places = [f"-artifact_prefix={folder}/faults/", str(folder / "corpus")]
        atheris.Setup([sys.argv[0], *limits, *places], attempt)
        atheris.Fuzz()


def _faults_of(name: str, seconds: int, out: Path) -> list[Path]:
    """Runs the target in a process of its own, with a scratch store and project."""
    folder = out / name
    shutil.rmtree(folder / "faults", ignore_errors=True)
    for part in ("corpus", "faults"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    line = [sys.executable, "-m", "tests.fuzz", f"--seconds={seconds}", f"--out={out}", "--child"]
    with tempfile.TemporaryDirectory() as home, open(folder / "log", "wb") as log:
        scratch = dict.fromkeys(("HOME", "LEAN_CTX_HOME", "TMPDIR"), home)
        env = {"PATH": os.environ["PATH"], "PYTHONPATH": str(Path(__file__).parents[2]), **scratch}
        done = subprocess.run([*line, name], env=env, cwd=home, stdout=log, stderr=log)
    print(f"{name}: {(folder / 'log').read_text('utf-8', 'replace').splitlines()[-1]}", flush=True)
    return [*(folder / "faults").iterdir(), *[folder / "log"] * bool(done.returncode)]


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("targets", nargs="*", choices=TARGETS)
    parser.add_argument("--seconds", type=int, default=120, help="for each target")
    parser.add_argument("--out", type=os.path.abspath, default=".fuzz")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.child:
        fuzz(asked.targets[0], asked.seconds, Path(asked.out, asked.targets[0]))
    failed = False
    for name in asked.targets or TARGETS:
        for fault in _faults_of(name, asked.seconds, Path(asked.out)):
            print(f"  {fault}", flush=True)
            failed = True
    return failed


sys.exit(main())
