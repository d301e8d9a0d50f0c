"""A command and all that it starts, which Windows ends if we die."""

import ctypes
import subprocess
import sys

from lean_ctx.run.windows_line import windows_line

assert sys.platform == "win32"

_EXTENDED_LIMITS, _KILL_ON_CLOSE, _BREAKAWAY_OK = 9, 0x2000, 0x800
_SUSPENDED = 0x4
_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = ctypes.c_void_p


class Job(subprocess.Popen[bytes]):
    """Windows ends every process in a job when its last handle closes."""

    _handle: int

    def __init__(self, arguments: list[str], flags: int = 0, **options: object) -> None:
        # It waits until it is in the job, or a child that it starts at once would be outside.
        line, flags = windows_line(arguments), flags | _SUSPENDED
        super().__init__(line, creationflags=flags, **options)  # type: ignore[call-overload]
        self._job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        self._limit(_KILL_ON_CLOSE | _BREAKAWAY_OK)
        _kernel.AssignProcessToJobObject(self._job, ctypes.c_void_p(self._handle))
        ctypes.WinDLL("ntdll").NtResumeProcess(ctypes.c_void_p(self._handle))

    def _limit(self, flags: int) -> None:
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
        limits[4] = flags
        _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))

    def end(self) -> None:
        _kernel.TerminateJobObject(self._job, 1)

    def release(self) -> None:
        """What is still running may outlive us."""
        if self._job:
            self._limit(_BREAKAWAY_OK)
            _kernel.CloseHandle(self._job)
            self._job = ctypes.c_void_p()
