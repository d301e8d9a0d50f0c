"""`dying.py step|byte N CODE` runs CODE, and is killed at its Nth rename or removal of a file,
or by the write that takes a file past N bytes."""

import itertools
import os
import resource
import signal
import sys

_, how, number, code = sys.argv
steps = itertools.count(1)


def watch(event, _):
    if event in ("os.rename", "os.remove") and next(steps) == int(number):
        os.kill(os.getpid(), signal.SIGKILL)


if how == "step":
    sys.addaudithook(watch)
else:
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(number), int(number)))
exec(code)
