"""Upgrades lean-ctx from where it came. Its name in a registry may belong to another program."""

import json
import shlex
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from typing import Any

from lean_ctx import paths
from lean_ctx.errors import LeanCtxError
from lean_ctx.install import executable

_NAME = "lean-ctx"


def _source(origin: dict[str, Any], extras: list[str]) -> list[str]:
    """Installer arguments for a `direct_url.json`."""
    url, named = origin["url"], _NAME + (f"[{','.join(extras)}]" if extras else "")
    if url.startswith("file:") and "vcs_info" not in origin:
        place = Path.from_uri(url)
        if not place.exists():
            raise LeanCtxError(f"lean-ctx was installed from {place}, which is gone")
        if origin.get("dir_info", {}).get("editable"):
            return ["--editable", f"{place}{named.removeprefix(_NAME)}"]
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}"
        url += f"@{vcs['requested_revision']}" if "requested_revision" in vcs else ""
    if "subdirectory" in origin:
        url += f"#subdirectory={origin['subdirectory']}"
    return [f"{named} @ {url}"]


def _installer(name: str) -> str:
    if not (found := paths.program(name)):
        raise LeanCtxError(f"lean-ctx was installed with {name}, which is not on PATH")
    return found


def _uv_tool(receipt: Path, origin: dict[str, Any]) -> list[str]:
    """`uv tool install` drops whatever it is not told of again."""
    own, *others = tomllib.loads(receipt.read_text("utf-8"))["tool"]["requirements"]
    command = [_installer("uv"), "tool", "install", "--reinstall-package", _NAME]
    for other in others:
        if other.keys() - {"name", "extras", "specifier"}:
            raise LeanCtxError(f"{receipt} has other sources too: run `uv tool upgrade {_NAME}`")
        extras = ",".join(other.get("extras", []))
        command += ["--with", f"{other['name']}[{extras}]{other.get('specifier', '')}"]
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    return [*command, "--python", version, *_source(origin, own.get("extras", []))]


def upgrade_command() -> list[str]:
    package = metadata.distribution(_NAME)
    if not (recorded := package.read_text("direct_url.json")):
        raise LeanCtxError(
            "this installation does not record its source, and lean-ctx is never installed by "
            "name. Install it again from its repository or wheel, then run `lean-ctx setup`."
        )
    origin = json.loads(recorded)
    if (receipt := Path(sys.prefix, "uv-receipt.toml")).exists():
        return _uv_tool(receipt, origin)
    source = _source(origin, [])
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return [_installer("pipx"), "install", "--force", *source]
    if (package.read_text("INSTALLER") or "").strip() == "uv":
        options = ["--python", sys.executable, "--reinstall-package", _NAME]
        return [_installer("uv"), "pip", "install", *options, *source]
    return [sys.executable, "-P", "-m", "pip", "install", "--upgrade", *source]


def upgrade(command: list[str]) -> int:
    """Runs `command`, then has the new version write its own scripts."""
    program = executable.lean_ctx()
    # Installers read settings from the current folder, which may be anyone's project.
    if subprocess.run(command, cwd=Path.home()).returncode:
        raise LeanCtxError(f"the installer failed. To run it yourself: {shlex.join(command)}")
    return subprocess.run([program, "init", "--refresh"]).returncode
