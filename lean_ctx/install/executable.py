"""The program that shells and agents are told to run."""

import os
import shutil
import sys
import sysconfig

from lean_ctx.errors import LeanCtxError


def lean_ctx() -> str:
    """The absolute path of this installation's `lean-ctx`, which an upgrade keeps."""
    started = os.path.abspath(sys.argv[0])
    folders = (
        os.path.dirname(started) if os.path.basename(started).startswith("lean-ctx") else "",
        sysconfig.get_path("scripts"),
        sysconfig.get_path("scripts", sysconfig.get_preferred_scheme("user")),
    )
    for folder in filter(None, folders):
        if found := shutil.which(os.path.join(folder, "lean-ctx")):
            return found
    raise LeanCtxError("the `lean-ctx` program is not installed beside this Python: reinstall it")
