"""What Codex's own files say about the conversation in which a command is about to run."""

import json
import mmap
import os
import re
import sys

from lean_ctx import paths
from lean_ctx.hooks import shims
from lean_ctx.hosts import is_scripted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lean_ctx.hooks import Json


def home() -> str:
    return os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")


def last_record(event: Json, key: str, value: str) -> Json:
    """The newest record in the transcript that has this `key` and `value`. Empty if none has."""
    try:
        with (
            open(event["transcript_path"], "rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data,
        ):
            at = data.rfind(f'"{key}":"{value}"'.encode())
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
        added = re.findall(r"writable_roots\s*=\s*\[([^\]]*)", _texts(home(), end="config.toml"))
        roots = map(os.path.expanduser, re.findall(r"""["']([/~][^"']*)""", "".join(added)))
        return [("/", "read"), *((root, "write") for root in (project, "/tmp", temp, *roots))]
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
            return f"started here, the sandbox can write {path}, which a shim loads"
    return ""


_STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|`(?:[^`\\$]|\\.|\$(?!\{))*+`""")
# Once strings have become 0: a call into which no earlier output can flow.
_LITERAL_CALL = re.compile(
    r"tools\.\w+\(\s*\{(?:\s*\w+\s*:\s*(?:\d+|true|false|\w+\.session_id)\s*+,?)*+\s*\}\s*\)"
)
_HARMLESS = {
    *("text", "stringify", "all", "allSettled", "forEach", "for"),
    *("output", "exit_code", "session_id", "value"),
}


def is_code_mode(event: Json) -> bool:
    return is_scripted(str(event.get("tool_use_id")))


def request(event: Json) -> str:
    """What the model wrote, of which the event has the command alone: a script, or arguments."""
    if is_code_mode(event):
        return str(last_record(event, "type", "custom_tool_call").get("input", ""))
    return str(last_record(event, "call_id", str(event.get("tool_use_id"))).get("arguments", ""))


def only_prints(script: str, command: str) -> bool:
    """Whether a code-mode `script` runs `command` and does no more than print its output."""
    if json.dumps(command, ensure_ascii=False)[1:-1] not in script:
        return False
    code = _STRING.sub("0", re.sub(r"\A// @exec:.*", "", script))
    code = _LITERAL_CALL.sub("0", code)
    used = {a or b for a, b in re.findall(r"(?<![\w$])([\w$]++)\s*+\(|\.\s*+([\w$]+)", code)}
    return used <= _HARMLESS and not re.search(r"==|!=|[/<]|\btools\b|\boutput\s*\[", code)
