"""A forked twin that sees to it that the command gets each of our signals, once.

A signal sent to the whole process group, as Ctrl-C is, has reached the command already. The twin
can tell, because it is in that group too. And when we are killed outright, it ends the command.
"""

import os
import signal
import sys
import time

assert sys.platform != "win32"

_DISMISSED = 0
_WHOLE_TREE = 0x80


def _send(pid: int, number: int, *, whole_tree: bool) -> None:
    import psutil

    try:
        command = psutil.Process(pid)
        processes = [command, *(command.children(recursive=True) if whole_tree else [])]
    except psutil.Error:
        return
    for process in processes:
        try:
            process.send_signal(number)
        except psutil.Error:
            continue


def _watch(orders: int, pid: int) -> None:
    os.closerange(0, orders)
    os.closerange(orders + 1, 256)
    while order := os.read(orders, 1):
        if order[0] == _DISMISSED:
            return
        number = order[0] & ~_WHOLE_TREE
        time.sleep(0.02)  # `timeout` signals us first, and then the group
        if number in signal.sigpending():
            signal.sigwait([number])
        else:
            _send(pid, number, whole_tree=bool(order[0] & _WHOLE_TREE))
    _send(pid, signal.SIGKILL, whole_tree=True)


class Twin:
    def __init__(self, pid: int) -> None:
        self._pid = pid
        orders, self._orders = os.pipe()
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, range(1, 32))
        try:
            if os.fork() == 0:
                try:
                    _watch(orders, pid)
                finally:
                    os._exit(0)
        except OSError:
            pass  # out of processes: `pass_on` then sends signals itself
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        os.close(orders)

    def _order(self, order: int) -> bool:
        try:
            return os.write(self._orders, bytes([order])) == 1
        except OSError:
            return False

    def pass_on(self, number: int, *, whole_tree: bool) -> None:
        if not self._order(number | _WHOLE_TREE * whole_tree):
            _send(self._pid, number, whole_tree=whole_tree)

    def dismiss(self) -> None:
        self._order(_DISMISSED)
