"""Started with a console to itself: runs a command there, and prints its status and the screen."""

import ctypes
import json
import msvcrt
import os
import signal
import subprocess
import sys
import time

_CELLS = 80 * 25
order, kernel = json.load(sys.stdin), ctypes.windll.kernel32
kernel.SetConsoleOutputCP(order["page"])
kernel.SetConsoleCtrlHandler(None, False)  # a runner may have switched Ctrl-C off for its children
signal.signal(signal.SIGINT, lambda *_: None)
screen = os.open("CONOUT$", os.O_RDWR)
stdout = subprocess.DEVNULL if order.get("stdout_to_nul") else screen
process = subprocess.Popen(order["words"], stdin=subprocess.DEVNULL, stdout=stdout, stderr=screen)
if sign := order.get("ctrl_c_after"):
    while process.poll() is None and not os.path.exists(sign):
        time.sleep(0.05)
    kernel.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
status = process.wait()
text, count = ctypes.create_unicode_buffer(_CELLS + 1), ctypes.c_uint32()
handle = ctypes.c_void_p(msvcrt.get_osfhandle(screen))
kernel.ReadConsoleOutputCharacterW(handle, text, _CELLS, 0, ctypes.byref(count))
print(json.dumps([status, " ".join(text.value.split())]))
