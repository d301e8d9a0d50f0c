import json
import subprocess
import sys
import time
from pathlib import Path

import psutil

NOISE = "the same line of noise, again"
JOB = rf'''
import json, os, signal, subprocess, sys, time
sys.stdout.reconfigure(line_buffering=True)
what, *rest = sys.argv[1:]
if what == "arguments":
    print(json.dumps(rest))
if what == "noise":
    print("{NOISE}\n" * 60, end="")
    sys.stdout.buffer.write(bytes.fromhex("".join(rest[1:])))
    sys.exit(int(rest[0]))
if what == "streams":
    for letter in "abcd":
        print(letter, file=sys.stdout if letter in "ac" else sys.stderr, flush=True)
if what == "family":
    child = subprocess.Popen([sys.executable, __file__, "late"])
    if rest == ["wait"]:
        child.wait()
if what == "late":
    with open("pid", "w") as file:
        file.write(str(os.getpid()))
    for _ in range(1200):
        if os.path.exists("go"):
            sys.exit(print("late"))
        time.sleep(0.05)
if what == "interrupt":
    signal.signal(signal.SIGINT, lambda *_: (print("interrupted"), sys.exit(9)))
    open("pid", "w").close()
    for _ in range(1200):
        time.sleep(0.05)
'''


def eventually(condition):
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def late_job():
    """The process that `job.py family` has started."""
    file = Path("pid")
    eventually(lambda: file.exists() and file.read_text())
    return psutil.Process(int(file.read_text()))


def at_a_console(words, page=437, **options):
    """The exit status and the screen of a console with that code page. See console.py."""
    order = json.dumps({"words": words, "page": page, **options})
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("console.py")],
        input=order.encode(),
        capture_output=True,
        creationflags=subprocess.CREATE_NO_WINDOW,
        timeout=90,
    )
    assert not done.stderr
    return json.loads(done.stdout)
