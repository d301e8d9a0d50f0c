"""What Codex's own files say about the conversation in which a command is about to run."""

import json
import mmap
import os
import re
import sys

from lean_ctx import paths
from lean_ctx.hooks import shims

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lean_ctx.hooks import Json


def home() -> str:
    return os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")


def last_record(event: Json, kind: str) -> Json:
    """The newest record of type `kind` in the transcript. Empty if there is none."""
    try:
        with (
            open(event["transcript_path"], "rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            at = data.rfind(f'"type":"{kind}"'.encode())
            if at < 0:
                return {}
            line = data[data.rfind(b"\n", 0, at) + 1 : data.find(b"\n", at)]
        return dict(json.loads(line)["payload"])
    except OSError, ValueError, LookupError, TypeError:
        return {}


def _texts(folder: str, starts: tuple[str, ...] = ("",), end: str = "") -> str:
    try:
        names = os.listdir(folder)
    except FileNotFoundError, NotADirectoryError:
        return ""
    texts = []
    for name in names:
        if name.startswith(starts) and name.endswith(end):
            with open(os.path.join(folder, name), encoding="utf-8", errors="replace") as file:
                texts.append(file.read())
    return "\n".join(texts)


def rules(folders: list[str]) -> str:
    """The text of every rules file that could be in force in `folders`."""
    layers = {home(), "/etc/codex"}
    for folder in folders:
        while folder != (parent := os.path.dirname(folder)):
            layers.add(os.path.join(folder, ".codex"))
            folder = parent
    return "\n".join(_texts(os.path.join(layer, "rules"), end=".rules") for layer in layers)


def shell_snapshot(event: Json) -> str:
    """The functions and aliases of the user's shell, as Codex saved them."""
    threads = tuple(filter(None, (event.get("session_id"), event.get("agent_id"))))
    return _texts(os.path.join(home(), "shell_snapshots"), threads, ".sh")


def _is_within(path: str, folder: str) -> bool:
    folder = os.path.realpath(folder).rstrip("/")
    return any(f"{form}/".startswith(f"{folder}/") for form in (path, os.path.realpath(path)))


def _access(event: Json, context: Json) -> list[tuple[str, str]] | None:
    """The sandbox's rules, as (folder, access). None when there is no sandbox of Codex's."""
    project = paths.project_root(context.get("cwd") or event["cwd"])
    temp = os.environ.get("TMPDIR") or "/tmp"
    profile = context.get("permission_profile")
    if not profile:  # no transcript to tell, so take the widest of the built-in sandboxes
        return [("/", "read"), (project, "write"), ("/tmp", "write"), (temp, "write")]
    files = profile.get("file_system", {})
    if "entries" not in files:
        return None
    special = {"root": "/", "slash_tmp": "/tmp", "tmpdir": temp, "project_roots": project}
    found = []
    for entry in files["entries"]:
        where = entry["path"]
        if folder := where.get("path") or special.get(where.get("value", {}).get("kind")):
            found.append((folder, entry["access"]))
    return found


def sandbox_objection(event: Json, context: Json) -> str:
    """A shim can run outside the sandbox, so nothing that it loads may be writable from inside."""
    access = _access(event, context)
    if access is None:
        return ""
    # A home in the temp folder has start-up files that the sandbox can write, with or without us.
    user = os.path.expanduser("~")
    void = any(_is_within(user, temp) for temp in ("/tmp", os.environ.get("TMPDIR") or "/tmp"))
    loaded = (shims.PACKAGE, sys.prefix, sys.base_prefix, paths.config_dir(), paths.cache_dir())
    for path in (shims.folder(), *loaded):
        nearest = max(
            ((len(folder), kind) for folder, kind in access if _is_within(path, folder)),
            default=(0, "none"),
        )[1]
        if nearest not in ("read", "write"):
            return f"the sandbox cannot read {path}"
        if nearest == "write" and not void:
            return f"the sandbox can write {path}, which a shim loads"
    return ""


_STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|`(?:[^`\\$]|\\.|\$(?!\{))*+`""")
_HARMLESS = {
    *("exec_command", "write_stdin", "text", "stringify", "all", "allSettled", "forEach", "for"),
    *("output", "exit_code", "session_id", "value"),
}


def goes_to_the_model(event: Json) -> bool:
    """False when a script of the model's gets the output, and might do more than print it."""
    if not str(event.get("tool_use_id")).startswith("exec-"):
        return True
    script = last_record(event, "custom_tool_call").get("input", "")
    if json.dumps(event["tool_input"]["command"], ensure_ascii=False)[1:-1] not in script:
        return False
    code = _STRING.sub("0", re.sub(r"\A// @exec:.*", "", script))
    used = {a or b for a, b in re.findall(r"(?<![\w$])([\w$]++)\s*+\(|\.\s*+([\w$]+)", code)}
    after_first_use = re.split(r"\boutput\b", code, maxsplit=1)[1:]
    compares = re.search(r"==|!=|[/<]|\boutput\s*\[", code)
    return used <= _HARMLESS and not compares and "tools" not in "".join(after_first_use)
